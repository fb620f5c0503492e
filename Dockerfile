# BASE has the CUDA toolkit, if there is to be one, and RUNTIME_BASE is the same system without it.
# docs/guides/installing.md has their values for each JetPack and for x86.
ARG BASE=debian:12-slim
ARG RUNTIME_BASE=${BASE}

FROM ${BASE} AS build
# Such as 87-real. No GPU shows while an image is built, so the default is a guess.
ARG CUDAARCHS=
COPY . /src
RUN /src/tools/package

FROM ${RUNTIME_BASE}
COPY --from=build /src/build-deb/*.deb /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends curl /tmp/*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/*
USER tagd
WORKDIR /var/lib/tagd
EXPOSE 5800
HEALTHCHECK --interval=10s --timeout=3s CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:5800/healthz"]
ENTRYPOINT ["tagd"]
CMD ["run", "--source=sim", "--listen=0.0.0.0:5800"]
