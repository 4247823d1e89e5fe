"""Boards that are the same problem, turned or mirrored.

Turning a board turns its goal too. Where that leaves the goal's blank and its `?` cells in place,
and alike tiles together, the tiles can be renamed so that the goal is the same again. The renamed
board then has the same solutions, turned, under either metric.
"""

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at, groups
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.symmetry import images


def symmetry_keys(puzzles: Puzzles) -> list[bytes]:
    """For each board, its width and the tiles of the first of its twins in dictionary order."""
    keys = np.empty(len(puzzles), object)
    for places, rows, cols in by_shape(puzzles):
        boards = boards_of(puzzles.text.take(places), rows, cols).reshape(len(places), -1)
        goals, goal_of = goals_at(puzzles, places, rows, cols)
        turns = [image.ravel() for image in images(rows, cols)[1:] if image.shape == (rows, cols)]
        width = cols.to_bytes(4)
        for group in groups(goal_of):
            first = _first_twins(boards[group], goals[goal_of[group[0]]].ravel(), turns)
            keys[places[group]] = [width + tiles.tobytes() for tiles in first]
    return list(keys)


def _first_twins(boards: Array, goal: Array, turns: list[Array]) -> Array:
    first, rows = boards.copy(), np.arange(len(boards))
    is_named = goal != ANY
    highest = int(max(goal[is_named].max(initial=0), boards.max()))
    for cells in turns:
        if not np.array_equal(is_named[cells], is_named):
            continue
        names = np.arange(highest + 1, dtype=boards.dtype)
        turned, wanted = goal[cells][is_named], goal[is_named]
        names[turned] = wanted
        if names[0] == 0 and np.array_equal(names[turned], wanted):
            twins = names[boards[:, cells]]
            differs_at = (twins != first).argmax(axis=1)
            is_earlier = twins[rows, differs_at] < first[rows, differs_at]
            first[is_earlier] = twins[is_earlier]
    return first
