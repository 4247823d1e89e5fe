"""Grids drawn at random, and kept if the solver gives them the verdict that is wanted.

Chance alone may never give it: a large, dense grid of mirrors is always solvable. So after a round
that keeps few, the verdict is *planted*: a *plan* says which cells must be solid, and which clear.
"""

from collections.abc import Callable, Iterator

import numpy as np

from puzzlemill.solvers.columns import NEWLINE, Array, Texts
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Request
from puzzlemill.solvers.generator.rng import Random
from puzzlemill.solvers.pool import in_slices
from puzzlemill.solvers.puzzles import Puzzle, Puzzles

SLASH = ord("/")
SOLID, CLEAR = -1, 1  # in a plan; 0 leaves a cell to chance
POOR_YIELD = 0.05
MOST_PLANTED = 256  # in a round, since each plan is made in Python
PATIENCE = 40  # rounds without a new grid, after which the request is refused
CELLS_A_SLICE = 1 << 17


def rejection_sample(
    request: Request,
    quota: Quota,
    candidates: Callable[[int, bool], Drawn],
    is_wanted: Callable[[Drawn], Array],
    described: str,
) -> Iterator[Drawn]:
    """`candidates(count, planted)` draws a round, and `is_wanted` solves a part of one."""

    def wanted_among(drawn: Drawn) -> Drawn:
        verdicts = np.empty(len(drawn.steps), np.bool_)

        def judge(rows: slice) -> None:
            verdicts[rows] = is_wanted(drawn.take(rows))

        in_slices(judge, len(verdicts), max(1, CELLS_A_SLICE // request.cells), request.workers)
        return drawn.take(verdicts)

    planted = False
    while quota.missing:
        if quota.barren_rounds == PATIENCE:
            raise quota.refusal(f"{quota.word} {described}")
        count = min(quota.round_size, MOST_PLANTED) if planted else quota.round_size
        kept = quota.admit(wanted_among(candidates(count, planted)))
        planted ^= len(kept.steps) <= POOR_YIELD * count
        yield kept


def scatter(rng: Random, count: int, cells: int, density: float, plan: Array | None) -> Array:
    """Which cells are solid. A plan changes where they are, but not how many."""
    keys = rng.random_sample((count, cells))
    if plan is None:
        return keys < density
    solids = (keys < density).sum(axis=1)
    keys += plan
    last = np.sort(keys, axis=1)[np.arange(count), solids - 1]
    solid: Array = keys <= np.where(solids, last, -np.inf)[:, None]
    return solid


def grids_from_cells(request: Request, drawn: Drawn) -> Puzzles:
    lines = np.full((len(drawn.cells), request.rows, request.cols + 1), SLASH, np.uint8)
    lines[:, :, :-1] = drawn.cells.reshape(-1, request.rows, request.cols)
    return puzzles_from_lines(request, lines.reshape(len(lines), -1))


def puzzles_from_lines(request: Request, lines: Array) -> Puzzles:
    """Each row of `lines` is a puzzle with a `/` after every one of its rows. It is overwritten."""
    if request.rows == 1:
        lines = np.pad(lines, ((0, 0), (0, 1)))
    lines[:, -1] = NEWLINE
    texts = Texts(lines.ravel(), np.arange(len(lines) + 1) * lines.shape[1])
    return Puzzles.like(Puzzle(request.kind, "", request.rows, request.cols, request.rules), texts)
