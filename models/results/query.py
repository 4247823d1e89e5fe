"""Which results are wanted, and in what order."""

from dataclasses import dataclass

STATUSES = ("solved", "unsolvable", "undecided", "invalid", "failed")
VERDICTS = ("right", "longer", "illegal", "incomplete", "wrong", "unknown")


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
