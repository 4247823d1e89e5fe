"""What a solver is given: one puzzle, or many in columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array, Bools, Columns, Int32s, Labels, Texts
from puzzlemill.solvers.rules import Rule


class Puzzle(NamedTuple):
    """A puzzle with its rules. Solvers trust a valid one, since its kind has parsed it.

    `text` is the one-line form: `4 1 2/5 0 3`, `.#./.../.#.` or `S../.X./..D`. Rows are joined
    by `/`, and a puzzle of one row ends in `/`. For a puzzle that is not valid, `text` is what
    the user wrote, on one line, and `kind` is empty if that is unknown too.
    """

    kind: str
    text: str
    rows: int
    cols: int
    rules: str = ""  # in the form that `rules.py` describes
    valid: bool = True


@dataclass(frozen=True)
class Puzzles(Columns):
    """The fields of `Puzzle`, a column each."""

    kind: Labels
    text: Texts
    rows: Int32s
    cols: Int32s
    rules: Labels
    valid: Bools

    @staticmethod
    def like(model: Puzzle, texts: Texts) -> Puzzles:
        """Puzzles that differ from the model only in their text."""
        return Puzzles.repeat(model, len(texts), text=texts)

    def __getitem__(self, row: int) -> Puzzle:
        return Puzzle(*self.values_at(row))

    def rule(self, rule: Rule[Any]) -> Array:
        """Each puzzle's value of a rule that is a number or a truth. All must be of its kind."""
        return np.array([rule.of(rules) for rules in self.rules.names], rule.type)[self.rules.codes]
