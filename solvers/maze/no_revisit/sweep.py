"""The order in which the frontier passes the cells: row by row, or column by column."""

from typing import NamedTuple

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import routine, step
from puzzlemill.solvers.maze.bfs import shift_of
from puzzlemill.solvers.maze.no_revisit.layout import DOWN, RIGHT, MazeGrid, Scratch, colour_of
from puzzlemill.solvers.maze.no_revisit.plugs import MOST_PLUGS, Site

# Roughly the states of a frontier, by its number of plugs.
STATES = tuple(1 + 0.4 * 2.75**plugs for plugs in range(MOST_PLUGS + 1))
TOO_WIDE = 1e30


class Sweep(NamedTuple):
    order: Array  # the open cells
    places: Array  # for each, the plugs that come before its own
    along: int  # the direction of a line of cells
    across: int  # the direction of the next line
    last_end: int  # where in the order the later of S and D comes
    states: float  # an estimate, over all layers


@step
def plan_sweep(maze: MazeGrid, scratch: Scratch) -> Sweep:
    """Plan both, and keep the one with fewer states. A plan overwrites the one before."""
    by_columns = _plan(maze, scratch, DOWN).states
    by_rows = _plan(maze, scratch, RIGHT)
    return by_rows if by_rows.states <= by_columns else _plan(maze, scratch, DOWN)


@routine
def _plan(maze: MazeGrid, scratch: Scratch, along: int) -> Sweep:
    cells, stride = maze.cells, maze.stride
    _, order, places, _ = scratch
    rows, cols, across = len(cells) // stride - 2, stride - 1, DOWN + RIGHT - along
    lines, length = (rows, cols) if along == RIGHT else (cols, rows)
    ahead, aside = shift_of(along, stride), shift_of(across, stride)
    count, plugs, last_end, states = 0, 0, 0, 0.0
    for line in range(lines):
        place, first = 0, stride + line * aside
        for cell in range(first, first + length * ahead, ahead):
            if not cells[cell]:
                continue
            order[count], places[count] = cell, place
            if cell == maze.start or cell == maze.door:
                last_end = count
            count, place = count + 1, place + (cells[cell + aside] != 0)
            plugs += _outs(cells, stride, cell) - _ins(cells, stride, cell)
            if plugs > MOST_PLUGS:
                return Sweep(order[:0], places, along, across, last_end, TOO_WIDE)
            states += STATES[plugs]
    return Sweep(order[:count], places, along, across, last_end, states)


@step
def site_at(maze: MazeGrid, sweep: Sweep, layer: int) -> Site:
    cell = sweep.order[layer]
    return Site(
        2 * sweep.places[layer],
        _ins(maze.cells, maze.stride, cell),
        _outs(maze.cells, maze.stride, cell),
        cell == maze.start or cell == maze.door,
        layer > sweep.last_end,
    )


class Tally(NamedTuple):
    """What is counted along a sweep, so that the walk comes to the right length.

    The time fixes how many cells of each colour a walk takes, and so how many it misses. Any
    one of the four counts would do. The smallest needs the fewest bits, and prunes the most.
    """

    colour: int
    counts_misses: bool
    target: int
    cells: int  # of that colour


@step
def choose_tally(maze: MazeGrid, sweep: Sweep) -> Tally:
    dark = 0
    for cell in sweep.order:
        dark += colour_of(cell, maze.stride)
    best = Tally(0, False, len(maze.cells), 0)
    for colour in range(2):
        cells = dark if colour else len(sweep.order) - dark
        taken = (maze.time + 1 + (colour == colour_of(maze.start, maze.stride))) // 2
        if min(taken, cells - taken) < best.target:
            best = Tally(colour, cells - taken < taken, min(taken, cells - taken), cells)
    return best


@step
def _ins(cells: Array, stride: int, cell: int) -> int:
    return int(cells[cell - 1] != 0) + int(cells[cell - stride] != 0)


@step
def _outs(cells: Array, stride: int, cell: int) -> int:
    return int(cells[cell + 1] != 0) + int(cells[cell + stride] != 0)
