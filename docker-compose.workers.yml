# Workers alone, for a host that joins the servers of another:
#
#   docker compose -f docker-compose.workers.yml up -d --scale worker=4
#
# They need the two URLs below, in the environment or in .env. See docs/operations.md.

services:
  worker:
    build:
      context: .
      args:
        PYTHON_IMAGE: ${PUZZLEMILL_PYTHON_IMAGE:-python:3.11-slim}
        KERNELS: ${PUZZLEMILL_KERNELS:-all}
    command: [worker]
    environment:
      PUZZLEMILL_DATABASE_URL: ${PUZZLEMILL_DATABASE_URL:?set it to the address of PostgreSQL}
      PUZZLEMILL_BROKER_URL: ${PUZZLEMILL_BROKER_URL:?set it to the address of Redis}
      PUZZLEMILL_CONCURRENCY: ${PUZZLEMILL_CONCURRENCY:-1}
      PUZZLEMILL_WORKER_TABLES: ${PUZZLEMILL_WORKER_TABLES:-}
      PUZZLEMILL_LEASE_SECONDS: ${PUZZLEMILL_LEASE_SECONDS:-}
      PUZZLEMILL_MEMORY_MB: ${PUZZLEMILL_MEMORY_MB:-}
      PUZZLEMILL_PORTABLE_KERNELS: ${PUZZLEMILL_PORTABLE_KERNELS:-1}
      PUZZLEMILL_DEBUG: ${PUZZLEMILL_DEBUG:-}
    volumes:
      - tables:/var/cache/puzzlemill/tables
    init: true
    restart: unless-stopped
    logging:
      options: {max-size: 20m, max-file: "5"}
    healthcheck:
      test: puzzlemill status --to json | grep -qF "\"$$(uname -n)\""
      interval: 30s
      timeout: 20s
      start_period: 60s

volumes:
  tables:
