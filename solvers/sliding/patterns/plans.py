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
STARTER_TILES = 5
TILING_TILES, MOST_BORDER = 6, 10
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


class Group(NamedTuple):
    """Some of a frame's tiles, which a rotation or reflection lays on a pattern."""

    pattern: Pattern
    image: tuple[int, ...]  # for each cell of the frame, its cell in the pattern's table


View = tuple[Group, ...]  # of at most six groups


class Plan(NamedTuple):
    frame: Frame
    views: tuple[View, ...]
    pruning_depth: int  # the longest runs of moves that the automaton knows
    patterns: tuple[Pattern, ...]  # those of the views, and any that other views may need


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
        for image in _symmetries(frame.rows, frame.cols):
            if marks[image[frame.home]] == ".":
                split = frozenset(
                    frozenset(cell for cell, to in enumerate(image) if marks[to] == letter)
                    for letter in letters
                )
                views.setdefault(split, tuple(Group(one, image) for one in patterns))
    used = dict.fromkeys(group.pattern for view in views.values() for group in view)
    return Plan(frame, tuple(views.values()), pruning_depth, tuple(used))


@functools.cache
def tiling_plan(frame: Frame) -> Plan:
    """The tables of all `tilings`. Its own views only stand in until some are chosen."""
    used = dict.fromkeys(group.pattern for view in tilings(frame) for group in view)
    return Plan(frame, tilings(frame)[:1], LARGE_PRUNING, tuple(used))


@functools.cache
def tilings(frame: Frame) -> tuple[View, ...]:
    """Every way to split the tiles into compact groups of equal size.

    Groups that are images of each other share a table, so few tables give hundreds of views.
    """
    groups: dict[int, list[tuple[int, Group]]] = {}
    for mask in _compact_masks(frame.rows, frame.cols):
        if not mask >> frame.home & 1:
            groups.setdefault(mask & -mask, []).append((mask, _group(frame, mask)))

    def splits(free: int) -> list[View]:
        fitting = [(mask, one) for mask, one in groups.get(free & -free, ()) if mask & free == mask]
        rests = [(one, *rest) for mask, one in fitting for rest in splits(free ^ mask)]
        return rests if free else [()]

    return tuple(splits((1 << frame.cells) - 1 ^ 1 << frame.home))


@functools.cache
def _compact_masks(rows: int, cols: int) -> list[int]:
    """Connected sets of cells that hold a 2x2 block, or touch few other cells."""
    near = [sum(1 << to for to in row if to >= 0) for row in neighbours(rows, cols).tolist()]
    masks = {1 << cell for cell in range(len(near))}
    for _ in range(TILING_TILES - 1):
        masks = {
            mask | 1 << cell
            for mask in masks
            for cell, around in enumerate(near)
            if around & mask and not mask >> cell & 1
        }

    def edges(mask: int, to: int) -> int:
        return sum((near[cell] & to).bit_count() for cell in range(len(near)) if mask >> cell & 1)

    has_block = 2 * TILING_TILES  # a tree of so many cells has one edge fewer than cells
    return [m for m in sorted(masks) if edges(m, m) >= has_block or edges(m, ~m) <= MOST_BORDER]


def _group(frame: Frame, mask: int) -> Group:
    """Of the patterns that these tiles can be laid on, the least."""
    cells = [cell for cell in range(frame.cells) if mask >> cell & 1]
    region = _region(frame, cells, frame.home)

    def laid_by(image: tuple[int, ...]) -> Group:
        mask, blank = sum(1 << image[cell] for cell in cells), min(image[cell] for cell in region)
        return Group(Pattern(frame.rows, frame.cols, mask, blank), image)

    return min(map(laid_by, _symmetries(frame.rows, frame.cols)))


@functools.cache
def _symmetries(rows: int, cols: int) -> list[tuple[int, ...]]:
    return [tuple(grid.ravel().tolist()) for grid in images(rows, cols) if len(grid) == rows]


def _region(frame: Frame, cells: list[int], blank: int) -> list[int]:
    """Where the blank can go without moving a tile on these cells."""
    near, region = _neighbours(frame.rows, frame.cols), [blank]
    for cell in region:
        region += [to for to in near[cell] if to >= 0 and to not in cells and to not in region]
    return region


@functools.cache
def _neighbours(rows: int, cols: int) -> list[list[int]]:
    near: list[list[int]] = neighbours(rows, cols).tolist()
    return near


def _pattern(frame: Frame, marks: str, letter: str) -> Pattern:
    cells = [cell for cell, mark in enumerate(marks) if mark == letter]
    region = _region(frame, cells, marks.index("."))
    return Pattern(frame.rows, frame.cols, sum(1 << cell for cell in cells), min(region))


def _bands(frame: Frame, most_tiles: int) -> list[str]:
    """Compact patterns for any frame: equal stretches of a band that winds over the board."""
    cells = np.arange(frame.cells).reshape(frame.rows, frame.cols)
    if frame.cols == 2:
        walks = [cells.ravel()]
    elif frame.cols == 3:
        walks = [cells.ravel(), cells[:, ::-1].ravel()]
    else:
        walks = [winding(cells), winding(cells.T)]
    drawings = []
    for walk in walks:
        tiles, marks = walk[walk != frame.home][::-1], np.full(frame.cells, ".")
        for number, run in enumerate(np.array_split(tiles, -(-len(tiles) // most_tiles))):
            marks[run] = chr(ord("a") + number)
        drawings.append("".join(marks))
    return drawings


def winding(cells: Array) -> Array:
    """Down the first two columns, up the next two, and so on."""
    bands = [cells[:, left : left + 2] for left in range(0, cells.shape[1], 2)]
    return np.concatenate([band[:: (-1) ** at].ravel() for at, band in enumerate(bands)])
