"""Making grids of mirrors: random ones, those with a given answer, and the extreme cases."""

from collections.abc import Iterator
from contextlib import suppress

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
from puzzlemill.solvers.generator.quota import Drawn, Quota, draw_evenly
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.mirrors.solve import MIRROR, solve

EMPTY = ord(".")
# With many more mirrors on a line, nearly every answer is 2.
MIRRORS_A_LINE = 1.5
MOST_DEFAULT_DENSITY = 0.3

puzzles_of = grids_from_cells  # a grid of mirrors has no rule to add


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    if request.rows == 1 and not quota.solvable:
        raise Refused("a grid of one row is always solvable")
    if request.depth and quota.solvable:
        yield _of_range(request, request.depth, quota, rng)
    else:
        yield from _sample(request, quota, rng, NONE)


def extremes(request: Request, rng: Random) -> Iterator[tuple[str, Drawn]]:
    row, col = np.indices((request.rows, request.cols))
    first, last = row == 0, row == request.rows - 1
    cases = {
        "no mirror": row < 0,
        "a mirror in every cell": row >= 0,
        "every cell but the last row": ~last,
        "every cell but the first row": ~first,
        "two mirrors, in the first column": (first | last) & (col == 0),
        "two mirrors, in the last column": (first | last) & (col == request.cols - 1),
        "two mirrors, in opposite corners": first & (col == 0) | last & (col == request.cols - 1),
    }
    if request.rows > 1:
        stairs = _with_answer(rng, request.rows, request.cols, _greatest_answer(request), 0)
        cases["the greatest answer"] = stairs
        cases["the greatest answer, but for its last mirror"] = stairs & ~last
    for case, mirrors in cases.items():
        yield case, Drawn.one(_cells(mirrors))


def _of_range(request: Request, span: Span, quota: Quota, rng: Random) -> Drawn:
    least, most = (2, _greatest_answer(request)) if request.rows > 1 else (0, 0)
    supply = np.zeros(most + 1, np.int64)
    supply[max(least, span.least + span.least % 2) : span.most + 1 : 2] = quota.wanted
    if not supply.any():
        raise Refused(
            f"no {request.size} grid needs {span} mirrors: "
            f"its answer is an even number, {Span(least, most)}"
        )

    def fill(quotas: dict[int, Quota]) -> Iterator[Drawn]:
        for answer, part in quotas.items():
            with suppress(Refused):
                yield from _sample(request, part, rng, answer)

    described = f"{request.size} grids that need {span} mirrors; try a larger --size"
    return draw_evenly(supply, quota, rng, fill, described)


def _sample(request: Request, quota: Quota, rng: Random, answer: int) -> Iterator[Drawn]:
    """With NONE, a solvable grid may have any answer."""
    rows, cols, density = request.rows, request.cols, _density(request)

    def candidates(count: int, planted: bool) -> Drawn:
        if not planted or rows == 1:
            mirrors = scatter(rng, count, rows * cols, density, None)
        elif answer == NONE:
            plant = _staircases if quota.solvable else _partings
            plan = plant(rng, count, rows, cols, density).reshape(count, -1)
            mirrors = scatter(rng, count, rows * cols, density, plan)
        else:
            grids = [_with_answer(rng, rows, cols, answer, density) for _ in range(count)]
            mirrors = np.reshape(grids, (count, -1))
        return Drawn(_cells(mirrors), np.full(count, answer))

    def is_wanted(drawn: Drawn) -> Array:
        found = solve(puzzles_of(request, drawn), Budget()).answer
        wanted: Array = found != NONE if quota.solvable and answer == NONE else found == answer
        return wanted

    advice = "try another --density, or a larger --size"
    described = f"{request.size} grids of density {density:.3g}; {advice}"
    return rejection_sample(request, quota, candidates, is_wanted, described)


def _density(request: Request) -> float:
    default = min(2 * MIRRORS_A_LINE / (request.rows + request.cols), MOST_DEFAULT_DENSITY)
    return default if request.density is None else request.density


def _cells(mirrors: Array) -> Array:
    return np.where(mirrors, np.uint8(MIRROR), np.uint8(EMPTY))


def _greatest_answer(request: Request) -> int:
    """Each pair of mirrors on the way takes a new column and a new row."""
    return 2 * min(request.rows - 1, request.cols)


def _with_answer(rng: Random, rows: int, cols: int, answer: int, density: float) -> Array:
    """The mirrors of a grid with this answer, and as near to the density as that allows.

    Every line gets a level: even for a row, and odd for a column. The first row has level 0 and
    the last has `answer`. Mirrors only join lines whose levels differ by one, so no way is shorter.
    """
    stairs = answer // 2
    landings, shafts = _staircase(rng, rows, cols, stairs)
    row_levels, col_levels = 2 * below(rng, stairs + 1, rows), 2 * below(rng, stairs, cols) + 1
    row_levels[landings], col_levels[shafts] = range(0, answer + 1, 2), range(1, answer, 2)
    allowed = np.abs(row_levels[:, None] - col_levels) == 1
    mirrors: Array = allowed & (rng.random_sample((rows, cols)) < density / allowed.mean())
    mirrors[landings[:-1], shafts] = mirrors[landings[1:], shafts] = True
    return mirrors


def _staircase(rng: Random, rows: int, cols: int, stairs: int) -> tuple[Array, Array]:
    """The rows and the columns of a random way from the first row to the last."""
    landings = np.concatenate([[0], 1 + rng.permutation(rows - 2)[: stairs - 1], [rows - 1]])
    return landings, rng.permutation(cols)[:stairs]


def _staircases(rng: Random, count: int, rows: int, cols: int, density: float) -> Array:
    """A way from the first row to the last, which takes about half of the mirrors at most."""
    plan = np.zeros((count, rows, cols), np.int8)
    most = max(1, min(rows - 1, cols, int(density * rows * cols / 4)))
    for grid, stairs in zip(plan, 1 + below(rng, most, count), strict=True):
        landings, shafts = _staircase(rng, rows, cols, stairs)
        grid[landings[:-1], shafts] = grid[landings[1:], shafts] = SOLID
    return plan


def _partings(rng: Random, count: int, rows: int, cols: int, density: float) -> Array:
    """Lines on two sides that no mirror joins, with the first row and the last apart."""
    share = rng.random_sample((count, 1)) * (1 - density) / 2  # the rest has room for them all
    side = (rng.random_sample((count, rows + cols)) < share) ^ (below(rng, 2, count)[:, None] > 0)
    side[:, 0], side[:, rows - 1] = False, True
    plan: Array = (side[:, :rows, None] != side[:, None, rows:]) * np.int8(CLEAR)
    return plan
