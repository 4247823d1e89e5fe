"""The end of a chunk: its results go in and it goes away, in one fenced transaction."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, Update, bindparam, case, delete, update

from puzzlemill.models import proofs
from puzzlemill.models.database import Database
from puzzlemill.models.dialects import Now, upsert
from puzzlemill.models.new_rows import NewChunk, NewResults, Tally
from puzzlemill.models.proofs import Proof
from puzzlemill.models.queue import chunks as chunk_rows
from puzzlemill.models.queue.leases import ACCEPTING, Lease
from puzzlemill.models.results import inserts, tallies
from puzzlemill.models.schema import batches, chunks, payloads, result_rows, sources

RATE_WINDOW_SECONDS = 30
UNKNOWN_FILE = -1  # the number in `sources` for records whose file is lost with their chunk


@dataclass(frozen=True)
class Commit:
    results: NewResults | None = None
    tally: Tally = field(default_factory=Counter)
    widest: int = 0
    proofs: Sequence[Proof] = ()
    remainder: Sequence[NewChunk] = ()
    remainder_lapses: int = 0
    unchanged: int = 0  # puzzles of a retry that keep the results they had

    @property
    def count(self) -> int:
        return self.unchanged + (self.results.count if self.results else 0)


def commit(
    database: Database, lease: Lease, outcome: Commit, then: Callable[[], None] = lambda: None
) -> bool:
    """False means that the lease was lost, and nothing changed.

    `then` runs after a commit, before another thread's long insert can get in its way.
    """
    results = outcome.results
    insert = inserts.prepare(lease.batch, results, database.is_sqlite) if results else None
    with database.as_only_writer():
        if committed := _store(database, lease, outcome, insert):
            then()
    return committed


def _store(
    database: Database, lease: Lease, outcome: Commit, insert: Callable[[Connection], None] | None
) -> bool:
    results = outcome.results
    # On SQLite a power cut may undo the last commits. Their chunks then come back with them.
    with database.write(durable=not database.is_sqlite) as connection:
        if not _fence(connection, lease):
            return False
        connection.execute(delete(payloads).where(payloads.c.chunk == lease.chunk))
        if results and insert:
            if lease.redo:
                _remove_results(connection, lease.batch, results.values("position"))
            insert(connection)
        chunk_rows.add(
            connection,
            lease.batch,
            outcome.remainder,
            redo=lease.redo,
            lapses=outcome.remainder_lapses,
        )
        # The batch's row is locked last, so that workers copy their results side by side.
        if not _advance(connection, lease.batch, outcome):
            connection.rollback()
            return False
        if results and results.columns.get("file") == UNKNOWN_FILE:
            source = {"batch": lease.batch, "file": UNKNOWN_FILE, "name": "(unknown)"}
            connection.execute(upsert(connection, sources).on_conflict_do_nothing(), source)
        tallies.add(connection, lease.batch, outcome.tally)
        proofs.add(connection, outcome.proofs)
        return True


def _fence(connection: Connection, lease: Lease) -> bool:
    """Only one transaction can ever delete the chunk's row, and only with the latest token."""
    return connection.execute(delete(chunks).where(lease.holds())).rowcount == 1


def _remove_results(connection: Connection, batch: int, positions: list[int]) -> None:
    old = delete(result_rows).where(result_rows.c.batch == batch)
    connection.execute(old.where(result_rows.c.position.in_(positions)))


def _advance(connection: Connection, batch: int, outcome: Commit) -> bool:
    values = {"of": batch, "more": outcome.count, "width": outcome.widest}
    return connection.execute(_advance_statement(), values).rowcount == 1


@functools.cache
def _advance_statement() -> Update:
    row = batches.c
    done, width = row.done + bindparam("more"), bindparam("width", type_=row.widest.type)
    stale = row.newer_at < Now() - RATE_WINDOW_SECONDS
    return (
        update(batches)
        .where(row.id == bindparam("of"), row.state.in_(ACCEPTING))
        .values(
            done=done,
            state=case((done == row.total, "done"), else_=row.state),
            finished_at=case((done == row.total, Now())),
            widest=case((row.widest < width, width), else_=row.widest),
            older_at=case((stale, row.newer_at), else_=row.older_at),
            older_done=case((stale, row.newer_done), else_=row.older_done),
            newer_at=case((stale, Now()), else_=row.newer_at),
            newer_done=case((stale, done), else_=row.newer_done),
        )
    )
