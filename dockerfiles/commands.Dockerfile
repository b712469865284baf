{{/* The prefixes of RUN commands that several stages share. */}}

{{define "install" -}}
--mount=type=secret,id=rhsm_username --mount=type=secret,id=rhsm_password \
    /usr/local/sbin/install-packages
{{- end}}

{{define "conda-create" -}}
--mount=from=micromamba,source=/micromamba/bin,target=/mnt/micromamba --mount=type=tmpfs,target=/mnt/conda \
    HOME=/mnt/conda /mnt/micromamba/micromamba create --yes --no-rc --root-prefix /mnt/conda/root --always-copy \
    --override-channels --channel "${CONDA_MIRROR%/}/conda-forge" --prefix
{{- end}}
