"""Finding batches, and reading how far they have got."""

from typing import Any

from sqlalchemy import Row, select

from puzzlemill.models.database import Database
from puzzlemill.models.dialects import Now
from puzzlemill.models.schema import batches, tallies

BatchRow = Row[Any]  # the columns of `batches`, and `now`
LARGEST_ID = 2**63 - 1

_visible = select(batches, Now().label("now")).where(batches.c.state != "deleting")


def find(database: Database, reference: int | str | None) -> BatchRow | None:
    """By id, or the latest of that name, or the latest of all."""
    query = _visible.order_by(batches.c.id.desc()).limit(1)
    if isinstance(reference, int):
        if not 0 < reference <= LARGEST_ID:
            return None
        query = query.where(batches.c.id == reference)
    elif reference is not None:
        query = query.where(batches.c.name == reference)
    with database.read() as connection:
        return connection.execute(query).first()


def with_counts(
    database: Database, batch: int | None = None, limit: int | None = None
) -> list[tuple[BatchRow, dict[str, int]]]:
    """The latest batches with their counts by status. One statement, so the two agree."""
    chosen = _visible if batch is None else _visible.where(batches.c.id == batch)
    rows = chosen.order_by(batches.c.id.desc()).limit(limit).subquery()
    counted = (tallies.c.batch == rows.c.id) & (tallies.c.facet == "status")
    query = select(rows, tallies.c.label, tallies.c.count.label("number"))
    found: dict[int, tuple[BatchRow, dict[str, int]]] = {}
    with database.read() as connection:
        for row in connection.execute(query.outerjoin(tallies, counted).order_by(rows.c.id.desc())):
            _, counts = found.setdefault(row.id, (row, {}))
            if row.label:
                counts[row.label] = row.number
    return list(found.values())
