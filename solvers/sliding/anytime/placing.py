"""The first solution: fill the outer row or column a tile at a time, until 2x2 is left."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.anytime import routing
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, distance
from puzzlemill.solvers.sliding.anytime.routing import Route, bring, slide, walk
from puzzlemill.solvers.sliding.bare import kernel, step
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, OPPOSITE, RIGHT, UP

MOVES_A_STEP = 8  # no tile takes more to go one cell, the blank's way to it included
SPARE_MOVES = 64

# Swaps the last two tiles of a top row, with the blank below the second.
SWAP = tuple("ULRD".index(letter) for letter in "ULDDRULURDDLURULD")


class Line(NamedTuple):
    first: int  # cell
    length: int
    along: int  # the move from a cell to the next
    inward: int  # the move towards the cells that are left


def solve(geometry: Geometry, homes: Array, budget: Budget) -> Array:
    route = routing.start(homes, SPARE_MOVES)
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
    """Always a short side, and of the two the one farther from the blank's home."""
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
        bring(geometry, route, cell, cell)
        cell += stride
    if route.homes[cell] != cell or route.homes[last] != last:
        _fill_end(geometry, route, cell, last, along, line.inward)
    route.locked[cell] = route.locked[last] = True


@step
def _fill_end(
    geometry: Geometry, route: Route, cell: int, last: int, along: int, inward: int
) -> None:
    """The last tile waits beside its home with the other behind it, and both slide in."""
    bring(geometry, route, last, cell)
    if route.homes[last] == geometry.blank:
        slide(geometry, route, inward)
    if route.homes[last] == cell:
        route.locked[last] = True
        walk(geometry, route, geometry.near[last, inward])
        turned = (OPPOSITE - inward, OPPOSITE - along, along, inward)
        for move in SWAP:
            slide(geometry, route, turned[move])
    else:
        behind = geometry.near[cell, inward]
        bring(geometry, route, cell, behind)
        walk(geometry, route, last)
        route.locked[behind] = False
        slide(geometry, route, OPPOSITE - along)
        slide(geometry, route, inward)


@kernel
def _turn(geometry: Geometry, route: Route) -> None:
    """Go round the last four cells. A move that undoes the one before is not kept."""
    home, near = geometry.blank, geometry.near
    vertical = UP if route.locked[near[home, DOWN]] else DOWN
    sideways = LEFT if route.locked[near[home, RIGHT]] else RIGHT
    walk(geometry, route, home)
    first, second = vertical, sideways
    if route.homes[near[home, vertical]] == near[home, sideways]:
        first, second = sideways, vertical
    while route.homes[near[home, vertical]] != near[home, vertical]:
        for move in (first, second, OPPOSITE - first, OPPOSITE - second):
            slide(geometry, route, move)
