"""The first solution: fill the outer row or column a tile at a time, until 2x2 is left."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, routine, step
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, distance, squared_distance
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, OPPOSITE, RIGHT, UP

MOVES_A_STEP = 8  # no tile takes more to go one cell, the blank's way to it included
SPARE_MOVES = 64

# Swaps the last two tiles of a top row, with the blank below the second.
SWAP = tuple("ULRD".index(letter) for letter in "ULDDRULURDDLURULD")

UNSEEN = 4
FAR = 1 << 60


class Route(NamedTuple):
    """A board, and the moves that have led to it."""

    homes: Array
    cell_of: Array  # by home
    locked: Array  # by cell. One more at the end stands for OUTSIDE, and is always set.
    way: Array  # by cell, during a detour: the move towards its end
    queue: Array
    moves: Array
    length: Array  # one number


class Line(NamedTuple):
    first: int  # cell
    length: int
    along: int  # the move from a cell to the next
    inward: int  # the move towards the cells that are left


def solve(geometry: Geometry, homes: Array, budget: Budget) -> Array:
    route = _new_route(homes, SPARE_MOVES)
    for line in _lines(geometry):
        budget.raise_if_cancelled()
        room = line.length * (geometry.rows + geometry.cols) * MOVES_A_STEP + SPARE_MOVES
        if (needed := int(route.length[0]) + room) > len(route.moves):
            moves = np.empty(2 * needed, np.uint8)
            moves[: route.length[0]] = route.moves[: route.length[0]]
            route = route._replace(moves=moves)
        _fill(geometry, route, line)
    _turn(geometry, route)
    return route.moves[: route.length[0]]


def _lines(geometry: Geometry) -> Iterator[Line]:
    """The lines to fill: each time a short side of what is left, away from the blank's home."""
    cols, (row, col) = geometry.cols, divmod(geometry.blank, geometry.cols)
    top, bottom, left, right = 0, geometry.rows - 1, 0, cols - 1
    while bottom - top > 1 or right - left > 1:
        height, width = bottom - top + 1, right - left + 1
        if height >= width and bottom - row >= row - top:
            yield Line(bottom * cols + left, width, RIGHT, UP)
            bottom -= 1
        elif height >= width:
            yield Line(top * cols + left, width, RIGHT, DOWN)
            top += 1
        elif right - col >= col - left:
            yield Line(top * cols + right, height, DOWN, LEFT)
            right -= 1
        else:
            yield Line(top * cols + left, height, DOWN, RIGHT)
            left += 1


@kernel
def _fill(geometry: Geometry, route: Route, line: Line) -> None:
    """Starts at the end that is nearer to the blank."""
    cell, along = line.first, line.along
    stride = geometry.near[cell, along] - cell
    last, blank = cell + (line.length - 1) * stride, route.cell_of[geometry.blank]
    if distance(geometry, blank, last) < distance(geometry, blank, cell):
        cell, last, along, stride = last, cell, OPPOSITE - along, -stride
    for _ in range(line.length - 2):
        _bring(geometry, route, cell, cell)
        cell += stride
    if route.homes[cell] != cell or route.homes[last] != last:
        _fill_end(geometry, route, cell, last, along, line.inward)
    route.locked[cell] = route.locked[last] = True


@step
def _fill_end(
    geometry: Geometry, route: Route, cell: int, last: int, along: int, inward: int
) -> None:
    """The last tile waits beside its home with the other behind it, and both slide in."""
    _bring(geometry, route, last, cell)
    if route.homes[last] == geometry.blank:
        _slide(geometry, route, inward)
    if route.homes[last] == cell:
        route.locked[last] = True
        _walk(geometry, route, geometry.near[last, inward])
        turned = (OPPOSITE - inward, OPPOSITE - along, along, inward)
        for move in SWAP:
            _slide(geometry, route, turned[move])
    else:
        behind = geometry.near[cell, inward]
        _bring(geometry, route, cell, behind)
        _walk(geometry, route, last)
        route.locked[behind] = False
        _slide(geometry, route, OPPOSITE - along)
        _slide(geometry, route, inward)


@kernel
def _turn(geometry: Geometry, route: Route) -> None:
    """Go round the last four cells. A move that undoes the one before is not kept."""
    home, near = geometry.blank, geometry.near
    vertical = UP if route.locked[near[home, DOWN]] else DOWN
    sideways = LEFT if route.locked[near[home, RIGHT]] else RIGHT
    _walk(geometry, route, home)
    first, second = vertical, sideways
    if route.homes[near[home, vertical]] == near[home, sideways]:
        first, second = sideways, vertical
    while route.homes[near[home, vertical]] != near[home, vertical]:
        for move in (first, second, OPPOSITE - first, OPPOSITE - second):
            _slide(geometry, route, move)


def _new_route(homes: Array, room: int) -> Route:
    cells = len(homes)
    return Route(
        homes.astype(np.int64),
        np.argsort(homes).astype(np.int64),
        np.arange(cells + 1) == cells,
        np.full(cells, UNSEEN, np.uint8),
        np.empty(cells, np.int64),
        np.empty(room, np.uint8),
        np.zeros(1, np.int64),
    )


@step
def _slide(geometry: Geometry, route: Route, move: int) -> None:
    blank = route.cell_of[geometry.blank]
    target = geometry.near[blank, move]
    tile = route.homes[target]
    route.homes[blank], route.cell_of[tile] = tile, blank
    route.homes[target], route.cell_of[geometry.blank] = geometry.blank, target
    length = route.length[0]
    if length and route.moves[length - 1] == OPPOSITE - move:
        route.length[0] = length - 1
    else:
        route.moves[length] = move
        route.length[0] = length + 1


@routine
def _walk(geometry: Geometry, route: Route, end: int) -> None:
    """Take the blank to `end`. Of two ways there, it takes the one that helps the tile passed."""
    while route.cell_of[geometry.blank] != end:
        blank, best, least = route.cell_of[geometry.blank], UNSEEN, FAR
        for move in range(4):
            cell = geometry.near[blank, move]
            if route.locked[cell] or distance(geometry, cell, end) > distance(geometry, blank, end):
                continue
            tile = route.homes[cell]
            harm = squared_distance(geometry, blank, tile) - squared_distance(geometry, cell, tile)
            if harm < least:
                best, least = move, harm
        if best == UNSEEN:
            _detour(geometry, route, end)
        else:
            _slide(geometry, route, best)


@step
def _detour(geometry: Geometry, route: Route, end: int) -> None:
    """A breadth-first search from the end, which is seldom more than a few cells away."""
    blank, queue, way = route.cell_of[geometry.blank], route.queue, route.way
    queue[0], way[end], seen, at = end, 0, 1, 0
    while way[blank] == UNSEEN:
        for move in range(4):
            cell = geometry.near[queue[at], move]
            if not route.locked[cell] and way[cell] == UNSEEN:
                queue[seen], way[cell] = cell, OPPOSITE - move
                seen += 1
        at += 1
    while route.cell_of[geometry.blank] != end:
        _slide(geometry, route, way[route.cell_of[geometry.blank]])
    for at in range(seen):
        way[queue[at]] = UNSEEN


@routine
def _bring(geometry: Geometry, route: Route, tile: int, end: int) -> None:
    """Take a tile to `end`, and lock it there. It zigzags, which takes the fewest moves."""
    while route.cell_of[tile] != end:
        cell, blank = route.cell_of[tile], route.cell_of[geometry.blank]
        best, least = 0, FAR
        for move in range(4):
            ahead = geometry.near[cell, move]
            is_away = distance(geometry, ahead, end) > distance(geometry, cell, end)
            if route.locked[ahead] or is_away:
                continue
            effort = squared_distance(geometry, blank, ahead)
            if effort < least:
                best, least = move, effort
        route.locked[cell] = True
        _walk(geometry, route, geometry.near[cell, best])
        route.locked[cell] = False
        _slide(geometry, route, OPPOSITE - best)
    route.locked[end] = True
