"""Making boards: uniform ones, those of a proven depth, and the extreme cases."""

import math
from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.grids import SLASH, puzzles_from_lines
from puzzlemill.solvers.generator.quota import Drawn, Quota
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.generate import layers, variants
from puzzlemill.solvers.sliding.generate.walks import Walks
from puzzlemill.solvers.sliding.goals import ANY, is_ordinary
from puzzlemill.solvers.sliding.kind import GOAL, METRIC
from puzzlemill.solvers.sliding.metrics import MULTI
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import Frame, orientation_of
from puzzlemill.solvers.sliding.variants.variant import sample_board

COUNTED_CELLS = 20  # a larger board has more orders than anyone can ask for
# One of the 17 published boards that need 80 moves, as the home of the tile in each cell.
DEEPEST_HOMES = {Frame(4, 4, 0): [15, 10, 8, 12, 11, 14, 9, 13, 2, 6, 5, 1, 3, 7, 4, 0]}


def draw(request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    goal = goals_of([GOAL.of(request.rules)], request.rows, request.cols)[0]
    is_multi = METRIC.of(request.rules) == MULTI
    measures = quota.solvable and (request.one_solution or (is_multi and request.depth))
    if measures or not is_ordinary(GOAL.of(request.rules)):
        yield from variants.sampler_for(goal, is_multi, request, rng).draw(quota)
    elif min(goal.shape) == 1 and quota.solvable:
        yield from layers.draw(layers.of_line(goal), request, quota, rng)
    elif request.depth is None or not quota.solvable:
        yield from _uniform(goal, request, quota, rng)
    elif not (listed := layers.near_goal(goal, request.depth, quota.wanted)).is_cut_short:
        yield from layers.draw(listed, request, quota, rng)
    elif goal.size <= complete.MAX_CELLS:
        yield from layers.draw(layers.of_table(goal), request, quota, rng)
    else:
        yield from Walks(goal, rng, request.workers).draw(request.depth, listed, quota)


def _uniform(goal: Array, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    orders = math.factorial(min(goal.size, COUNTED_CELLS))
    reachable = goal.size if min(goal.shape) == 1 else orders // 2
    if quota.wanted > (there_are := reachable if quota.solvable else orders - reachable):
        raise Refused(
            f"{request.size} has {there_are:,} {quota.word} boards, "
            f"fewer than the {quota.wanted:,} asked for",
            there_are,
        )
    while quota.missing:
        keys = rng.random_sample((min(2 * quota.round_size, quota.most_at_once), goal.size))
        boards = keys.argsort(kind="stable").astype(np.uint16)
        boards = boards[solvable(boards.reshape(-1, *goal.shape), goal) == quota.solvable]
        yield quota.admit(Drawn(boards, np.full(len(boards), NONE)))


def extremes(request: Request, rng: Random) -> Iterator[tuple[str, Drawn]]:
    stated = goals_of([GOAL.of(request.rules)], request.rows, request.cols)[0]
    goal, is_multi = sample_board(stated), METRIC.of(request.rules) == MULTI
    yield "already solved", Drawn.one(goal)
    # On an even width, a move between rows changes the parity of the inversions.
    near = layers.near_goal(goal, Span(1, 1), 1)
    neighbours = near.boards(np.arange(1, near.counts.sum()))
    neighbours = neighbours[~((neighbours == stated.ravel()) | (stated.ravel() == ANY)).all(axis=1)]
    for board in neighbours:
        yield "one move from the goal", Drawn.one(board)
    far = goal.ravel()[::-1]
    deepest = None
    if is_ordinary(GOAL.of(request.rules)) and not is_multi:
        deepest = _deepest(goal, rng)
    elif min(goal.shape) > 1:
        deepest = variants.BoardSampler(stated, is_multi, request, rng).deepest()
    if deepest is not None:
        yield "as deep as any board", Drawn.one(deepest)
    yield "the goal turned upside down", Drawn.one(far)
    if goal.size > 2:
        yield "upside down, with two tiles swapped", Drawn.one(_swapped(far))
        yield "the goal with two tiles swapped", Drawn.one(_swapped(goal.ravel()))
        for board in neighbours:
            yield "one move from the goal, with two tiles swapped", Drawn.one(_swapped(board))


def _deepest(goal: Array, rng: Random) -> Array | None:
    if min(goal.shape) == 1 or goal.size <= complete.MAX_CELLS:
        every = layers.of_line(goal) if min(goal.shape) == 1 else layers.of_table(goal)
        return every.boards(every.counts.sum() - 1 - below(rng, every.counts[-1], 1))
    orientation = orientation_of(goal)
    if (homes := DEEPEST_HOMES.get(orientation.frame)) is None:
        return None
    board: Array = goal.ravel()[orientation.cells[homes]][np.argsort(orientation.cells)]
    return board


def _swapped(board: Array) -> Array:
    """With its last two tiles exchanged."""
    swapped, cells = board.copy(), np.flatnonzero(board)[-2:]
    swapped[cells] = board[cells[::-1]]
    return swapped


def puzzles_of(request: Request, drawn: Drawn) -> Puzzles:
    words = np.array([f"{tile} " for tile in range(drawn.cells.max() + 1)], np.bytes_)
    spelt: Array = (
        words[drawn.cells].view(np.uint8).reshape(-1, request.rows, request.cols, words.itemsize)
    )
    row_ends = spelt[:, :, -1]
    row_ends[row_ends == ord(" ")] = SLASH
    # Boards of one size have the same tiles, so their lines are equally long.
    return puzzles_from_lines(request, spelt[spelt != 0].reshape(len(spelt), -1))
