"""Running counts of a batch's results, kept in the transaction that stores them."""

import json
from collections.abc import Sequence

from sqlalchemy import select, text

from puzzlemill.models.database import Database, Statement
from puzzlemill.models.new_rows import Tally
from puzzlemill.models.schema import tallies

# It takes the batch as `of`, and a `tally` from `as_json`.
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


def read(database: Database, batch: int, facets: Sequence[str]) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {facet: {} for facet in facets}
    query = select(tallies.c.facet, tallies.c.label, tallies.c.count).where(
        tallies.c.batch == batch, tallies.c.facet.in_(facets), tallies.c.count > 0
    )
    with database.read() as connection:
        for facet, label, count in connection.execute(query):
            counts[facet][label] = count
    return counts
