"""Counting puzzles as they are drawn, and keeping repeats out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import xxhash

from puzzlemill.solvers.columns import Array

CELLS_AT_ONCE, PUZZLES_AT_ONCE = 1 << 20, 1 << 15


class Drawn(NamedTuple):
    cells: Array  # a row for each puzzle
    steps: Array  # a board's depth or a maze's time; NONE where there is neither

    @staticmethod
    def concat(parts: Sequence[Drawn]) -> Drawn:
        return Drawn(*(np.concatenate(columns) for columns in zip(*parts, strict=True)))

    def take(self, rows: Array | slice) -> Drawn:
        return Drawn(self.cells[rows], self.steps[rows])


class Seen:
    """A hash of every puzzle so far, in sorted runs. A collision only drops a new puzzle."""

    def __init__(self) -> None:
        self._runs: list[Array] = []

    def add(self, cells: Array, most: int) -> Array:
        """Add the first rows that are new, up to `most`, and return where they are."""
        rows = np.ascontiguousarray(cells)
        hashes = np.fromiter(map(xxhash.xxh3_64_intdigest, rows), np.uint64, len(rows))
        distinct, places = np.unique(hashes, return_index=True)
        for run in self._runs:
            is_new = run.take(np.searchsorted(run, distinct), mode="clip") != distinct
            distinct, places = distinct[is_new], places[is_new]
        places = np.sort(places)[:most]
        if len(places):
            run = hashes[places]
            while self._runs and len(self._runs[-1]) <= 2 * len(run):
                run = np.concatenate([self._runs.pop(), run])
            self._runs.append(np.sort(run))
        return places


class Quota:
    """So many solvable puzzles, or so many unsolvable ones."""

    def __init__(self, solvable: bool, wanted: int, cells: int, seen: Seen) -> None:
        self.solvable = solvable
        self.wanted = self.missing = wanted
        self.barren_rounds = 0  # since the last new puzzle
        self.most_at_once = min(max(1, CELLS_AT_ONCE // cells), PUZZLES_AT_ONCE)
        self._seen = seen

    @property
    def word(self) -> str:
        return "solvable" if self.solvable else "unsolvable"

    @property
    def shortfall(self) -> str:
        found = self.wanted - self.missing
        return f"found only {found:,} of {self.wanted:,}" if found else "found no"

    @property
    def round_size(self) -> int:
        """How many candidates to draw next. It doubles after a round with no new puzzle."""
        return min((self.missing + self.missing // 4) << self.barren_rounds, self.most_at_once)

    def admit(self, drawn: Drawn) -> Drawn:
        """The candidates that are new and still wanted."""
        places = self._seen.add(drawn.cells, self.missing)
        self.missing -= len(places)
        self.barren_rounds = 0 if len(places) else self.barren_rounds + 1
        return drawn.take(places)
