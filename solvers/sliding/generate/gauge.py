"""Measuring the depths of boards, where only a depth up to some limit is of use.

IDA* that stops at the limit is far cheaper than a solution, since most boards pass the limit by
their first estimate. Every method here is exact, so it never matters which one answers.
"""

import time

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.pool import in_slices
from puzzlemill.solvers.search import Part
from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.patterns import catalog
from puzzlemill.solvers.sliding.patterns.heuristic import Tables
from puzzlemill.solvers.sliding.patterns.ida import Ida
from puzzlemill.solvers.sliding.patterns.plans import SMALL_CELLS
from puzzlemill.solvers.sliding.symmetry import orientation_of

HIGHEST_LIMIT = 50  # a higher one saves too little, so the board is simply solved
BOARDS_A_SLICE = 256
WORK_A_CALL = 1 << 20  # of a kernel, so that Ctrl-C is heard


class Gauge:
    def __init__(self, goal: Array, workers: int) -> None:
        self._goal, self._workers, self._orientation = goal, workers, orientation_of(goal)
        self._frame = self._orientation.frame
        self._row, self._col = np.divmod(np.arange(goal.size), self._frame.cols)
        self._tables: dict[bool, Tables] = {}

    def depths(self, boards: Array, limits: Array) -> Array:
        """For flat, solvable boards. One that is deeper than its limit gets any number above it."""
        boards = boards.reshape(-1, *self._goal.shape)
        homes = self._orientation.enter(boards, self._goal)
        apart = np.abs(self._row[homes] - self._row) + np.abs(self._col[homes] - self._col)
        depths: Array = (apart * (homes != self._frame.home)).sum(axis=1)  # the Manhattan distance
        is_small = self._frame.cells <= SMALL_CELLS
        to_solve = (depths <= limits) & (limits > HIGHEST_LIMIT) & is_small
        rows = np.flatnonzero((depths <= limits) & ~to_solve)
        depths[to_solve] = distances(boards[to_solve], self._goal, self._workers)
        tables = self._best_tables() if is_small and len(rows) else None

        def work(some: slice) -> None:
            asked = homes[rows[some]], limits[rows[some]]
            found = self._on_tables(tables, *asked) if tables else map(self._without_tables, *asked)
            depths[rows[some]] = list(found)

        in_slices(work, len(rows), BOARDS_A_SLICE, self._workers)
        return depths

    def _best_tables(self) -> Tables:
        """Small ones, until enough time has gone into them to repay the full ones."""
        if (is_repaid := catalog.is_worth_building(self._frame)) not in self._tables:
            self._tables[is_repaid] = catalog.tables_for(self._frame, Budget())
        return self._tables[is_repaid]

    def _on_tables(self, tables: Tables, boards: Array, limits: Array) -> Array:
        search = Ida(tables, boards)
        search.results.ceilings[:], start = limits, time.thread_time()
        while search.started < len(boards) or len(search.active):
            search.advance(WORK_A_CALL, len(boards))
        catalog.charge(self._frame, time.thread_time() - start)
        return search.results.bounds

    def _without_tables(self, board: Array, limit: int) -> int:
        prover = ManhattanProver(self._frame, board)
        for bound in range(prover.estimate, limit + 1, 2):
            prover.open(Part(bound))
            while not prover.advance(WORK_A_CALL):
                pass
            if prover.solution() is not None:
                return bound
        return limit + 1
