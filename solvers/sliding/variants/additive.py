"""Lower bounds under `single`: pattern tables that count only the moves of their own tiles.

A pattern is a few tiles, and its code has four bits for the cell of each. Its goals are all the
codes in which each tile is on a cell that takes it. Alike tiles may be split among patterns. The
bound is then weaker, since two of them may lay claim to one cell, but it is still true.
"""

import functools
from typing import NamedTuple

import numpy as np
import xxhash

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, lowest_one
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.patterns.indexing import Grid, offset_of, region_of, shifted
from puzzlemill.solvers.sliding.patterns.plans import winding
from puzzlemill.solvers.sliding.variants.heuristic import (
    ADDITIVE,
    ENDS_SUM,
    ENTRIES,
    Tables,
    blank_heuristic,
    class_of_tiles,
    classes_along,
)
from puzzlemill.solvers.sliding.variants.variant import Variant
from puzzlemill.solvers.tables import cache

VERSION = 1
FULL_TILES, STARTER_TILES = 6, 4  # the starter's tables are not worth a file
UNSEEN = 255


class Pattern(NamedTuple):
    """Sets of cells are bits."""

    rows: int
    cols: int
    blank_cells: int  # where the blank may end
    free_cells: int  # those with a `?`
    # For each class: its tiles in the pattern, its cells, and how many may end on a `?` instead.
    classes: tuple[tuple[int, int, int], ...]

    @property
    def tiles(self) -> int:
        return sum(count for count, _, _ in self.classes)


@functools.lru_cache(maxsize=64)
def splits(variant: Variant, is_full: bool) -> list[list[tuple[Array, Pattern]]]:
    """Each way to split the tiles into patterns, with the tiles of each."""
    most, class_of = FULL_TILES if is_full else STARTER_TILES, class_of_tiles(variant)
    cells = np.arange(variant.cells).reshape(variant.rows, variant.cols)
    found = []
    for walk in winding(cells), winding(cells.T):
        groups: list[list[int]] = [[]]
        for one in filter(None, classes_along(variant, walk[::-1])):
            if len(groups[-1]) + variant.counts[one] > most >= variant.counts[one]:
                groups.append([])
            for tile in np.flatnonzero(class_of == one).tolist():
                groups += [[]] * (len(groups[-1]) == most)
                groups[-1].append(tile)
        if (split := sorted(map(sorted, groups))) not in found:
            found.append(split)
    return [[(np.array(tiles), _pattern(variant, tiles)) for tiles in split] for split in found]


def is_built(variant: Variant, is_full: bool) -> bool:
    patterns = _on_disk(variant, is_full)
    return all(cache.exists(_name_of(pattern), VERSION) for pattern in patterns)


def size_of(variant: Variant, is_full: bool) -> int:
    return sum(16**pattern.tiles for pattern in _on_disk(variant, is_full))


def load(variant: Variant, is_full: bool, budget: Budget) -> Tables:
    chosen = splits(variant, is_full)
    arrays: list[Array] = []
    heuristic = blank_heuristic(ADDITIVE, variant.cells, sum(map(len, chosen)))
    heuristic.factors[:] = np.arange(variant.cells)[:, None]
    for split in chosen:
        for tiles, pattern in split:
            at = len(arrays)
            arrays.append(_entries(pattern, budget))
            heuristic.weights[tiles, at] = 16 ** np.arange(len(tiles))
            heuristic.tables[at, ENTRIES] = arrays[at].ctypes.data
        heuristic.tables[len(arrays) - 1, ENDS_SUM] = 1
    return Tables(heuristic, arrays)


def _pattern(variant: Variant, tiles: list[int]) -> Pattern:
    def cells_of(wanted: int) -> int:
        return sum(1 << cell for cell, one in enumerate(variant.goal) if one == wanted)

    classes, counts = np.unique(class_of_tiles(variant)[tiles], return_counts=True)
    described = (
        (count, cells_of(one), min(count, variant.counts[one] - variant.goal.count(one)))
        for one, count in zip(classes.tolist(), counts.tolist(), strict=True)
    )
    free = cells_of(ANY)
    return Pattern(variant.rows, variant.cols, cells_of(0) or free, free, tuple(described))


def _on_disk(variant: Variant, is_full: bool) -> set[Pattern]:
    patterns = {pattern for split in splits(variant, is_full) for _, pattern in split}
    return {pattern for pattern in patterns if pattern.tiles > STARTER_TILES}


def _name_of(pattern: Pattern) -> str:
    digest = xxhash.xxh3_128_hexdigest(repr(tuple(pattern)).encode())[:20]
    return f"pattern-{pattern.cols}x{pattern.rows}-alike-{digest}"


def _entries(pattern: Pattern, budget: Budget) -> Array:
    if pattern.tiles <= STARTER_TILES:
        return _in_memory(pattern)
    build = functools.partial(_fill, pattern)
    return cache.load(_name_of(pattern), VERSION, build, budget)["entries"]


@functools.lru_cache(maxsize=256)
def _in_memory(pattern: Pattern) -> Array:
    return _fill(pattern, lambda _: None)["entries"]


def _fill(pattern: Pattern, progress: cache.Progress) -> dict[str, Array]:
    """A breadth-first search. For each code, the three other arrays hold cells of the blank."""
    entries = np.full(16**pattern.tiles, UNSEEN, np.uint8)
    seen, layer, following = np.zeros((3, len(entries)), np.uint16)
    codes, taken = _goals(pattern)
    layer[codes] = pattern.blank_cells & ~taken
    grid, distance, done = Grid.of(pattern.rows, pattern.cols), 0, 0
    everything = np.prod(range(grid.cells - pattern.tiles + 1, grid.cells + 1))
    while layer.any():
        done += _expand(grid, pattern.tiles, distance, entries, seen, layer, following)
        progress(done / everything)
        distance, layer, following = distance + 1, following, layer
    return {"entries": entries}


def _goals(pattern: Pattern) -> tuple[Array, Array]:
    """Their codes, and the cells that the tiles take in each."""
    codes, taken, tile = np.zeros(1, np.int32), np.zeros(1, np.int32), 0
    for count, own_cells, spare in pattern.classes:
        allowed = own_cells | (pattern.free_cells if spare else 0)
        cells = np.flatnonzero(allowed >> np.arange(16) & 1).astype(np.int32)
        on_free = np.zeros(len(codes), np.uint8)
        for _ in range(count):
            now_free = on_free[:, None] + (pattern.free_cells >> cells & 1).astype(np.uint8)
            earlier, at = np.nonzero((taken[:, None] >> cells & 1 == 0) & (now_free <= spare))
            codes, taken = codes[earlier] | cells[at] << 4 * tile, taken[earlier] | 1 << cells[at]
            on_free, tile = now_free[earlier, at], tile + 1
    return codes, taken


@kernel
def _expand(
    grid: Grid,
    tiles: int,
    distance: int,
    entries: Array,
    seen: Array,
    layer: Array,
    following: Array,
) -> int:
    """Empty the layer into the following one. Returns how many codes were new."""
    count = 0
    for code in range(len(layer)):
        if not layer[code]:
            continue
        blanks, layer[code] = np.int64(layer[code] & ~seen[code]), 0
        if not blanks:
            continue
        taken = reached = 0
        for tile in range(tiles):
            taken |= 1 << (code >> 4 * tile & 15)
        while blanks & ~reached:  # the blank moves among the other tiles at no cost
            reached |= region_of(grid, taken, lowest_one(blanks & ~reached))
        count += not seen[code]
        seen[code] |= reached
        entries[code] = min(entries[code], distance)
        for move in range(4):
            movers = shifted(grid, reached, move)
            for tile in range(tiles):
                cell = code >> 4 * tile & 15
                if movers >> cell & 1:
                    following[code - (offset_of(grid, move) << 4 * tile)] |= 1 << cell
    return count
