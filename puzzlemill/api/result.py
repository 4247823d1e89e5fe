"""One puzzle's result, as an object."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from puzzlemill.formats.writing.exact_json import parse_objects, printable_float
from puzzlemill.models.page import CHECK_FIELDS, FIELDS, Page


@dataclass(frozen=True, slots=True)
class Result:
    """What does not apply is None. The manual's page on results says what each field means."""

    batch: int | None
    position: int
    id: str | None
    source: str
    extra: dict[str, Any]
    kind: str | None
    puzzle: str | None
    goal: str | None
    time: int | None
    revisit: bool | None
    status: str
    answer: int | None
    optimal: bool | None
    lower_bound: int | None
    solution: str | None
    message: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class CheckedResult(Result):
    """A result of `check`."""

    verdict: str | None
    duplicate_of: int | None


def results_in(page: Page, checked: bool = False) -> Iterator[Result]:
    names = FIELDS + CHECK_FIELDS if checked else FIELDS
    columns = {name: getattr(page, name) for name in names}
    columns["extra"] = parse_objects(page.extra, printable_float)
    return map(CheckedResult if checked else Result, *columns.values())
