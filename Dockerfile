# The rocm/xlr images. `make image` fills the arguments in from docker/images.txt; these give the default of 7.2.
ARG BUILDER=debian:bookworm-slim
ARG BASE=debian:unstable-slim

FROM ${BUILDER} AS tools
WORKDIR /src
COPY ci/setup.sh ci/
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends make g++ >/dev/null && ci/setup.sh build dist
COPY ci/zig.sh ci/
RUN --mount=type=secret,id=certificates \
    [ ! -s /run/secrets/certificates ] || export PIP_CERT=/run/secrets/certificates; ci/zig.sh
COPY Makefile LICENSE README.md ./
COPY mk mk
COPY kernels kernels
COPY runtime runtime
COPY doctor doctor
COPY packaging packaging
COPY docs docs
RUN make dist-tree

FROM ${BASE} AS headers
USER root
ARG ROW=7.2
RUN --mount=type=bind,source=docker,target=/run/docker /run/docker/inside/collect-headers.sh

# Nothing is copied out of this stage until our declarations have been compiled against the release's headers.
FROM tools AS checked
COPY tests/headers tests/headers
COPY --from=headers /headers /headers
RUN tests/headers/check.sh /headers

FROM ${BASE}
USER root
ARG ROW=7.2
ARG FLAVOUR=default
ARG GFX=
RUN --mount=type=bind,source=docker,target=/run/docker /run/docker/inside/install-rocm.sh
COPY --from=checked /src/build/dist/tree/usr/local /usr/local
COPY docker/inside/entrypoint.sh /usr/local/libexec/xlr-entrypoint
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
ENTRYPOINT ["/usr/local/libexec/xlr-entrypoint"]
CMD []
