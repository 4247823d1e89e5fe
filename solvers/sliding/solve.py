"""Boards of any shapes and goals: the method for each, and what it is likely to cost."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from puzzlemill.solvers import interpreter
from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import complete, lines, shallow
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at, groups
from puzzlemill.solvers.sliding.complete import solve as small
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.symmetry import Frame, orientation_of
from puzzlemill.solvers.sliding.variants.variant import Variant, are_multi, are_ordinary, groups_in

# Until the search on pattern tables is compiled, a job of so few boards is tried without tables,
# for so much work. That takes under FIRST_SECONDS, so it is not tried under a shorter time limit.
FIRST_BOARDS, FIRST_WORK, FIRST_SECONDS = 4, 80_000_000, 5.0

# For `cost`. The times are in seconds.
LOOKUP = 1e-6
CELL = 1e-7  # to read one tile
PATTERN_CELLS = 16
PATTERN_SEARCH = 1e-3
VARIANT_SEARCH = 0.02
EASIEST_SEARCH = 2e-4
HARDEST_SEARCH = 2.0
EASY_DISTANCE, HARD_DISTANCE = 15, 55  # the tiles' distances from home, added up
TILES_AT_ONCE = 1 << 20


def solve(puzzles: Puzzles, budget: Budget) -> Answers:
    parts = []
    with suppress(Interrupted):
        budget.raise_if_cancelled()
        for part in _parts(puzzles, budget):
            parts.append(part)
            if budget.turn_is_over:
                break
    return Answers.gather(len(puzzles), parts)


def _parts(puzzles: Puzzles, budget: Budget) -> Iterator[tuple[Array, Answers]]:
    for places, rows, cols in by_shape(puzzles):
        goals, goal_of = goals_at(puzzles, places, rows, cols)
        is_multi = are_multi(puzzles, places)
        if min(rows, cols) == 1:
            boards = boards_of(puzzles.text.take(places), rows, cols)
            yield places, lines.solve(boards, goals[goal_of], is_multi)
            continue
        if (is_variant := is_multi | ~are_ordinary(goals)[goal_of]).any():
            from puzzlemill.solvers.sliding.variants import solve as variants

            for variant, letters, some, boards in groups_in(
                puzzles, places[is_variant], rows, cols
            ):
                yield some, variants.solve(variant, letters, boards, budget)
            if not len(places := places[~is_variant]):
                continue
            goals, goal_of = goals_at(puzzles, places, rows, cols)
        # Tiles can be renamed, so goals that have their blank in one cell are solved together.
        for group in groups(goals.reshape(len(goals), -1).argmin(axis=1)[goal_of]):
            texts = puzzles.text.take(places[group])
            own, own_of = goals, goal_of[group]
            if len(goals) > len(group):
                own, own_of = goals[own_of], np.arange(len(group))
            yield places[group], _solve_group(texts, own, own_of, len(places), budget)


def _solve_group(texts: Texts, goals: Array, goal_of: Array, total: int, budget: Budget) -> Answers:
    """`total` counts the boards of this shape in all groups, and tells a small job from a big."""
    orientation = orientation_of(goals[goal_of[0]])
    is_small = orientation.frame.cells <= complete.MAX_CELLS
    needs_search = not table.exists(orientation) if is_small else budget.time_limit > 0
    if needs_search and shallow.suits(orientation.frame, total):
        boards = boards_of(texts, *goals.shape[1:])
        if answers := shallow.solve(boards, goals[goal_of], orientation):
            return Answers.of(answers)
    if not is_small and _is_quicker_without_patterns(orientation.frame, total, budget):
        boards = boards_of(texts, *goals.shape[1:])
        if answers := shallow.prove(boards, goals[goal_of], orientation, budget, FIRST_WORK):
            return Answers.of(answers)
    return (small.solve if is_small else _search)(texts, goals, goal_of, budget)


def _is_quicker_without_patterns(frame: Frame, count: int, budget: Budget) -> bool:
    """The search on pattern tables takes longer to compile than most 4x4 boards take without it."""
    if frame.cells > PATTERN_CELLS or count > FIRST_BOARDS or budget.time_limit < FIRST_SECONDS:
        return False
    from puzzlemill.solvers.sliding.patterns import ida

    return interpreter.is_worth_avoiding(ida.advance_boards)


def _search(texts: Texts, goals: Array, goal_of: Array, budget: Budget) -> Answers:
    """Each board's tiles take the names that the first board's goal has in their homes."""
    from puzzlemill.solvers.sliding import search

    goal, boards = goals[goal_of[0]], boards_of(texts, *goals.shape[1:])
    names = goal.ravel()[np.argsort(goals.reshape(len(goals), -1))]
    return search.solve(names[goal_of[:, None, None], boards], goal, budget)


def cost(puzzles: Puzzles) -> Array:
    """The seconds that each board is likely to take."""
    seconds = np.empty(len(puzzles))
    for places, rows, cols in by_shape(puzzles):
        cells = rows * cols
        if cells <= complete.MAX_CELLS or min(rows, cols) == 1:
            seconds[places] = max(LOOKUP, cells * CELL)
            continue
        goals, goal_of = goals_at(puzzles, places, rows, cols)
        is_variant = are_multi(puzzles, places) | ~are_ordinary(goals)[goal_of]
        for group in groups_in(puzzles, places[is_variant], rows, cols) if is_variant.any() else ():
            seconds[group.places] = _variant_seconds(group.variant)
        places = places[~is_variant]
        if cells <= PATTERN_CELLS or not len(places):
            seconds[places] = PATTERN_SEARCH
        else:
            for some in np.array_split(places, len(places) * cells // TILES_AT_ONCE + 1):
                distances = _distances(puzzles, some, rows, cols)
                seconds[some] = _search_seconds(distances) + cells * CELL
    return seconds


def _variant_seconds(variant: Variant) -> float:
    if variant.has_table:
        return 10 * variant.cells * CELL
    return VARIANT_SEARCH if variant.cells <= PATTERN_CELLS else HARDEST_SEARCH


def _search_seconds(distances: Array) -> Array:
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
