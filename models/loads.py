"""Storing a batch. It stays `loading`, and no worker sees it, until its last chunk is in."""

import math
import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.dialects import Now, upsert
from puzzlemill.models.new_rows import NewChunk, Outline
from puzzlemill.models.queue import chunks as chunk_rows
from puzzlemill.models.queue.workers import SLOTS
from puzzlemill.models.schema import batches, chunks, sources


class Load(NamedTuple):
    batch: int
    token: str | None  # None where the key belongs to a batch that is already whole


def limit_column(time_limit: float) -> float | None:
    return None if math.isinf(time_limit) else time_limit


def begin(
    database: Database, name: str | None, key: str | None, priority: int, time_limit: float
) -> Load:
    """Start a batch. An unfinished load with the same key is taken over, and starts afresh."""
    token = secrets.token_hex(8)
    values = {
        "name": name,
        "priority": priority,
        "time_limit": limit_column(time_limit),
        "total": 0,
        "load_token": token,
        "load_expires_at": Now() + lease_seconds(),
    }
    keyed = select(batches.c.id, batches.c.state).where(batches.c.key == key).with_for_update()
    with database.write() as connection:
        known = None if key is None else connection.execute(keyed).first()
        if known is None:
            new = upsert(connection, batches).values(
                key=key, state="loading", created_at=Now(), **values
            )
            batch = connection.scalar(new.on_conflict_do_nothing().returning(batches.c.id))
            if batch is not None:
                return Load(batch, token)
            known = connection.execute(keyed).one()
        if known.state != "loading":
            return Load(known.id, None)
        connection.execute(update(batches).where(batches.c.id == known.id).values(values))
        chunk_rows.remove(connection, chunks.c.batch == known.id)
        connection.execute(delete(sources).where(sources.c.batch == known.id))
        return Load(known.id, token)


def extend(
    database: Database, load: Load, new: Sequence[NewChunk], files: Mapping[int, str]
) -> bool:
    """Store more chunks. False means that the load was taken over, or its batch deleted."""
    with database.write(durable=False) as connection:
        # The chunks go first: a lock on the batch's row would block the load's heartbeat meanwhile.
        chunk_rows.add(connection, load.batch, new)
        total = batches.c.total + sum(chunk.size for chunk in new)
        if not _touch(connection, load, total=total):
            connection.rollback()
            return False
        if files:
            rows = [{"batch": load.batch, "file": n, "name": name} for n, name in files.items()]
            connection.execute(insert(sources), rows)
        return True


def finish(database: Database, load: Load, total: int, outline: Outline) -> bool:
    """Queue the batch. False if its total falls short, as when a crash lost some of its chunks."""
    with database.write() as connection:
        stored = connection.scalar(select(batches.c.total).where(batches.c.id == load.batch))
        learnt = {"outline": outline, "added": " ".join(outline["added"]), "slots": SLOTS}
        return stored == total and _touch(
            connection, load, state="queued", load_token=None, **learnt
        )


def abandon(database: Database, load: Load) -> bool:
    """Mark the batch for deletion, if this load still owns it."""
    with database.write() as connection:
        return _touch(connection, load, state="deleting", key=None, load_token=None)


def _touch(connection: Connection, load: Load, **values: Any) -> bool:
    owned = update(batches).where(batches.c.id == load.batch, batches.c.load_token == load.token)
    renewed = owned.values(load_expires_at=Now() + lease_seconds(), **values)
    return load.token is not None and connection.execute(renewed).rowcount == 1
