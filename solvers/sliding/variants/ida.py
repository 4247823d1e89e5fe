"""IDA* for any variant. It finds the first optimal solution, whichever bound it has.

A move is named by the cell to which it takes the blank, and lower cells are tried first. In the
path of a `Part`, each move is that number in base 4, with as many digits as the last cell needs.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, lowest_one, step
from puzzlemill.solvers.search import END, Part
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.patterns import automaton
from puzzlemill.solvers.sliding.patterns.automaton import ALLOWED_SHIFT, STATE_SHIFT
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, pointer, prefetch
from puzzlemill.solvers.sliding.provers import STOP
from puzzlemill.solvers.sliding.variants import transport as transports
from puzzlemill.solvers.sliding.variants.heuristic import (
    ADDITIVE,
    COARSE,
    ENDS_SUM,
    ENTRIES,
    HEADS,
    NO_TABLES,
    TAILS,
    WORDS,
    Heuristic,
    Tables,
    blank_heuristic,
    class_of_tiles,
    coarse_needs,
    coarse_place,
)
from puzzlemill.solvers.sliding.variants.moves import lengths, steps_between
from puzzlemill.solvers.sliding.variants.probe import UNSURE, Room, probe, room_for
from puzzlemill.solvers.sliding.variants.table import SIDEWAYS, VERTICAL
from puzzlemill.solvers.sliding.variants.transport import Transport, busiest, shift
from puzzlemill.solvers.sliding.variants.variant import Variant

PAUSED, FOUND, EXHAUSTED = range(3)
NOWHERE = 1 << 20  # a cell after all others
PRUNING_DEPTH = 10  # of the automaton that refuses redundant runs of single moves

# ON_START and ON_END say for how many moves the path agrees with each end of the range.
# MIDWAY is 1 if the search paused between two children of the path's last node.
DEPTH, NODES, ON_START, ON_END, MIDWAY = range(5)
PAST = -1
# For each node of the path: the blank's cell, the lowest and highest cell that it may still go to,
# a bit for each cell that the tables allow, the axes that it may take, the automaton's state.
BLANK, FIRST, LAST, ALLOWED, AXES, RUN = range(6)
FIELDS = 6


class Problem(NamedTuple):
    rows: int
    cols: int
    reach: int
    is_multi: bool
    goal: Array
    class_of: Array  # by tile
    row: Array  # by cell
    automaton: Array


class Walk(NamedTuple):
    tiles: Array  # by cell. What the blank's cell holds means nothing.
    path: Array  # [depth, field]
    codes: Array  # [depth, cell that the blank goes to, table]: those of the nodes at that depth
    addresses: Array  # [cell, table]: the entries for one node's children
    state: Array
    start: Array
    end: Array
    room: Room


_WITHOUT_TABLES = Tables(blank_heuristic(NO_TABLES, 0, 0), [])


class VariantProver:
    """A `Prover` for a solvable board of classes that is not at its goal."""

    def __init__(self, variant: Variant, board: Array, tables: Tables | None = None) -> None:
        self._variant, self._board, self._tables = variant, board, tables or _WITHOUT_TABLES
        self._problem, self._starts = _problem(variant, self._tables.heuristic.sort == ADDITIVE)
        self._tiles = np.argsort(np.argsort(board, kind="stable"))
        self._blank, self._digits = int(board.argmin()), ((variant.cells - 1).bit_length() + 1) // 2
        self._transport = transports.transport_for(variant, board)
        self.estimate = max(transports.estimate(variant, self._transport), 1)
        if variant.step == 2:
            to_home = int(
                lengths(np.array(self._blank), np.array(variant.goal.index(0)), variant.cols)
            )
            self.estimate = max(self.estimate + (self.estimate - to_home) % 2, to_home)
        self.bound = self.estimate  # `deepen` has ruled out all below it
        self.nodes = 0  # of `deepen`
        self.iterations: list[int] = []
        self._part, self._room = Part(), room_for(self._tables.heuristic)

    def open(self, part: Part) -> None:
        heuristic, depths = self._tables.heuristic, part.bound + 1
        path = np.empty((depths, FIELDS), np.int64)
        path[0, BLANK], path[0, AXES] = self._blank, VERTICAL | SIDEWAYS
        path[0, RUN] = self._starts[self._blank] if heuristic.sort == ADDITIVE else 0
        codes = np.empty((depths + 1, *heuristic.weights.shape), np.int64)
        if heuristic.sort != NO_TABLES:
            codes[0, self._blank] = (heuristic.weights[self._tiles] * heuristic.factors).sum(axis=0)
        limits = self._cells_of(part.start), self._cells_of(part.end)
        state, addresses = np.zeros(5, np.int64), np.empty_like(heuristic.weights)
        self._walk = Walk(self._tiles.copy(), path, codes, addresses, state, *limits, self._room)
        self._moving = Transport(*self._transport[:3], *map(np.copy, self._transport[3:]))
        self._part, self._outcome = part, PAUSED

    def advance(self, work: int) -> bool:
        tables = self._problem, self._tables.heuristic, self._moving
        self._outcome = _search(*tables, self._walk, self._part.bound, work)
        return self._outcome != PAUSED

    def solution(self) -> Array | None:
        """The blank's single steps."""
        if self._outcome != FOUND:
            return None
        return steps_between(self._walk.path[: self._part.bound + 1, BLANK], self._variant.cols)

    def position(self) -> tuple[str, int]:
        depth, nodes, midway = self._walk.state[[DEPTH, NODES, MIDWAY]].tolist()
        if self._outcome == EXHAUSTED:
            return self._part.end, nodes
        digits = self._walk.path[1 : depth + midway + 1, BLANK, None] >> self._shifts() & 3
        return max((digits + ord("0")).astype(np.uint8).tobytes().decode(), self._part.start), nodes

    def deepen(self, work: int) -> Array | None:
        """Go on through whole iterations. The solution, if this work finds it."""
        while True:
            if self._part.bound != self.bound:
                self.open(Part(self.bound))
            before = int(self._walk.state[NODES])
            self.advance(work)
            self.nodes += (spent := int(self._walk.state[NODES]) - before)
            if self._outcome != EXHAUSTED:
                return self.solution()
            self.iterations.append(int(self._walk.state[NODES]))
            work, self.bound = work - spent, self.bound + self._variant.step

    def _shifts(self) -> Array:
        return 2 * np.arange(self._digits)[::-1]

    def _cells_of(self, path: str) -> Array:
        """A path may end in the middle of a move. It then stands for the first that begins so."""
        if path == END:
            return np.array([NOWHERE, STOP, STOP])
        digits = np.frombuffer((path + "0" * (-len(path) % self._digits)).encode(), np.uint8) & 3
        cells = (digits.reshape(-1, self._digits) << self._shifts()).sum(axis=1)
        return np.append(cells, [STOP, STOP])


@functools.lru_cache(maxsize=16)
def _problem(variant: Variant, prunes_runs: bool) -> tuple[Problem, Array]:
    """And the automaton's first state, by the blank's cell."""
    rows, cols = variant.rows, variant.cols
    machine = _automaton(rows, cols, PRUNING_DEPTH) if prunes_runs else _automaton(2, 2, 1)
    board = variant.goal_array(), class_of_tiles(variant), np.arange(variant.cells) // cols
    return Problem(rows, cols, variant.reach, variant.is_multi, *board, machine[1]), machine[0]


@functools.cache
def _automaton(rows: int, cols: int, depth: int) -> tuple[Array, Array]:
    table = automaton.build_automaton(rows, cols, depth, lambda _: None)
    return table["starts"], table["next"]


@kernel
def _search(
    problem: Problem, heuristic: Heuristic, transport: Transport, walk: Walk, bound: int, work: int
) -> int:
    """It starts, and pauses, on a node that it has reached but not yet looked at.

    Without tables it may also pause before a child: along a long line, trying all takes seconds.
    """
    depth, nodes = walk.state[DEPTH], walk.state[NODES]
    on_start, on_end = walk.state[ON_START], walk.state[ON_END]
    node, outcome = beyond(pointer(walk.path), depth * FIELDS), PAUSED
    has_tables, is_new = heuristic.sort != NO_TABLES, walk.state[MIDWAY] == 0
    while True:
        if is_new:
            if depth == bound and _is_goal(problem, walk, node[BLANK]):
                outcome = FOUND if on_start != depth or walk.start[depth] == STOP else PAUSED
            if outcome == FOUND or work <= 0:
                break
            is_new, work, nodes = False, work - 1, nodes + 1
            node[FIRST], node[LAST] = 0, len(walk.tiles) - 1 if depth < bound else -1
            if on_start == depth and walk.start[depth] != STOP:
                node[FIRST], nodes = walk.start[depth], nodes - 1  # it only leads to the range
            if on_end == depth:
                node[LAST] = min(node[LAST], walk.end[depth] - (walk.end[depth + 1] == STOP))
            below, left = UNSURE, bound - depth
            if 0 < left <= heuristic.probed_moves and on_start != depth != on_end and depth:
                codes = beyond(
                    pointer(walk.codes),
                    (depth * len(walk.tiles) + node[BLANK]) * len(heuristic.tables),
                )
                below = probe(
                    heuristic, walk.room, problem.cols, node[BLANK], node[AXES], left, codes
                )
            if below != UNSURE:
                node[LAST], work, nodes = -1, work - below, nodes + below
            elif has_tables and left:
                node[ALLOWED] = _judge(problem, heuristic, walk, node, depth, left - 1)
        blank = node[BLANK]
        if has_tables:
            target = lowest_one(node[ALLOWED] >> min(node[FIRST], 63)) + node[FIRST]
        else:
            target = _next_target(problem, node, node[BLANK - FIELDS] if depth else NOWHERE)
        if target > node[LAST]:
            if depth == 0:
                outcome = EXHAUSTED
                break
            on_start = PAST if on_start >= depth else on_start
            depth, node = depth - 1, beyond(node, -FIELDS)
            _slide(problem, transport, walk, blank, node[BLANK], has_tables)
            continue
        if not has_tables and work <= 0:
            node[FIELDS + BLANK] = target  # for `position`
            break
        node[FIRST] = target + 1
        axis = _slide(problem, transport, walk, blank, target, has_tables)
        if not has_tables:
            work -= problem.reach >> 2  # long lines take longer
            if not _may_arrive(problem, transport, axis, bound - depth - 1):
                _slide(problem, transport, walk, target, blank, has_tables)
                continue
        on_start += on_start == depth and target == walk.start[depth]
        on_end += on_end == depth and target == walk.end[depth]
        run, depth, node, is_new = node[RUN], depth + 1, beyond(node, FIELDS), True
        node[BLANK], node[AXES] = target, VERTICAL | SIDEWAYS
        if problem.is_multi:
            node[AXES] = VERTICAL + SIDEWAYS - axis
        if heuristic.sort == ADDITIVE:
            move = (target >= blank - 1) + (target > blank) + (target > blank + 1)
            node[RUN] = pointer(problem.automaton)[4 * (run >> STATE_SHIFT) + move]
    walk.state[DEPTH], walk.state[NODES], walk.state[MIDWAY] = depth, nodes, not is_new
    walk.state[ON_START], walk.state[ON_END] = on_start, on_end
    return outcome


@step
def _is_goal(problem: Problem, walk: Walk, blank: int) -> bool:
    walk.tiles[blank] = 0
    for cell in range(len(walk.tiles)):
        if problem.goal[cell] != ANY and problem.goal[cell] != problem.class_of[walk.tiles[cell]]:
            return False
    return True


@step
def _slide(
    problem: Problem, transport: Transport, walk: Walk, blank: int, target: int, has_tables: bool
) -> int:
    """Take the blank to a cell of its row or column. Returns the axis, as a flag."""
    tiles, row = pointer(walk.tiles), pointer(problem.row)
    is_sideways = row[blank] == row[target]
    way = 1 if target > blank else -1
    stride = way if is_sideways else way * problem.cols
    at = blank - row[blank] * problem.cols if is_sideways else row[blank]
    while blank != target:
        tiles[blank] = tiles[blank + stride]
        if not has_tables:
            shift(transport, problem.class_of[tiles[blank]], int(is_sideways), at + way, at)
        blank, at = blank + stride, at + way
    return SIDEWAYS if is_sideways else VERTICAL


@step
def _next_target(problem: Problem, node: Any, came_from: int) -> int:
    """Without tables: the lowest cell that the blank may still go to."""
    blank, cols, best = node[BLANK], problem.cols, NOWHERE
    row = problem.row[blank]
    for axis in (VERTICAL, SIDEWAYS):
        stride = cols if axis == VERTICAL else 1
        before = row if axis == VERTICAL else blank - row * cols
        after = (problem.rows if axis == VERTICAL else cols) - 1 - before
        cell = blank - min(before, problem.reach) * stride
        if cell < node[FIRST]:
            cell += (node[FIRST] - cell + stride - 1) // stride * stride
        while cell == blank or cell == came_from:  # noqa: SIM109
            cell += stride
        if node[AXES] & axis and cell <= blank + min(after, problem.reach) * stride:
            best = min(best, cell)
    return best


@step
def _may_arrive(problem: Problem, transport: Transport, axis: int, left: int) -> bool:
    """Without tables, after a move along this axis."""
    if not problem.is_multi:
        return bool(transport.total[0] <= left)
    same = int(axis == SIDEWAYS)
    return busiest(transport, same) <= left // 2 and busiest(transport, 1 - same) <= (left + 1) // 2


@step
def _judge(
    problem: Problem, heuristic: Heuristic, walk: Walk, node: Any, depth: int, left: int
) -> int:
    """Work out the children's codes, and return a bit for each that the tables allow.

    All entries are asked for before any is read, so that the waits for memory overlap.
    """
    blank, cols, count = node[BLANK], problem.cols, len(heuristic.tables)
    row = pointer(problem.row)[blank]
    codes = beyond(pointer(walk.codes), depth * len(walk.tiles) * count)
    children, asked, allowed = beyond(codes, len(walk.tiles) * count), 0, 0
    for move in range(4):
        is_vertical = move == 0 or move == 3
        stride = (cols if is_vertical else 1) * (1 if move > 1 else -1)
        steps = row if is_vertical else blank - row * cols
        if move > 1:
            steps = (problem.rows if is_vertical else cols) - 1 - steps
        if heuristic.sort == ADDITIVE:
            steps = node[RUN] >> ALLOWED_SHIFT + 3 - move & 1
        elif not node[AXES] & (VERTICAL if is_vertical else SIDEWAYS):
            steps = 0
        cell, before = blank, beyond(codes, blank * count)
        for _ in range(steps):
            after = beyond(children, (cell + stride) * count)
            _ask(heuristic, walk, cell, cell + stride, before, after)
            cell, before, asked = cell + stride, after, asked | 1 << cell + stride
    while asked:
        cell, asked = lowest_one(asked), asked & asked - 1
        is_vertical = pointer(problem.row)[cell] != row
        needed = _needed(heuristic, beyond(pointer(walk.addresses), cell * count), is_vertical)
        allowed |= int(needed <= left) << cell
    return allowed


@step
def _ask(
    heuristic: Heuristic, walk: Walk, blank: int, target: int, before: Any, after: Any
) -> None:
    """Make one step in every code, and start to fetch the entries."""
    count = len(heuristic.tables)
    weights = beyond(pointer(heuristic.weights), pointer(walk.tiles)[target] * count)
    factors, addresses = pointer(heuristic.factors), beyond(pointer(walk.addresses), target * count)
    for at in range(count):
        table = beyond(pointer(heuristic.tables), at * WORDS)
        code = before[at] + weights[at] * (
            factors[blank * count + at] - factors[target * count + at]
        )
        after[at], addresses[at] = code, table[ENTRIES] + code
        if heuristic.sort == COARSE:
            place = coarse_place(table[HEADS], table[TAILS], code, factors[target * count + at] - 1)
            addresses[at] = table[ENTRIES] + place + heuristic.images[target, at]
        prefetch(addresses[at])


@step
def _needed(heuristic: Heuristic, addresses: Any, came_vertically: bool) -> int:
    """The moves that a child still needs, at least. Under `multi` it must change its axis."""
    most = total = 0
    for at in range(len(heuristic.tables)):
        table = beyond(pointer(heuristic.tables), at * WORDS)
        entry = int(np.int64(items_at(addresses[at], np.uint8)[0]))
        if heuristic.sort == COARSE:
            most = max(most, coarse_needs(table, entry, came_vertically))
        else:
            most, total = max(most, total + entry), (total + entry) * (1 - table[ENDS_SUM])
    return most
