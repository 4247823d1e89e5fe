"""A lower bound that needs no table: how far the tiles must travel, up and down and sideways.

Sort a class's tiles by their rows. The first must end in the first of the rows that the goal has
for the class, the second in the second, and so on; any other pairing is no shorter. Where some of
them may end on a `?`, each has a range of rows. Columns are alike. For distinct tiles the sum of
these gaps is the Manhattan distance.

Under `multi`, a move carries at most one tile over each line between two rows. So the moves up and
down are at least as many as the tiles that must cross the busiest such line.
"""

import functools
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import step
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.variants.variant import Variant


class Transport(NamedTuple):
    """Axis 0 is the rows, and 1 the columns. Slots list the tiles by class, then by coordinate."""

    starts: Array  # by class: its first slot
    lowest: Array  # [axis, slot]: the range in which the tile must end
    highest: Array
    coordinates: Array  # [axis, slot]
    crossings: Array  # [axis, line]: the tiles that must cross the line after that coordinate
    total: Array  # one number: all the crossings


def transport_for(variant: Variant, board: Array) -> Transport:
    starts, lowest, highest = _ranges(variant)
    cells = np.array(np.divmod(np.arange(variant.cells), variant.cols))
    coordinates = np.array([_by_class(board, axis) for axis in cells])
    nearest = np.clip(coordinates, lowest, highest)
    crossings = np.zeros((2, variant.rows), np.int64)
    for axis in range(2):
        ends = np.sort([coordinates[axis, 1:], nearest[axis, 1:]], axis=0)
        begun, ended = (np.bincount(end, minlength=variant.rows) for end in ends)
        crossings[axis] = np.cumsum(begun - ended)
    return Transport(starts, lowest, highest, coordinates, crossings, np.array([crossings.sum()]))


def estimate(variant: Variant, transport: Transport) -> int:
    if not variant.is_multi:
        return int(transport.total[0])
    fewer, more = sorted(transport.crossings.max(axis=1).tolist())
    return int(max(fewer + more, 2 * more - 1))  # the two axes take turns


@functools.lru_cache(maxsize=16)
def _ranges(variant: Variant) -> tuple[Array, Array, Array]:
    goal, spare = variant.goal_array(), variant.spare()
    classes = np.concatenate([goal[goal != ANY], spare])
    # Each class's spare tiles take the first of the free cells, or else the last.
    early = np.arange(len(spare)) - np.searchsorted(spare, spare)
    late = np.arange(len(spare)) - np.searchsorted(spare, spare, "right")
    lowest, highest = np.empty((2, 2, variant.cells), np.int64)
    for axis, coordinates in enumerate(np.divmod(np.arange(variant.cells), variant.cols)):
        named, free = coordinates[goal != ANY], np.sort(coordinates[goal == ANY])
        lowest[axis] = _by_class(classes, np.concatenate([named, free[early]]))
        highest[axis] = _by_class(classes, np.concatenate([named, free[late]]))
    return np.cumsum([0, *variant.counts]), lowest, highest


def _by_class(classes: Array, coordinates: Array) -> Array:
    return coordinates[np.lexsort([coordinates, classes])]


@step
def shift(transport: Transport, tile: int, axis: int, old: int, new: int) -> None:
    """A tile of this class moves to the next row or column.

    Of the tiles that were level with it, it takes the slot nearest its way, so slots stay sorted.
    """
    low, high = transport.starts[tile], transport.starts[tile + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        is_before = transport.coordinates[axis, middle - (new < old)] < max(old, new)
        low, high = (middle, high) if is_before else (low, middle)
    transport.coordinates[axis, low] = new
    least, most = transport.lowest[axis, low], transport.highest[axis, low]
    change = max(least - new, new - most, 0) - max(least - old, old - most, 0)
    transport.crossings[axis, min(old, new)] += change
    transport.total[0] += change


@step
def busiest(transport: Transport, axis: int) -> int:
    most = 0
    for line in range(transport.crossings.shape[1]):
        most = max(most, transport.crossings[axis, line])
    return most
