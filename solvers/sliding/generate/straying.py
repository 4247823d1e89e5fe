"""Boards whose depth is proven without a search.

If every move of a walk from the goal takes a tile further from its home, the tiles' distances
add up to the walk's length. No solution is shorter than that sum, and the walk back is as short.
"""

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.sampling import Random
from puzzlemill.solvers.sliding.generate.moving import OUTSIDE, neighbours

PATIENCE = 20_000  # moves without getting deeper than before
BACKING_OFF = 1.3  # a Zipf exponent: most dead ends are short, and a few are very long


def stray(goal: Array, depth: int, rng: Random) -> tuple[Array, int]:
    """A flat board and its depth, which falls short if the walk is trapped again and again."""
    cols, beside = goal.shape[1], neighbours(*goal.shape)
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
        for _ in range(min(int(rng.zipf(BACKING_OFF)), len(trail) // 2, PATIENCE // 100)):
            blank = trail.pop()
            tiles[blank], tiles[trail[-1]] = tiles[trail[-1]], 0
    return np.array(tiles, np.uint16), len(trail) - 1
