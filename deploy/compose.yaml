# Yardmaster on one server. docs/compose.md says how to start it.
name: yardmaster

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  server:
    <<: *confined
    image: yardmaster
    build: { context: .., dockerfile: deploy/Dockerfile, target: server }
    command: [up, --no-runner]
    env_file: [{ path: proxy.env, required: false }, { path: server.env, required: false }]
    environment:
      YARDMASTER_ENCRYPTION_KEY: ${ENCRYPTION_KEY:?write deploy/.env as docs/compose.md says}
      YARDMASTER_DATABASE_URL: postgres://yardmaster:${POSTGRES_PASSWORD:?}@postgres/yardmaster
      YARDMASTER_NATS_URL: nats://yardmaster:${NATS_PASSWORD:?}@nats:4222
      YARDMASTER_HTTP_LISTEN: 0.0.0.0:7400
      YARDMASTER_GRPC_LISTEN: 0.0.0.0:7401
      YARDMASTER_MONITOR_LISTEN: 127.0.0.1:7490
      YARDMASTER_RUNNER_POOLS: '{"compose": {}}'
      YARDMASTER_POOL_COMPOSE_TOKEN: ${POOL_TOKEN:?}
    ports: ['127.0.0.1:7400:7400', '127.0.0.1:7401:7401']
    networks: [default, stores]
    volumes: ['server:/var/lib/yardmaster']
    tmpfs: [/tmp]
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_started }
    stop_grace_period: 30s
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - "fetch('http://127.0.0.1:7490/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
      interval: 10s
      start_period: 2m

  runner:
    <<: *confined
    profiles: [runner]
    image: yardmaster-runner
    build: { context: .., dockerfile: deploy/Dockerfile, target: runner }
    # Docker's seccomp profile keeps the sandbox from starting, so agents ask before they act.
    command: [runner, start, '--url=server:7401', --insecure, --name=compose, --unsandboxed]
    env_file: [{ path: proxy.env, required: false }, { path: runner.env, required: false }]
    environment:
      # The server is never reached through a proxy. NO_PROXY in upper case adds to this.
      no_proxy: server
      YARDMASTER_ENROLMENT_TOKEN: ${POOL_TOKEN:?}
    volumes: ['runner:/var/lib/yardmaster']
    tmpfs: ['/tmp:exec']
    depends_on:
      server: { condition: service_healthy }
    # A stop drains, for a little longer than a round's default time limit.
    stop_grace_period: 130m

  postgres:
    <<: *confined
    image: postgres:17-bookworm
    user: postgres
    environment:
      POSTGRES_USER: yardmaster
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    networks: [stores]
    volumes: ['postgres:/var/lib/postgresql/data']
    tmpfs: [/tmp, '/var/run/postgresql:mode=1777']
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=yardmaster]
      interval: 3s
      start_period: 1m

  nats:
    <<: *confined
    image: nats:2.11-alpine
    user: nobody
    # Postgres holds the truth, so nothing here has to last.
    command: [--jetstream, --store_dir=/tmp, --user=yardmaster, '--pass=${NATS_PASSWORD:?}']
    networks: [stores]
    tmpfs: [/tmp]

networks:
  stores: { internal: true }

volumes:
  server:
  runner:
  postgres:
