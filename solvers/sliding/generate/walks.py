"""Boards of a given depth, where the layers are too large to list: random walks from the goal.

The solver measures where a walk ends. Only lengths are taken from it, since those do not depend on
which tables are built.
"""

from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, RIGHT, UP, neighbours

# The greatest depth for a blank at home in a corner, from published complete searches.
DEEPEST = {(2, 7): 108, (3, 5): 84, (2, 8): 140, (4, 4): 80}
PROVEN_DEPTH = 40  # on any other shape, a search for a deeper proof may take hours

WALKERS = 256
STALLS = 60  # rounds in which a walker comes no nearer to its depth
FRUITLESS_BATCHES = 16  # in which no walker reaches the span
BARREN_BATCHES = 100  # in which those that do are repeats
PATIENCE = 20_000  # moves in which a monotone walk gets no deeper than it has been
BACKTRACK_EXPONENT = 1.3  # of a Zipf law: most dead ends are short, and a few are very long
OUTSIDE = -1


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
            drawn.cells[walker], drawn.steps[walker] = _monotone_walk(
                goal, int(targets[walker]), rng
            )
        _local_search(drawn, np.flatnonzero(targets <= searched), targets, goal, rng)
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
    """A depth that no board exceeds, or on other shapes none that a monotone walk can prove."""
    rows, cols = goal.shape
    if _sides(goal) not in DEEPEST:
        return int(goal.size * (rows + cols) // 2)
    row, col = divmod(int(goal.argmin()), cols)
    return int(DEEPEST[_sides(goal)] + min(row, rows - 1 - row) + min(col, cols - 1 - col))


def _local_search(drawn: Drawn, walkers: Array, targets: Array, goal: Array, rng: Random) -> None:
    """Walk each board on, and keep the walk unless it ends further from the target depth."""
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
    blanks, sides = boards.argmin(axis=1), _neighbours(goal)
    before = np.full(len(boards), OUTSIDE)
    for taken in range(lengths.max()):
        which = np.flatnonzero(lengths > taken)
        beside = sides[blanks[which]]
        allowed = (beside != OUTSIDE) & (beside != before[which, None])
        targets = beside[
            np.arange(len(which)), (rng.random_sample(beside.shape) + allowed).argmax(1)
        ]
        boards[which, blanks[which]] = boards[which, targets]
        boards[which, targets] = 0
        before[which], blanks[which] = blanks[which], targets
    return boards


def _monotone_walk(goal: Array, depth: int, rng: Random) -> tuple[Array, int]:
    """A flat board and its depth, which needs no search. It falls short if the walk is trapped.

    Every move takes a tile further from its home, so the Manhattan distance equals the walk's
    length. No solution is shorter than that distance, and the walk back is as short.
    """
    cols, beside = goal.shape[1], _neighbours(goal)
    tiles, home = goal.ravel().tolist(), np.argsort(goal.ravel()).tolist()

    def distance(tile: int, cell: int) -> int:
        (row, col), (home_row, home_col) = divmod(cell, cols), divmod(home[tile], cols)
        return int(abs(row - home_row) + abs(col - home_col))

    trail, longest, idle = [home[0]], 1, 0
    while len(trail) <= depth and idle < PATIENCE:
        blank, idle = trail[-1], idle + 1
        ways = [
            cell
            for cell in beside[blank].tolist()
            if cell != OUTSIDE and distance(tiles[cell], blank) > distance(tiles[cell], cell)
        ]
        if ways:
            trail.append(ways[int(rng.random_sample() * len(ways))])
            tiles[blank], tiles[trail[-1]] = tiles[trail[-1]], 0
            if len(trail) > longest:
                longest, idle = len(trail), 0
            continue
        for _ in range(min(int(rng.zipf(BACKTRACK_EXPONENT)), len(trail) // 2, PATIENCE // 100)):
            blank = trail.pop()
            tiles[blank], tiles[trail[-1]] = tiles[trail[-1]], 0
    return np.array(tiles, np.uint16), len(trail) - 1


def _neighbours(goal: Array) -> Array:
    """The order of the sides decides which boards a seed gives."""
    return neighbours(*goal.shape)[:, [UP, DOWN, LEFT, RIGHT]]
