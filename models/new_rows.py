"""What is handed in to be stored. Solving without a database uses these too, so no SQL here."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, NotRequired, TypedDict

from puzzlemill.models.results.fields import NULL_WHEN

# Keyed on (facet, label). The facets are `status`, `kind`, `verdict`, `flag` (with the labels
# `unproven`, `duplicate` and `reused`), and `answer:KIND` for each kind's histogram. A check that
# asks for `steps` or `excess` has the facet `depth` too, with labels `KIND DEPTH WHAT`.
Tally = Counter[tuple[str, str]]


class NewChunk(NamedTuple):
    first_position: int
    size: int
    payload: bytes


@dataclass(frozen=True)
class NewResults:
    """Columns of `result_rows`: a list each, or the one value of every row."""

    count: int
    columns: Mapping[str, Any]

    def values(self, name: str) -> list[Any]:
        """A column as it will be stored."""
        column, null = self.columns.get(name), NULL_WHEN.get(name)
        if not isinstance(column, list):
            return [None if column == null else column] * self.count
        if null is None or null not in column:
            return column
        return [None if value == null else value for value in column]


class Outline(TypedDict):
    """What is known of a batch's records before any is solved."""

    fingerprint: str  # tells whether a repeated key comes with the same input
    fields: list[tuple[str, list[str]]]  # the user's, each with the types of its values
    checked: bool  # its results carry verdicts
    constants: dict[str, Any]  # columns of `result_rows` with one value, which exports skip
    surplus: int  # a check's answers beyond its last puzzle; older batches lack the key
    student: NotRequired[str | None]  # whose answers a check graded
    # The fields that only some batches have: the later rules that it uses, and those that `--with`
    # asked for. Older batches lack the key.
    added: list[str]
