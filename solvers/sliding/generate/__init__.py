"""Random boards: uniform, or of a proven depth."""

import math
from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.grids import SLASH, puzzles_from_lines
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request
from puzzlemill.solvers.generator.rng import Random
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.generate import layers, walks
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.solvers.sliding.solvability import solvable

COUNTED_CELLS = 20  # a larger board has more orders than anyone can ask for


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    goal = goals_of([GOAL.of(request.rules)], request.rows, request.cols)[0]
    if min(goal.shape) == 1 and quota.solvable:
        yield from layers.draw(layers.of_line(goal), request, quota, rng)
    elif request.depth is None or not quota.solvable:
        yield from _uniform(goal, request, quota, rng)
    elif listed := layers.near_goal(goal, request.depth, quota.wanted):
        yield from layers.draw(listed, request, quota, rng)
    elif goal.size <= complete.MAX_CELLS:
        yield from layers.draw(layers.of_table(goal), request, quota, rng)
    else:
        yield from walks.draw(goal, request.depth, quota, rng)


def _uniform(goal: Array, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    orders = math.factorial(min(goal.size, COUNTED_CELLS))
    reachable = goal.size if min(goal.shape) == 1 else orders // 2
    if quota.wanted > (there_are := reachable if quota.solvable else orders - reachable):
        raise Refused(
            f"{request.size} has {there_are:,} {quota.word} boards, "
            f"fewer than the {quota.wanted:,} asked for"
        )
    while quota.missing:
        keys = rng.random_sample((min(2 * quota.round_size, quota.most_at_once), goal.size))
        boards = keys.argsort(kind="stable").astype(np.uint16)
        boards = boards[solvable(boards.reshape(-1, *goal.shape), goal) == quota.solvable]
        yield quota.admit(Drawn(boards, np.full(len(boards), NONE)))


def puzzles_of(request: Request, drawn: Drawn) -> Puzzles:
    words = np.array([f"{tile} " for tile in range(request.cells)], np.bytes_)
    spelt: Array = (
        words[drawn.cells].view(np.uint8).reshape(-1, request.rows, request.cols, words.itemsize)
    )
    row_ends = spelt[:, :, -1]
    row_ends[row_ends == ord(" ")] = SLASH
    # Boards of one size have the same tiles, so their lines are equally long.
    return puzzles_from_lines(request, spelt[spelt != 0].reshape(len(spelt), -1))
