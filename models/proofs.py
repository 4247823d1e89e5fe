"""Stored proofs: answers that took a search, kept for every later batch."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from puzzlemill.models.database import Database
from puzzlemill.models.dialects import upsert
from puzzlemill.models.schema import proofs

DIGESTS_PER_QUERY = 5000


class Proof(NamedTuple):
    digest: bytes
    answer: int | None
    lower_bound: int | None
    solution: str
    solver_version: str | None = None


def find(database: Database, digests: Sequence[bytes]) -> dict[bytes, Proof]:
    found = {}
    with database.read() as connection:
        if connection.scalar(select(proofs.c.digest).limit(1)) is None:
            return {}
        for at in range(0, len(digests), DIGESTS_PER_QUERY):
            wanted = proofs.c.digest.in_(digests[at : at + DIGESTS_PER_QUERY])
            for row in connection.execute(select(proofs).where(wanted)):
                found[row.digest] = Proof(*row)
    return found


def add(connection: Connection, new: Sequence[Proof]) -> None:
    """Each replaces any stored proof of the same puzzle."""
    if not new:
        return
    # In the order of their keys, so that two transactions cannot wait for each other.
    rows = [proof._asdict() for _, proof in sorted({p.digest: p for p in new}.items())]
    insert = upsert(connection, proofs)
    latest = {name: insert.excluded[name] for name in Proof._fields if name != "digest"}
    connection.execute(insert.on_conflict_do_update(index_elements=["digest"], set_=latest), rows)


def clear(database: Database) -> int:
    """Returns how many there were."""
    with database.write() as connection:
        return connection.execute(delete(proofs)).rowcount
