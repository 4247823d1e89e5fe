"""Random boards: uniform, or of a proven depth."""

from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.grids import SLASH, puzzles_from_lines
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Request
from puzzlemill.solvers.generator.sampling import Random
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.generate import climbing, layers, shuffling, stocks, tabled
from puzzlemill.solvers.sliding.kind import GOAL


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    goal = goals_of([GOAL.of(request.rules)], request.rows, request.cols)[0]
    if min(goal.shape) == 1 and quota.solvable:
        yield from stocks.deal(layers.of_line(goal), request, quota, rng)
    elif request.depth is None or not quota.solvable:
        yield from shuffling.draw(goal, request, quota, rng)
    elif stock := layers.near_goal(goal, request.depth, quota.wanted):
        yield from stocks.deal(stock, request, quota, rng)
    elif goal.size <= complete.MAX_CELLS:
        yield from stocks.deal(tabled.stock_of(goal), request, quota, rng)
    else:
        yield from climbing.draw(goal, request.depth, quota, rng)


def puzzles_of(request: Request, drawn: Drawn) -> Puzzles:
    words = np.array([f"{tile} " for tile in range(request.cells)], np.bytes_)
    spelt: Array = (
        words[drawn.cells].view(np.uint8).reshape(-1, request.rows, request.cols, words.itemsize)
    )
    row_ends = spelt[:, :, -1]
    row_ends[row_ends == ord(" ")] = SLASH
    # Boards of one size have the same tiles, so their lines are equally long.
    return puzzles_from_lines(request, spelt[spelt != 0].reshape(len(spelt), -1))
