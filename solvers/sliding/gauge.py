"""Measuring the depths of boards, where only a depth up to some limit is of use.

IDA* that stops at the limit is far cheaper than a solution, since most boards pass the limit by
their first estimate. Every method here is exact, so it never matters which one answers.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import read_only
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding import complete, provers
from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver
from puzzlemill.solvers.sliding.complete import lookup, table
from puzzlemill.solvers.sliding.complete.solve import is_quicker_to_search
from puzzlemill.solvers.sliding.patterns import catalog
from puzzlemill.solvers.sliding.patterns.heuristic import Tables
from puzzlemill.solvers.sliding.patterns.ida import Ida
from puzzlemill.solvers.sliding.patterns.plans import SMALL_CELLS
from puzzlemill.solvers.sliding.search import BoardSearcher
from puzzlemill.solvers.sliding.symmetry import orientation_of
from puzzlemill.solvers.sliding.variants import catalog as variant_catalog
from puzzlemill.solvers.sliding.variants import lookup as variant_lookup
from puzzlemill.solvers.sliding.variants import table as variant_table
from puzzlemill.solvers.sliding.variants.ida import VariantProver
from puzzlemill.solvers.sliding.variants.variant import Variant, are_goals

WORK_A_CALL = 1 << 20  # of a kernel on pattern tables, so that a cancel is heard
WIDEST_GAP = 16  # from a large board's first estimate to its limit; a wider one repays its tables
SETUP_SECONDS, SETUP_SECONDS_A_CELL = 2e-4, 1e-7  # roughly, to make ready one board's search


class OutOfTime(Exception):
    """A gauge has spent its seconds."""


class Gauge:
    """For flat, solvable boards of a variant's classes. Threads may share one.

    Building tables and compiling do not count against its `seconds`.
    """

    def __init__(self, variant: Variant, budget: Budget, seconds: float = math.inf) -> None:
        self.variant, self._budget, self._seconds = variant, budget, seconds
        self._goal = variant.goal_array().reshape(variant.rows, variant.cols)
        self._tables: dict[bool, Tables] = {}

    def depths(self, boards: Array, limits: Array, are_floors: bool = False) -> Array:
        """A board that is deeper than its limit gets any number above it.

        `are_floors` promises that each depth is from its limit to two more, as for a board that is
        one move from another of known depth. Lower bounds then need no search.
        """
        measure = self._ordinary if self.variant.is_ordinary else self._of_variant
        return measure(boards, limits, are_floors) if len(boards) else limits

    def spend(self, seconds: float) -> None:
        self._budget.raise_if_cancelled()
        self._seconds -= seconds
        if self._seconds < 0:
            raise OutOfTime

    def _spend_on_setup(self) -> None:
        """Most boards need no search beyond their first estimate, so this is most of their time."""
        self.spend(SETUP_SECONDS + SETUP_SECONDS_A_CELL * self.variant.cells)

    def _of_variant(self, boards: Array, limits: Array, are_floors: bool) -> Array:
        variant, depths = self.variant, np.zeros(len(boards), np.int64)
        rows = np.flatnonzero(~are_goals(variant, boards))
        for at, row in enumerate(rows.tolist()):
            if variant_catalog.looks_up(variant, len(rows)):
                loaded, rest = variant_table.load(variant, self._budget), rows[at:]
                floors = limits[rest] if are_floors else None
                depths[rest] = variant_lookup.depths(loaded, boards[rest], floors)
                break
            self._spend_on_setup()
            tables = variant_catalog.tables_for(variant, self._budget)
            prover, limit = VariantProver(variant, boards[row], tables), int(limits[row])
            first = max(prover.estimate, limit * are_floors)
            depths[row] = self._deepen(prover, range(first, limit + 1, variant.step), boards[row])
        return depths

    def _ordinary(self, boards: Array, limits: Array, are_floors: bool) -> Array:
        orientation = orientation_of(self._goal)
        frame, depths = orientation.frame, np.empty(len(boards), np.int32)
        if frame.cells <= complete.MAX_CELLS and not is_quicker_to_search(orientation, len(boards)):
            entries = table.load(orientation, self._budget)
            lookup.measure(
                read_only(boards.astype(np.uint8)), self._goal, orientation, entries, depths
            )
            return depths
        homes = orientation.enter(boards.reshape(-1, *self._goal.shape), self._goal)
        row, col = np.divmod(np.arange(frame.cells), frame.cols)
        apart = np.abs(row[homes] - row) + np.abs(col[homes] - col)
        depths[:] = (apart * (homes != frame.home)).sum(axis=1)  # the Manhattan distance
        rows = np.flatnonzero((depths <= limits) & (depths > 0))
        floors = limits if are_floors else depths
        if complete.MAX_CELLS < frame.cells <= SMALL_CELLS and len(rows):
            depths[rows] = self._on_patterns(homes[rows], floors[rows], limits[rows])
            return depths
        for at in rows.tolist():
            self._spend_on_setup()
            prover: provers.Prover = ManhattanProver(frame, homes[at])
            limit = int(limits[at])
            if limit - prover.estimate > WIDEST_GAP and catalog.tier(frame):
                searcher = BoardSearcher(boards[at].reshape(self._goal.shape), self._goal)
                prover = searcher.prover(Search(limit, math.inf), self._budget)
            depths[at] = self._deepen(prover, range(max(prover.estimate, floors[at]), limit + 1, 2))
        return depths

    def _on_patterns(self, homes: Array, floors: Array, limits: Array) -> Array:
        """On small tables, until enough time has gone into them to repay the full ones."""
        frame = orientation_of(self._goal).frame
        was_repaid = catalog.is_worth_building(frame)
        search = Ida(self._pattern_tables(was_repaid), homes)
        search.results.bounds[:], search.results.ceilings[:] = floors, limits
        while search.started < len(homes) or len(search.active):
            if not was_repaid and (was_repaid := catalog.is_worth_building(frame)):
                search.start_with(self._pattern_tables(was_repaid))
            with self._timed(lambda seconds: catalog.charge(frame, seconds)):
                search.advance(WORK_A_CALL, len(homes))
        return search.results.bounds

    def _pattern_tables(self, is_repaid: bool) -> Tables:
        if is_repaid not in self._tables:
            frame = orientation_of(self._goal).frame
            self._tables[is_repaid] = catalog.tables_for(frame, self._budget)
        return self._tables[is_repaid]

    def _deepen(self, prover: provers.Prover, bounds: range, board: Array | None = None) -> int:
        """Given a variant's `board`, it changes to better tables once they are repaid."""
        for bound in bounds:
            prover.open(Part(bound))
            prover.advance(0)  # compiles
            is_done = False
            while not is_done:
                with self._timed(lambda seconds: variant_catalog.charge(self.variant, seconds)):
                    is_done = prover.advance(provers.NODES_A_SLICE)
                if board is not None and not is_done:
                    if variant_catalog.looks_up(self.variant, 1):
                        return int(self._of_variant(board[None], np.array([bound]), False)[0])
                    tables = variant_catalog.tables_for(self.variant, self._budget)
                    rest = Part(bound, prover.position()[0])
                    (prover := VariantProver(self.variant, board, tables)).open(rest)
            if prover.solution() is not None:
                return bound
        return bounds.stop

    @contextmanager
    def _timed(self, charge: Callable[[float], None]) -> Iterator[None]:
        start = time.thread_time()
        yield
        charge(seconds := time.thread_time() - start)
        self.spend(seconds)
