"""Tiny jobs that, between them, call every kernel for boards."""

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import KINDS, WarmUp
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding.complete import MAX_CELLS, lookup, table
from puzzlemill.solvers.sliding.complete.solve import FEW
from puzzlemill.solvers.sliding.goals import text_of
from puzzlemill.solvers.sliding.replay import WORTH_COMPILING, follow, legal_replays
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import orientation_for
from puzzlemill.solvers.sliding.variants.variant import mapping_for

SEARCH_SECONDS = 0.3


def _small_boards() -> None:
    KINDS["sliding"].solve(_copies(_shuffled(2, 3), FEW + 1), Budget())
    # `lookup.measure` is compiled for each number of cells. With no board, it reads no table.
    entries = table.load(orientation_for(2, 3, 0), Budget())
    for rows, cols in [(3, 3), *((rows, 2) for rows in range(2, MAX_CELLS // 2 + 1))]:
        goal, no_boards = np.arange(rows * cols), np.empty((0, rows * cols), np.uint8)
        orientation = orientation_for(rows, cols, 0)
        lookup.measure(no_boards, goal, orientation, entries, np.empty(0, np.int32))
    lookup.mark_next_moves(no_boards, goal, orientation, entries, np.empty((0, 4), np.bool_))


def _pattern_search() -> None:
    from puzzlemill.solvers.sliding.patterns import heuristic, selection
    from puzzlemill.solvers.sliding.patterns.plans import starter_plan

    KINDS["sliding"].solve(_copies(_shuffled(4, 4), 1), Budget())
    tables = heuristic.build_in_memory(starter_plan(orientation_for(4, 4, 0).frame))
    selection.distances_after(tables, np.arange(16, dtype=np.uint8), [])


def _large_boards() -> None:
    from puzzlemill.solvers.sliding.anytime import attempts, beam, tour
    from puzzlemill.solvers.sliding.anytime.energy import Focus, energy_for
    from puzzlemill.solvers.sliding.anytime.geometry import geometry_for

    # A beam reaches this stage only if its time allows.
    geometry = geometry_for(5, 5, 0)
    Focus(geometry, energy_for(geometry)).aim(np.arange(25, dtype=np.uint16)[::-1].copy())
    for side in 6, 20:
        KINDS["sliding"].solve(_copies(_shuffled(side, side), 1), Budget(SEARCH_SECONDS))
    for search in beam.search, tour.search:
        attempts.compile_beam(search, pausing=True)


def _replays() -> None:
    legal_replays(_copies(np.arange(4).reshape(2, 2), 1), [("R", "blank")])
    follow([0, 1], 2, "RL" * WORTH_COMPILING)


def _random_walks() -> None:
    from puzzlemill.solvers.sliding.generate.walks import Walks

    goal = np.arange(4, dtype=np.uint16).reshape(2, 2)
    Walks(goal, np.random.RandomState(0), 1).walk(goal.reshape(1, -1).copy(), np.ones(1, np.int64))


def _variant_tables() -> None:
    from puzzlemill.solvers.sliding.variants import lookup, table

    goal = np.array([[1, 1], [2, 0]], np.uint16)
    variant = mapping_for(goal, goal, is_multi=True).variant
    loaded = table.load(variant, Budget())
    lookup.solve(loaded, lookup.boards_at(loaded, variant, np.arange(1)), b"ULRD")


def _variant_search() -> None:
    from puzzlemill.solvers.sliding.variants import additive, attempts
    from puzzlemill.solvers.sliding.variants.ida import VariantProver

    goal = np.arange(25, dtype=np.uint16).reshape(5, 5)
    variant, board = mapping_for(goal, goal, is_multi=True).variant, np.roll(goal.ravel(), 1)
    VariantProver(variant, board).deepen(0)
    attempts.distance_of(variant, board)
    attempts.compile_beams()
    goal = np.array([[1, 1], [2, 0]], np.uint16)
    additive.load(mapping_for(goal, goal, is_multi=False).variant, False, Budget())


def _shuffled(rows: int, cols: int) -> Array:
    """A solvable board, and always the same one."""
    keys = np.random.RandomState(0).random_sample((20, rows * cols))
    boards = keys.argsort().reshape(-1, rows, cols)
    goal = np.roll(np.arange(rows * cols), -1).reshape(rows, cols)
    board: Array = boards[solvable(boards, goal)][0]
    return board


def _copies(board: Array, count: int) -> Puzzles:
    rows, cols = board.shape
    return Puzzles.of(
        [Puzzle("sliding", text_of(board.ravel().tolist(), cols), rows, cols)] * count
    )


WARM_UPS = (
    WarmUp("large boards", "search", _large_boards),
    WarmUp("boards on pattern tables", "search", _pattern_search),
    WarmUp("the search under other rules", "rules", _variant_search),
    WarmUp("tables for other rules", "rules", _variant_tables),
    WarmUp("boards of up to 12 cells", "small", _small_boards),
    WarmUp("the replay of many boards", "check", _replays),
    WarmUp("random walks", "search", _random_walks),
)
