# A compiler with an old glibc as its sysroot.
FROM tools AS tools-and-conda-compiler
ARG CONDA_MIRROR=https://conda.anaconda.org
ARG CONDA_COMPILER
RUN {{template "conda-create"}} /opt/conda-compiler $CONDA_COMPILER

FROM tools${CONDA_COMPILER:+-and-conda-compiler} AS compilers

# Only NVIDIA's files are copied from CUDA_IMAGE, so it may be based on any distro.
FROM ${CUDA_IMAGE:-scratch} AS cuda-image
COPY --chmod=755 <<'SCRIPT' /usr/local/sbin/collect-cuda
{{template "collect-cuda.sh"}}SCRIPT
RUN /usr/local/sbin/collect-cuda /opt/cuda-image

FROM system AS system-and-cuda
COPY --from=cuda-image /opt/cuda-image /opt/cuda-image

FROM compilers AS compilers-and-cuda
COPY --from=cuda-image /opt/cuda-image /opt/cuda-image
