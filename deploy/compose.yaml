# One realm. Add `--profile monitoring` for Prometheus and Grafana. See docs/operating.md.
name: hearsay

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-build: &build
  context: ..
  dockerfile: deploy/Dockerfile
  args: [BINARIES, BUILDER]

services:
  realm:
    <<: *locked-down
    image: hearsay
    build: { <<: *build, target: server }
    environment:
      HEARSAY_METRICS_TOKEN: /share/metrics-token
      # These are passed on only if they are set in your shell or in deploy/.env.
      HEARSAY_WORLD:
      HEARSAY_GUESTS:
      HEARSAY_ADVERTISE:
      HEARSAY_MAX_PER_ADDRESS:
    ports:
      - "${GAME_PORT:-4433}:4433/udp"
      - "127.0.0.1:${HTTP_PORT:-4480}:4480"
    volumes: ["data:/data", "metrics-token:/share"]
    mem_limit: 512m
    restart: unless-stopped
    stop_grace_period: 30s

  prometheus:
    <<: *locked-down
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    depends_on: [realm]
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring:/etc/prometheus:ro
      - metrics-token:/share:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:12.1.0
    depends_on: [prometheus]
    # There is no account, so there is no password to forget to change. Anybody on this host may look.
    environment:
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/hearsay.json
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["./monitoring/grafana:/etc/grafana/provisioning:ro"]
    restart: unless-stopped

  loadtest:
    <<: *locked-down
    profiles: [loadtest]
    image: hearsay-loadtest
    build: { <<: *build, target: loadtest }
    depends_on: [realm]
    command:
      - --server=realm:4433
      - --pin=${PIN:-}
      - --token-key=/data/token-key
      - --players=${PLAYERS:-200}
      - --seconds=${DURATION:-60}
    volumes: ["data:/data:ro"]
    ulimits: { nofile: 4096 }

volumes:
  data:
  metrics-token:
  prometheus:
