"""Where a pattern table keeps the entry for an arrangement of its tiles and the blank.

An arrangement has three parts. The *mask* is the set of cells that the pattern's tiles are on.
The *region* is the set of other cells that the blank reaches without moving one of them. The
*order* is the rank of the tiles' sequence, read row by row. A *block* is the number of a mask
and region. A table has a row for each order, and in the row one bit for each block.

A sideways move keeps the order, and the number of tiles in each row of the board. Blocks that agree
in those numbers are neighbours, so such a move often stays in the cache line that it was in.
"""

from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import count_ones, kernel, lowest_one, step
from puzzlemill.solvers.tables.files import Table

REGIONS_BITS = 4 * 3


class Grid(NamedTuple):
    cells: int
    cols: int
    not_left: int  # the set of cells outside the first column
    not_right: int
    dark: int  # as on a chessboard

    @staticmethod
    def of(rows: int, cols: int) -> "Grid":
        left = sum(1 << row * cols for row in range(rows))
        every = (1 << rows * cols) - 1
        dark = sum(1 << cell for cell in range(rows * cols) if sum(divmod(cell, cols)) % 2)
        return Grid(rows * cols, cols, every ^ left, every ^ left << cols - 1, dark)


def build_index(rows: int, cols: int, most_tiles: int) -> Table:
    """What all patterns of up to so many tiles share.

    With half = cells // 2 and key = tiles << cells | mask, the block is `block_in` the word
    blocks[high[key >> half] + low[key % 2**half] + blank // 4].
    """
    cells, half, sizes = rows * cols, rows * cols // 2, range(most_tiles + 1)
    words = -(-cells // 4)
    low = np.zeros(1 << half, np.int32)
    high = np.zeros((len(sizes), 1 << cells - half), np.int32)
    lows = [np.flatnonzero(np.bitwise_count(np.arange(len(low))) == size) for size in sizes]
    runs, count = [], 0
    for size in sizes:
        low[lows[size]] = np.arange(len(lows[size])) * words
        for upper in range(high.shape[1]):
            if upper.bit_count() <= size:
                runs.append(upper << half | lows[size - upper.bit_count()])
                high[size, upper], count = count * words, count + len(runs[-1])
    masks = np.concatenate(runs)
    blocks, counts = np.zeros((len(masks), words), np.int32), np.zeros(len(sizes), np.int64)
    in_row = [np.bitwise_count(masks >> row * cols & (1 << cols) - 1) for row in range(rows)]
    _number_blocks(Grid.of(rows, cols), masks, np.lexsort([masks, *in_row]), blocks, counts)
    return {"low": low, "high": high, "masks": masks, "blocks": blocks, "block_counts": counts}


@step
def block_in(word: Any, blank: Any) -> Any:
    """A word has its mask's first block, then the regions of four cells. Also for lanes."""
    return (word >> REGIONS_BITS) + (word >> 3 * (blank & 3) & 7)


@step
def shifted(grid: Grid, cells: int, move: int) -> int:
    """Where a move takes each of a set of cells."""
    if move == 0:
        return cells >> grid.cols
    if move == 1:
        return (cells & grid.not_left) >> 1
    if move == 2:
        return (cells & grid.not_right) << 1
    return (cells << grid.cols) & ((1 << grid.cells) - 1)


@step
def offset_of(grid: Grid, move: int) -> int:
    return (-grid.cols, -1, 1, grid.cols)[move]


@step
def region_of(grid: Grid, mask: int, blank: int) -> int:
    region, smaller = 1 << blank, 0
    while region != smaller:
        smaller = region
        for move in range(4):
            region |= shifted(grid, region, move) & ~mask
    return region


@kernel
def _number_blocks(grid: Grid, masks: Array, rows: Array, blocks: Array, counts: Array) -> None:
    for row in rows:
        free, size = ~masks[row] & ((1 << grid.cells) - 1), count_ones(masks[row])
        first = counts[size]
        for word in range(blocks.shape[1]):
            blocks[row, word] = first << REGIONS_BITS
        while free:
            if counts[size] - first > 7:
                raise ValueError("a mask leaves too many regions")
            region = region_of(grid, masks[row], lowest_one(free))
            free ^= region
            while region:
                cell = lowest_one(region)
                blocks[row, cell >> 2] |= counts[size] - first << 3 * (cell & 3)
                region &= region - 1
            counts[size] += 1
