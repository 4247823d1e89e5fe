"""Turning and mirroring boards, which reduces every goal of a shape to one of a few.

A board is rotated or mirrored so that it is no wider than tall and the goal's blank is as near the
top left as it can be. Each tile is then named by its *home*: the cell where the goal has it. All
that is left of the goal is its *frame*: the shape, and the home of the blank.
"""

import functools
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at, groups
from puzzlemill.solvers.sliding.goals import ANY

# The blank's moves. Of several shortest solutions, the first in this order is the one returned.
MOVES = "ULRD"
UP, LEFT, RIGHT, DOWN = range(4)
OPPOSITE = 3  # OPPOSITE - move undoes the move


class Frame(NamedTuple):
    rows: int
    cols: int
    home: int  # the blank's cell in the goal

    @property
    def cells(self) -> int:
        return self.rows * self.cols


class Orientation(NamedTuple):
    """How a user's boards are brought into their frame, and how moves come back."""

    frame: Frame
    cells: Array  # for each cell of the frame, the user's cell
    letters: bytes  # for each move in the frame, the user's letter

    def homes(self, goals: Array) -> Array:
        """For flat goals, along the last axis: the home of each tile."""
        return np.argsort(goals[..., self.cells])

    def enter(self, boards: Array, goal: Array) -> Array:
        """The user's board or boards, flat, as the home of the tile in each cell of the frame."""
        flat = boards.reshape(*boards.shape[:-2], len(self.cells))
        return np.ascontiguousarray(self.homes(goal.ravel())[flat[..., self.cells]])

    def spell(self, moves: Array) -> str:
        return spelt(moves, self.letters)


def spelt(moves: Array, letters: bytes) -> str:
    return moves.tobytes().translate(letters.ljust(256)).decode()


def orientation_of(goal: Array) -> Orientation:
    return orientation_for(goal.shape[0], goal.shape[1], int(goal.argmin()))


@functools.lru_cache(maxsize=256)
def orientation_for(rows: int, cols: int, blank: int) -> Orientation:
    upright = [image for image in images(rows, cols) if len(image) == max(rows, cols)]
    image = min(upright, key=lambda image: int((image == blank).argmax()))
    frame = Frame(len(image), len(image[0]), int((image == blank).argmax()))
    return Orientation(frame, image.flatten(), letters_for(image, cols))


def letters_for(image: Array, cols: int) -> bytes:
    """For each move in one of the `images` of a board with so many columns, the board's letter."""
    letter_of = dict(zip((-cols, -1, 1, cols), MOVES, strict=True))
    down, right = int(image[1, 0] - image[0, 0]), int(image[0, 1] - image[0, 0])
    return "".join(letter_of[offset] for offset in (-down, -right, right, down)).encode()


def images(rows: int, cols: int) -> list[Array]:
    """The grid of cell numbers, rotated and mirrored in all eight ways."""
    cells = np.arange(rows * cols).reshape(rows, cols)
    flips = [cells, cells[::-1], cells[:, ::-1], cells[::-1, ::-1]]
    return [*flips, *(flip.T for flip in flips)]


def neighbours(rows: int, cols: int) -> Array:
    """[cell, move] -> the cell that the blank goes to, or -1 at the edge."""
    padded = np.pad(np.arange(rows * cols).reshape(rows, cols), 1, constant_values=-1)
    sides = padded[:-2, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:], padded[2:, 1:-1]
    return np.stack([side.ravel() for side in sides], axis=1)


def symmetry_keys(puzzles: Puzzles) -> list[bytes]:
    """For each board, its width and the tiles of the first of its *twins* in dictionary order.

    Turning a board turns its goal too. Where that leaves the goal's blank and its `?` cells in
    place, and alike tiles together, the tiles can be renamed so that the goal is the same again.
    The renamed board is a twin: it has the same solutions, turned, under either metric.
    """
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
