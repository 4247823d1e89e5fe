"""Running counts of a batch's results, kept in the transaction that stores them."""

from collections.abc import Sequence

from sqlalchemy import Connection, select, text

from puzzlemill.models.database import Database, Statement
from puzzlemill.models.new_rows import Tally
from puzzlemill.models.schema import tallies

_ADD = Statement(
    text("""
        INSERT INTO tallies (batch, facet, label, count) VALUES (:batch, :facet, :label, :count)
        ON CONFLICT (batch, facet, label) DO UPDATE SET count = tallies.count + excluded.count
    """)
)


def add(connection: Connection, batch: int, tally: Tally) -> None:
    rows = [
        {"batch": batch, "facet": facet, "label": label, "count": count}
        for (facet, label), count in tally.items()
        if count
    ]
    _ADD.run_for_each(connection, rows)


def read(database: Database, batch: int, facets: Sequence[str]) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {facet: {} for facet in facets}
    query = select(tallies.c.facet, tallies.c.label, tallies.c.count).where(
        tallies.c.batch == batch, tallies.c.facet.in_(facets), tallies.c.count > 0
    )
    with database.read() as connection:
        for facet, label, count in connection.execute(query):
            counts[facet][label] = count
    return counts
