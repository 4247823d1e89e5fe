"""Proofs without tables: IDA* on the tiles' distances from home and their linear conflicts."""

import math
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Flag
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.compiling import is_raised, lowest_one
from puzzlemill.solvers.sliding.anytime.conflicts import NO_LINE, Lines, count, disturb, lines_of
from puzzlemill.solvers.sliding.anytime.geometry import OUTSIDE, Geometry, distance
from puzzlemill.solvers.sliding.bare import kernel, step
from puzzlemill.solvers.sliding.symmetry import DOWN, OPPOSITE, UP

FOUND, EXHAUSTED, PAUSED = range(3)
CELLS_A_WORK = 8  # a unit of work is one board expanded, or so many cells of a line read
LEAST_GROWTH = 3  # of the work, from one pass to the next

DEPTH, BLANK, WORK = range(3)

# For each board on the path: the move that led to it, a bit for each move still to try, and the
# line which had so many conflicts before.
FIELDS = MOVE, ESTIMATE, UNTRIED, LINE, CONFLICTS = range(5)


class Search(NamedTuple):
    homes: Array  # what the blank's cell holds means nothing
    lines: Lines
    path: Array  # [depth, field]
    state: Array


class Prover:
    """A search that can be paused. No solution is shorter than `bound`."""

    def __init__(self, geometry: Geometry, homes: Array) -> None:
        self._geometry = geometry
        self._search = Search(
            homes.copy(),
            lines_of(geometry),
            np.empty((0, len(FIELDS)), np.int32),
            np.array([0, int((homes == geometry.blank).argmax()), 0], np.int64),
        )
        self.bound = self._estimate = _estimate(geometry, self._search)
        self._passes = [1]  # the work of each finished pass

    def run(self, upper: float, work: int, stop: Flag) -> Array | None:
        """An optimal solution shorter than `upper`, if so much more work finds one."""
        while self.bound < upper and work > 0 and not stop[0]:
            if len(self._search.path) != self.bound + 2:
                path = np.zeros((self.bound + 2, len(FIELDS)), np.int32)
                exits = self._geometry.near[self._search.state[BLANK]] != OUTSIDE
                path[0, [ESTIMATE, UNTRIED]] = self._estimate, exits @ [1, 2, 4, 8]
                self._search = self._search._replace(path=path)
            state = self._search.state
            before = int(state[WORK])
            outcome = _search(self._geometry, self._search, self.bound, before + work, stop)
            work -= int(state[WORK]) - before
            if outcome == FOUND:
                return self._search.path[1 : self.bound + 1, MOVE].astype(np.uint8)
            if outcome == EXHAUSTED:
                self._passes.append(int(state[WORK]) + 1)
                state[WORK] = 0
                self.bound += 2
        return None

    def log_work(self, passes: float) -> float:
        """The logarithm of the work to expect, so many passes after the last finished one."""
        recent = self._passes[-3:]
        growth = max(LEAST_GROWTH, (recent[-1] / recent[0]) ** (1 / max(1, len(recent) - 1)))
        this_pass = max(recent[-1] * growth, int(self._search.state[WORK]))
        return math.log(this_pass) + (passes - 1) * math.log(growth)


@kernel
def _estimate(geometry: Geometry, search: Search) -> int:
    homes, lines, blank, total = search.homes, search.lines, search.state[BLANK], 0
    disturb(lines, blank)
    for cell in range(len(homes)):
        if homes[cell] != cell and cell != blank:
            total += distance(geometry, cell, homes[cell])
            disturb(lines, cell)
    for line in range(1, len(lines.conflicts)):
        lines.conflicts[line] = count(lines, homes, line, int(line > geometry.rows), blank)[0]
        total += 2 * lines.conflicts[line]
    return total


@kernel
def _search(geometry: Geometry, search: Search, bound: int, most: int, stop: Flag) -> int:
    homes, lines, path = search.homes, search.lines, search.path
    depth, blank, work = search.state[DEPTH], search.state[BLANK], search.state[WORK]
    outcome = PAUSED
    while work < most and not is_raised(stop):
        here = np.uint64(depth)
        if path[here, ESTIMATE] == 0:
            outcome = FOUND
            break
        if not path[here, UNTRIED]:
            if depth == 0:
                outcome = EXHAUSTED
                break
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
            untried = _worth_trying(geometry, search, blank, depth + estimate < bound)
            path[here, UNTRIED] = untried & ~(1 << OPPOSITE - move)
    search.state[DEPTH], search.state[BLANK], search.state[WORK] = depth, blank, work
    return outcome


@step
def _worth_trying(geometry: Geometry, search: Search, blank: int, has_slack: bool) -> int:
    """A bit for each legal move that may not raise the estimate, or each if there is slack."""
    moves = 0
    for move in range(4):
        target = geometry.near[np.uint64(blank), move]
        tile = search.homes[np.uint64(max(target, 0))]
        change, line = _effect(search.lines, move, blank, max(target, 0), tile)
        hopeful = has_slack | (change < 0) | (search.lines.conflicts[np.uint64(line)] > 0)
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
