"""The sequence of a pattern's tiles, read row by row, and its rank: the *order*.

A tile is numbered by its place in the goal's sequence. A sequence is packed with three bits a
place, the first lowest, and is filled up to MOST_TILES as in the goal. Each place adds its
factorial to the order once for each larger tile before it. So the orders of k tiles are below k!,
and the goal's is 0.
"""

import functools
import itertools
import math
from typing import Any

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import count_ones, step

MOST_TILES = 8
HALF_BITS = 12
IN_ORDER = sum(tile << 3 * tile for tile in range(MOST_TILES))


@functools.cache
def half_orders() -> Array:
    """The order is table[0, low half of the sequence] + table[1, high half]."""
    tiles = [np.arange(1 << HALF_BITS) >> 3 * place & 7 for place in range(4)]
    table = np.zeros((3, 1 << HALF_BITS), np.uint16)  # a spare row, since lookups read 32 bits
    for place, tile in enumerate(tiles):
        larger_before = sum(other > tile for other in tiles[:place])
        larger_after = sum(other > tile for other in tiles[place + 1 :])
        table[0] = table[0] + math.factorial(place) * larger_before
        table[1] = table[1] + math.factorial(4 + place) * (7 - tile - larger_after)
    return table


def reorder_table(tiles: int, cols: int) -> Array:
    """[reorder_of(...), order] -> the order after the move."""
    halves, shifts = half_orders(), 3 * np.arange(tiles)

    def orders_of(sequences: Array) -> Any:
        packed = (sequences << shifts).sum(axis=1) | IN_ORDER >> 3 * tiles << 3 * tiles
        return halves[0, packed % (1 << HALF_BITS)] + halves[1, packed >> HALF_BITS]

    sequences = np.array(list(itertools.permutations(range(tiles))))
    sequences = sequences[np.argsort(orders_of(sequences))]
    table = np.zeros((MOST_TILES * MOST_TILES, len(sequences)), np.uint16)
    for before, after in itertools.product(range(tiles), repeat=2):
        if abs(before - after) < cols:  # a tile passes at most the rest of a row
            places = [place for place in range(tiles) if place != before]
            places.insert(after, before)
            table[before * MOST_TILES + after] = orders_of(sequences[:, places])
    return table


@step
def reorder_of(mask: int, source: int, target: int) -> int:
    """The moving tile's place in the sequence before its move, and after it."""
    before = count_ones(mask & ((1 << source) - 1))
    after = count_ones((mask ^ (1 << source)) & ((1 << target) - 1))
    return int(before * MOST_TILES + after)


@step
def resequenced(word: Any, before: Any, after: Any) -> Any:
    """Move the three bits that start at `before` so that they start at `after`. Also for lanes."""
    rest = word >> before >> 3 << before | word & (1 << before) - 1
    return (rest >> after << 3 | word >> before & 7) << after | rest & (1 << after) - 1
