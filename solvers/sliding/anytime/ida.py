"""Proofs without tables: IDA* on the tiles' distances from home and their linear conflicts."""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, lowest_one, step
from puzzlemill.solvers.search import Part
from puzzlemill.solvers.sliding.anytime.conflicts import NO_LINE, Lines, count, disturb, lines_of
from puzzlemill.solvers.sliding.anytime.geometry import OUTSIDE, Geometry, distance, geometry_for
from puzzlemill.solvers.sliding.provers import STOP, moves_of, path_of
from puzzlemill.solvers.sliding.symmetry import DOWN, OPPOSITE, UP, Frame

FOUND, EXHAUSTED, PAUSED = range(3)
CELLS_A_WORK = 8  # a unit of work is one board expanded, or so many cells of a line read

# ON_START and ON_END count the moves that the path shares with the range's start and its end.
STATE = DEPTH, BLANK, WORK, NODES, ON_START, ON_END = range(6)
PAST = -1  # in ON_START, once the search has left that path for good

# For each board on the path: the move that led to it, a bit for each move still to try, and the
# line which had so many conflicts before.
FIELDS = MOVE, ESTIMATE, UNTRIED, LINE, CONFLICTS = range(5)


class Walk(NamedTuple):
    homes: Array  # what the blank's cell holds means nothing
    lines: Lines
    path: Array  # [depth, field]
    state: Array
    start: Array
    end: Array


class ManhattanProver:
    """A `Prover` for a board of any size."""

    def __init__(self, frame: Frame, homes: Array) -> None:
        self._geometry, self._homes = geometry_for(*frame), homes.astype(np.uint16)
        self.open(Part())
        self.bound = self.estimate  # `deepen` has ruled out all below it
        self.nodes = 0  # of `deepen`
        self.iterations: list[int] = []

    def advance(self, work: int) -> bool:
        most = int(self._walk.state[WORK]) + work
        self._outcome = _search(self._geometry, self._walk, self._part.bound, most)
        return self._outcome != PAUSED

    def solution(self) -> Array | None:
        moves = self._walk.path[1 : self._walk.state[DEPTH] + 1, MOVE]
        return moves.astype(np.uint8) if self._outcome == FOUND else None

    def position(self) -> tuple[str, int]:
        path, nodes = self._walk.path[: self._walk.state[DEPTH] + 1], int(self._walk.state[NODES])
        if self._outcome == FOUND:
            return path_of(path[1:, MOVE]), nodes
        if not len(forks := np.flatnonzero(path[:, UNTRIED])):
            return self._part.end, nodes
        untried = int(path[forks[-1], UNTRIED])
        moves = np.append(path[1 : forks[-1] + 1, MOVE], (untried & -untried).bit_length() - 1)
        return max(path_of(moves), self._part.start), nodes

    def deepen(self, work: int) -> Array | None:
        """Go on through whole iterations. The first optimal solution, if this work finds it."""
        while True:
            if self._part.bound != self.bound:
                self.open(Part(self.bound))
            state = self._walk.state
            before = state.copy()
            self.advance(work)
            work -= int(state[WORK] - before[WORK])
            self.nodes += int(state[NODES] - before[NODES])
            if self._outcome != EXHAUSTED:
                return self.solution()
            self.iterations.append(int(state[NODES]))
            self.bound += 2

    def open(self, part: Part) -> None:
        geometry, state = self._geometry, np.zeros(len(STATE), np.int64)
        state[BLANK] = (self._homes == geometry.blank).argmax()
        path = np.zeros((part.bound + 2, len(FIELDS)), np.int32)
        limits = moves_of(part.start), moves_of(part.end)
        self._walk = Walk(self._homes.copy(), lines_of(geometry), path, state, *limits)
        self._part, self._outcome = part, PAUSED
        self.estimate = _plant(geometry, self._walk)


@kernel
def _plant(geometry: Geometry, walk: Walk) -> int:
    """Set up the root, and return its estimate."""
    homes, lines, blank, total = walk.homes, walk.lines, walk.state[BLANK], 0
    disturb(lines, blank)
    for cell in range(len(homes)):
        if homes[cell] != cell and cell != blank:
            total += distance(geometry, cell, homes[cell])
            disturb(lines, cell)
    for line in range(1, len(lines.conflicts)):
        lines.conflicts[line] = count(lines, homes, line, int(line > geometry.rows), blank)[0]
        total += 2 * lines.conflicts[line]
    untried = _worth_trying(geometry, walk, blank, True)
    walk.path[0, ESTIMATE] = total
    walk.path[0, UNTRIED] = untried & _from_start(walk, 0) & _up_to_end(walk, 0)
    return total


@kernel
def _search(geometry: Geometry, walk: Walk, bound: int, most: int) -> int:
    homes, lines, path = walk.homes, walk.lines, walk.path
    depth, blank, work = walk.state[DEPTH], walk.state[BLANK], walk.state[WORK]
    nodes, on_start, on_end = walk.state[NODES], walk.state[ON_START], walk.state[ON_END]
    outcome = PAUSED
    while True:
        here = np.uint64(depth)
        if path[here, ESTIMATE] == 0:
            outcome = FOUND
            break
        if work >= most:
            break
        if not path[here, UNTRIED]:
            if depth == 0:
                outcome = EXHAUSTED
                break
            on_start = PAST if on_start >= depth else on_start
            lines.conflicts[np.uint64(path[here, LINE])] = path[here, CONFLICTS]
            source = blank - geometry.shift[np.uint64(path[here, MOVE])]
            homes[np.uint64(blank)], blank, depth = homes[np.uint64(source)], source, depth - 1
            continue
        move = lowest_one(path[here, UNTRIED])
        path[here, UNTRIED] ^= 1 << move
        target = blank + geometry.shift[np.uint64(move)]
        tile = homes[np.uint64(blank)] = homes[np.uint64(target)]
        change, line = _effect(lines, move, blank, target, tile)
        disturb(lines, target)
        conflicts = before = lines.conflicts[np.uint64(line)]
        if line != NO_LINE and (change < 0 or before):
            conflicts, read = count(lines, homes, line, _axis(move), target)
            work += read // CELLS_A_WORK
        estimate = path[here, ESTIMATE] + change + 2 * (conflicts - before)
        if depth + estimate < bound:
            depth, blank, work = depth + 1, target, work + 1
            here = np.uint64(depth)
            lines.conflicts[np.uint64(line)] = conflicts
            path[here, MOVE], path[here, ESTIMATE] = move, estimate
            path[here, LINE], path[here, CONFLICTS] = line, before
            untried = _worth_trying(geometry, walk, blank, depth + estimate < bound)
            nodes += 1
            if on_start == depth - 1 and move == walk.start[on_start]:
                on_start, untried = depth, untried & _from_start(walk, depth)
                nodes -= walk.start[depth] != STOP  # it is on the way to the range, not in it
            if on_end == depth - 1 and move == walk.end[on_end]:
                on_end, untried = depth, untried & _up_to_end(walk, depth)
            path[here, UNTRIED] = untried & ~(1 << OPPOSITE - move)
    walk.state[DEPTH], walk.state[BLANK], walk.state[WORK] = depth, blank, work
    walk.state[NODES], walk.state[ON_START], walk.state[ON_END] = nodes, on_start, on_end
    return outcome


@step
def _from_start(walk: Walk, depth: int) -> int:
    """A bit for each move that does not lead before the start, after so many of its moves."""
    return int(-1 << max(walk.start[depth], 0))


@step
def _up_to_end(walk: Walk, depth: int) -> int:
    """A bit for each move that leads to a path before the end, after so many of its moves."""
    return int((1 << walk.end[depth] + (walk.end[depth + 1] != STOP)) - 1)


@step
def _worth_trying(geometry: Geometry, walk: Walk, blank: int, has_slack: bool) -> int:
    """A bit for each legal move that may not raise the estimate, or each if there is slack."""
    moves = 0
    for move in range(4):
        target = geometry.near[np.uint64(blank), move]
        tile = walk.homes[np.uint64(max(target, 0))]
        change, line = _effect(walk.lines, move, blank, max(target, 0), tile)
        hopeful = has_slack | (change < 0) | (walk.lines.conflicts[np.uint64(line)] > 0)
        moves |= int(hopeful & (target != OUTSIDE)) << move
    return moves


@step
def _effect(lines: Lines, move: int, blank: int, target: int, tile: int) -> tuple[int, int]:
    """The change in the tile's distance, and its home line if it enters or leaves that."""
    axis = np.uint64(_axis(move))
    home, came_from = lines.through[tile, axis], lines.through[np.uint64(target), axis]
    went_to = lines.through[np.uint64(blank), axis]
    crosses = (home == came_from) | (home == went_to)
    return abs(home - went_to) - abs(home - came_from), home if crosses else NO_LINE


@step
def _axis(move: int) -> int:
    """0 if the move changes a tile's row, and 1 if its column."""
    return int((move != UP) & (move != DOWN))
