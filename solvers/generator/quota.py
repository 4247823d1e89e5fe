"""Counting puzzles as they are drawn: keeping repeats out, and a range of depths even."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import xxhash

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.request import Refused, Span
from puzzlemill.solvers.generator.rng import Random, sample

CELLS_AT_ONCE, PUZZLES_AT_ONCE = 1 << 20, 1 << 15


class Observer(NamedTuple):
    found: Callable[[int], object]  # is called with the number of puzzles newly found
    warn: Callable[[str], object]


class Drawn(NamedTuple):
    cells: Array  # a row for each puzzle
    steps: Array  # the puzzle's depth, or a maze's time; NONE where there is neither

    @staticmethod
    def one(cells: Array, steps: int = NONE) -> Drawn:
        return Drawn(cells.reshape(1, -1), np.array([steps]))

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

    def __init__(
        self, solvable: bool, wanted: int, cells: int, seen: Seen, observer: Observer
    ) -> None:
        self.solvable = solvable
        self.wanted = self.missing = wanted
        self.barren_rounds = 0  # since the last new puzzle
        self.most_at_once = min(max(1, CELLS_AT_ONCE // cells), PUZZLES_AT_ONCE)
        self.observer = observer
        self._cells, self._seen = cells, seen

    @property
    def word(self) -> str:
        return "solvable" if self.solvable else "unsolvable"

    @property
    def found(self) -> int:
        return self.wanted - self.missing

    @property
    def round_size(self) -> int:
        """How many candidates to draw next. It doubles after a round with no new puzzle."""
        return min((self.missing + self.missing // 4) << self.barren_rounds, self.most_at_once)

    def admit(self, drawn: Drawn) -> Drawn:
        """The candidates that are new and still wanted."""
        places = self._seen.add(drawn.cells, self.missing)
        self._count(len(places))
        return drawn.take(places)

    def part(self, wanted: int) -> Quota:
        """A smaller quota. What it admits counts towards this one too."""
        observer = self.observer._replace(found=self._count)
        return Quota(self.solvable, wanted, self._cells, self._seen, observer)

    def refusal(self, puzzles: str) -> Refused:
        """For when no more can be found. `puzzles` says what they are, and what to try."""
        shortfall = f"only {self.found:,} of {self.wanted:,}" if self.found else "no"
        return Refused(f"found {shortfall} {puzzles}", self.found)

    def _count(self, found: int) -> None:
        self.missing -= found
        self.barren_rounds = 0 if found else self.barren_rounds + 1
        self.observer.found(found)


def even_shares(supply: Array, wanted: int, rng: Random, given: Array | None = None) -> Array:
    """Divide `wanted` so that shares differ by one at most, except where the supply runs out.

    `given` are even shares of a smaller number, which are only added to.
    """
    shares = np.zeros_like(supply) if given is None else given.copy()
    while left := wanted - shares.sum():
        open_ = np.flatnonzero(shares < supply)
        lowest = open_[shares[open_] == shares[open_].min()]
        if left < len(lowest):
            shares[lowest[sample(rng, len(lowest), left)]] += 1
        else:
            shares[lowest] += left // len(lowest) if len(lowest) == len(open_) else 1
            shares = np.minimum(shares, supply)
    return shares


def draw_evenly(
    supply: Array,
    quota: Quota,
    rng: Random,
    fill: Callable[[dict[int, Quota]], Iterable[Drawn]],
    described: str,
) -> Drawn:
    """As many puzzles of each depth as of the next, in a random order.

    `supply[depth]` is how many there are at most. `fill` is given a quota for each depth, from
    shallow to deep. If it leaves one unfilled, the other depths make up for that.
    """
    have, parts = np.zeros_like(supply), []
    is_short = np.zeros(len(supply), np.bool_)
    while quota.missing:
        if (supply <= have).all():
            raise quota.refusal(described)
        shares = even_shares(supply, min(quota.wanted, supply.sum()), rng, have)
        depths = np.flatnonzero(shares > have).tolist()
        quotas = {depth: quota.part(int(shares[depth] - have[depth])) for depth in depths}
        parts += list(fill(quotas))
        have[depths] += [part.found for part in quotas.values()]
        is_short |= have < shares
        supply = np.where(is_short, have, supply)
    if len(short := np.flatnonzero(is_short)):
        span = Span(int(short[0]), int(short[-1]))
        quota.observer.warn(f"too few were found at depth {span}, so the other depths have more")
    return Drawn.concat(parts).take(rng.permutation(quota.wanted))
