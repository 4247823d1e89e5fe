"""The seconds that each board is likely to take."""

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at
from puzzlemill.solvers.sliding.variants.variant import Variant, are_multi, are_ordinary, groups_in

LOOKUP = 1e-6
CELL = 1e-7  # to read one tile
PATTERN_CELLS = 16
PATTERN_SEARCH = 1e-3
VARIANT_SEARCH = 0.02
EASIEST_SEARCH = 2e-4
HARDEST_SEARCH = 2.0
EASY_DISTANCE, HARD_DISTANCE = 15, 55  # the tiles' distances from home, added up
TILES_AT_ONCE = 1 << 20


def cost(puzzles: Puzzles) -> NDArray[np.float64]:
    seconds = np.empty(len(puzzles))
    for places, rows, cols in by_shape(puzzles):
        cells = rows * cols
        if cells <= complete.MAX_CELLS or min(rows, cols) == 1:
            seconds[places] = max(LOOKUP, cells * CELL)
            continue
        goals, goal_of = goals_at(puzzles, places, rows, cols)
        is_variant = are_multi(puzzles, places) | ~are_ordinary(goals)[goal_of]
        for group in groups_in(puzzles, places[is_variant], rows, cols) if is_variant.any() else ():
            seconds[group.places] = _of_variant(group.variant)
        places = places[~is_variant]
        if cells <= PATTERN_CELLS or not len(places):
            seconds[places] = PATTERN_SEARCH
        else:
            for some in np.array_split(places, len(places) * cells // TILES_AT_ONCE + 1):
                seconds[some] = _search(_distances(puzzles, some, rows, cols)) + cells * CELL
    return seconds


def _of_variant(variant: Variant) -> float:
    if variant.has_table:
        return 10 * variant.cells * CELL
    return VARIANT_SEARCH if variant.cells <= PATTERN_CELLS else HARDEST_SEARCH


def _search(distances: Array) -> Array:
    ends = np.log([EASIEST_SEARCH, HARDEST_SEARCH])
    seconds: Array = np.exp(np.interp(distances, [EASY_DISTANCE, HARD_DISTANCE], ends))
    return seconds


def _distances(puzzles: Puzzles, places: Array, rows: int, cols: int) -> Array:
    goals, goal_of = goals_at(puzzles, places, rows, cols)
    boards = boards_of(puzzles.text.take(places), rows, cols).reshape(len(places), -1)
    homes = np.argsort(goals.reshape(len(goals), -1))[goal_of[:, None], boards]
    row, col = np.divmod(np.arange(rows * cols), cols)
    distances: Array = (np.abs(row[homes] - row) + np.abs(col[homes] - col)).sum(axis=1)
    return distances
