"""The end of a chunk: its results go in and it goes away, in one fenced transaction."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, update

from puzzlemill.errors import PuzzlemillError
from puzzlemill.models import proofs
from puzzlemill.models.database import Database, Statement
from puzzlemill.models.dialects import InLine, Now, upsert
from puzzlemill.models.new_rows import NewChunk, NewResults, Tally
from puzzlemill.models.proofs import Proof
from puzzlemill.models.queue import chunks as chunk_rows
from puzzlemill.models.queue import leases, searches
from puzzlemill.models.queue.leases import ACCEPTING, Holder, Lease
from puzzlemill.models.queue.searches import NewSearch, SharedSearch
from puzzlemill.models.results import inserts, tallies
from puzzlemill.models.schema import batches, chunks, payloads, result_rows, sources

RATE_WINDOW_SECONDS = 30
UNKNOWN_FILE = -1  # the number in `sources` for records whose file is lost with their chunk

_REMOVE_PAYLOAD = Statement(delete(payloads).where(payloads.c.chunk == bindparam("chunk")))
_FENCE = Statement(delete(chunks).where(leases.HOLDS), then=_REMOVE_PAYLOAD)

_row = batches.c
_done, _width = _row.done + bindparam("more"), bindparam("width", type_=_row.widest.type)
_is_stale = _row.newer_at < Now() - RATE_WINDOW_SECONDS
_ADVANCE = Statement(
    update(batches)
    .where(InLine(bindparam("of")), _row.id == bindparam("of"), leases.state_in(ACCEPTING))
    .values(
        done=_done,
        state=case((_done == _row.total, "done"), else_=_row.state),
        finished_at=case((_done == _row.total, Now())),
        widest=case((_row.widest < _width, _width), else_=_row.widest),
        older_at=case((_is_stale, _row.newer_at), else_=_row.older_at),
        older_done=case((_is_stale, _row.newer_done), else_=_row.older_done),
        newer_at=case((_is_stale, Now()), else_=_row.newer_at),
        newer_done=case((_is_stale, _done), else_=_row.newer_done),
    ),
    then=tallies.ADD,
)


@dataclass(frozen=True)
class Commit:
    """All that takes the place of a chunk."""

    results: NewResults | None = None
    tally: Tally = field(default_factory=Counter)
    widest: int = 0
    proofs: Sequence[Proof] = ()
    remainder: Sequence[NewChunk] = ()
    remainder_lapses: int = 0
    unchanged: int = 0  # puzzles of a retry that keep the results they had
    searches: Sequence[NewSearch] = ()
    searches_over: Sequence[int] = ()  # their positions
    # For a part, in place of all the above. It is called inside the transaction.
    on_search: Callable[[SharedSearch], None] | None = None
    for_idle_slots: int = 0  # how many of its new chunks others should be woken for

    @property
    def count(self) -> int:
        return self.unchanged + (self.results.count if self.results else 0)


class Receipt(NamedTuple):
    is_stored: bool  # False means that the lease was lost, and nothing changed
    next_lease: Lease | None = None


def commit(database: Database, lease: Lease, new: Commit, holder: Holder | None = None) -> Receipt:
    """With a `holder`, it also leases it the next chunk."""
    results = new.results
    insert = inserts.prepare(lease.batch, results, database.is_sqlite) if results else None
    # A power cut may undo the last commits that are not durable. Their chunks come back with them.
    durable = bool(results) and not database.is_sqlite
    following = None
    with database.as_only_writer():
        with database.write(durable=durable) as connection:
            if not _fence(connection, lease):
                connection.rollback()
                return Receipt(False)
            if new.on_search:
                new.on_search(SharedSearch(connection, lease.batch, lease.first_position))
            else:
                _store(connection, lease, new, insert)
            # The batch's row is locked last, so that workers copy their results side by side.
            if not (new.on_search or _count_in(connection, lease.batch, new)):
                connection.rollback()
                return Receipt(False)
            if holder and database.is_sqlite:
                following = leases.take_within(connection, holder)
        # On PostgreSQL a lease inside the transaction would stay locked while that waits in line,
        # and every other slot would have to step over it.
        if holder and not database.is_sqlite:
            with suppress(PuzzlemillError), database.write_one() as connection:
                following = leases.take_within(connection, holder)  # else `take` meets the error
        if following:
            leases.mark_served(database, following)
    return Receipt(True, following)


def _fence(connection: Connection, lease: Lease) -> bool:
    """Only one transaction can ever delete the chunk's row, and only with the latest token."""
    return bool(_FENCE.run(connection, chunk=lease.chunk, key=lease.token).rowcount == 1)


def _store(
    connection: Connection, lease: Lease, new: Commit, insert: Callable[[Connection], None] | None
) -> None:
    batch = lease.batch
    if new.results and insert:
        if lease.redo:
            old = result_rows.c.position.in_(new.results.values("position"))
            connection.execute(delete(result_rows).where(result_rows.c.batch == batch, old))
        insert(connection)
    redo = bool(lease.redo)
    chunk_rows.add(connection, batch, new.remainder, redo=redo, lapses=new.remainder_lapses)
    searches.put(connection, batch, new.searches)
    searches.remove(connection, batch, new.searches_over)


def _count_in(connection: Connection, batch: int, new: Commit) -> bool:
    """False if the batch takes no more results."""
    counts = {"more": new.count, "width": new.widest, "tally": tallies.as_json(new.tally)}
    if _ADVANCE.run(connection, of=batch, **counts).rowcount != 1:
        return False
    if new.results and new.results.columns.get("file") == UNKNOWN_FILE:
        source = {"batch": batch, "file": UNKNOWN_FILE, "name": "(unknown)"}
        connection.execute(upsert(connection, sources).on_conflict_do_nothing(), source)
    proofs.add(connection, new.proofs)
    return True
