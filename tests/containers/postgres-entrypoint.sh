#!/bin/bash -e
# What the entry point of the public PostgreSQL images does with the data's folder.
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  root=/var/lib/postgresql
  if [ "$PGDATA" = "$root/$PG_MAJOR/docker" ]; then
    for folder in $root $root/data $root/*/docker; do
      if [ -s "$folder/PG_VERSION" ]; then
        echo "Error: there is older data in $folder" >&2
        exit 1
      fi
    done
    if [ "$PG_MAJOR" -ge 18 ] && mountpoint -q $root/data; then
      echo "Error: $root/data is an unused mount" >&2
      exit 1
    fi
  fi
  mkdir -p "$PGDATA"
  chmod 700 "$PGDATA"
  initdb --no-sync -U "$POSTGRES_USER" --pwfile=<(echo "$POSTGRES_PASSWORD")
  echo "host all all all scram-sha-256" >> "$PGDATA/pg_hba.conf"
  echo "listen_addresses = '*'" >> "$PGDATA/postgresql.conf"
  echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres
fi
exec "$@"
