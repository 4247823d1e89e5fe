"""Finding batches, and reading how far they have got."""

from typing import Any

from sqlalchemy import Row, select

from puzzlemill.models.database import Database
from puzzlemill.models.dialects import Now
from puzzlemill.models.schema import batches, tallies

BatchRow = Row[Any]  # the columns of `batches`, and `now`
LARGEST_ID = 2**63 - 1


def find(database: Database, reference: int | str | None) -> BatchRow | None:
    """By id, or the latest of that name, or the latest of all."""
    return next((row for row, _ in with_counts(database, reference, limit=1)), None)


def with_counts(
    database: Database, reference: int | str | None = None, limit: int | None = None
) -> list[tuple[BatchRow, dict[str, int]]]:
    """Latest first, each with its counts by status. One statement reads both, so they agree."""
    chosen = select(batches, Now().label("now")).where(batches.c.state != "deleting")
    if isinstance(reference, int):
        chosen = chosen.where(batches.c.id == (reference if 0 < reference <= LARGEST_ID else 0))
    elif reference is not None:
        chosen = chosen.where(batches.c.name == reference)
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
