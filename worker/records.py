"""Puzzles as they were read: with their place in a file, the user's fields, and any claim."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypedDict

from puzzlemill.solvers.columns import Array, Columns, Labels, OptionalTexts
from puzzlemill.solvers.puzzles import Puzzles

# The user's field names in first-seen order, each with the types its values have had:
# "null", "bool", "int", "float", "str", "list" or "dict"; and the type that a Parquet
# input declared.
FieldTypes = dict[str, set[str]]

UNSOLVABLE, NOT_GIVEN = -1, ""  # in a `Claim`

# A number; UNSOLVABLE; True for "solvable"; NOT_GIVEN; or a text that means none of these.
# None is an empty cell, which is how many files say that there is no answer to give.
ClaimedAnswer = int | Literal[True] | str | None


@dataclass(frozen=True)
class Records(Columns):
    """A run of records, in columns. No text holds a NUL or a lone surrogate."""

    puzzles: Puzzles
    file: Labels
    line: Array
    id: OptionalTexts = None
    extra: OptionalTexts = None  # a JSON object on one line; None where there is no field
    message: OptionalTexts = None  # the cause for a puzzle that is not valid, otherwise a warning
    claim: OptionalTexts = None  # for `check`: a `Claim`, as JSON
    fields: FieldTypes = field(default_factory=dict)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        fields: FieldTypes = {}
        for part in parts:
            add_fields(fields, part.fields)
        return replace(super().concat(parts), fields=fields)


def add_fields(fields: FieldTypes, more: FieldTypes) -> None:
    for name, types in more.items():
        fields.setdefault(name, set()).update(types)


class Claim(TypedDict, total=False):
    """What a record of `check` carries to the worker. A key that is left out claims nothing.

    It is stored as JSON and outlives an upgrade, so a key may be added but never changed.
    """

    answer: ClaimedAnswer
    solution: str | int | None  # as the user wrote it; UNSOLVABLE; or None for an empty cell
    moves: str  # the notation of a board's solution, where it is not the blank's directions
    solvable: bool  # it is required to be
    unique: bool  # it is required to be
    one_solution: bool  # it is required to have just one optimal solution
    duplicate_of: int
    taken: str  # under --extract: what was found in the text, and where
