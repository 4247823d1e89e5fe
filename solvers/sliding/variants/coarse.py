"""Lower bounds under `multi`: the distance of the same board with only a few classes of tiles.

One move may shift tiles of any classes, so such distances do not add up. The search takes the
largest. A split of the tiles and its mirror image share one table.
"""

import functools
from itertools import permutations

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.variants import table
from puzzlemill.solvers.sliding.variants.heuristic import (
    COARSE,
    FACTOR_BITS,
    MOST_CELLS,
    SLIDE_WORDS,
    Tables,
    blank_heuristic,
    class_of_tiles,
    classes_along,
)
from puzzlemill.solvers.sliding.variants.index import Index
from puzzlemill.solvers.sliding.variants.variant import Mapping, Variant, mapping_for

FULL_CLASSES, STARTER_CLASSES = 4, 3  # a code has two bits for each cell
# With so many moves fewer than a table's deepest board needs, a subtree has some thousand nodes.
PROBE_MARGIN = 3
HEAD_TILES = 8  # a rank is the sum of two lookups: for so many tiles, and for the rest


@functools.lru_cache(maxsize=64)
def views(variant: Variant, is_full: bool) -> list[tuple[Array, Mapping]]:
    """Each way to merge the classes: the new class of each, and the variant that results."""
    found: dict[bytes, tuple[Array, Mapping]] = {}
    goal, classes = variant.goal_array(), FULL_CLASSES if is_full else STARTER_CLASSES
    for walk in _walks(variant.rows, variant.cols)[0 if is_full else -2 :]:
        order = classes_along(variant, walk)
        counts = np.array(variant.counts)[order]
        merged = np.zeros(len(order), np.uint16)
        merged[order] = 1 + (2 * np.cumsum(counts) - counts) * classes // (2 * variant.cells)
        merged[0] = 0
        coarse_goal = np.where(goal == ANY, ANY, merged.take(goal, mode="clip"))
        board = merged[variant.first_goal()]
        mapping = mapping_for(coarse_goal.reshape(variant.rows, -1), board, is_multi=True)
        found.setdefault((merged[:, None] == merged).tobytes(), (merged, mapping))
    return list(found.values())


def variants_of(variant: Variant, is_full: bool) -> set[Variant]:
    return {mapping.variant for _, mapping in views(variant, is_full)}


def is_built(variant: Variant, is_full: bool) -> bool:
    return all(map(table.exists, variants_of(variant, is_full)))


def size_of(variant: Variant, is_full: bool) -> int:
    return sum(one.table_size for one in variants_of(variant, is_full))


def load(variant: Variant, is_full: bool, budget: Budget) -> Tables:
    chosen = views(variant, is_full)
    arrays: list[Array] = []
    depths = []
    heuristic = blank_heuristic(COARSE, variant.cells, len(chosen))
    for at, (merged, mapping) in enumerate(chosen):
        loaded = table.load(mapping.variant, budget)
        classes = mapping.classes.take(merged[class_of_tiles(variant)], mode="clip")
        heuristic.weights[:, at] = loaded.symbol_of[classes]
        heuristic.images[:, at] = np.argsort(mapping.cells)
        heuristic.factors[:, at] = 4 ** heuristic.images[:, at]
        heuristic.slides[at] = _slides(variant.cols, tuple(heuristic.images[:, at].tolist()))
        depths.append(loaded.deepest)
        own = loaded.entries, *_parts_of_rank(loaded.numbering)
        flag = table.VERTICAL if mapping.letters[0] in b"UD" else table.SIDEWAYS
        heuristic.tables[at] = *(array.ctypes.data for array in own), flag, 0
        arrays += own
    return Tables(
        heuristic._replace(probed_moves=min(max(max(depths) - PROBE_MARGIN, 0), 255)), arrays
    )


@functools.lru_cache(maxsize=64)
def _slides(cols: int, images: tuple[int, ...]) -> Array:
    slides = np.zeros((MOST_CELLS, MOST_CELLS, SLIDE_WORDS), np.int64)
    for blank, target in permutations(range(len(images)), 2):
        stride = (1 if blank // cols == target // cols else cols) * (1 if target > blank else -1)
        if (target - blank) % stride == 0:
            moved = sum(3 << 2 * images[cell] for cell in range(target, blank, -stride))
            factor = 1 << FACTOR_BITS + 2 * (images[blank] - images[blank + stride])
            slides[blank, target] = moved, factor, 4 ** images[target] - 1, images[target]
    return slides


def _walks(rows: int, cols: int) -> list[Array]:
    """Orders of the cells. A view's classes are equal stretches of one.

    Of a few tried on random boards, these left the smallest trees for their number. The first
    rules out most, and the last two also serve the starter tables.
    """
    row, col = np.divmod(np.arange(rows * cols), cols)
    by_rows, by_columns, by_blocks = (col, row), (row, col), (row, col, row // 2 % 2)
    if cols == 2:
        return [np.lexsort(key) for key in (by_blocks, (row, col, row % 2), by_rows, by_columns)]
    # The first row, what lies between from left to right, and the last row; and so with columns.
    between_rims = [
        (along, across, (along > 0) * 1 + (along == along.max()))
        for along, across in ((row, col), (col, row))
    ]
    return [np.lexsort(key) for key in (by_blocks, *between_rims, by_rows, by_columns)]


_parts: dict[tuple[int, bytes], tuple[Array, Array]] = {}


def _parts_of_rank(index: Index) -> tuple[Array, Array]:
    """By the code of the word's first tiles, and of the others: what they add to the place."""
    key = index.cells, index.worth.tobytes() + index.full_stock.to_bytes(8)
    if key not in _parts:
        split = min(HEAD_TILES, index.cells - 1)
        head, tail = (_words(index, length) for length in (split, index.cells - 1 - split))
        tail_stocks = index.worth[tail].sum(axis=0)
        _parts[key] = (
            _sums(index, head, index.full_stock, 0),
            _sums(index, tail, tail_stocks, split),
        )
    return _parts[key]


def _words(index: Index, length: int) -> Array:
    """[position, code] -> symbol. The sums for a code that no board has mean nothing."""
    symbols = np.arange(4**length) >> 2 * np.arange(length)[:, None] & 3
    return np.asarray(np.minimum(symbols, index.symbols - 1))


def _sums(index: Index, words: Array, stocks: Array | int, start: int) -> Array:
    sums = np.zeros(words.shape[1], np.int64)
    for position, symbols in enumerate(words, start):
        sums += index.terms[np.clip(stocks, 0, index.full_stock), position, symbols]
        stocks = stocks - index.worth[symbols]
    return (sums * index.cells).astype(np.int32)
