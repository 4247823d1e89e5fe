"""Taking the blank, or one tile, to a cell, around the cells that are locked."""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, distance, squared_distance
from puzzlemill.solvers.sliding.bare import routine, step
from puzzlemill.solvers.sliding.symmetry import OPPOSITE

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


def start(homes: Array, room: int) -> Route:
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
def slide(geometry: Geometry, route: Route, move: int) -> None:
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
def walk(geometry: Geometry, route: Route, end: int) -> None:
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
            slide(geometry, route, best)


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
        slide(geometry, route, way[route.cell_of[geometry.blank]])
    for at in range(seen):
        way[queue[at]] = UNSEEN


@routine
def bring(geometry: Geometry, route: Route, tile: int, end: int) -> None:
    """Take a tile to `end`, and lock it there. It zigzags where it can, which is cheapest."""
    while route.cell_of[tile] != end:
        cell, blank = route.cell_of[tile], route.cell_of[geometry.blank]
        best, least = 0, FAR
        for move in range(4):
            ahead = geometry.near[cell, move]
            if route.locked[ahead] or distance(geometry, ahead, end) > distance(
                geometry, cell, end
            ):
                continue
            effort = squared_distance(geometry, blank, ahead)
            if effort < least:
                best, least = move, effort
        route.locked[cell] = True
        walk(geometry, route, geometry.near[cell, best])
        route.locked[cell] = False
        slide(geometry, route, OPPOSITE - best)
    route.locked[end] = True
