"""Beam search: at each depth, only the boards that the network puts nearest the goal go on.

A layer's boards stay in the order of their paths, so that neighbours differ in few tiles and are
cheap to score. That order also makes the history small: one byte for each board, with a bit for
each move whose child went on, is enough to find any board's parent.
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget, Flag
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import count_ones, is_raised, kernel, lowest_one, step
from puzzlemill.solvers.sliding.anytime.geometry import OUTSIDE, Geometry, total_distance
from puzzlemill.solvers.sliding.anytime.network import (
    MOVE,
    Accumulator,
    Network,
    accumulator_for,
    fitted,
    in_blocks,
    score,
)
from puzzlemill.solvers.sliding.anytime.pace import Pace, Saved, moves_to_go
from puzzlemill.solvers.sliding.anytime.vectors import BLOCK, copy_block
from puzzlemill.solvers.sliding.patterns.memory import beyond, pointer
from puzzlemill.solvers.sliding.symmetry import OPPOSITE

NARROWEST = 32
MOST_BYTES, BYTES_A_NODE = 400_000_000, 80  # the second besides its two boards and its history
LEAST_BOARD_SECONDS = 1.5e-7  # no machine is expected to be faster
LEG_BOARDS = 2000  # between two looks at the clock
PATIENCE = 200  # moves without a gain, after which it gives up
TAPER = 50  # moves from the goal. Estimates are surer from there on, so the beam narrows.

BINS, BIN = 2048, MOVE // 64  # a child that scores more than all bins above the best is dropped
NEVER = (1 << 31) - 1  # the score of a child that is ruled out
NO_MOVE = 4
SEEN_A_BOARD = 4
SALT = np.random.default_rng(0).integers(-(2**63), 2**63, (2, 256))

NODE = np.dtype([("hash", "i8"), ("distance", "i4"), ("blank", "i2"), ("last_move", "i2")])
DEPTH, LEADER, LEAST_DISTANCE = range(3)


class Frontier(NamedTuple):
    boards: Array  # [depth % 2, node, cell]
    nodes: Array  # [depth % 2, node]
    scores: Array  # [node, move], of the children
    counts: Array  # of the children, by bin
    seen: Array  # marks of boards that were in a layer, by hash. A later one may oust an earlier.
    salt: Array  # [0, tile] * [1, cell], added over the tiles, is a board's hash
    history: Array  # a byte for each node of each layer
    starts: Array  # by depth: where that layer starts in the history
    state: Array


def search(
    geometry: Geometry, homes: Array, upper: int, pace: Pace, budget: Budget, saved: Saved
) -> tuple[Array, Array] | Saved:
    """The board that it got to, and the moves there: fewer than `upper`.

    That is the goal, unless the beam stalled or found no way so short. Once its time is up, it
    goes on at its narrowest. If it must pause, it returns what the next call takes as `saved`.
    """
    cells, network = len(homes), fitted(geometry.rows, geometry.cols, geometry.blank)
    least = total_distance(geometry, homes)
    affordable = pace.seconds_left / (LEAST_BOARD_SECONDS * max(least, TAPER))
    widest = int(min(affordable, MOST_BYTES / (BYTES_A_NODE + 2 * cells + upper)))
    widest, least, least_depth = map(int, saved.get("course", (widest, least, 0)))
    beam, goes_on = Beam(geometry, network, homes, max(widest, NARROWEST), upper - 1), True
    if saved:
        beam.restore(saved)
    while goes_on and beam.depth - least_depth < PATIENCE:
        to_go = min(upper - beam.depth, moves_to_go(beam.distance, cells))
        width = max(NARROWEST, pace.width(max(to_go - TAPER / 2, to_go / 2, TAPER / 8)))
        boards = beam.boards
        goes_on = beam.advance(width, 1 + LEG_BOARDS // width, budget.cancel_flag)
        pace.boards += beam.boards - boards
        if beam.distance < least:
            least, least_depth = beam.distance, beam.depth
        if goes_on and pace.must_pause:
            return {**beam.save(), "course": (widest, least, least_depth)}
    budget.raise_if_cancelled()
    return beam.leader()


class Beam:
    """A search for a solution of at most `deepest` moves. Its width may change as it goes."""

    def __init__(
        self, geometry: Geometry, network: Network, homes: Array, widest: int, deepest: int
    ) -> None:
        self._geometry, self._network, self._widest = geometry, network, widest
        self._accumulator, board = accumulator_for(network), in_blocks(homes)
        distance = network.distance[homes, np.arange(len(homes))].sum()
        self._frontier = frontier = Frontier(
            boards=np.empty((2, widest, len(board)), np.uint8),
            nodes=np.empty((2, widest), NODE),
            scores=np.empty((widest, 4), np.int32),
            counts=np.empty(BINS + 1, np.int32),
            seen=np.zeros(SEEN_A_BOARD << max(widest.bit_length(), 8), np.int32),
            salt=SALT,
            history=np.empty(widest * (deepest + 1), np.uint8),
            starts=np.ones(deepest + 2, np.int64),
            state=np.array([0, 0, distance], np.int64),
        )
        frontier.boards[0, 0], frontier.starts[0] = board, 0
        frontier.nodes[0, 0] = 0, distance, (homes == geometry.blank).argmax(), NO_MOVE

    @property
    def depth(self) -> int:
        return int(self._frontier.state[DEPTH])

    @property
    def boards(self) -> int:
        """How many it has gone on from."""
        return int(self._frontier.starts[self.depth])

    @property
    def distance(self) -> int:
        """The least Manhattan distance in the last layer, which is zero once it has arrived."""
        return int(self._frontier.state[LEAST_DISTANCE])

    def advance(self, width: int, moves: int, stop: Flag) -> bool:
        """False if it ended sooner: at the goal, with no board left to try, or on the flag."""
        tables = self._geometry, self._network, self._accumulator, self._frontier
        return _advance(*tables, min(width, self._widest), self.depth + moves, stop)

    def leader(self) -> tuple[Array, Array]:
        """The goal if it has arrived, or else the best board of the last layer; and its moves."""
        frontier, moves = self._frontier, np.empty(self.depth, np.uint8)
        _trace(frontier.history, frontier.starts, frontier.state[LEADER], moves)
        board = frontier.boards[self.depth % 2, frontier.state[LEADER]]
        return board[: len(self._geometry.row)].astype(np.uint16), moves

    def save(self) -> Saved:
        """The paths to the last layer, which is all that it needs to go on. This ends the beam."""
        frontier, alive = self._frontier, np.ones((2, self._widest), np.uint8)
        first = _drop_dead_ends(frontier.history, frontier.starts, self.depth, alive)
        return {"history": frontier.history[first : self.boards], "state": frontier.state}

    def restore(self, saved: Saved) -> None:
        """Take a new beam to where another was saved."""
        frontier, history = self._frontier, saved["history"]
        frontier.history[: len(history)], frontier.state[:] = history, saved["state"]
        _regrow(self._geometry, self._network, frontier)


@kernel
def _advance(
    geometry: Geometry,
    network: Network,
    accumulator: Accumulator,
    frontier: Frontier,
    width: int,
    depth: int,
    stop: Flag,
) -> bool:
    while frontier.state[DEPTH] < depth:
        if not frontier.state[LEAST_DISTANCE]:
            return False
        least = _score_children(geometry, network, accumulator, frontier, stop)
        if least == NEVER or not _select(geometry, network, frontier, least, width):
            return False
    return bool(frontier.state[LEAST_DISTANCE])


@step
def _score_children(
    geometry: Geometry, network: Network, accumulator: Accumulator, frontier: Frontier, stop: Flag
) -> int:
    """Returns the least score, or NEVER if the search is over."""
    depth, least = frontier.state[DEPTH], NEVER
    moves_left, size = len(frontier.starts) - 3 - depth, frontier.boards.shape[2]
    board = beyond(pointer(frontier.boards), depth % 2 * frontier.boards.shape[1] * size)
    for at in range(frontier.starts[depth + 1] - frontier.starts[depth]):
        if is_raised(stop):
            return NEVER
        node = frontier.nodes[depth % 2, at]
        for move in range(4):
            frontier.scores[at, move] = NEVER
            cell = geometry.near[node["blank"], move]
            if cell == OUTSIDE or move == OPPOSITE - node["last_move"]:
                continue
            tile = board[cell]
            change = network.distance[tile, node["blank"]] - network.distance[tile, cell]
            if node["distance"] + change > moves_left:
                continue
            board[node["blank"]], board[cell] = tile, geometry.blank
            estimate = score(network, accumulator, board, cell)
            board[node["blank"]], board[cell] = geometry.blank, tile
            if not node["distance"] + change:
                estimate = -NEVER  # so that the goal is the only board to go on
            frontier.scores[at, move], least = estimate, min(least, estimate)
        board = beyond(board, size)
    return least


@step
def _cut_off(frontier: Frontier, nodes: int, least: int, width: int) -> tuple[int, int]:
    """Children below this score go on, and so many of those in the next bin."""
    counts, scores = pointer(frontier.counts), pointer(frontier.scores)
    for at in range(BINS + 1):
        counts[at] = 0
    for child in range(4 * nodes):
        counts[min((scores[child] - least) // BIN, BINS)] += 1
    last = 0
    while last < BINS - 1 and counts[last] < width:
        width -= counts[last]
        last += 1
    return least + last * BIN, width


@step
def _select(
    geometry: Geometry, network: Network, frontier: Frontier, least: int, width: int
) -> bool:
    """Make the next layer, of the best children that were not seen before. False if none is."""
    depth, salt, size = frontier.state[DEPTH], frontier.salt, frontier.boards.shape[2]
    first, end, side = frontier.starts[depth], frontier.starts[depth + 1], depth % 2
    sure, ties = _cut_off(frontier, end - first, least, width)
    board = beyond(pointer(frontier.boards), side * frontier.boards.shape[1] * size)
    next_board = beyond(pointer(frontier.boards), (1 - side) * frontier.boards.shape[1] * size)
    kept, leader, best, nearest = 0, 0, NEVER, NEVER
    for at in range(end - first):
        node, went_on = frontier.nodes[side, at], 0
        for move in range(4):
            estimate, blank = frontier.scores[at, move], node["blank"]
            if estimate >= (sure + BIN if ties else sure):
                continue
            cell = geometry.near[blank, move]
            tile = board[cell]
            hashed = node["hash"] + salt[0, tile] * (salt[1, blank] - salt[1, cell])
            place, mark = _sighting(frontier, hashed)
            if frontier.seen[place] == mark:
                continue
            frontier.seen[place] = mark
            for block in range(0, size, BLOCK):
                copy_block(beyond(next_board, block), beyond(board, block))
            next_board[blank], next_board[cell] = tile, geometry.blank
            left = node["distance"] + network.distance[tile, blank] - network.distance[tile, cell]
            child = frontier.nodes[1 - side, kept]
            child["hash"], child["distance"] = hashed, left
            child["blank"], child["last_move"] = cell, move
            if estimate < best:
                leader, best = kept, estimate
            nearest, went_on = min(nearest, left), went_on | 1 << move
            kept, ties, next_board = kept + 1, ties - (estimate >= sure), beyond(next_board, size)
        frontier.history[first + at], board = went_on, beyond(board, size)
    if kept:
        frontier.starts[depth + 2] = end + kept
        frontier.state[DEPTH], frontier.state[LEADER] = depth + 1, leader
        frontier.state[LEAST_DISTANCE] = nearest
    return kept > 0


@step
def _sighting(frontier: Frontier, hashed: int) -> tuple[int, np.int32]:
    """A board's place in `seen`, and its mark."""
    return hashed >> 36 & len(frontier.seen) - 1, np.int32(hashed >> 4 | 1)


@kernel
def _trace(history: Array, starts: Array, node: int, moves: Array) -> None:
    """Fill in the moves to a node of the last layer."""
    for depth in range(len(moves) - 1, -1, -1):
        parent = starts[depth]
        while node >= count_ones(np.int64(history[parent])):
            node -= count_ones(np.int64(history[parent]))
            parent += 1
        went_on = np.int64(history[parent])
        for _ in range(node):
            went_on &= went_on - 1
        moves[depth], node = lowest_one(went_on), parent - starts[depth]


@kernel
def _drop_dead_ends(history: Array, starts: Array, depth: int, alive: Array) -> int:
    """Keep only the last layer's ancestors, at the end of the history. Returns where they start.

    `alive` is [depth % 2, node], and comes filled with ones.
    """
    first = starts[depth]
    for layer in range(depth - 1, -1, -1):
        side, child = layer % 2, starts[layer + 2] - starts[layer + 1]
        for at in range(starts[layer + 1] - starts[layer] - 1, -1, -1):
            went_on, kept = np.int64(history[starts[layer] + at]), 0
            for move in range(3, -1, -1):  # with no branch, since none could be predicted
                child -= went_on >> move & 1
                kept |= (went_on >> move & alive[1 - side, min(child, alive.shape[1] - 1)]) << move
            alive[side, at], history[first - 1] = kept != 0, kept
            first -= kept != 0
    return int(first)


@kernel
def _regrow(geometry: Geometry, network: Network, frontier: Frontier) -> None:
    """Make each layer again from the history, starting from the first board."""
    salt, size, room = frontier.salt, frontier.boards.shape[2], frontier.boards.shape[1]
    for depth in range(frontier.state[DEPTH]):
        first, end, side, kept = frontier.starts[depth], frontier.starts[depth + 1], depth % 2, 0
        for at in range(end - first):
            node, went_on = frontier.nodes[side, at], np.int64(frontier.history[first + at])
            board, blank = (
                beyond(pointer(frontier.boards), (side * room + at) * size),
                node["blank"],
            )
            while went_on:
                move, went_on = lowest_one(went_on), went_on & went_on - 1
                next_board = beyond(pointer(frontier.boards), ((1 - side) * room + kept) * size)
                for block in range(0, size, BLOCK):
                    copy_block(beyond(next_board, block), beyond(board, block))
                cell, child = geometry.near[blank, move], frontier.nodes[1 - side, kept]
                tile, kept = board[cell], kept + 1
                next_board[blank], next_board[cell] = tile, geometry.blank
                change = network.distance[tile, blank] - network.distance[tile, cell]
                child["hash"] = node["hash"] + salt[0, tile] * (salt[1, blank] - salt[1, cell])
                child["distance"] = node["distance"] + change
                child["blank"], child["last_move"] = cell, move
                place, mark = _sighting(frontier, child["hash"])
                frontier.seen[place] = mark
        frontier.starts[depth + 2] = end + kept
