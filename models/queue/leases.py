"""Taking a chunk, keeping it, and giving it back."""

import math
import secrets
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, select, update

from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.dialects import Now
from puzzlemill.models.queue import blame
from puzzlemill.models.queue.chunks import NO_LEASE
from puzzlemill.models.schema import batches, chunks, payloads, workers

OPEN = ("queued", "running")  # states in which chunks are leased
ACCEPTING = (*OPEN, "paused")  # states in which results are taken

# Building these takes longer than running them, so it is done once.
_FIRST_WAITING = (
    select(chunks.c.id)
    .where(chunks.c.batch == bindparam("of"), chunks.c.token.is_(None))
    .order_by(chunks.c.first_position)
    .limit(1)
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_LEASE_FIRST = (
    update(chunks)
    .where(chunks.c.id == _FIRST_WAITING.scalar_subquery())
    .values(expires_at=Now() + bindparam("for"))
    .returning(*chunks.c["id", "redo", "deaths", "lapses", "first_position", "size"])
)
_MARK_WORKER = update(workers).where(workers.c.name == bindparam("of")).values(leased_at=Now())
_MARK_SERVED = (
    update(batches)
    .where(batches.c.id == bindparam("of"), batches.c.state.in_(OPEN))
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
    .returning(batches.c.time_limit, batches.c.added)
)


class Lease(NamedTuple):
    chunk: int
    token: str
    batch: int
    time_limit: float
    added: tuple[str, ...]  # see `Outline`
    redo: bool
    deaths: int
    lapses: int
    first_position: int
    size: int

    def holds(self) -> ColumnElement[bool]:
        """The fencing check."""
        return (chunks.c.id == self.chunk) & (chunks.c.token == self.token)


def take(database: Database, worker: str, pid: int, only_batch: int | None = None) -> Lease | None:
    """Lease the best chunk: of the highest priority, then of the batch served longest ago."""
    waiting = exists().where(chunks.c.batch == batches.c.id, chunks.c.token.is_(None))
    best = select(batches.c.id).where(
        batches.c.state.in_(OPEN), waiting, ~blame.holds_suspect(worker)
    )
    if only_batch is not None:
        best = best.where(batches.c.id == only_batch)
    best = best.order_by(batches.c.priority.desc(), batches.c.served_at, batches.c.id).limit(8)
    with database.read() as connection:
        candidates = connection.scalars(best).all()
    for batch in candidates:
        with database.write(durable=False) as connection:
            if lease := _take_from(connection, batch, worker, pid):
                return lease
            connection.rollback()
    return None


def payload(database: Database, lease: Lease) -> bytes | None:
    stored = select(payloads.c.data).where(payloads.c.chunk == lease.chunk)
    with database.read() as connection:
        data: bytes | None = connection.scalar(stored)
    return data


def is_held(database: Database, lease: Lease) -> bool:
    held = select(batches.c.state).where(lease.holds(), batches.c.id == chunks.c.batch)
    with database.read() as connection:
        return connection.scalar(held) in ACCEPTING


def renew(database: Database, lease: Lease) -> None:
    with database.write(durable=False) as connection:
        later = Now() + lease_seconds()
        connection.execute(update(chunks).where(lease.holds()).values(expires_at=later))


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


def _take_from(connection: Connection, batch: int, worker: str, pid: int) -> Lease | None:
    token = secrets.token_hex(8)
    holder = {"token": token, "worker": worker, "pid": pid}
    chunk = connection.execute(
        _LEASE_FIRST, {"of": batch, "for": lease_seconds(), **holder}
    ).first()
    if chunk is None:
        return None
    served = connection.execute(_MARK_SERVED, {"of": batch}).first()
    if served is None:
        return None
    connection.execute(_MARK_WORKER, {"of": worker})
    limit = math.inf if served.time_limit is None else float(served.time_limit)
    return Lease(chunk.id, token, batch, limit, tuple((served.added or "").split()), *chunk[1:])
