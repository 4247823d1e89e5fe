"""A maze as the kernels for walks without revisits see it.

It is the one-line form with a row of wall above and below, a byte for each cell:

    bit   7    6       5        4      3  2  1  0
          -    MARK    LISTED   OPEN   R  L  D  U   the links of the walk in hand

MARK and LISTED belong to the stage that is running, which clears them when it is done.
"""

from typing import NamedTuple

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import is_raised, lowest_one, step
from puzzlemill.solvers.maze.bfs import DOOR, FLOOR, LETTER_BYTES, START, shift_of

UP, DOWN, LEFT, RIGHT = range(4)
LINKS, OPEN, LISTED, MARK = 15, 16, 32, 64

# What a stage can find. UNKNOWN means that it was stopped, or ran out of tries or of memory.
UNKNOWN, WALK, NO_WALK = range(3)
POLL_MASK = 2**14 - 1


class MazeGrid(NamedTuple):
    cells: Array
    stride: int
    start: int
    door: int
    time: int


class Scratch(NamedTuple):
    """Arrays as long as the maze. Each stage names them for its own use."""

    directions: Array  # uint8
    first: Array  # int32, like the next two
    second: Array
    third: Array


@step
def lay_out(text: Array, stride: int, cells: Array) -> None:
    for cell in range(stride):
        cells[cell] = cells[len(text) + stride + cell] = 0
    for cell in range(len(text)):
        is_open = (text[cell] == FLOOR) | (text[cell] == START) | (text[cell] == DOOR)
        cells[stride + cell] = OPEN if is_open else 0


@step
def should_stop(flag: Array, work: int) -> bool:
    """The flag is not looked at until some work is done, so a small stage always ends."""
    return work & POLL_MASK == POLL_MASK and is_raised(flag)


@step
def colour_of(cell: int, stride: int) -> int:
    return (cell // stride + cell % stride) & 1


@step
def toggle_link(cells: Array, stride: int, cell: int, direction: int) -> int:
    """Make or break the link to a neighbour, and return the neighbour."""
    near = cell + shift_of(direction, stride)
    cells[cell] ^= 1 << direction
    cells[near] ^= 1 << (direction ^ 1)
    return near


@step
def links_onward(cell_bits: int, arrived_by: int) -> int:
    return cell_bits & LINKS & ~(1 << (arrived_by ^ 1))


@step
def write_walk(maze: MazeGrid, lines: Array, at: int) -> int:
    cell, links = maze.start, maze.cells[maze.start] & LINKS
    while links:
        direction = lowest_one(links)
        lines[at] = LETTER_BYTES[direction]
        at, cell = at + 1, cell + shift_of(direction, maze.stride)
        links = links_onward(maze.cells[cell], direction)
    return at
