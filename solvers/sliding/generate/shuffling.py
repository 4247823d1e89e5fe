"""Boards that are uniform over the solvable ones, or over the unsolvable ones."""

import math
from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request
from puzzlemill.solvers.generator.sampling import Random
from puzzlemill.solvers.sliding.solvability import solvable

COUNTED_CELLS = 20  # a larger board has more orders than anyone can ask for


def draw(goal: Array, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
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
