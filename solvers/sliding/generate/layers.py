"""Depths with so few boards that all of them can be listed."""

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.request import Span
from puzzlemill.solvers.sliding.generate.moving import OUTSIDE, neighbours, slide
from puzzlemill.solvers.sliding.generate.stocks import Stock

FREE_TILES = 1 << 20  # listed for any request
MOST_TILES = 1 << 26
PLENTY = 8  # with this many boards for each one wanted, random ones seldom repeat


def near_goal(goal: Array, span: Span, wanted: int) -> Stock | None:
    """A breadth-first search from the goal. None if the span reaches further than it pays to go."""
    layers, tiles = [goal.reshape(1, -1)], goal.size
    while len(layers) <= span.most:
        if tiles > min(max(FREE_TILES, PLENTY * wanted * goal.size), MOST_TILES):
            return None
        reached = _keys(_successors(layers[-1], *goal.shape))
        # A move changes the blank's colour, so it leads one layer out or one layer back.
        fresh = np.setdiff1d(reached, _keys(layers[max(len(layers) - 2, 0)]))
        if not len(fresh):
            break
        layers.append(fresh.view(">u2").reshape(-1, goal.size).astype(np.uint16))
        tiles += layers[-1].size
    boards = np.concatenate(layers)
    return Stock(np.array([len(layer) for layer in layers]), lambda numbers: boards[numbers])


def of_line(goal: Array) -> Stock:
    """In one row or column, only the blank's place can change."""
    tiles, cells = goal.ravel(), np.arange(goal.size)
    home = int(tiles.argmin())
    depths = np.abs(cells - home)
    blanks, others = np.argsort(depths, kind="stable"), np.delete(tiles, home)

    def boards(numbers: Array) -> Array:
        return np.array([np.insert(others, blank, 0) for blank in blanks[numbers]])

    return Stock(np.bincount(depths), boards)


def _successors(boards: Array, rows: int, cols: int) -> Array:
    blanks = boards.argmin(axis=1)
    targets = neighbours(rows, cols)[blanks]
    parents, sides = np.nonzero(targets != OUTSIDE)
    children: Array = boards[parents]
    slide(children, np.arange(len(children)), blanks[parents], targets[parents, sides])
    return children


def _keys(boards: Array) -> Array:
    """Each board as one value, in a byte order that sorts alike on any machine."""
    return boards.astype(">u2").view(f"V{2 * boards.shape[1]}").ravel()
