"""Fits the network's weights, by temporal-difference learning on its own random boards.

    python -m puzzlemill.solvers.sliding.anytime.trainer medium

A narrow beam solves scrambled boards with the weights so far. Each board on its path is then taught
a blend of the moves that followed and the estimates further along: TD(lambda).
"""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import click
import numba
import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.sliding.anytime import network, weights
from puzzlemill.solvers.sliding.anytime.beam import Beam
from puzzlemill.solvers.sliding.anytime.geometry import OUTSIDE, Geometry, geometry_for
from puzzlemill.solvers.sliding.anytime.network import (
    AT_HOME,
    BY_CELL,
    BY_HOME,
    MOVE,
    OFFSETS,
    STAMP,
    WINDOW,
    Accumulator,
    Network,
)
from puzzlemill.solvers.sliding.anytime.vectors import add_channels
from puzzlemill.solvers.sliding.anytime.weights import CHANNELS, COUNT, INDICES
from puzzlemill.solvers.sliding.patterns.memory import beyond, pointer

# The rows, the columns and the blank's home of the boards that each family is trained on.
FRAMES = {
    "thin": [(9, 2, 0), (12, 2, 7), (20, 2, 0), (7, 3, 0), (10, 3, 13), (16, 3, 0)],
    "medium": [
        *[(5, 5, 0), (5, 5, 7), (6, 6, 0), (6, 6, 2), (7, 7, 0), (7, 7, 17)],
        *[(8, 4, 0), (10, 5, 6)],
    ],
    "large": [(8, 8, 0), (10, 10, 0), (10, 10, 32), (11, 11, 0), (14, 4, 0), (11, 6, 13)],
}
ROUNDS = {"thin": 120, "medium": 500, "large": 150}

FIRST_WIDTH, DOUBLING_ROUNDS = 16, 250  # a wider beam teaches better, at a higher cost
PATIENCE = 25  # moves without a gain, after which a game is given up
SHORTEST_SCRAMBLE = 20
HEAD_START, HEAD_START_RATE = 150, 0.4  # what fitted weights count as, in rounds; their rate
RAMP_ROUNDS = 25  # over which the scrambles grow to their full length
LAMBDA = 0.96

ROUND_BOARDS, ROUNDS_KEPT = 1200, 12  # for each frame
BATCH, BATCHES_A_ROUND = 300, 4  # likewise
RATE, LAST_RATE, OUTPUT_RATE = 0.01, 0.02, 0.15  # the second and third are shares of the first
GREATEST_ERROR = 5.0  # moves. A greater one pulls no harder.


class ReplayBuffer:
    """The boards of one frame from the latest rounds, and the values to teach for them."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry, self.terms = geometry, weights.terms_for(geometry)
        self.boards = np.empty((0, len(network.in_blocks(geometry.row))), np.uint8)
        self.targets = np.empty(0, np.float32)

    def add(self, boards: Array, targets: list[float]) -> None:
        latest = slice(-ROUND_BOARDS * ROUNDS_KEPT, None)
        self.boards = np.concatenate([self.boards, boards])[latest]
        self.targets = np.concatenate([self.targets, targets], dtype=np.float32)[latest]


class Adam:
    """Kingma and Ba's optimiser, with a running mean of the weights, which is steadier."""

    def __init__(self, values: Array) -> None:
        self.values, self.mean = values, values.copy()
        self._slope, self._square, self._steps = np.zeros(COUNT), np.zeros(COUNT), 0
        self._rates = np.ones(COUNT)
        for name in "output", "output by width", "output by blank":
            self._rates[INDICES[name]] = OUTPUT_RATE
        self._rates[0] = 0

    def descend(self, gradient: Array, rate: float) -> None:
        self._steps += 1
        self._slope += 0.1 * (gradient - self._slope)
        self._square += 0.005 * (gradient**2 - self._square)
        rate *= (1 - 0.995**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self.values -= rate * self._rates * self._slope / np.sqrt(self._square + 1e-4)
        self.mean += 0.03 * (self.values - self.mean)


def train(family: str, rounds: int, seed: int, start: Array | None = None) -> Iterator[Array]:
    """The weights after each round. `start` holds weights that were fitted to medium boards."""
    random = np.random.default_rng(seed)
    adam = Adam(_first_weights(random) if start is None else _extrapolated(start))
    head_start, top_rate = (0, RATE) if start is None else (HEAD_START, HEAD_START_RATE * RATE)
    buffers = [ReplayBuffer(geometry_for(*frame)) for frame in FRAMES[family]]
    for done in range(rounds):
        for buffer in buffers:
            play(buffer, adam.mean, head_start + done, random)
        rate = top_rate * min(1, LAST_RATE + 1.3 * (1 - done / rounds))
        for buffer in buffers * BATCHES_A_ROUND:
            batch = random.integers(len(buffer.boards), size=BATCH)
            adam.descend(gradient(buffer, batch, adam.values), rate)
        yield adam.mean


def _first_weights(random: np.random.Generator) -> Array:
    values = np.zeros(COUNT, np.float32)
    for name, spread in ("tile", 0.03), ("tile row", 0.1), ("tile column", 0.1):
        values[INDICES[name]] = random.normal(0, spread, INDICES[name].shape)
    values[INDICES["output"]] = np.where(np.arange(weights.FILTERS) % 4 == 3, -0.1, 0.1)
    values[INDICES["strain"]] = 0.05 * (np.indices(INDICES["strain"].shape) ** 2).sum(axis=0)
    values[0] = 0
    return values


def _extrapolated(start: Array) -> Array:
    """Fill in the weights for offsets and widths that medium boards do not have."""
    values, farthest = start.astype(np.float32), weights.MEDIUM - 1
    offsets = np.indices(INDICES["strain"].shape)
    known = np.minimum(offsets, farthest)
    for name in "strain", "blank by home":
        values[INDICES[name]] = values[INDICES[name][*known]]
    further = offsets - known
    values[INDICES["strain"]] += (1.5 * further + 0.35 * further**2).sum(axis=0)
    by_width = INDICES["bias"].T, INDICES["output by width"].T, INDICES["blank by edge"]
    for indices in *by_width, INDICES["strain by width"], INDICES["strain by width"].T:
        values[indices[weights.MEDIUM :]] = values[indices[weights.MEDIUM]]
    return values


def play(buffer: ReplayBuffer, values: Array, done: int, random: np.random.Generator) -> None:
    """Add the games of one more round, after `done` rounds, to the buffer."""
    geometry, cells = buffer.geometry, len(buffer.geometry.row)
    net = network.in_integers(network.in_floats(geometry, buffer.terms, values))
    mixed = 5 * cells * geometry.rows**2  # about the moves that shuffle a board fully
    ramp = min((done + 1) / RAMP_ROUNDS, 1)
    width = int(FIRST_WIDTH * 2 ** (done / DOUBLING_ROUNDS))
    boards: list[Array] = []
    targets: list[float] = []
    while len(targets) < ROUND_BOARDS:
        length = SHORTEST_SCRAMBLE * (mixed / SHORTEST_SCRAMBLE) ** (ramp * random.random() ** 0.5)
        start = network.in_blocks(np.arange(cells))
        _scramble(geometry, start, random.integers(4, size=int(length), dtype=np.uint8))
        beam = Beam(geometry, net, start[:cells], width, 4 * cells * geometry.rows)
        before, never = np.inf, np.zeros(1, np.uint8)
        while beam.distance < before:
            before = beam.distance
            beam.advance(width, PATIENCE, never)
        path, scores = follow(geometry, net, start, beam.leader()[1])
        boards.append(path)
        targets += _returns((scores / MOVE).tolist(), arrived=not beam.distance)
    buffer.add(np.concatenate(boards), targets)


def follow(geometry: Geometry, net: Network, start: Array, moves: Array) -> tuple[Array, Array]:
    """Each board along the moves, and its score."""
    path, scores = np.tile(start, (len(moves) + 1, 1)), np.empty(len(moves) + 1)
    _follow(geometry, net, network.accumulator_for(net), moves, path, scores)
    return path, scores


def _returns(estimates: list[float], arrived: bool) -> list[float]:
    if arrived:
        estimates[-1] = 0.0
    returns = [estimates[-1]]
    for estimate in estimates[:0:-1]:
        returns.append(1 + LAMBDA * returns[-1] + (1 - LAMBDA) * estimate)
    return returns[::-1]


def gradient(buffer: ReplayBuffer, batch: Array, values: Array) -> Array:
    """Of the Huber loss on these boards of the buffer, by weight."""
    net = network.in_floats(buffer.geometry, buffer.terms, values)
    slopes = Network(*(np.zeros_like(array) for array in net))
    boards = buffer.boards[batch]
    blanks = (boards == buffer.geometry.blank).argmax(axis=1)
    room = np.zeros((2, *net.biases.shape), np.float32)
    _backpropagate(net, slopes, boards, blanks, buffer.targets[batch], room[0], room[1])
    arrays = slopes.stamps, slopes.biases[1:-1, 1:-1], slopes.outputs, slopes.strain
    total = np.zeros(COUNT)
    for terms, array in zip(buffer.terms, arrays, strict=True):
        flat = array.astype(np.float64).ravel()
        for indices in terms:
            total += np.bincount(indices.ravel(), flat, COUNT)
    return total


@kernel
def _scramble(geometry: Geometry, board: Array, moves: Array) -> None:
    """From the goal. Moves that would leave the board are skipped."""
    blank = geometry.blank
    for at in range(len(moves)):
        cell = geometry.near[blank, moves[at]]
        if cell != OUTSIDE:
            board[blank], board[cell] = board[cell], geometry.blank
            blank = cell


@kernel
def _follow(
    geometry: Geometry,
    net: Network,
    accumulator: Accumulator,
    moves: Array,
    path: Array,
    scores: Array,
) -> None:
    blank = 0
    while path[0, blank] != geometry.blank:
        blank += 1
    for at in range(len(path)):
        if at:
            for cell in range(path.shape[1]):
                path[at, cell] = path[at - 1, cell]
            cell = geometry.near[blank, moves[at - 1]]
            path[at, blank], path[at, cell] = path[at, cell], geometry.blank
            blank = cell
        scores[at] = network.score(net, accumulator, pointer(path[at]), blank)


@functools.partial(numba.njit, fastmath=True, error_model="numpy", _nrt=False)
def _backpropagate(
    net: Network,
    slopes: Network,
    boards: Array,
    blanks: Array,
    targets: Array,
    sums: Array,
    pulls: Array,
) -> None:
    """Add each board's gradient to `slopes`. `pulls` is the gradient of the sums."""
    rows, cols, zero = sums.shape[0] - 2, sums.shape[1] - 2, np.float32(0)
    for at in range(len(boards)):
        board, error = boards[at], -targets[at]
        for item in range(sums.size):
            pointer(sums)[item] = pointer(net.biases)[item]
        for cell in range(rows * cols):
            error += net.strain[board[cell], cell]
            _stamp(net, net.stamps, sums, board[cell], cell, True)
        for row in range(rows):
            inner, outer = _row_starts(net, row, blanks[at])
            for item in range(cols * WINDOW):
                active = max(pointer(sums)[inner + item], zero)
                error += active * pointer(net.outputs)[outer + item]
        pull = np.float32(min(max(error, -GREATEST_ERROR), GREATEST_ERROR))
        for row in range(rows):
            inner, outer = _row_starts(net, row, blanks[at])
            for item in range(cols * WINDOW):
                active = max(pointer(sums)[inner + item], zero)
                passed = pull * pointer(net.outputs)[outer + item] * np.float32(active > zero)
                pointer(slopes.outputs)[outer + item] += pull * active
                pointer(slopes.biases)[inner + item] += passed
                pointer(pulls)[inner + item] = passed
        for cell in range(rows * cols):
            slopes.strain[board[cell], cell] += pull
            _stamp(net, slopes.stamps, pulls, board[cell], cell, False)


@step
def _row_starts(net: Network, row: int, blank: int) -> tuple[int, int]:
    """Where a row of windows starts in the flat sums, and in the flat outputs."""
    inner = ((row + 1) * net.biases.shape[1] + 1) * WINDOW
    return inner, net.sight[blank] + row * net.outputs.shape[1] * WINDOW


@step
def _stamp(net: Network, stamps: Array, sums: Array, tile: Any, cell: int, forward: bool) -> None:
    """Add a tile's stamps to its windows, or else its windows to its stamps."""
    offset = net.offset[tile, cell]
    if offset == AT_HOME:
        return
    for grid, centre in (BY_HOME, np.int64(tile)), (BY_CELL, cell):
        first = beyond(pointer(sums), net.corner[centre] + grid * CHANNELS)
        stamp = beyond(pointer(stamps), (grid * OFFSETS + offset) * STAMP)
        for row in range(3):
            for col in range(3):
                window = beyond(first, (row * sums.shape[1] + col) * WINDOW)
                part = beyond(stamp, (3 * row + col) * CHANNELS)
                add_channels(window if forward else part, part if forward else window)


@click.command(help=__doc__)
@click.argument("family", type=click.Choice(list(FRAMES)))
@click.option("--seed", default=1, show_default=True)
@click.option("--rounds", type=click.IntRange(1), help="By default, as for the packaged weights.")
@click.option("--output", type=click.Path(path_type=Path), help="By default, the packaged file.")
@click.option("--start", type=click.File("rb"), help="Weights of the medium family to go on from.")
def main(
    family: str, seed: int, rounds: int | None, output: Path | None, start: BinaryIO | None
) -> None:
    rounds = rounds or ROUNDS[family]
    states = train(family, rounds, seed, np.load(start) if start else None)
    with click.progressbar(states, rounds) as progress:
        *_, values = progress
    np.save(output or weights.path_of(family), values.astype(np.float16))


if __name__ == "__main__":
    main()
