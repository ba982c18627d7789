# docker compose up                        the server, Prometheus and Grafana
# docker compose --profile load-test up    the same, under a rising load
#
# Players reach the server at HANTEI_PUBLIC_HOST, 127.0.0.1 by default. The web ports stay on loopback.
name: hantei

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile
  target: server
  args:
    BASE: ${BASE:-debian:bookworm-slim}

services:
  # Makes the key and the admin token, once.
  secrets:
    <<: *confined
    build: *build
    network_mode: none
    healthcheck:
      disable: true
    entrypoint: [sh, -euc]
    command:
      - |
        umask 077
        cd /var/lib/hantei/secrets
        for file in key admin-token; do
          [ -s "$$file" ] || od -An -v -N32 -tx1 /dev/urandom | tr -d ' \n' >"$$file"
        done
    volumes:
      - secrets:/var/lib/hantei/secrets

  server:
    <<: *confined
    build: *build
    depends_on:
      secrets:
        condition: service_completed_successfully
    restart: unless-stopped
    environment:
      HANTEI_ADVERTISE: ${HANTEI_PUBLIC_HOST:-127.0.0.1}:40000,server:40000
      HANTEI_KEY_FILE: /var/lib/hantei/secrets/key
      HANTEI_ADMIN_TOKEN_FILE: /var/lib/hantei/secrets/admin-token
      HANTEI_RECORD_DIR: /var/lib/hantei/recordings
      HANTEI_DRAIN_DEADLINE: "600"
    stop_grace_period: 610s
    ports:
      - 40000:40000/udp
      - 127.0.0.1:40000:40000/tcp
    volumes:
      - secrets:/var/lib/hantei/secrets:ro
      - recordings:/var/lib/hantei/recordings

  prometheus:
    <<: *confined
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus

  grafana:
    image: grafana/grafana:11.1.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/dashboards/hantei.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/hantei.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/hantei.yaml:ro
      - ./grafana/dashboard.json:/var/lib/grafana/dashboards/hantei.json:ro

  # Afterward: docker compose cp load-test:/var/lib/hantei/reports/ramp.html .
  load-test:
    <<: *confined
    profiles: [load-test]
    build:
      <<: *build
      target: tools
    depends_on:
      server:
        condition: service_healthy
    command: [hantei-sim, --ramp, --server, "server:40000", --key-file, /var/lib/hantei/secrets/key]
    volumes:
      - secrets:/var/lib/hantei/secrets:ro
      - reports:/var/lib/hantei/reports

volumes:
  secrets:
  recordings:
  metrics:
  reports:
