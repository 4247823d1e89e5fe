"""Solutions that come without a proof: the first one, and attempts at shorter ones."""

import functools
from collections.abc import Callable

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.anytime import beam, network, placement, tour
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, crop, geometry_for
from puzzlemill.solvers.sliding.anytime.pace import Pace
from puzzlemill.solvers.sliding.symmetry import OPPOSITE, orientation_of

BeamSearch = Callable[[Geometry, Array, int, Pace, Budget], tuple[Array, Array]]


def first_solution(board: Array, goal: Array, budget: Budget) -> str:
    return orientation_of(goal).spell(placement.solve(*cropped(board, goal), budget))


def shorten(
    board: Array, goal: Array, best: str, seconds: float, backward: bool, budget: Budget
) -> tuple[str, float]:
    """One beam of about so many seconds: the shorter of its solution and `best`, and its time.

    A backward beam goes from the goal to the board, and so makes other mistakes than a forward one.
    """
    start, end = (goal, board) if backward else (board, goal)
    geometry, homes = cropped(start, end)
    search = beam.search if network.serves(geometry.rows, geometry.cols) else tour.search
    _compile(search)
    pace = Pace(seconds)
    homes, moves = search(geometry, homes, len(best), pace, budget)
    moves = np.concatenate([moves, placement.solve(*crop(geometry, homes), budget)])
    if len(moves) < len(best):
        best = orientation_of(end).spell(np.uint8(OPPOSITE) - moves[::-1] if backward else moves)
    return best, pace.seconds_spent


def cropped(board: Array, goal: Array) -> tuple[Geometry, Array]:
    orientation = orientation_of(goal)
    homes = orientation.enter(board, goal).astype(np.uint16)
    return crop(geometry_for(*orientation.frame), homes)


@functools.cache
def _compile(search: BeamSearch) -> None:
    """So that the compiler's time is not taken from a board's."""
    geometry, homes = geometry_for(5, 5, 0), np.arange(25, dtype=np.uint16)[::-1].copy()
    search(geometry, homes, 999, Pace(0), Budget())
