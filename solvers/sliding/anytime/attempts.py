"""Solutions that come without a proof: the first one, and attempts at shorter ones."""

import base64
import functools
import io
import math
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.anytime import beam, network, placement, tour
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, crop, geometry_for
from puzzlemill.solvers.sliding.anytime.pace import LAST_STRETCH, Pace, Saved
from puzzlemill.solvers.sliding.symmetry import OPPOSITE, orientation_of

TURN_SECONDS = 8.0  # for which a beam runs before it pauses, and so what a restart can lose

BeamSearch = Callable[[Geometry, Array, int, Pace, Budget, Saved], tuple[Array, Array] | Saved]


class Turn(NamedTuple):
    best: str  # the shortest solution so far
    seconds: float
    state: str = ""  # of the beam, if it has paused


def first_solution(board: Array, goal: Array, budget: Budget) -> str:
    return orientation_of(goal).spell(placement.solve(*cropped(board, goal), budget))


def shorten(
    board: Array,
    goal: Array,
    best: str,
    seconds: float,
    backward: bool,
    budget: Budget,
    state: str | None = None,
) -> Turn:
    """One beam of about so many seconds, which looks for a shorter solution than `best`.

    A backward beam goes from the goal to the board, and so makes other mistakes than a forward one.

    A caller that can keep a `state` passes one, empty at first. If the budget `hands_back`, a long
    beam then pauses after a turn, and the next call goes on with the seconds that are left.
    """
    start, end = (goal, board) if backward else (board, goal)
    geometry, homes = cropped(start, end)
    search = beam.search if network.serves(geometry.rows, geometry.cols) else tour.search
    turn = TURN_SECONDS if budget.hands_back and state is not None else math.inf
    saved = _unpacked(state or "")
    compile_beam(search, pausing=bool(saved) or seconds > turn)
    seconds, upper, earlier, boards = saved.get("terms", (seconds, len(best), 0, 0))
    pace = Pace(float(seconds), turn, float(earlier), int(boards))
    reached = search(geometry, homes, int(upper), pace, budget, saved)
    if isinstance(reached, dict):
        state = _packed({**reached, "terms": (seconds, upper, pace.seconds_spent, pace.boards)})
        return Turn(best, pace.seconds_spent - float(earlier), state)
    homes, moves = reached
    moves = np.concatenate([moves, placement.solve(*crop(geometry, homes), budget)])
    if len(moves) < len(best):
        best = orientation_of(end).spell(np.uint8(OPPOSITE) - moves[::-1] if backward else moves)
    return Turn(best, pace.seconds_spent - float(earlier))


def cropped(board: Array, goal: Array) -> tuple[Geometry, Array]:
    orientation = orientation_of(goal)
    homes = orientation.enter(board, goal).astype(np.uint16)
    return crop(geometry_for(*orientation.frame), homes)


@functools.cache
def compile_beam(search: BeamSearch, pausing: bool) -> None:
    """So that the compiler's time is not taken from a board's."""
    geometry, homes = geometry_for(5, 5, 0), np.arange(25, dtype=np.uint16)[::-1].copy()
    saved = search(geometry, homes, 999, _Sample(pausing), Budget(), {})
    if isinstance(saved, dict):
        search(geometry, homes, 999, Pace(0), Budget(), _unpacked(_packed(saved)))


class _Sample(Pace):
    """The pace of a beam at its narrowest, which may pause at once."""

    def __init__(self, pauses: bool) -> None:
        super().__init__(2 * LAST_STRETCH * pauses, turn=0)

    def width(self, moves: float) -> int:
        return 0


def _packed(saved: Saved) -> str:
    """As text. Most of it is moves, in which a search for repeats would find few."""
    file, squeezer = io.BytesIO(), zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    np.savez(file, **saved)
    return base64.b64encode(squeezer.compress(file.getbuffer()) + squeezer.flush()).decode()


def _unpacked(state: str) -> Saved:
    """Empty if there is none, or it is damaged. The beam then starts from the beginning."""
    with suppress(ValueError, zlib.error):
        return dict(np.load(io.BytesIO(zlib.decompress(base64.b64decode(state)))))
    return {}
