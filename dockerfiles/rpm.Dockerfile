# Fedora, RHEL and its rebuilds.
ARG BASE_IMAGE
ARG CONDA_PYTHON
ARG CONDA_COMPILER
ARG CUDA_IMAGE
ARG CONDA_TOOLS
ARG RENEW_CA

FROM ${BASE_IMAGE} AS base
COPY --chmod=755 <<'SCRIPT' /usr/local/sbin/install-packages
{{template "rpm-install.sh"}}SCRIPT
COPY --chmod=755 <<'SCRIPT' /usr/local/sbin/use-package-host
{{template "rpm-host.sh"}}SCRIPT
ARG PACKAGE_ARCHIVE
ARG PACKAGE_MIRROR
ARG REPOSITORIES
ARG STOCK_REPOSITORIES
ARG GPG_KEYS
ARG KEY_PACKAGES
RUN /usr/local/sbin/use-package-host "${PACKAGE_MIRROR:-$PACKAGE_ARCHIVE}"
ARG SUBSCRIPTION_REPOSITORIES
ARG BASE_PACKAGES
RUN {{template "install"}} $BASE_PACKAGES

{{template "micromamba.Dockerfile"}}
FROM micromamba AS certificates
ARG CONDA_MIRROR=https://conda.anaconda.org
ADD ${CONDA_MIRROR}/conda-forge/noarch/ca-certificates-2026.7.22-hbd8a1cb_0.conda certificates.conda
RUN echo "0a0544cf95f64394fe4959286f5c71f5444ad58feb0602e53becb27448d24da6  certificates.conda" | sha256sum -c \
    && bin/micromamba package extract certificates.conda certificates

# An end-of-life distro is missing the root certificates that current download hosts chain to.
FROM base AS base-renewed
COPY --from=certificates /micromamba/certificates/ssl/cacert.pem /etc/pki/ca-trust/source/anchors/mozilla.pem
RUN update-ca-trust

FROM base${RENEW_CA:+-renewed} AS system
# Software Collections' Pythons otherwise need LD_LIBRARY_PATH.
ARG LIBRARY_DIRS
RUN for dir in $LIBRARY_DIRS; do echo "$dir" >>/etc/ld.so.conf.d/tfwheel.conf; done

FROM system AS packaged-tools
ARG SUBSCRIPTION_REPOSITORIES
ARG TOOL_PACKAGES
RUN {{template "install"}} $TOOL_PACKAGES
# Bazel downloads with its own Java, whose root certificates are as old as that Bazel.
RUN echo "startup --host_jvm_args=-Djavax.net.ssl.trustStore=/etc/pki/java/cacerts" >>/etc/bazel.bazelrc

# Executables that the distro does not package. They are linked into PATH without their dependencies.
FROM packaged-tools AS packaged-tools-and-conda
ARG CONDA_MIRROR=https://conda.anaconda.org
ARG CONDA_TOOLS
RUN {{template "conda-create"}} /opt/conda-tools $CONDA_TOOLS \
    && for tool in $CONDA_TOOLS; do ln -s "/opt/conda-tools/bin/$tool" /usr/bin/ || exit; done

FROM packaged-tools${CONDA_TOOLS:+-and-conda} AS tools

{{template "python.Dockerfile" -}}
