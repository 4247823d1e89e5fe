"""Boards of 17 to 25 cells, on tables that the user has asked for."""

import time

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.patterns import beam, heuristic
from puzzlemill.solvers.sliding.patterns.ida import SOLVED, Ida
from puzzlemill.solvers.sliding.patterns.plans import MOST_CELLS, SMALL_CELLS, cost, full_plan
from puzzlemill.solvers.sliding.symmetry import Frame, orientation_of

NODES_A_SLICE = 1 << 17
NARROWEST, WIDEST = 1 << 8, 1 << 17
GROWTH = 8
MARGIN = 0.7  # of the time that is left, the share that the next beam is planned to take
BEAM_VIEWS = 4


def available(goal: Array) -> bool:
    """Whether the tables for this goal are on disk. It never builds them."""
    return _serves(*goal.shape) and heuristic.is_built(full_plan(orientation_of(goal).frame))


def shorten(board: Array, goal: Array, budget: Budget, seconds: float) -> str | None:
    """A short solution, from ever wider beams, or None if none is found in time."""
    orientation = orientation_of(goal)
    tables = heuristic.load(full_plan(orientation.frame), budget)
    views = heuristic.first_views(tables, BEAM_VIEWS)
    tiles, bound = orientation.enter(board, goal).astype(np.uint8), views.longest
    beam.search(views, tiles, 1, 1, budget.cancel_flag)  # compiles, before the clock runs
    best, width, end = None, NARROWEST, time.monotonic() + seconds
    with budget.alarm(seconds) as stop:
        while bound > 0 and not stop[0]:
            start = time.monotonic()
            if (moves := beam.search(views, tiles, width, bound, stop)) is not None:
                best, bound = orientation.spell(moves), len(moves) - 2
            now = time.monotonic()
            growth = min(MARGIN * (end - now) / (now - start + 1e-9), GROWTH, WIDEST / width)
            if growth < 1.5:
                break
            width = int(width * growth)
    budget.raise_if_cancelled()
    return best


def prove(
    board: Array, goal: Array, upper: int, budget: Budget, seconds: float
) -> tuple[int, str | None]:
    """A proven lower bound, and the first optimal solution if it is found in time.

    A solution of `upper` moves is known, so the bound is never above that.
    """
    orientation = orientation_of(goal)
    search = Ida(
        heuristic.load(full_plan(orientation.frame), budget), orientation.enter(board[None], goal)
    )
    end, results = time.monotonic() + seconds, search.results
    while True:
        search.advance(NODES_A_SLICE, 1)
        budget.raise_if_cancelled()
        if results.states[0] == SOLVED:
            return int(results.bounds[0]), orientation.spell(search.solution(0))
        if time.monotonic() >= end:
            return min(int(results.bounds[0]), upper), None


def advice(rows: int, cols: int) -> str | None:
    """Which tables would do better, and what they cost."""
    if not _serves(rows, cols):
        return None
    megabytes, minutes = cost(full_plan(Frame(max(rows, cols), min(rows, cols), 0)))
    return (
        f"`puzzlemill tables build {rows}x{cols}`, with the same --goal, gives shorter solutions "
        f"and more proofs. It takes about {megabytes} MB of disk and {minutes} min of CPU time."
    )


def _serves(rows: int, cols: int) -> bool:
    return min(rows, cols) > 1 and SMALL_CELLS < rows * cols <= MOST_CELLS
