"""Taking a chunk, keeping it, and giving it back.

Every slot runs these statements for every chunk, so none reads more rows as the cluster grows.
"""

import functools
import math
import secrets
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Text,
    bindparam,
    case,
    exists,
    func,
    literal_column,
    select,
    update,
)

from puzzlemill.errors import Unavailable
from puzzlemill.models.database import Database, Statement, lease_seconds
from puzzlemill.models.dialects import InLine, Now, upsert
from puzzlemill.models.queue import blame
from puzzlemill.models.queue.chunks import NO_LEASE
from puzzlemill.models.schema import abstentions, batches, chunks, payloads

OPEN = ("queued", "running")  # states in which chunks are leased
ACCEPTING = (*OPEN, "paused")  # states in which results are taken
SMALL_PAYLOAD = 16 << 10  # bytes. It comes with the lease, and a bigger one is fetched apart.


def state_in(states: tuple[str, ...]) -> ColumnElement[bool]:
    return batches.c.state.in_([literal_column(f"'{state}'") for state in states])


def _fixed(limit: int) -> ColumnElement[int]:
    """With a parameter for its LIMIT, PostgreSQL would plan a statement afresh every time."""
    return literal_column(str(limit))


class Holder(NamedTuple):
    """Who asks for a lease."""

    worker: str
    pid: int
    only_batch: int | None = None


class Lease(NamedTuple):
    chunk: int
    token: str
    worker: str
    batch: int
    first_position: int
    size: int
    part: str | None  # of a shared search, if that is what the chunk is
    redo: bool
    deaths: int
    lapses: int
    small_payload: bytes | None
    # The batch, as it was at that moment:
    has_rivals: bool  # other batches are open too
    state: str
    retries: int
    slots: int
    puzzles_left: int
    time_limit: float
    added: tuple[str, ...]  # see `Outline`

    def holds(self) -> ColumnElement[bool]:
        """The fencing check."""
        return (chunks.c.id == self.chunk) & (chunks.c.token == self.token)


HOLDS = (chunks.c.id == bindparam("chunk")) & (chunks.c.token == bindparam("key"))

_me, _only = bindparam("me", type_=Text), bindparam("only", type_=BigInteger)
_other = chunks.alias("other")
_is_for_me = _other.c.token.is_(None) & ~exists().where(
    abstentions.c.worker == _me,
    abstentions.c.batch == _other.c.batch,
    abstentions.c.position == _other.c.first_position,
    abstentions.c.until > Now(),
).correlate(_other)
_in_order = _other.c["place", "first_position", "id"]
# With an order and a limit, the planner cannot choose to read all of a batch's chunks.
_first_for_me = select(_other.c.id).where(_is_for_me).order_by(*_in_order).limit(_fixed(1))
_has_work = _first_for_me.where(_other.c.batch == batches.c.id).correlate(batches)
_best_batches = (
    select(batches.c.id)
    .where(state_in(OPEN), batches.c.id == func.coalesce(_only, batches.c.id))
    .where(_has_work.scalar_subquery().is_not(None), ~blame.holds_suspect(_me))
    .order_by(batches.c.priority.desc(), batches.c.served_at, batches.c.id)
    .correlate(None)
)
_best_batch = _best_batches.limit(_fixed(1)).scalar_subquery()
_best_chunk = _first_for_me.where(_other.c.batch == _best_batch)
# Spelt out, because SQLAlchemy drops the names of tables from what SQLite is to return.
_its_id, _its_batch = (literal_column(f"chunks.{name}", BigInteger) for name in ("id", "batch"))
_is_small = func.length(payloads.c.data) <= SMALL_PAYLOAD
_has_rivals = exists().where(state_in(OPEN), batches.c.id != _its_batch).correlate(None)
_TERMS = (
    *batches.c["state", "retries", "slots"],
    batches.c.total - batches.c.done,
    *batches.c["time_limit", "added"],
)
_leasing = (
    update(chunks)
    .where(chunks.c.id == _best_chunk.with_for_update(skip_locked=True).scalar_subquery())
    .values(token=bindparam("key"), worker=_me, pid=bindparam("process"))
    .values(expires_at=Now() + bindparam("seconds"))
    .returning(
        *chunks.c["id", "token", "worker", "batch", "first_position", "size", "part", "redo"],
        *chunks.c["deaths", "lapses"],
        select(payloads.c.data).where(payloads.c.chunk == _its_id, _is_small).scalar_subquery(),
        _only.is_(None) & _has_rivals,
    )
)
# A busy batch's row has an old version for each open commit, so PostgreSQL looks it up only once.
# SQLite cannot return the columns of a joined table.
_LEASE = Statement(
    _leasing.where(batches.c.id == chunks.c.batch).returning(*_TERMS),
    sqlite=_leasing.returning(
        *(select(term).where(batches.c.id == _its_batch).scalar_subquery() for term in _TERMS)
    ),
)
_CANDIDATES = Statement(_best_batches.limit(_fixed(8)))
_MARK_SERVED = Statement(
    update(batches)
    .where(InLine(bindparam("of")), batches.c.id == bindparam("of"), state_in(OPEN))
    .values(
        state="running",
        served_at=Now(),
        started_at=func.coalesce(batches.c.started_at, Now()),
        **{
            name: case((batches.c.state == "queued", reading), else_=batches.c[name])
            for age in ("older", "newer")
            for name, reading in ((f"{age}_at", Now()), (f"{age}_done", batches.c.done))
        },
    )
)
_RENEW = Statement(update(chunks).where(HOLDS).values(expires_at=Now() + bindparam("seconds")))
_behind = select(_other.c.id).where(_other.c.batch == chunks.c.batch, _other.c.token.is_(None))
_STANDING = Statement(
    select(_behind.order_by(*_in_order).limit(_fixed(1)).scalar_subquery().is_not(None))
    .where(HOLDS, batches.c.id == chunks.c.batch, state_in(ACCEPTING))
    .select_from(chunks, batches)
)


class Standing(NamedTuple):
    is_held: bool
    others_wait: bool  # in the same batch


def take(database: Database, holder: Holder) -> Lease | None:
    """Lease the best chunk: of the highest priority, then of the batch served longest ago."""
    with database.read() as connection:
        found = _CANDIDATES.run(connection, me=holder.worker, only=holder.only_batch).fetchall()
    # Others may be taking the last chunks of the best batch just now, so the next are tried too.
    for only in [holder.only_batch, *(batch for (batch,) in found[1:])] if found else ():
        with database.write_one() as connection:
            lease = take_within(connection, holder._replace(only_batch=only))
        if lease:
            mark_served(database, lease._replace(has_rivals=lease.has_rivals or len(found) > 1))
            return lease
    return None


def take_within(connection: Connection, holder: Holder) -> Lease | None:
    """One statement, which waits for no row. Call `mark_served` afterwards."""
    values = {"me": holder.worker, "process": holder.pid, "only": holder.only_batch}
    leased = _LEASE.run(connection, **values, key=secrets.token_hex(8), seconds=lease_seconds())
    for *columns, limit, added in leased.fetchall():
        terms = math.inf if limit is None else float(limit), tuple((added or "").split())
        return Lease._make([*columns, *terms])
    return None


def mark_served(database: Database, lease: Lease) -> None:
    """A running batch with no rival needs no mark, which spares all slots a wait for its row."""
    if lease.has_rivals or lease.state == "queued":
        with suppress(Unavailable), database.write_one() as connection:
            _MARK_SERVED.run(connection, of=lease.batch)


def waiting_for(database: Database, worker: str, at_most: int) -> int:
    """How many chunks this worker could lease."""
    with database.read() as connection:
        [(count,)] = _count_waiting(at_most).run(connection, me=worker).fetchall()
    return min(int(count or 0), at_most)


@functools.cache
def _count_waiting(at_most: int) -> Statement:
    """So many at most of each open batch."""
    in_batch = select(func.count()).select_from(_has_work.limit(_fixed(at_most)).subquery())
    total = select(func.sum(in_batch.scalar_subquery())).select_from(batches)
    return Statement(total.where(state_in(OPEN), ~blame.holds_suspect(_me)))


def payload(database: Database, lease: Lease) -> bytes | None:
    if lease.small_payload is not None:
        return lease.small_payload
    stored = select(payloads.c.data).where(payloads.c.chunk == lease.chunk)
    with database.read() as connection:
        data: bytes | None = connection.scalar(stored)
    return data


def standing(database: Database, lease: Lease) -> Standing:
    with database.read() as connection:
        rows = _STANDING.run(connection, chunk=lease.chunk, key=lease.token).fetchall()
    return Standing(bool(rows), bool(rows and rows[0][0]))


def abstain(database: Database, lease: Lease, seconds: float) -> None:
    """For so long, its worker leases nothing of this puzzle's search."""
    key = {"worker": lease.worker, "batch": lease.batch, "position": lease.first_position}
    until = {"until": Now() + seconds}
    with database.write(durable=False) as connection:
        new = upsert(connection, abstentions).values(**key, **until)
        connection.execute(new.on_conflict_do_update(index_elements=list(key), set_=until))


def renew(database: Database, lease: Lease) -> None:
    with database.write_one() as connection:
        _RENEW.run(connection, chunk=lease.chunk, key=lease.token, seconds=lease_seconds())


def begin_trial(database: Database, lease: Lease, worker: str) -> bool:
    """Count a suspect's lapse beforehand. False while its worker still has other chunks."""
    alone = update(chunks).where(lease.holds(), ~blame.has_company(worker, lease.chunk))
    with database.write() as connection:
        return connection.execute(alone.values(lapses=chunks.c.lapses + 1)).rowcount == 1


def give_back(database: Database, lease: Lease) -> None:
    """Free the chunk. If it was freed already, its holder lives, so that lapse is not counted."""
    freed = update(chunks).where(lease.holds()).values(**NO_LEASE, lapses=blame.CLEARED)
    with database.write(durable=False) as connection:
        if not connection.execute(freed).rowcount:
            lapsed = update(chunks).where(chunks.c.id == lease.chunk, chunks.c.lapses > 0)
            connection.execute(lapsed.values(lapses=chunks.c.lapses - 1))


def free(connection: Connection, *which: ColumnElement[bool], **counts: Any) -> int:
    """Void leases. One that is being committed is passed over, so this never waits."""
    leased = select(chunks.c.id).where(chunks.c.worker.is_not(None), *which)
    unlocked = chunks.c.id.in_(leased.with_for_update(skip_locked=True).correlate(None))
    return connection.execute(update(chunks).where(unlocked).values(**NO_LEASE, **counts)).rowcount
