"""Which patterns each frame is searched with.

A *view* rotates or mirrors the board, and splits its tiles into patterns. The distances of a
view's patterns add up to a lower bound, and the heuristic is the largest of the views' bounds.
"""

import functools
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.patterns.orders import MOST_TILES
from puzzlemill.solvers.sliding.symmetry import Frame, images, neighbours

SMALL_CELLS, MOST_CELLS = 16, 25
MOST_ARRANGEMENTS = 6e8  # of a pattern's tiles; that is a table of about 200 MB
REGIONS_A_MASK, ENTRIES_A_MINUTE = 1.5, 4e9  # rough, for telling the user what a build costs
STARTER_TILES = 5
STARTER_PRUNING, SMALL_PRUNING, LARGE_PRUNING = 8, 12, 14

# Other frames get `_bands`. Those for a 5x5 corner are from Robert Clausecker's 24puzzle.
DRAWINGS = {
    (4, 4, 0): [".aaa/aaaa/bbbb/bbbb"],
    (4, 4, 1): ["a.aa/aaaa/bbbb/bbbb", "aaaa/.aaa/bbbb/bbbb"],
    (4, 4, 5): ["aaaa/a.aa/bbbb/bbbb"],
    (5, 5, 12): ["aaabb/aaabb/dd.bb/ddccc/ddccc", "aaaaa/bbacc/bb.cc/bbdcc/ddddd"],
    (5, 5, 0): [
        ".abbb/aabbb/aaacc/dddcc/dddcc",
        ".aabb/aabbb/aabcc/dddcc/dddcc",
        ".abbb/aabbb/accdd/accdd/accdd",
        ".aabb/aaccb/aaccb/dddcb/dddcb",
    ],
}


class Pattern(NamedTuple):
    rows: int
    cols: int
    mask: int  # the tiles' cells in the goal
    blank: int  # the first cell of the blank's region there

    @property
    def tiles(self) -> int:
        return self.mask.bit_count()


class View(NamedTuple):
    image: tuple[int, ...]  # for each cell of the frame, its cell in the patterns
    patterns: tuple[Pattern, ...]


class Plan(NamedTuple):
    frame: Frame
    views: tuple[View, ...]
    pruning_depth: int  # the longest runs of moves that the automaton knows


@functools.cache
def full_plan(frame: Frame) -> Plan:
    tiles = max(k for k in range(MOST_TILES + 1) if math.perm(frame.cells, k) <= MOST_ARRANGEMENTS)
    drawings = DRAWINGS.get(frame) or _bands(frame, tiles)
    return plan_of(frame, drawings, SMALL_PRUNING if frame.cells <= SMALL_CELLS else LARGE_PRUNING)


@functools.cache
def starter_plan(frame: Frame) -> Plan:
    """Tables that take a moment to build."""
    return plan_of(frame, _bands(frame, STARTER_TILES), STARTER_PRUNING)


def plan_of(frame: Frame, drawings: Iterable[str], pruning_depth: int) -> Plan:
    """A drawing has a letter for each pattern. Each symmetry that lays the blank's home on its
    dot gives a view, unless the tiles are already split that way."""
    views: dict[frozenset[frozenset[int]], View] = {}
    for drawing in drawings:
        marks = drawing.replace("/", "")
        letters = sorted(set(marks) - {"."})
        patterns = tuple(_pattern(frame, marks, letter) for letter in letters)
        for grid in images(frame.rows, frame.cols):
            image = grid.ravel().tolist()
            if len(grid) == frame.rows and marks[image[frame.home]] == ".":
                split = frozenset(
                    frozenset(cell for cell, to in enumerate(image) if marks[to] == letter)
                    for letter in letters
                )
                views.setdefault(split, View(tuple(image), patterns))
    return Plan(frame, tuple(views.values()), pruning_depth)


def cost(plan: Plan) -> tuple[int, int]:
    """About how many megabytes and CPU minutes the plan's tables take."""
    patterns = {pattern for view in plan.views for pattern in view.patterns}
    entries = REGIONS_A_MASK * sum(math.perm(plan.frame.cells, one.tiles) for one in patterns)
    return 10 * math.ceil(entries / 8e7), math.ceil(entries / ENTRIES_A_MINUTE)


def _pattern(frame: Frame, marks: str, letter: str) -> Pattern:
    cells = [cell for cell, mark in enumerate(marks) if mark == letter]
    near, region = neighbours(frame.rows, frame.cols).tolist(), [marks.index(".")]
    for cell in region:
        region += [other for other in near[cell] if other not in (-1, *cells, *region)]
    return Pattern(frame.rows, frame.cols, sum(1 << cell for cell in cells), min(region))


def _bands(frame: Frame, most_tiles: int) -> list[str]:
    """Compact patterns for any frame: equal stretches of a band that winds over the board."""
    cells = np.arange(frame.cells).reshape(frame.rows, frame.cols)
    if frame.cols == 2:
        walks = [cells.ravel()]
    elif frame.cols == 3:
        walks = [cells.ravel(), cells[:, ::-1].ravel()]
    else:
        walks = [_winding(cells), _winding(cells.T)]
    drawings = []
    for walk in walks:
        tiles, marks = walk[walk != frame.home][::-1], np.full(frame.cells, ".")
        for number, run in enumerate(np.array_split(tiles, -(-len(tiles) // most_tiles))):
            marks[run] = chr(ord("a") + number)
        drawings.append("".join(marks))
    return drawings


def _winding(cells: Array) -> Array:
    """Down the first two columns, up the next two, and so on."""
    bands = [cells[:, left : left + 2] for left in range(0, cells.shape[1], 2)]
    return np.concatenate([band[:: (-1) ** at].ravel() for at, band in enumerate(bands)])
