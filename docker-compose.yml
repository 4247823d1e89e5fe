# PostgreSQL, Redis, workers and the web page:
#
#   docker compose up -d --scale worker=4
#   docker compose run --rm cli submit boards.csv
#
# Nothing needs setting. docs/operations.md lists the variables.

x-service: &service
  restart: unless-stopped
  logging:
    options: {max-size: 20m, max-file: "5"}

x-puzzlemill: &puzzlemill
  build:
    context: .
    args:
      PYTHON_IMAGE: ${PUZZLEMILL_PYTHON_IMAGE:-python:3.11-slim}
      KERNELS: ${PUZZLEMILL_KERNELS:-all}
  init: true
  volumes:
    - tables:/var/cache/puzzlemill/tables
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

# `cli` runs the workers' image, so that `up --build` renews both.
x-image: &image
  image: ${PUZZLEMILL_IMAGE:-puzzlemill}
  pull_policy: never

x-settings: &settings
  PUZZLEMILL_DATABASE_URL: postgresql://puzzlemill:${PUZZLEMILL_PASSWORD:-local-only}@postgres/puzzlemill
  PUZZLEMILL_BROKER_URL: redis://:${PUZZLEMILL_PASSWORD:-local-only}@redis:6379/0
  PUZZLEMILL_LEASE_SECONDS: ${PUZZLEMILL_LEASE_SECONDS:-}
  PUZZLEMILL_MEMORY_MB: ${PUZZLEMILL_MEMORY_MB:-}
  PUZZLEMILL_PORTABLE_KERNELS: ${PUZZLEMILL_PORTABLE_KERNELS:-1}
  PUZZLEMILL_DEBUG: ${PUZZLEMILL_DEBUG:-}

# Every service with a port starts through this, so that none faces other hosts without a secret.
x-guard: &guard
  - sh
  - -ec
  - |
    refuse() { echo "error: $$1" >&2; exit 1; }
    case "$$PUZZLEMILL_PASSWORD" in *[!A-Za-z0-9._~-]*)
      refuse "PUZZLEMILL_PASSWORD goes into URLs; use only letters, digits and . _ ~ -"
    esac
    if [ "$$PUZZLEMILL_BIND" != 127.0.0.1 ]; then
      case "$$(printenv "$$REQUIRED_SECRET" | tr -d '[:space:]')" in "" | local-only)
        refuse "PUZZLEMILL_BIND opens this port to other hosts; set $$REQUIRED_SECRET too"
      esac
    fi
    exec "$$@"
  - guard

x-guarded: &guarded
  PUZZLEMILL_BIND: ${PUZZLEMILL_BIND:-127.0.0.1}
  PUZZLEMILL_PASSWORD: ${PUZZLEMILL_PASSWORD:-local-only}

services:
  postgres:
    <<: *service
    image: ${PUZZLEMILL_POSTGRES_IMAGE:-postgres:18}
    user: postgres
    entrypoint: *guard
    command:
      - sh
      - -ec
      - |
        refuse() { echo "error: $$1; see Upgrade in docs/operations.md" >&2; exit 1; }
        volume=/var/lib/postgresql
        major=$$(postgres --version | sed 's/[^0-9]*\([0-9]*\).*/\1/')
        found= other=
        for folder in "$$volume"/*/docker "$$volume/data" "$$PGDATA"; do
          [ -s "$$folder/PG_VERSION" ] || continue
          version=$$(cat "$$folder/PG_VERSION")
          if [ "$$version" = "$$major" ]; then found=$$folder; break; fi
          other=$$version
        done
        if [ -z "$$found" ] && [ -n "$$other" ]; then
          refuse "the data is of PostgreSQL $$other, and this is $$major: set PUZZLEMILL_POSTGRES_IMAGE=postgres:$$other"
        fi
        # Images before 18 mount a nameless volume on data/, which `down` leaves behind. An image
        # that mounts none and finds the empty folder would start afresh beside that volume.
        if [ -z "$$found" ] && [ "$$PGDATA" != "$$volume/data" ] &&
          [ -d "$$volume/data" ] && [ ! -L "$$volume/data" ]; then
          refuse "an image before PostgreSQL 18 kept the data in a nameless volume"
        fi
        export PGDATA="$$volume/$$major/docker"
        case "$$found" in
          "") ;;
          "$$volume"/*/docker) PGDATA=$$found ;;
          *)
            echo "copying $$found into the named volume"
            rm -rf "$$PGDATA.part"
            mkdir -p "$$volume/$$major"
            cp -a "$$found" "$$PGDATA.part"
            sync
            mv -T "$$PGDATA.part" "$$PGDATA"
        esac
        # The image sets the password only on an empty volume, which would leave the default in force.
        if [ -n "$$found" ]; then
          echo "ALTER ROLE puzzlemill PASSWORD '$$POSTGRES_PASSWORD'" |
            postgres --single -c exit_on_error=on postgres > /dev/null
        fi
        exec docker-entrypoint.sh postgres \
          -c max_connections=800 -c shared_buffers=256MB -c max_wal_size=4GB
    environment:
      <<: *guarded
      REQUIRED_SECRET: PUZZLEMILL_PASSWORD
      POSTGRES_USER: puzzlemill
      POSTGRES_PASSWORD: ${PUZZLEMILL_PASSWORD:-local-only}
    ports:
      - ${PUZZLEMILL_BIND:-127.0.0.1}:${PUZZLEMILL_POSTGRES_PORT:-5432}:5432
    volumes:
      - data:/var/lib/postgresql
    shm_size: 256m
    stop_grace_period: 1m
    healthcheck:
      # Over TCP, because the socket already answers while the volume is being set up.
      test: pg_isready -q -h 127.0.0.1 -U puzzlemill
      interval: 2s
      timeout: 10s
      retries: 5
      start_period: 5m

  redis:
    <<: *service
    image: ${PUZZLEMILL_REDIS_IMAGE:-redis:8}
    user: redis
    entrypoint: *guard
    # It saves nothing: its messages only wake workers, and they are sent again from SQL.
    command:
      - sh
      - -ec
      - |
        exec redis-server - <<END
        save ""
        requirepass $$PUZZLEMILL_PASSWORD
        END
    environment:
      <<: *guarded
      REQUIRED_SECRET: PUZZLEMILL_PASSWORD
      REDISCLI_AUTH: ${PUZZLEMILL_PASSWORD:-local-only}
    ports:
      - ${PUZZLEMILL_BIND:-127.0.0.1}:${PUZZLEMILL_REDIS_PORT:-6379}:6379
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      timeout: 10s
      retries: 5
      start_period: 30s

  worker:
    <<: [*service, *puzzlemill, *image]
    command: [worker]
    environment:
      <<: *settings
      PUZZLEMILL_CONCURRENCY: ${PUZZLEMILL_CONCURRENCY:-1}
      PUZZLEMILL_WORKER_TABLES: ${PUZZLEMILL_WORKER_TABLES:-}
    healthcheck:
      # Healthy while the database lists this host among the workers alive.
      test: puzzlemill status --to json | grep -qF "\"$$(uname -n)\""
      interval: 30s
      timeout: 20s
      start_period: 60s

  web:
    <<: [*service, *puzzlemill]
    entrypoint: *guard
    # A token, where one is set, wins over --no-token.
    command: [puzzlemill, serve, --host, 0.0.0.0, --port, "8000", --no-token]
    environment:
      <<: [*settings, *guarded]
      REQUIRED_SECRET: PUZZLEMILL_TOKEN
      PUZZLEMILL_TOKEN: ${PUZZLEMILL_TOKEN:-}
      PUZZLEMILL_ALLOWED_HOSTS: ${PUZZLEMILL_ALLOWED_HOSTS:-}
      PUZZLEMILL_ALLOWED_ORIGINS: ${PUZZLEMILL_ALLOWED_ORIGINS:-}
      PUZZLEMILL_MAX_UPLOAD_MB: ${PUZZLEMILL_MAX_UPLOAD_MB:-}
      PUZZLEMILL_ROOT_PATH: ${PUZZLEMILL_ROOT_PATH:-}
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-}
    ports:
      - ${PUZZLEMILL_BIND:-127.0.0.1}:${PUZZLEMILL_WEB_PORT:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
      interval: 15s
      timeout: 10s
      start_period: 60s

  cli:
    <<: [*puzzlemill, *image]
    profiles: [cli]
    # To write into the mounted folder, this must be its owner.
    user: ${PUZZLEMILL_USER:-1000}
    environment: *settings
    volumes:
      - tables:/var/cache/puzzlemill/tables
      - .:/data

volumes:
  data:
  tables:
