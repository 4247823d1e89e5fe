"""Moves on many flat boards at once. A move is named by the cell to which it takes the blank."""

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, RIGHT, UP
from puzzlemill.solvers.sliding.variants.variant import Variant

NO_CELL = -1


def targets(variant: Variant, blanks: Array, came_from: Array) -> tuple[Array, Array]:
    """The moves that can follow in an optimal solution: whose each is, and its cell.

    A single move never undoes the one before, and under `multi` the two axes take turns.
    `came_from` is where each blank was before its last move, or NO_CELL.
    """
    rows, cols, reach = variant.rows, variant.cols, variant.reach
    row, col = np.divmod(blanks, cols)
    up, down = np.minimum(row, reach), np.minimum(rows - 1 - row, reach)
    steps = np.stack([up, np.minimum(col, reach), np.minimum(cols - 1 - col, reach), down], axis=1)
    [moved] = (came_from != NO_CELL).nonzero()
    back = directions(blanks[moved], came_from[moved], cols)
    steps[moved, back] = 0
    if variant.is_multi:
        steps[moved, DOWN - back] = 0
    rays = np.repeat(np.arange(steps.size), steps := steps.ravel())
    far = np.arange(1, len(rays) + 1) - (np.cumsum(steps) - steps)[rays]
    return rays >> 2, blanks[rays >> 2] + far * np.array([-cols, -1, 1, cols])[rays & 3]


def slid(boards: Array, whose: Array, blanks: Array, cells: Array, cols: int) -> Array:
    """The boards after these moves. `blanks` is by board, and the other two are by move."""
    moved: Array = boards[whose]
    _slide(moved, blanks[whose], cells, cols)
    return moved


def directions(blanks: Array, cells: Array, cols: int) -> Array:
    is_sideways, is_later = blanks // cols == cells // cols, cells > blanks
    return np.where(is_sideways, np.where(is_later, RIGHT, LEFT), np.where(is_later, DOWN, UP))


def lengths(blanks: Array, cells: Array, cols: int) -> Array:
    """The steps in each move."""
    steps: Array = np.abs(cells // cols - blanks // cols) + np.abs(cells % cols - blanks % cols)
    return steps


def steps_between(cells: Array, cols: int) -> Array:
    """The single steps of a blank that goes through these cells."""
    moves = cells[:-1], cells[1:], cols
    return np.repeat(directions(*moves), lengths(*moves)).astype(np.uint8)


@kernel
def _slide(boards: Array, blanks: Array, cells: Array, cols: int) -> None:
    for row in range(len(boards)):
        blank, cell = blanks[row], cells[row]
        stride = (1 if blank // cols == cell // cols else cols) * (1 if cell > blank else -1)
        hole = boards[row, blank]
        for at in range(blank, cell, stride):
            boards[row, at] = boards[row, at + stride]
        boards[row, cell] = hole
