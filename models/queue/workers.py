"""Who is alive, what each holds, and what each was asked to build."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, delete, func, insert, select, update

from puzzlemill.models.database import Database, Statement, lease_seconds
from puzzlemill.models.dialects import Now, upsert
from puzzlemill.models.queue import blame, leases
from puzzlemill.models.queue.chunks import NO_LEASE
from puzzlemill.models.schema import batches, chunks, table_requests, workers

WorkerRow = Row[Any]  # the columns of `workers`, and `busy`
STEWARDS = 3

_is_alive = workers.c.expires_at > Now()
# Of the live workers that serve a batch.
SLOTS = (
    select(func.coalesce(func.sum(workers.c.slots), 0))
    .where(_is_alive, func.coalesce(workers.c.batch, batches.c.id) == batches.c.id)
    .correlate(batches)
    .scalar_subquery()
)
_STEWARDS = Statement(
    select(workers.c.name).where(_is_alive).order_by(workers.c.name).limit(STEWARDS)
)
_PROLONG = Statement(
    update(workers)
    .where(workers.c.name == bindparam("me"))
    .values(expires_at=Now() + bindparam("seconds"))
)
_ON_MACHINE = Statement(
    select(workers.c.name, workers.c.pid).where(workers.c.machine == bindparam("place"))
)
_outdated = select(batches.c.id).where(leases.state_in(leases.OPEN), batches.c.slots != SLOTS)
_ANY_OUTDATED = Statement(_outdated.limit(1))
_HELD = Statement(select(chunks.c.token, chunks.c.pid).where(chunks.c.worker == bindparam("me")))
_REQUESTS = Statement(
    select(*table_requests.c["id", "size", "goal"])
    .where(table_requests.c.worker == bindparam("me"))
    .order_by(table_requests.c.id)
)


class Identity(NamedTuple):
    name: str
    host: str
    machine: str
    pid: int
    version: str
    slots: int
    batch: int | None


def announce(database: Database, identity: Identity, tables: Sequence[str]) -> None:
    fresh = {"tables": list(tables), "expires_at": Now() + lease_seconds()}
    with database.write(durable=False) as connection:
        new = upsert(connection, workers).values(**identity._asdict(), **fresh)
        connection.execute(new.on_conflict_do_update(index_elements=["name"], set_=fresh))


def prolong(database: Database, name: str) -> bool:
    """False if the worker is not listed, and must `announce` itself."""
    with database.write_one() as connection:
        return bool(_PROLONG.run(connection, me=name, seconds=lease_seconds()).rowcount)


def free_chunks(database: Database, name: str, *, crashed: bool = False) -> None:
    """Once its processes are dead. This waits for the server to undo a commit they had begun."""
    lapses = blame.LAPSED if crashed else blame.CLEARED
    with database.write(durable=False) as connection:
        held = update(chunks).where(chunks.c.worker == name)
        connection.execute(held.values(**NO_LEASE, lapses=lapses))


def retire(database: Database, name: str, *, crashed: bool = False) -> None:
    free_chunks(database, name, crashed=crashed)
    with database.write(durable=False) as connection:
        connection.execute(delete(workers).where(workers.c.name == name))


def alive(database: Database) -> list[WorkerRow]:
    busy = select(func.count()).where(chunks.c.worker == workers.c.name).scalar_subquery()
    query = select(workers, busy.label("busy")).where(_is_alive)
    with database.read() as connection:
        return list(connection.execute(query.order_by(workers.c.name)))


def on_machine(database: Database, machine: str) -> dict[str, int]:
    """Each worker's process id, by name."""
    with database.read() as connection:
        return dict(_ON_MACHINE.run(connection, place=machine).fetchall())


def stewards(database: Database) -> list[str]:
    """The few workers that do the chores of the whole cluster: the first alive, by name."""
    with database.read() as connection:
        return [name for (name,) in _STEWARDS.run(connection).fetchall()]


def recount_slots(database: Database) -> None:
    """Keep each open batch's count of slots up to date. It waits for no row."""
    with database.read() as connection:
        if not _ANY_OUTDATED.run(connection).fetchall():
            return
    with database.write(durable=False) as connection:
        ids = connection.scalars(_outdated.with_for_update(skip_locked=True, of=batches)).all()
        connection.execute(update(batches).where(batches.c.id.in_(ids)).values(slots=SLOTS))


def lacks_tables(database: Database, name: str) -> bool:
    """Whether another worker has any table that this one has not."""
    tables = {worker.name: set(worker.tables) for worker in alive(database)}
    return any(theirs - tables.get(name, set()) for theirs in tables.values())


def held_by(database: Database, name: str) -> dict[str, int]:
    """The worker's leases by their tokens, each with the id of the process that holds it."""
    with database.read() as connection:
        return dict(_HELD.run(connection, me=name).fetchall())


def record_death(database: Database, name: str, pid: int) -> bool:
    with database.write() as connection:
        held = (chunks.c.worker == name, chunks.c.pid == pid)
        return leases.free(connection, *held, deaths=chunks.c.deaths + 1, lapses=blame.CLEARED) > 0


def request_tables(database: Database, names: Sequence[str], size: str, goal: str) -> None:
    with database.write() as connection:
        rows = [{"worker": name, "size": size, "goal": goal} for name in names]
        connection.execute(insert(table_requests), rows)


def take_table_request(database: Database, name: str) -> tuple[str, str] | None:
    with database.read() as connection:
        requests = _REQUESTS.run(connection, me=name).fetchall()
    if not requests:
        return None
    id, size, goal = requests[0]
    with database.write() as connection:
        connection.execute(delete(table_requests).where(table_requests.c.id == id))
    return size, goal
