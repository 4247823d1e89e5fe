"""Puzzles as they were read: with their place in a file and the user's own fields."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from puzzlemill.solvers.columns import Array, Columns, Labels, OptionalTexts
from puzzlemill.solvers.puzzles import Puzzles

# The user's field names in first-seen order, each with the types its values have had:
# "null", "bool", "int", "float", "str", "list" or "dict"; and the type that a Parquet
# input declared.
FieldTypes = dict[str, set[str]]


@dataclass(frozen=True)
class Records(Columns):
    """A run of records, in columns. No text holds a NUL or a lone surrogate."""

    puzzles: Puzzles
    file: Labels
    line: Array
    id: OptionalTexts = None
    extra: OptionalTexts = None  # a JSON object on one line; None where there is no field
    message: OptionalTexts = None  # the cause for a puzzle that is not valid, otherwise a warning
    claim: OptionalTexts = None  # for `check`: what the user says the answer is, as JSON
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
