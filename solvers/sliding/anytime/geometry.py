"""The cells of a frame, and how they lie to each other."""

import functools
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.sliding.symmetry import neighbours

OUTSIDE = -1
MARGIN = 2  # cells that a crop keeps around the misplaced tiles, for the blank to go round


class Geometry(NamedTuple):
    rows: int
    cols: int
    blank: int  # the blank's home
    row: Array  # by cell
    col: Array
    shift: Array  # by move: what it adds to the blank's cell
    near: Array  # [cell, move] -> cell, or OUTSIDE


@functools.lru_cache(maxsize=16)
def geometry_for(rows: int, cols: int, blank: int) -> Geometry:
    row, col = np.divmod(np.arange(rows * cols, dtype=np.int64), cols)
    shift = np.array([-cols, -1, 1, cols], np.int64)
    return Geometry(rows, cols, blank, row, col, shift, neighbours(rows, cols))


def crop(geometry: Geometry, homes: Array) -> tuple[Geometry, Array]:
    """The part of the board that is out of order. Its solutions solve the whole board."""
    untidy = np.append(np.flatnonzero(homes != np.arange(len(homes))), geometry.blank)
    rows, cols = (
        slice(max(0, line[untidy].min() - MARGIN), line[untidy].max() + MARGIN + 1)
        for line in (geometry.row, geometry.col)
    )
    kept = np.arange(len(homes)).reshape(-1, geometry.cols)[rows, cols]
    renamed = np.zeros(len(homes), np.uint16)
    renamed[kept.ravel()] = np.arange(kept.size)
    part = geometry_for(*kept.shape, int(renamed[geometry.blank]))
    return part, renamed[homes[kept.ravel()]]


@step
def distance(geometry: Geometry, cell: int, other: int) -> int:
    row, col = geometry.row, geometry.col
    return int(abs(row[cell] - row[other]) + abs(col[cell] - col[other]))


@kernel
def total_distance(geometry: Geometry, homes: Array) -> int:
    total = 0
    for cell in range(len(homes)):
        if homes[cell] != geometry.blank:
            total += distance(geometry, cell, homes[cell])
    return total


@step
def squared_distance(geometry: Geometry, cell: int, other: int) -> int:
    down, right = geometry.row[cell] - geometry.row[other], geometry.col[cell] - geometry.col[other]
    return int(down * down + right * right)
