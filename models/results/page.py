"""Results on their way out: which are wanted, and the pages that they come in.

The view `results` derives the same fields in SQL as a page does.
"""

import json
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, Self

from puzzlemill.models.results.fields import DECLARED, Stored

STATUSES = ("solved", "unsolvable", "undecided", "invalid", "failed")
VERDICTS = ("right", "longer", "illegal", "incomplete", "wrong", "unknown")

# The columns of `result_rows` that a page is made from.
STORED = (*(name for name, field in DECLARED.items() if field.is_stored), "line", "rules")
_TRUTH = {None: None, 0: False, 1: True}


@dataclass(frozen=True)
class Query:
    status: tuple[str, ...] = ()  # any of these
    kind: str | None = None
    id: str | None = None
    min_answer: int | None = None
    max_answer: int | None = None
    unproven: bool = False
    puzzle: str | None = None  # in the one-line form
    verdict: tuple[str, ...] = ()
    position: int | None = None
    sort: str = "position"
    descending: bool = False
    after: int | None = None  # only beyond this position, in the direction of the sort
    offset: int = 0
    limit: int | None = None


class Page(SimpleNamespace):
    """Some thousands of results, with a list for each field. `extra` holds JSON texts."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def take(self, rows: slice) -> Self:
        return type(self)(**{name: cells[rows] for name, cells in vars(self).items()})

    def column(self, name: str) -> list[Any]:
        """All null for a rule that no result on this page has."""
        return vars(self).get(name) or [None] * len(self)


def page_of(stored: Stored) -> Page:
    columns = {}
    for name, field in DECLARED.items():
        column = field.derive(stored) if field.derive else stored[name]
        if field.type is bool and field.is_stored and column.count(None) != len(column):
            column = [_TRUTH[value] for value in column]  # SQLite has only 0 and 1
        columns[name] = column
    if any(texts := stored["rules"]):
        parsed = {text: json.loads(text or "{}") for text in set(texts)}
        for name in set().union(*parsed.values()):
            columns[name] = [parsed[text].get(name) for text in texts]
    return Page(**columns)
