# The rocm/xlr images. `make image` fills the arguments in from docker/images.txt; these give the default of 7.2.
ARG BUILDER=debian:bookworm-slim
ARG BASE=debian:unstable-slim
# Where libxlr and rocm-doctor come from: `source`, or what `make dist-tree` has left on the `host`.
ARG TOOLS=source

FROM ${BUILDER} AS compiler
WORKDIR /src
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends make g++ libdrm-dev >/dev/null

FROM compiler AS source
COPY ci/setup.sh ci/zig.sh ci/
RUN --mount=type=secret,id=certificates \
    [ ! -s /run/secrets/certificates ] || export PIP_CERT=/run/secrets/certificates; ci/setup.sh build dist && ci/zig.sh
COPY . .
RUN rm -rf build && make dist-tree

FROM compiler AS host
COPY . .

FROM ${BASE} AS headers
USER root
ARG ROW=7.2
# A checksum of docker/, since podman's cache does not look into a mount.
ARG SCRIPTS=
RUN --mount=type=bind,source=docker,target=/run/docker /run/docker/inside/collect-headers.sh

# Nothing is copied out of this stage until our declarations have been compiled against the release's headers.
FROM ${TOOLS} AS checked
COPY --from=headers /headers /headers
RUN tests/headers/check.sh /headers

FROM ${BASE}
USER root
ARG ROW=7.2
ARG FLAVOUR=default
ARG GFX=
ARG SCRIPTS=
RUN --mount=type=bind,source=docker,target=/run/docker /run/docker/inside/install-rocm.sh
COPY --from=checked /src/build/dist/tree/usr/local /usr/local
COPY --chmod=755 docker/inside/entrypoint.sh /usr/local/libexec/xlr-entrypoint
ARG JAX=
ARG VARIABLE=MIOPEN_DEBUG_GCN_ASM_KERNELS
ARG VALUE=0
ENV PATH=/opt/jax/bin:${PATH:-/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin} ${VARIABLE}=${VALUE}
RUN --mount=type=bind,source=docker,target=/run/docker --mount=type=secret,id=certificates \
    echo /usr/local/lib >/etc/ld.so.conf.d/xlr.conf && ldconfig && \
    /run/docker/inside/install-jax.sh && /run/docker/inside/self-check.sh

ARG ROCM=7.2
ARG VERSION=
ARG REVISION=
LABEL org.opencontainers.image.title="rocm/xlr" \
      org.opencontainers.image.description="ROCm ${ROCM} with libxlr and rocm-doctor. Not a product of AMD's." \
      org.opencontainers.image.version="${VERSION}" \
      org.opencontainers.image.revision="${REVISION}" \
      org.opencontainers.image.licenses="Apache-2.0" \
      xlr.rocm="${ROCM}" xlr.flavour="${FLAVOUR}" xlr.gfx="${GFX}"
# Writable on a read-only root. The usual 64 MB of /dev/shm are too few for HIP to unpack rocBLAS in.
VOLUME /var/tmp
ENTRYPOINT ["/usr/local/libexec/xlr-entrypoint"]
CMD []
