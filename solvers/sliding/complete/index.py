"""Where a board is in a complete table, and what its entry holds.

In a frame, the blank has the label 0 and the tiles 1, 2, ... in the order of their homes. A
label's digit is the number of greater labels in earlier cells, so the blank's digit is its cell.
The digits, each times its weight, add up to the board's index. The blank's weight is 1, which
puts sideways neighbours side by side. The last two labels weigh nothing: parity decides their
order, and so the table has no room for unsolvable boards.

    entry:  7 6 5 4 3 2   1 0
            length // 2   the first move of the first shortest solution

The length's last bit is the colour of the blank's cell, as on a chessboard.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import step
from puzzlemill.solvers.sliding.symmetry import DOWN, UP, Orientation

MOVE_BITS = 2
MOVE_MASK = 3
LABELS = 16  # a board fits in one integer, four bits a cell


class Indexer(NamedTuple):
    cells: int
    cols: int
    size: int  # of the table
    parity: int  # of a solvable board's digits and blank's colour, added up
    weight: Array  # by label
    colour: Array  # by cell: 0 where the blank is an even number of moves from its home
    shift: Array  # by move: what it adds to the blank's cell
    passing: Array  # [a * LABELS + b]: what it adds to the index that a goes from before b to after


@functools.cache
def indexer_for(rows: int, cols: int, blank: int) -> Indexer:
    cells = rows * cols
    weight = np.zeros(LABELS, np.int64)
    weight[0] = 1
    for label in range(1, cells - 2):
        weight[label] = cells * math.factorial(cells - 1 - label) // 2
    colour = np.add(*np.divmod(np.arange(cells), cols)) + sum(divmod(blank, cols)) & 1
    mover, passed = np.divmod(np.arange(LABELS * LABELS), LABELS)
    passing = np.where(mover < passed, weight[mover], -weight[passed])
    shift = np.array([-cols, -1, 1, cols], np.int64)
    size = math.factorial(cells) // 2
    return Indexer(cells, cols, size, blank & 1, weight, colour, shift, passing)


def indexer_of(orientation: Orientation) -> Indexer:
    return indexer_for(*orientation.frame)


def labels_of(orientation: Orientation, goals: Array) -> Array:
    """For flat goals, along the last axis: the label of each of the user's tiles."""
    homes = orientation.homes(goals)
    return np.where(
        homes == orientation.frame.home, 0, homes + (homes < orientation.frame.home)
    ).astype(np.uint8)


@step
def label_at(packed: int, cell: int) -> int:
    return packed >> 4 * cell & 15


@step
def index_change(indexer: Indexer, packed: int, blank: int, move: int) -> int:
    """What a move adds to the index of a board that is packed four bits a cell.

    Read row by row, a tile that moves up or down passes the one or two tiles in between.
    """
    target = blank + indexer.shift[move & 3]
    mover, first = label_at(packed, target) * LABELS, min(blank, target)
    change = indexer.passing[mover + label_at(packed, first + 1)]
    change += indexer.passing[mover + label_at(packed, first + 2)] * (indexer.cols - 2)
    return int(target - blank + change * (int(move == UP) - int(move == DOWN)))
