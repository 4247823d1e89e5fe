# Makes PostgreSQL start as the first release started it: with its data wherever the image puts it.
services:
  postgres:
    command: [docker-entrypoint.sh, postgres]
