"""Finished results as plain rows, for the baselines that only insert them."""

from typing import Any

import puzzlemill
from puzzlemill.api.selection import Selection
from puzzlemill.models.results.fields import FIELDS

CREATE_TABLE = """
    CREATE TABLE finished (
        batch BIGINT, position BIGINT, id TEXT, source TEXT, extra TEXT, kind TEXT, puzzle TEXT,
        goal TEXT, time BIGINT, revisit BOOLEAN, status TEXT, answer BIGINT, optimal BOOLEAN,
        lower_bound BIGINT, solution TEXT, message TEXT, PRIMARY KEY (batch, position)
    )
"""


def finished_rows(url: str) -> list[tuple[Any, ...]]:
    """All 16 fields of the latest batch."""
    rows: list[tuple[Any, ...]] = []
    with puzzlemill.connect(url) as mill:
        for page in Selection(mill.backend, [mill.batch().id]).pages():
            rows += zip(*(getattr(page, name) for name in FIELDS), strict=True)
    return rows
