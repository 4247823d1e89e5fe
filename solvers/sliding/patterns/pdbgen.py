"""Building a pattern table: a breadth-first search from the goal, on sets of orders.

Only moves of the pattern's own tiles count, and each changes the distance by exactly one. So the
table keeps bit 1 of a distance alone: a search that knows the old distance tells the new one from
that bit (Clausecker and Reinefeld, 2019).

Colour the cells like a chessboard. Every move changes whether an even or an odd number of the
tiles is on dark cells, so a round reads the blocks of one sort and writes those of the other, and
threads need no locks.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.kernels import count_ones, kernel, lowest_one, step
from puzzlemill.solvers.machine import core_count
from puzzlemill.solvers.sliding.patterns.indexing import (
    Grid,
    block_in,
    offset_of,
    region_of,
    shifted,
)
from puzzlemill.solvers.sliding.patterns.memory import beyond, on_stack, pointer
from puzzlemill.solvers.sliding.patterns.orders import MOST_TILES, reorder_of, reorder_table
from puzzlemill.solvers.sliding.patterns.plans import Pattern
from puzzlemill.solvers.tables.files import Table

ENTRIES_A_SLICE = 1 << 25  # a cancel is noticed between slices
MOST_THREADS = 8
WORDS_A_LINE = 8  # of the cache
MOST_EDGES = 4 * MOST_TILES
MOST_WORDS = math.factorial(MOST_TILES) // 64
SAME_PLACE = MOST_TILES + 1  # divides the reorders that keep the order


class Flood(NamedTuple):
    """The state of the search. The first three are sets of orders, one for each block."""

    bits: NDArray[np.int64]
    unseen: NDArray[np.int64]
    frontier: NDArray[np.int64]
    unseen_count: NDArray[np.int64]
    frontier_count: NDArray[np.int64]


def build_pattern(pattern: Pattern, index: Table, progress: Callable[[float], None]) -> Table:
    grid, orders = Grid.of(pattern.rows, pattern.cols), math.factorial(pattern.tiles)
    masks, blocks = index["masks"], index["blocks"]
    reorder = reorder_table(pattern.tiles, pattern.cols)
    goal = _block_of(blocks, int(np.flatnonzero(masks == pattern.mask)[0]), pattern.blank)
    block_count = int(index["block_counts"][pattern.tiles])
    flood, entries = _start(block_count, pattern.tiles, goal), block_count * orders
    side = np.bitwise_count((masks ^ pattern.mask) & grid.dark) % 2
    fits = np.bitwise_count(masks) == pattern.tiles
    slices = [
        np.array_split(np.flatnonzero(fits & (side == parity)), 1 + entries // ENTRIES_A_SLICE)
        for parity in (0, 1)
    ]
    high = index["high"][pattern.tiles]
    fill = partial(_fill, grid, masks, blocks, index["low"], high, reorder, flood)
    pool = ThreadPoolExecutor(min(core_count(), MOST_THREADS))
    try:
        distance, reached, earlier = 0, 1, 0
        while reached > earlier:
            distance, earlier = distance + 1, reached
            for count in pool.map(partial(fill, distance), slices[distance % 2]):
                reached += count
                progress(reached / entries)
    finally:
        pool.shutdown(cancel_futures=True)
    by_block = flood.bits
    del flood, fill
    return {"bits": transposed(by_block)[:orders]}


def _start(blocks: int, tiles: int, goal: int) -> Flood:
    orders, shape = math.factorial(tiles), (blocks, -(-math.factorial(tiles) // 64))
    every = np.packbits(np.arange(shape[1] * 64) < orders, bitorder="little").view(np.int64)
    flood = Flood(
        np.zeros(shape, np.int64),
        np.tile(every, (blocks, 1)),
        np.zeros(shape, np.int64),
        np.full(blocks, orders, np.int64),
        np.zeros(blocks, np.int64),
    )
    flood.unseen[goal, 0] ^= 1
    flood.unseen_count[goal] -= 1
    flood.frontier[goal, 0] = flood.frontier_count[goal] = 1
    return flood


@kernel
def _block_of(blocks: NDArray[np.int32], row: int, blank: int) -> int:
    return int(block_in(blocks[row, blank >> 2], blank))


@kernel
def _fill(
    grid: Grid,
    masks: NDArray[np.int64],
    blocks: NDArray[np.int32],
    low: NDArray[np.int32],
    high: NDArray[np.int32],
    reorder: NDArray[np.uint16],
    flood: Flood,
    distance: int,
    rows: NDArray[np.int64],
) -> int:
    """Find the entries at this distance for the masks in these rows. Returns their number."""
    found, edges = on_stack(MOST_WORDS), on_stack(MOST_EDGES)
    block_at, half, total = pointer(blocks), grid.cells // 2, 0
    for row in rows:
        mask = masks[row]
        free = ~mask & ((1 << grid.cells) - 1)
        while free:
            blank = lowest_one(free)
            block, region = _block_of(blocks, row, blank), region_of(grid, mask, blank)
            free ^= region
            count = 0
            for move in range(4 if flood.unseen_count[block] else 0):
                sources = shifted(grid, region, move) & mask
                while sources:
                    source = lowest_one(sources)
                    sources &= sources - 1
                    target = source - offset_of(grid, move)
                    moved = mask ^ (1 << source) ^ (1 << target)
                    words = high[moved >> half] + low[moved & ((1 << half) - 1)]
                    other = block_in(block_at[words + (source >> 2)], source)
                    edges[count] = other << 8 | reorder_of(mask, source, target)
                    count += flood.frontier_count[other] > 0
            flood.frontier_count[block] = 0
            if count:
                _gather(flood, reorder, block, edges, count, found)
                total += _settle(flood, block, found, distance)
    return total


@step
def _gather(
    flood: Flood, reorder: NDArray[np.uint16], block: int, edges: Any, count: int, found: Any
) -> None:
    """Collect the orders that are one move from the frontier of a neighbouring block."""
    words = flood.bits.shape[1]
    unseen = beyond(pointer(flood.unseen), block * words)
    for word in range(words):
        found[word] = 0
    for edge in range(count):
        if (edges[edge] & 255) % SAME_PLACE == 0:
            frontier = beyond(pointer(flood.frontier), (edges[edge] >> 8) * words)
            for word in range(words):
                found[word] |= frontier[word]
    for edge in range(count):
        other, there = edges[edge] >> 8, edges[edge] & 255
        if there % SAME_PLACE == 0:
            continue
        frontier, missing = beyond(pointer(flood.frontier), other * words), 0
        for word in range(words):
            missing += count_ones(unseen[word] & ~found[word])
        # Walk whichever set is smaller.
        if missing < flood.frontier_count[other]:
            _pull(
                found, unseen, frontier, beyond(pointer(reorder), there * reorder.shape[1]), words
            )
        else:
            back = there % MOST_TILES * MOST_TILES + there // MOST_TILES
            _push(found, frontier, beyond(pointer(reorder), back * reorder.shape[1]), words)


@step
def _push(found: Any, frontier: Any, order_here: Any, words: int) -> None:
    for word in range(words):
        rest = frontier[word]
        while rest:
            order = np.int64(order_here[word * 64 + lowest_one(rest)])
            found[order >> 6] |= 1 << (order & 63)
            rest &= rest - 1


@step
def _pull(found: Any, unseen: Any, frontier: Any, order_there: Any, words: int) -> None:
    for word in range(words):
        rest, hits = unseen[word] & ~found[word], 0
        while rest:
            order = np.int64(order_there[word * 64 + lowest_one(rest)])
            hits |= (frontier[order >> 6] >> (order & 63) & 1) << lowest_one(rest)
            rest &= rest - 1
        found[word] |= hits


@step
def _settle(flood: Flood, block: int, found: Any, distance: int) -> int:
    """Make the new orders among those found the block's frontier."""
    words, count = flood.bits.shape[1], 0
    unseen = beyond(pointer(flood.unseen), block * words)
    frontier = beyond(pointer(flood.frontier), block * words)
    bits = beyond(pointer(flood.bits), block * words)
    for word in range(words):
        new = found[word] & unseen[word]
        frontier[word] = new
        unseen[word] ^= new
        count += count_ones(new)
    if distance & 2:
        for word in range(words):
            bits[word] |= frontier[word]
    flood.frontier_count[block] = count
    flood.unseen_count[block] -= count
    return count


def transposed(matrix: NDArray[np.int64]) -> NDArray[np.int64]:
    """Swap the rows and columns of a matrix of bits, and pad the new rows to cache lines."""
    lines = -(-len(matrix) // (64 * WORDS_A_LINE))
    result = np.zeros((64 * matrix.shape[1], lines * WORDS_A_LINE), np.int64)
    _transpose(matrix, result)
    return result


@kernel
def _transpose(matrix: NDArray[np.int64], result: NDArray[np.int64]) -> None:
    square = on_stack(64)
    for word in range(matrix.shape[1]):
        for top in range(0, len(matrix), 64):
            for row in range(64):
                square[row] = matrix[top + row, word] if top + row < len(matrix) else 0
            # Swap the two off-diagonal quarters of the square, then of each quarter, and so on.
            size, low_halves = 32, 0xFFFFFFFF
            while size:
                for first in range(0, 64, 2 * size):
                    for row in range(first, first + size):
                        swapped = (square[row] >> size ^ square[row + size]) & low_halves
                        square[row] ^= swapped << size
                        square[row + size] ^= swapped
                size >>= 1
                low_halves ^= low_halves << size
            for row in range(64):
                result[64 * word + row, top >> 6] = square[row]
