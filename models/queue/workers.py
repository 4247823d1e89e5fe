"""Who is alive, what each holds, and what each was asked to build."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Row, delete, func, insert, select, update

from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.dialects import Now, upsert
from puzzlemill.models.queue import blame, leases
from puzzlemill.models.queue.chunks import NO_LEASE
from puzzlemill.models.schema import chunks, table_requests, workers

WorkerRow = Row[Any]  # the columns of `workers`, and `busy`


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
    query = select(workers, busy.label("busy")).where(workers.c.expires_at > Now())
    with database.read() as connection:
        return list(connection.execute(query.order_by(workers.c.name)))


def on_machine(database: Database, machine: str) -> dict[str, int]:
    """Each worker's process id, by name."""
    query = select(workers.c.name, workers.c.pid).where(workers.c.machine == machine)
    with database.read() as connection:
        return {row.name: row.pid for row in connection.execute(query)}


def last_lease(database: Database, name: str) -> float | None:
    query = select(workers.c.leased_at).where(workers.c.name == name)
    with database.read() as connection:
        moment: float | None = connection.scalar(query)
    return moment


def holds_suspect(database: Database, name: str) -> bool:
    with database.read() as connection:
        return bool(connection.scalar(select(blame.holds_suspect(name))))


def holders(database: Database, name: str) -> list[int]:
    """The ids of the worker's processes that hold a lease."""
    with database.read() as connection:
        return list(connection.scalars(select(chunks.c.pid).where(chunks.c.worker == name)))


def record_death(database: Database, name: str, pid: int) -> bool:
    with database.write() as connection:
        held = (chunks.c.worker == name, chunks.c.pid == pid)
        return leases.free(connection, *held, deaths=chunks.c.deaths + 1, lapses=blame.CLEARED) > 0


def request_tables(database: Database, names: Sequence[str], size: str, goal: str) -> None:
    with database.write() as connection:
        rows = [{"worker": name, "size": size, "goal": goal} for name in names]
        connection.execute(insert(table_requests), rows)


def take_table_request(database: Database, name: str) -> tuple[str, str] | None:
    mine = select(table_requests).where(table_requests.c.worker == name)
    with database.read() as connection:
        request = connection.execute(mine.order_by(table_requests.c.id).limit(1)).first()
    if request is None:
        return None
    with database.write() as connection:
        connection.execute(delete(table_requests).where(table_requests.c.id == request.id))
    return request.size, request.goal
