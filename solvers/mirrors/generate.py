"""Random grids of mirrors."""

from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.grids import (
    CLEAR,
    SOLID,
    grids_from_cells,
    rejection_sample,
    scatter,
)
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.mirrors.solve import MIRROR, solve
from puzzlemill.solvers.puzzles import Puzzles

EMPTY = ord(".")
# With many more mirrors on a line, nearly every answer is 2.
MIRRORS_A_LINE = 1.5
MOST_DEFAULT_DENSITY = 0.3


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    rows, cols, density = request.rows, request.cols, request.density
    if density is None:
        density = min(2 * MIRRORS_A_LINE / (rows + cols), MOST_DEFAULT_DENSITY)
    if rows == 1 and not quota.solvable:
        raise Refused("a grid of one row is always solvable")

    def candidates(count: int, planted: bool) -> Drawn:
        plan = None
        if planted and rows > 1:
            plant = _staircases if quota.solvable else _partings
            plan = plant(rng, count, rows, cols, density).reshape(count, -1)
        mirrors = scatter(rng, count, rows * cols, density, plan)
        return Drawn(np.where(mirrors, np.uint8(MIRROR), np.uint8(EMPTY)), np.full(count, NONE))

    def statuses(drawn: Drawn) -> Array:
        return solve(puzzles_of(request, drawn), Budget()).status

    advice = "try another --density, or a larger --size"
    described = f"{request.size} grids of density {density:.3g}; {advice}"
    yield from rejection_sample(quota, candidates, statuses, described)


def puzzles_of(request: Request, drawn: Drawn) -> Puzzles:
    return grids_from_cells(request, drawn.cells)


def _staircases(rng: Random, count: int, rows: int, cols: int, density: float) -> Array:
    """A way from the first row to the last, which takes about half of the mirrors at most."""
    plan = np.zeros((count, rows, cols), np.int8)
    most = max(1, min(rows - 1, cols, int(density * rows * cols / 4)))
    for grid, stairs in zip(plan, 1 + below(rng, most, count), strict=True):
        landings = np.concatenate([[0], 1 + rng.permutation(rows - 2)[: stairs - 1], [rows - 1]])
        shafts = rng.permutation(cols)[:stairs]
        grid[landings[:-1], shafts] = grid[landings[1:], shafts] = SOLID
    return plan


def _partings(rng: Random, count: int, rows: int, cols: int, density: float) -> Array:
    """Lines on two sides that no mirror joins, with the first row and the last apart."""
    share = rng.random_sample((count, 1)) * (1 - density) / 2  # the rest has room for them all
    side = (rng.random_sample((count, rows + cols)) < share) ^ (below(rng, 2, count)[:, None] > 0)
    side[:, 0], side[:, rows - 1] = False, True
    plan: Array = (side[:, :rows, None] != side[:, None, rows:]) * np.int8(CLEAR)
    return plan
