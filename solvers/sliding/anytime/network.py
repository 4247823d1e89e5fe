"""A small convolutional network that estimates the moves that a board still needs.

Its input is each tile's offset from home, written in two grids: at the tile's home, and at the cell
where it lies. Every 3x3 window of a grid has CHANNELS sums. A tile adds a *stamp*, chosen by its
offset, to the nine windows around it. The estimate is the total of

    max(sum, 0) * output weight    over all windows, with weights by the offset from the blank
    strain                         over all tiles: the distance from home, and a fitted extra

Boards that a beam scores in a row differ in few tiles, so the sums are kept and only those tiles'
stamps are replaced. All of it is in integers, in which one move is MOVE.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import lowest_one, step
from puzzlemill.solvers.sliding.anytime import weights
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, geometry_for
from puzzlemill.solvers.sliding.anytime.vectors import (
    BLOCK,
    differences,
    rectified_dot,
    replace_channels,
)
from puzzlemill.solvers.sliding.anytime.weights import CHANNELS, GRIDS, TILE_REACH, TILE_SPAN, Terms
from puzzlemill.solvers.sliding.patterns.memory import aligned, beyond, pointer

# The network stalls on boards that are much larger than those it was fitted to.
MOST_CELLS, LONGEST_SIDE = 144, 14
LONGEST_BY_WIDTH = {2: 20, 3: 16, 4: 16}  # in place of LONGEST_SIDE
SUM_SCALE, OUTPUT_SCALE = 256, 1024
MOVE = SUM_SCALE * OUTPUT_SCALE

BY_HOME, BY_CELL = range(GRIDS)
WINDOW = GRIDS * CHANNELS  # the sums of both grids lie side by side
STAMP = 9 * CHANNELS
OFFSETS = TILE_SPAN**2
AT_HOME = OFFSETS // 2  # the offset whose stamp is all zeros. The blank always has it.


class Network(NamedTuple):
    stamps: Array  # [grid, offset, one of nine windows, channel]
    biases: Array  # [row + 1, col + 1, grid and channel]: the goal's sums, with a rim of no meaning
    outputs: Array  # [rows from the blank, columns from it, grid and channel], each from its least
    strain: Array  # [tile, cell]
    distance: Array  # [tile, cell], and zero for the blank
    offset: Array  # [tile, cell]
    corner: Array  # by cell: where the first of its nine windows starts, in the flat sums
    sight: Array  # by the blank's cell: where the first window's weights start, in the flat outputs


class Accumulator(NamedTuple):
    """The state for the board that was scored last."""

    board: Array  # filled up with zeros to whole blocks
    offset: Array  # by tile
    sums: Array
    strain: Array  # one number


def serves(rows: int, cols: int) -> bool:
    longest = LONGEST_BY_WIDTH.get(min(rows, cols), LONGEST_SIDE)
    return rows * cols <= MOST_CELLS and max(rows, cols) <= longest


@functools.lru_cache(maxsize=8)
def fitted(rows: int, cols: int, blank: int) -> Network:
    geometry = geometry_for(rows, cols, blank)
    values = weights.load(weights.family_of(geometry))
    return in_integers(in_floats(geometry, weights.terms_for(geometry), values))


def in_floats(geometry: Geometry, terms: Terms, values: Array) -> Network:
    rows, cols, row, col = geometry.rows, geometry.cols, geometry.row, geometry.col
    stamps, inner, outputs, extra = (values.take(indices).sum(axis=0) for indices in terms)
    biases = np.zeros((rows + 2, cols + 2, WINDOW), np.float32)
    biases[1:-1, 1:-1] = inner.reshape(rows, cols, WINDOW)
    apart = np.array([row - row[:, None], col - col[:, None]])
    apart[:, geometry.blank] = 0
    distance = np.abs(apart).sum(axis=0).astype(np.int16)
    down, right = np.clip(apart, -TILE_REACH, TILE_REACH) + TILE_REACH
    offset = (down * TILE_SPAN + right).astype(np.uint8)
    corner = (row * (cols + 2) + col) * WINDOW
    sight = ((rows - 1 - row) * (2 * cols - 1) + cols - 1 - col) * WINDOW
    return Network(stamps, biases, outputs, extra + distance, distance, offset, corner, sight)


def in_integers(network: Network) -> Network:
    return network._replace(
        stamps=_in_16_bits(network.stamps * SUM_SCALE),
        biases=_in_16_bits(network.biases * SUM_SCALE),
        outputs=_in_16_bits(network.outputs * OUTPUT_SCALE),
        strain=np.rint(network.strain * MOVE).astype(np.int32),
    )


def accumulator_for(network: Network) -> Accumulator:
    """It starts at the goal."""
    cells = len(network.corner)
    return Accumulator(
        in_blocks(np.arange(cells)),
        np.full(cells, AT_HOME, np.uint8),
        _in_16_bits(network.biases),
        np.array([network.strain.trace()], np.int64),
    )


def in_blocks(homes: Array) -> Array:
    board = np.zeros(len(homes) + -len(homes) % BLOCK, np.uint8)
    board[: len(homes)] = homes
    return board


def _in_16_bits(values: Array) -> Array:
    array = aligned((values.size // 2,)).view(np.int16).reshape(values.shape)
    array[...] = np.rint(values)
    return array


@step
def score(network: Network, accumulator: Accumulator, board: Any, blank: int) -> int:
    """The estimate for the board at this pointer, whose blank is in that cell."""
    for first in range(0, len(accumulator.board), BLOCK):
        changed = differences(beyond(board, first), beyond(pointer(accumulator.board), first))
        while changed:
            cell = first + lowest_one(changed)
            _put(network, accumulator, cell, board[cell])
            changed &= changed - 1
    rows, cols = network.biases.shape[0] - 2, network.biases.shape[1] - 2
    sums = beyond(pointer(accumulator.sums), (cols + 3) * WINDOW)
    outputs = beyond(pointer(network.outputs), pointer(network.sight)[blank])
    total: int = accumulator.strain[0]
    for _ in range(rows):
        total += rectified_dot(sums, outputs, cols)
        sums, outputs = beyond(sums, (cols + 2) * WINDOW), beyond(outputs, (2 * cols - 1) * WINDOW)
    return total


@step
def _put(network: Network, accumulator: Accumulator, cell: int, tile: int) -> None:
    board, offsets = pointer(accumulator.board), pointer(accumulator.offset)
    new, old = tile * len(network.corner) + cell, board[cell] * len(network.corner) + cell
    offset, strain = pointer(network.offset), pointer(network.strain)
    _restamp(network, accumulator, BY_CELL, cell, offset[new], offset[old])
    _restamp(network, accumulator, BY_HOME, np.int64(tile), offset[new], offsets[tile])
    accumulator.strain[0] += strain[new] - strain[old]
    board[cell], offsets[tile] = tile, offset[new]


@step
def _restamp(
    network: Network, accumulator: Accumulator, grid: int, cell: Any, new: int, old: int
) -> None:
    if new == old:
        return
    sums = beyond(pointer(accumulator.sums), pointer(network.corner)[cell] + grid * CHANNELS)
    plus = beyond(pointer(network.stamps), (grid * OFFSETS + new) * STAMP)
    minus = beyond(pointer(network.stamps), (grid * OFFSETS + old) * STAMP)
    for row in range(3):
        for col in range(3):
            window, at = (row * network.biases.shape[1] + col) * WINDOW, (3 * row + col) * CHANNELS
            replace_channels(beyond(sums, window), beyond(plus, at), beyond(minus, at))
