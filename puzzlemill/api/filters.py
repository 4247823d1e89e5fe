"""From a caller's filters to a query. `--help` loads this, so it imports nothing heavy."""

from collections.abc import Iterable
from typing import Any

from puzzlemill.api import options as checks
from puzzlemill.api.options import LARGEST
from puzzlemill.errors import InputError
from puzzlemill.formats.input import ReadOptions, read_objects
from puzzlemill.formats.layout import all_fields
from puzzlemill.models.results.page import STATUSES, VERDICTS, Page, Query
from puzzlemill.solvers.kinds import KINDS, all_rules
from puzzlemill.solvers.literals import storable

__all__ = ["EVERYTHING", "STATUSES", "VERDICTS", "Page", "Query", "query_of"]

EVERYTHING = Query()


def query_of(
    *,
    status: str | Iterable[str] | None = None,
    kind: str | None = None,
    id: str | int | None = None,
    min_answer: int | None = None,
    max_answer: int | None = None,
    unproven: bool = False,
    puzzle: Any = None,
    verdict: str | Iterable[str] | None = None,
    sort: str | None = None,
    descending: bool = False,
    limit: int | None = None,
) -> Query:
    return Query(
        status=checks.choices(status, "--status", STATUSES),
        kind=checks.choice(kind, "--kind", KINDS) if kind else None,
        id=None if id is None else storable(str(id)),
        min_answer=_number(min_answer, "--min-answer", -LARGEST),
        max_answer=_number(max_answer, "--max-answer", -LARGEST),
        unproven=bool(unproven),
        puzzle=None if puzzle is None else _one_line(puzzle),
        verdict=checks.choices(verdict, "--verdict", VERDICTS),
        sort=checks.choice(sort or "position", "--sort", all_fields()),
        descending=bool(descending),
        limit=_number(limit, "--limit", 0),
    )


def _number(value: int | None, option: str, least: int) -> int | None:
    return None if value is None else checks.whole_number(value, option, least, LARGEST)


def _one_line(puzzle: Any) -> str:
    """However it is typed, a puzzle is found by the form it is stored in."""
    # A rule without a default needs some value, or the puzzle would be invalid.
    needed = {name: rule.type() for name, rule in all_rules().items() if rule.default is None}
    try:
        for records in read_objects([puzzle], ReadOptions(rules=needed), lambda _: None):
            if records.puzzles[0].valid:
                return records.puzzles[0].text
    except InputError:
        pass
    return storable(str(puzzle))
