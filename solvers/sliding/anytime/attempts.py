"""Solutions that come without a proof: the first one, and attempts at shorter ones."""

import functools
import math
import time

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding.anytime import placing, schedule, shortening
from puzzlemill.solvers.sliding.anytime.cropping import crop
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, geometry_for
from puzzlemill.solvers.sliding.patterns import beam, catalog, heuristic
from puzzlemill.solvers.sliding.symmetry import orientation_of

RESCUE_SECONDS = 0.1  # for a board of up to 16 cells whose proof is late
BEAM_VIEWS = 4
TABLE_WIDENING = 2  # a beam on tables is so many times as wide in the same time
WIDEST_ON_TABLES = 1 << 17


def first_solution(board: Array, goal: Array, budget: Budget) -> str:
    return orientation_of(goal).spell(placing.solve(*cropped(board, goal), budget))


def shorten(
    board: Array, goal: Array, search: Search, part: Part, budget: Budget
) -> tuple[str, float]:
    """The best solution after this attempt, and the seconds that it took."""
    best = search.solution or first_solution(board, goal, budget)
    width, seconds = schedule.width_of(part.attempt), search.allowance
    cost = schedule.seconds_of(part.attempt, search, goal.size)
    if search.wants_first:
        width, seconds = schedule.width_of(3), min(search.limit, RESCUE_SECONDS)
    elif not schedule.is_in_reach(search) and cost * (1 + schedule.WIDENING) > seconds:
        # There is no time for a wider one after this, so this one takes all that is left.
        width = schedule.width_of(schedule.MOST_ATTEMPTS)
        cost = seconds
    orientation = orientation_of(goal)
    if catalog.grade(orientation.frame):
        width = int(cost / schedule.seconds_of(1, search, goal.size) * schedule.NARROWEST)
        moves, spent = _beam_on_tables(board, goal, len(best), width, seconds, budget)
    else:
        _compile_beam()
        start = time.monotonic()
        moves = shortening.shorten(*cropped(board, goal), len(best), width, start + seconds, budget)
        spent = time.monotonic() - start
    return (best if moves is None or len(moves) >= len(best) else orientation.spell(moves)), spent


def _beam_on_tables(
    board: Array, goal: Array, upper: int, width: int, seconds: float, budget: Budget
) -> tuple[Array | None, float]:
    orientation = orientation_of(goal)
    tables = catalog.tables_for(orientation.frame, budget)
    views = heuristic.first_views(tables, BEAM_VIEWS)
    tiles = orientation.enter(board, goal).astype(np.uint8)
    beam.search(views, tiles, 1, 1, budget.cancel_flag)  # compiles, before the clock runs
    width, start = min(TABLE_WIDENING * max(width, 1), WIDEST_ON_TABLES), time.monotonic()
    with budget.alarm(seconds) as stop:
        moves = beam.search(views, tiles, width, min(upper - 2, views.longest), stop)
    budget.raise_if_cancelled()
    return moves, time.monotonic() - start


def cropped(board: Array, goal: Array) -> tuple[Geometry, Array]:
    orientation = orientation_of(goal)
    homes = orientation.enter(board, goal).astype(np.uint16)
    return crop(geometry_for(*orientation.frame), homes)


@functools.cache
def _compile_beam() -> None:
    """So that the compiler's time is not taken from a board's."""
    reversed_board = np.arange(25, dtype=np.uint16)[::-1].copy()
    shortening.shorten(geometry_for(5, 5, 0), reversed_board, 999, 16, math.inf, Budget())
