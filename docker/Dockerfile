# From the top of the checkout:
#   docker build -f docker/Dockerfile -t hantei-server .
#   docker build -f docker/Dockerfile -t hantei-tools --target tools .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN bash -c 'source scripts/packages.sh && need programs'
COPY . .
RUN cmake --preset release -DHANTEI_BUILD_TESTS=OFF -DHANTEI_BUILD_VIEWER=OFF -DHANTEI_WERROR=OFF \
      -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON \
 && docker/stage.sh /server hantei-server

FROM build AS build-tools
RUN docker/stage.sh /tools hantei-sim hantei-cli

FROM ${BASE} AS runtime
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin hantei \
 && install -d -o hantei -g hantei /var/lib/hantei/secrets /var/lib/hantei/recordings /var/lib/hantei/reports
COPY --from=build /server/packages /tmp/packages
RUN apt-get update && xargs apt-get install -y --no-install-recommends </tmp/packages \
 && rm -rf /tmp/packages /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY --from=build /server/files /usr/local

# hantei-sim and hantei.
FROM runtime AS tools
COPY --from=build-tools /tools/packages /tmp/packages
RUN apt-get update && xargs apt-get install -y --no-install-recommends </tmp/packages \
 && rm -rf /tmp/packages /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
COPY --from=build-tools /tools/files /usr/local
USER 10001:10001
WORKDIR /var/lib/hantei/reports
CMD ["hantei-sim"]

# It needs HANTEI_KEY_FILE, and HANTEI_ADVERTISE or HANTEI_AGONES. It writes nothing but recordings.
FROM runtime AS server
USER 10001:10001
ENV HANTEI_LISTEN=0.0.0.0:40000 HANTEI_ADMIN=0.0.0.0:40000 HANTEI_LOG_FORMAT=json
EXPOSE 40000/udp 40000/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=5s CMD ["hantei-server", "--health"]
ENTRYPOINT ["hantei-server"]
