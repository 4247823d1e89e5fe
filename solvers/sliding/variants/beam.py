"""A beam search whose layers are a variant's moves, so that under `multi` long slides count once.

It is scored by the network of the ordinary beam where all tiles have homes. Otherwise it is scored
by *strain*: how far each tile is from the cells of its class, to a power that favours the farthest.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.sliding.anytime import energy
from puzzlemill.solvers.sliding.anytime import network as networks
from puzzlemill.solvers.sliding.anytime.geometry import Geometry, distance, geometry_for
from puzzlemill.solvers.sliding.anytime.network import Accumulator, Network, score
from puzzlemill.solvers.sliding.anytime.pace import Pace
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.patterns.memory import pointer
from puzzlemill.solvers.sliding.variants import moves
from puzzlemill.solvers.sliding.variants.moves import NO_CELL
from puzzlemill.solvers.sliding.variants.variant import Variant, are_goals

UNIT = 16  # the strain of a tile for being on a wrong cell at all
PULL = 4  # for each step from the blank to the nearest such tile
FEWEST_TILES, MOST_TILES, WIDEST = 1 << 11, 1 << 25, 1 << 17  # in a layer
PATIENCE = 60  # moves without a better score, and two more for each row and column
LEG = 16  # moves between two settings of the steering
SEEN_A_BOARD, MOST_SEEN = 64, 1 << 23

# From a layer's boards and their blanks, and the moves as in `moves.targets`: a score for each move
Score = Callable[[Array, Array, Array, Array], Array]


class Strain(NamedTuple):
    goal: Array
    box: Array  # [class, 0 for rows or 1 for columns, 0 or 1]: the first and last of its cells
    by_gap: Array
    free: int  # the class of the tiles that may end anywhere
    home: int  # the blank's, or NO_CELL
    pull: int


class Steering:
    """The ordinary beam's `Pressure`, which keeps the blank of a large board out of the corners."""

    def __init__(self, variant: Variant) -> None:
        self._homes = np.unique(variant.first_goal(), return_index=True)[1]  # by class
        geometry = geometry_for(variant.rows, variant.cols, int(self._homes[0]))
        self._energy = energy.energy_for(geometry)
        self._pressure = energy.Pressure(geometry, self._energy)

    def by_cell(self, board: Array, idle: int) -> Array:
        """What to add to a strain, for each cell of the blank."""
        self._pressure.balance(self._homes.take(board, mode="clip").astype(np.uint16), idle)
        return self._energy.pressure // energy.UNIT


def search(
    variant: Variant,
    board: Array,
    blank: int,
    judge: Score,
    upper: int,
    pace: Pace,
    budget: Budget,
    steering: Steering | None = None,
) -> Array:
    """The steps to the goal, in fewer than `upper` moves. Failing that, to the best board seen."""
    narrowest = max(FEWEST_TILES // variant.cells, 1)
    widest = min(MOST_TILES // variant.cells, WIDEST)
    layer, blanks, came_from = board[None], np.array([blank]), np.array([NO_CELL])
    seen = np.zeros(min(SEEN_A_BOARD * max(pace.width(upper), 1 << 10), MOST_SEEN), np.int64)
    pressure = np.zeros(variant.cells, np.int64)
    history: list[tuple[Array, Array]] = []
    least, best_depth, best, patience = np.inf, 0, 0, PATIENCE + 2 * (variant.rows + variant.cols)
    while len(history) < min(upper - 1, best_depth + patience):
        budget.raise_if_cancelled()
        if pace.seconds_left < 0 and variant.cells > networks.MOST_CELLS:
            break
        width = min(max(pace.width(upper - len(history)), narrowest), widest)
        whose, cells = moves.targets(variant, blanks, came_from)
        scores, pace.boards = judge(layer, blanks, whose, cells), pace.boards + len(layer)
        if steering and len(history) % LEG == 0:
            pressure = steering.by_cell(layer[0], len(history) - best_depth)
        ranks = scores + pressure[cells]
        hopeful = np.argpartition(ranks, min(2 * width, len(ranks) - 1))[: 2 * width]
        hopeful = hopeful[np.argsort(ranks[hopeful], kind="stable")]
        children = moves.slid(layer, whose[hopeful], blanks, cells[hopeful], variant.cols)
        is_new = np.zeros(len(children), np.bool_)
        if not _mark_new(children, seen, width, is_new):
            break
        # In the order of their paths, neighbours differ in few tiles and are cheap to score.
        order = np.flatnonzero(is_new)[np.argsort(hopeful[is_new])]
        layer, kept = children[order], hopeful[order]
        came_from, blanks = blanks[whose[kept]], cells[kept]
        history.append((whose[kept].astype(np.int32), blanks.astype(np.int32)))
        if (arrived := are_goals(variant, layer)).any():
            best_depth, best = len(history), int(arrived.argmax())
            break
        if scores[kept].min() < least:
            least, best_depth, best = scores[kept].min(), len(history), int(scores[kept].argmin())
    path = []
    for parents, targets in reversed(history[:best_depth]):
        path.append(targets[best])
        best = parents[best]
    return moves.steps_between(np.array([blank, *reversed(path)], np.int64), variant.cols)


def by_network(geometry: Geometry) -> Score:
    """For boards that name each tile by its home."""
    network = networks.fitted(geometry.rows, geometry.cols, geometry.blank)
    accumulator, room = networks.accumulator_for(network), networks.in_blocks(geometry.row)

    def judge(layer: Array, blanks: Array, whose: Array, cells: Array) -> Array:
        scores = np.empty(len(whose), np.int64)
        _ask_network(geometry, network, accumulator, room, layer, blanks, whose, cells, scores)
        return scores

    return judge


def by_strain(variant: Variant) -> Score:
    """For boards in which the tiles that need no cell have the class after the variant's last."""
    goal, free = variant.goal_array(), len(variant.counts)
    geometry, named = geometry_for(variant.rows, variant.cols, 0), np.flatnonzero(goal != ANY)
    box = np.tile(np.array([variant.cells, 0]), (free + 1, 2, 1))
    for axis, coordinates in enumerate([geometry.row, geometry.col]):
        np.minimum.at(box[:, axis, 0], goal[named], coordinates[named])
        np.maximum.at(box[:, axis, 1], goal[named], coordinates[named])
    by_gap = np.rint(UNIT * np.arange(variant.rows) ** energy.POWER).astype(np.int64)
    home = variant.goal.index(0) if 0 in variant.goal else NO_CELL
    strain = Strain(goal, box, by_gap, free, home, 1 if variant.is_multi else PULL)

    def judge(layer: Array, blanks: Array, whose: Array, cells: Array) -> Array:
        scores = np.empty(len(whose), np.int64)
        _add_strains(geometry, strain, layer, blanks, whose, cells, scores)
        return scores

    return judge


@kernel
def _mark_new(boards: Array, seen: Array, most: int, is_new: Array) -> int:
    """Mark the first boards whose hashes are not in `seen`, and return their number."""
    count = 0
    for row in range(len(boards)):
        hashed = 0
        for tile in boards[row]:
            hashed = (hashed + tile) * 0x2545F4914F6CDD1D
            hashed ^= hashed >> 29
        place = (hashed >> 8 & 0xFFFFFFFF) * len(seen) >> 32
        is_new[row], seen[place] = seen[place] != hashed, hashed
        count += is_new[row]
        if count == most:
            break
    return count


@step
def _stride(geometry: Geometry, blank: int, cell: int) -> int:
    stride = 1 if geometry.row[blank] == geometry.row[cell] else geometry.cols
    return stride if cell > blank else -stride


@kernel
def _ask_network(
    geometry: Geometry,
    network: Network,
    accumulator: Accumulator,
    room: Array,
    layer: Array,
    blanks: Array,
    whose: Array,
    cells: Array,
    scores: Array,
) -> None:
    for move in range(len(whose)):
        blank, cell = blanks[whose[move]], cells[move]
        for at in range(layer.shape[1]):
            room[at] = layer[whose[move], at]
        stride = _stride(geometry, blank, cell)
        for at in range(blank, cell, stride):
            room[at] = room[at + stride]
        room[cell] = geometry.blank
        scores[move] = score(network, accumulator, pointer(room), cell)


@kernel
def _add_strains(
    geometry: Geometry,
    strain: Strain,
    layer: Array,
    blanks: Array,
    whose: Array,
    cells: Array,
    scores: Array,
) -> None:
    """The moves in one direction come from near to far, so each adds one step to the one before."""
    total = lure = running = 0
    for move in range(len(whose)):
        board, blank, cell = layer[whose[move]], blanks[whose[move]], cells[move]
        if move == 0 or whose[move] != whose[move - 1]:
            total, lure, nearest = 0, strain.home, len(board)
            for at in range(len(board)):
                own = _strain_of(geometry, strain, board[at], at)
                total += own
                if own > 0 and distance(geometry, at, blank) < nearest:
                    lure, nearest = at, distance(geometry, at, blank)
        before = cell - _stride(geometry, blank, cell)
        running = total if before == blank else running
        running += _strain_of(geometry, strain, board[cell], before)
        running -= _strain_of(geometry, strain, board[cell], cell)
        towards = lure if running else strain.home
        away = distance(geometry, cell, towards) if towards != NO_CELL else 0
        scores[move] = running + strain.pull * away


@step
def _strain_of(geometry: Geometry, strain: Strain, tile: int, cell: int) -> int:
    if tile == 0 or tile == strain.free or tile == strain.goal[cell]:
        return 0
    row, col, box = geometry.row[cell], geometry.col[cell], strain.box
    down = max(box[tile, 0, 0] - row, row - box[tile, 0, 1], 0)
    across = max(box[tile, 1, 0] - col, col - box[tile, 1, 1], 0)
    return int(UNIT + strain.by_gap[down] + strain.by_gap[across])
