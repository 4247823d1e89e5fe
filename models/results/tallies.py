"""Running counts of a batch's results, kept in the transaction that stores them."""

import json
from collections import defaultdict

from sqlalchemy import select, text

from puzzlemill.models.database import Database, Statement
from puzzlemill.models.new_rows import Tally
from puzzlemill.models.schema import tallies

# Adds to the counts of the batch `:of`. `:tally` is the text that `as_json` makes.
_ADD = """
    INSERT INTO tallies (batch, facet, label, count)
    SELECT :of, {0}, {1}, CAST({2} AS BIGINT) FROM {rows} WHERE true
    ON CONFLICT (batch, facet, label) DO UPDATE SET count = tallies.count + excluded.count
"""
ADD = Statement(
    text(
        _ADD.format(
            *(f"value ->> {n}" for n in range(3)), rows="json_array_elements(CAST(:tally AS json))"
        )
    ),
    sqlite=text(
        _ADD.format(*(f"json_extract(value, '$[{n}]')" for n in range(3)), rows="json_each(:tally)")
    ),
)


def as_json(tally: Tally) -> str:
    return json.dumps([(*key, count) for key, count in tally.items() if count])


def read(database: Database, batch: int, facet: str | None = None) -> dict[str, dict[str, int]]:
    """The counts by facet and label, of one facet or of all. A facet with no count is empty."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    query = select(tallies).where(tallies.c.batch == batch, tallies.c.count > 0)
    query = query.where(tallies.c.facet == facet) if facet else query
    with database.read() as connection:
        for _, name, label, count in connection.execute(query):
            counts[name][label] = count
    return counts
