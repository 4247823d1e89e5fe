"""Pausing, resuming, cancelling and requeueing a batch."""

import secrets
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, case, func, select, update

from puzzlemill.errors import PuzzlemillError, Unavailable
from puzzlemill.models.database import Database
from puzzlemill.models.dialects import Now
from puzzlemill.models.loads import limit_column
from puzzlemill.models.new_rows import NewChunk
from puzzlemill.models.queue import chunks as chunk_rows
from puzzlemill.models.queue import leases, searches
from puzzlemill.models.queue.chunks import NO_LEASE
from puzzlemill.models.queue.leases import ACCEPTING, OPEN
from puzzlemill.models.schema import batches, chunks

RETRYABLE = (*ACCEPTING, "cancelled", "done")
SWAP_PAUSE_SECONDS = 0.02


def pause(database: Database, batch: int) -> None:
    """Lease nothing more. Chunks in hand are finished."""
    with database.write() as connection:
        _move(connection, batch, OPEN, state="paused")


def resume(database: Database, batch: int) -> None:
    with database.write() as connection:
        _move(connection, batch, ("paused", "cancelled"), state="queued", finished_at=None)


def cancel(database: Database, batch: int) -> None:
    """The chunks stay, so that the batch can be taken up again."""
    with database.write() as connection:
        if _move(connection, batch, ACCEPTING, state="cancelled", finished_at=Now()):
            leases.free(connection, chunks.c.batch == batch)


def requeue(database: Database, batch: int, time_limit: float, again: Iterable[NewChunk]) -> int:
    """Queue the chunks in `again`, and all that was waiting. Returns how many puzzles in all.

    The new chunks are staged one by one, with a token and no worker, so that nobody leases or
    frees them. One short transaction then swaps them in. Until it does, the batch is as it was.
    """
    token, staged = secrets.token_hex(8), 0
    try:
        for chunk in again:
            with database.write(durable=False) as connection:
                chunk_rows.add(connection, batch, [chunk], redo=True, token=token)
                if not _move(connection, batch, RETRYABLE, state=batches.c.state):
                    connection.rollback()
                    return 0
            staged += 1
        while (waiting := _swap_in(database, batch, time_limit, token, staged)) is None:
            time.sleep(SWAP_PAUSE_SECONDS)
        return waiting
    except BaseException:
        # What a killed retry leaves staged goes with the next retry, or with the batch.
        with suppress(PuzzlemillError), database.write() as connection:
            chunk_rows.remove(connection, chunks.c.batch == batch, chunks.c.token == token)
        raise


def _swap_in(
    database: Database, batch: int, time_limit: float, token: str, staged: int
) -> int | None:
    """None if a worker was in the way, and nothing changed."""
    of_batch = chunks.c.batch == batch
    rows = select(chunks.c.token).where(of_batch)
    with database.write() as connection:
        # Parts are locked first, because the commit of one may go on to its puzzle's chunk.
        connection.execute(rows.order_by(chunks.c.size, chunks.c.id).with_for_update())
        terms = {"time_limit": limit_column(time_limit), "retries": batches.c.retries + 1}
        if not _move(connection, batch, RETRYABLE, **terms):
            return 0
        # No commit can land while the batch's row is locked. But one may have added chunks just
        # before, and whoever holds those now waits for that row, so they cannot be waited for.
        tokens = connection.scalars(rows.with_for_update(skip_locked=True)).all()
        if len(tokens) != connection.scalar(select(func.count()).where(of_batch)):
            connection.rollback()
            return None
        if tokens.count(token) != staged:
            raise Unavailable(f"another retry of batch {batch} came first; nothing was changed")
        searches.recall_parts(connection, batch)
        earlier = chunks.c.redo.is_(True) & chunks.c.token.is_distinct_from(token)
        chunk_rows.remove(connection, of_batch, earlier)
        held = update(chunks).where(of_batch, chunks.c.token.is_not(None))
        connection.execute(held.values(NO_LEASE))
        waiting = int(connection.scalar(select(func.sum(chunks.c.size)).where(of_batch)) or 0)
        finished_at = case((batches.c.state == "done", batches.c.finished_at), else_=Now())
        _move(
            connection,
            batch,
            RETRYABLE,
            done=batches.c.total - waiting,
            state="queued" if waiting else "done",
            finished_at=None if waiting else finished_at,
        )
        return waiting


def _move(connection: Connection, batch: int, before: Sequence[str], **values: Any) -> bool:
    chosen = update(batches).where(batches.c.id == batch, batches.c.state.in_(before))
    return connection.execute(chosen.values(values)).rowcount == 1
