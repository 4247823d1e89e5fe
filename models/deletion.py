"""Deleting a batch: it vanishes at once, and its rows go a slice at a time."""

from contextlib import closing

from sqlalchemy import Connection, delete, select, update

from puzzlemill.models.database import Database
from puzzlemill.models.queue import chunks as chunk_rows
from puzzlemill.models.queue import leases
from puzzlemill.models.results import spans
from puzzlemill.models.schema import (
    abstentions,
    batches,
    chunks,
    result_rows,
    searches,
    sources,
    tallies,
)

ROWS_PER_SLICE = 20_000
BYTES_PER_SLICE = 64 << 20
CHUNKS_PER_SLICE = 20
SEARCHES_PER_SLICE = 500


def hide(database: Database, batch: int) -> None:
    with database.write() as connection:
        hidden = {"state": "deleting", "key": None, "load_token": None}
        connection.execute(update(batches).where(batches.c.id == batch).values(hidden))
        leases.free(connection, chunks.c.batch == batch)
        # The view `results` joins on these, so it loses the batch now.
        connection.execute(delete(sources).where(sources.c.batch == batch))


def remove_slice(database: Database) -> bool:
    """Remove a part of any hidden batch, in a short transaction. False when none is left."""
    hidden = select(batches.c.id, batches.c.widest).where(batches.c.state == "deleting").limit(1)
    with database.read() as connection:
        batch = connection.execute(hidden).first()
    if batch is None:
        return False
    with database.write(durable=False) as connection:
        # Removing a search waits for the commits of its parts, so the next slice sees theirs.
        if _remove_chunks(connection, batch.id) or _remove_searches(connection, batch.id):
            return True
        if _remove_results(connection, *batch):
            return True
        connection.execute(delete(batches).where(batches.c.id == batch.id))
        for table in (tallies, sources, abstentions):
            connection.execute(delete(table).where(table.c.batch == batch.id))
    return True


def _remove_chunks(connection: Connection, batch: int) -> bool:
    some = select(chunks.c.id).where(chunks.c.batch == batch).order_by(chunks.c.first_position)
    ids = connection.scalars(some.limit(CHUNKS_PER_SLICE).with_for_update()).all()
    if ids:
        chunk_rows.remove(connection, chunks.c.id.in_(ids))
    return bool(ids)


def _remove_searches(connection: Connection, batch: int) -> bool:
    of_batch = searches.c.batch == batch
    some = select(searches.c.position).where(of_batch).limit(SEARCHES_PER_SLICE).correlate(None)
    removed = delete(searches).where(of_batch, searches.c.position.in_(some))
    return connection.execute(removed).rowcount > 0


def _remove_results(connection: Connection, batch: int, widest: int) -> bool:
    position, of_batch = result_rows.c.position, result_rows.c.batch == batch
    first = connection.scalar(select(position).where(of_batch).order_by(position).limit(1))
    if first is None:
        return False
    window = spans.RowSpan(first, first + ROWS_PER_SLICE - 1)
    with closing(
        spans.cut(connection, batch, widest, window, ROWS_PER_SLICE, BYTES_PER_SLICE)
    ) as slices:
        span = next(slices)
    connection.execute(delete(result_rows).where(of_batch, span.holds()))
    return True
