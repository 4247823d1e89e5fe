"""Linear conflicts, which add to the tiles' distances from home in a proven bound.

Of the tiles that are in their home line, all but a longest run in the right order must leave the
line and come back. That is two moves each which no distance counts.
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import step
from puzzlemill.solvers.sliding.anytime.geometry import Geometry

NO_LINE = 0  # the rows are lines 1, 2, ..., and the columns follow them


class Lines(NamedTuple):
    through: Array  # [cell, 0 or 1] -> its row's line, or its column's
    stride: Array  # by line: from one cell to the next
    first: Array  # by line. Only the cells from `first` to `last` have held a tile not their own.
    last: Array
    conflicts: Array  # by line
    ends: Array  # room to find a longest run


def lines_of(geometry: Geometry) -> Lines:
    rows, cols = geometry.rows, geometry.cols
    count = 1 + rows + cols
    return Lines(
        np.stack([1 + geometry.row, 1 + rows + geometry.col], axis=1),
        np.where(np.arange(count) <= rows, 1, cols),
        np.full(count, rows * cols),
        np.zeros(count, np.int64),
        np.zeros(count, np.int64),
        np.zeros(max(rows, cols), np.int64),
    )


@step
def disturb(lines: Lines, cell: int) -> None:
    for axis in range(2):
        line = np.uint64(lines.through[np.uint64(cell), axis])
        lines.first[line] = min(lines.first[line], cell)
        lines.last[line] = max(lines.last[line], cell)


@step
def count(lines: Lines, homes: Array, line: int, axis: int, blank: int) -> tuple[int, int]:
    """How many tiles must leave the line, and how many cells were read."""
    ends, members, longest, read = lines.ends, 0, 0, 0
    cell = lines.first[line]
    while cell <= lines.last[line]:
        home = homes[np.uint64(cell)]
        if (lines.through[home, axis] == line) & (cell != blank):
            members += 1
            place = _place(ends, longest, home)
            ends[np.uint64(place)] = home
            longest += place == longest
        cell += lines.stride[line]
        read += 1
    return members - longest, read


@step
def _place(ends: Array, length: int, home: int) -> int:
    """Where `home` belongs among the ascending ends. That is mostly last."""
    if length == 0 or ends[np.uint64(length - 1)] < home:
        return length
    low, high = 0, length - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ends[np.uint64(middle)] < home else (low, middle)
    return low
