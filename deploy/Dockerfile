# From the repository's root:
#   docker build -f deploy/Dockerfile -t hearsay .
# To use binaries that deploy/build-static has made, and pull nothing:
#   docker build -f deploy/Dockerfile -t hearsay --build-arg BINARIES=prebuilt .
ARG BUILDER=rust:1.100-bookworm
ARG BINARIES=compiled

FROM ${BUILDER} AS compiled
WORKDIR /source
COPY . .
RUN deploy/build-static && mv deploy/bin /out

FROM scratch AS prebuilt
COPY deploy/bin /out

FROM ${BINARIES} AS binaries

FROM scratch AS loadtest
COPY --from=binaries /out/hearsay-loadtest /hearsay-loadtest
USER 65534:65534
ENTRYPOINT ["/hearsay-loadtest"]

FROM scratch AS server
COPY --from=binaries /out/hearsay /hearsay
# A new volume takes its owner from the folder that it is mounted on. /share is for a volume that
# holds only the metrics token, so that Prometheus need not be shown the data.
COPY --chown=65534:65534 deploy/volume /data
COPY --chown=65534:65534 deploy/volume /share
USER 65534:65534
# Off loopback a join needs a signed token, and everything that shows the truth needs the operator's.
ENV HEARSAY_DATA=/data HEARSAY_LISTEN=0.0.0.0:4433 HEARSAY_HTTP=0.0.0.0:4480 HEARSAY_LOG_FORMAT=json
VOLUME /data
EXPOSE 4433/udp 4480
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["/hearsay", "health"]
ENTRYPOINT ["/hearsay"]
CMD ["serve"]
