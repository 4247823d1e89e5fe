"""Boards too large for a complete table, walked at random until the solver proves their depth.

Only lengths are taken from the solver: a solution may depend on which tables are built.
"""

from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Span
from puzzlemill.solvers.generator.sampling import Random, below
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.generate.moving import OUTSIDE, neighbours, slide
from puzzlemill.solvers.sliding.generate.straying import stray

# The greatest depth for a blank at home in a corner, from published complete searches.
DEEPEST = {(2, 7): 108, (3, 5): 84, (2, 8): 140, (4, 4): 80}
PROVEN_DEPTH = 40  # on any other shape, a search for a deeper proof may take hours

WALKERS = 256
STALLS = 60  # rounds in which a walker comes no nearer to its depth
FRUITLESS_BATCHES = 16  # in which no walker reaches the span
BARREN_BATCHES = 100  # in which those that do are repeats


def draw(goal: Array, span: Span, quota: Quota, rng: Random) -> Iterator[Drawn]:
    (rows, cols), bound = goal.shape, _bound(goal)
    if span.least > bound:
        if _sides(goal) in DEEPEST:
            raise Refused(f"no {rows}x{cols} board has depth {span}: none needs over {bound} moves")
        raise Refused(f"a depth of {span} cannot be proven on {rows}x{cols}; try a lower --depth")
    searched = bound if _sides(goal) in DEEPEST else PROVEN_DEPTH
    fruitless = 0
    while quota.missing:
        count = min(quota.missing, 1 if fruitless else WALKERS, quota.most_at_once)
        targets = span.least + below(rng, min(span.most, bound) - span.least + 1, count)
        drawn = Drawn(np.tile(goal.ravel(), (count, 1)), np.zeros(count, np.int64))
        for walker in np.flatnonzero(targets > searched):
            drawn.cells[walker], drawn.steps[walker] = stray(goal, int(targets[walker]), rng)
        _climb(drawn, np.flatnonzero(targets <= searched), targets, goal, rng)
        arrived = (span.least <= drawn.steps) & (drawn.steps <= span.most)
        fruitless = 0 if arrived.any() else fruitless + 1
        if fruitless == FRUITLESS_BATCHES or quota.barren_rounds == BARREN_BATCHES:
            raise Refused(
                f"{quota.shortfall} {rows}x{cols} boards of a proven depth {span}: "
                "they are too rare, or too hard to prove; try a lower --depth or --count"
            )
        yield quota.admit(drawn.take(arrived))


def _sides(goal: Array) -> tuple[int, int]:
    return min(goal.shape), max(goal.shape)


def _bound(goal: Array) -> int:
    """A depth that no board exceeds, or on other shapes none that `stray` can prove."""
    rows, cols = goal.shape
    if _sides(goal) not in DEEPEST:
        return int(goal.size * (rows + cols) // 2)
    row, col = divmod(int(goal.argmin()), cols)
    return int(DEEPEST[_sides(goal)] + min(row, rows - 1 - row) + min(col, cols - 1 - col))


def _climb(drawn: Drawn, walkers: Array, targets: Array, goal: Array, rng: Random) -> None:
    boards, depths = drawn
    stalls = np.zeros(len(targets), np.int64)
    while len(walkers := walkers[(depths != targets)[walkers] & (stalls[walkers] < STALLS)]):
        gaps = np.abs(targets - depths)[walkers]
        # Some moves of a walk undo others, so it goes further than the gap, as far as is cheap.
        spare = gaps + 2 if _sides(goal) in DEEPEST else 2
        tried = _walk(boards[walkers], gaps + 2 * below(rng, spare, len(gaps)), goal, rng)
        reached = distances(tried.reshape(-1, *goal.shape), goal)
        left = np.abs(targets[walkers] - reached)
        stalls[walkers] = np.where(left < gaps, 0, stalls[walkers] + 1)
        kept = left <= gaps
        boards[walkers[kept]], depths[walkers[kept]] = tried[kept], reached[kept]


def _walk(boards: Array, lengths: Array, goal: Array, rng: Random) -> Array:
    """Random moves, none of which undoes the one before."""
    blanks = boards.argmin(axis=1)
    before = np.full(len(boards), OUTSIDE)
    for taken in range(lengths.max()):
        which = np.flatnonzero(lengths > taken)
        beside = neighbours(*goal.shape)[blanks[which]]
        allowed = (beside != OUTSIDE) & (beside != before[which, None])
        targets = beside[
            np.arange(len(which)), (rng.random_sample(beside.shape) + allowed).argmax(1)
        ]
        slide(boards, which, blanks[which], targets)
        before[which], blanks[which] = blanks[which], targets
    return boards
