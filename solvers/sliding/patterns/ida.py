"""IDA* that works many nodes at a time, and still finds the first optimal solution.

"First" is by the order of MOVES. A stack is sorted in that order, first on top, and a step replaces
its top nodes by their children. That also keeps the deepest node on top. A node that survives with
no move left is the goal, so the topmost such node is the first solution, whatever the tables and
however many nodes a step takes.

Many lookups in one step hide the wait for memory, but a wide step on one board would search far
past its solution. So several boards are active at once, each with its own stack, and a step takes
a few nodes from each. A stack's *header* says whose it is and how high it stands.

A search that is stopped resumes from the path of its top node. Wide steps have by then looked at
some nodes that come later. Each node carries their number, so that none is counted twice.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, lowest_one, step
from puzzlemill.solvers.search import Part
from puzzlemill.solvers.sliding.patterns.bundles import (
    LATER,
    LEFT,
    MOST_CHILDREN,
    MOVES_A_FIELD,
    NOTES,
    RUN,
    branch,
    get,
    most_fields,
    path_field,
    put,
    read_path,
    take,
)
from puzzlemill.solvers.sliding.patterns.heuristic import Heuristic, Tables
from puzzlemill.solvers.sliding.patterns.lanes import LANES, bits_of, lane_numbers
from puzzlemill.solvers.sliding.patterns.lookups import judge
from puzzlemill.solvers.sliding.patterns.memory import aligned, beyond, pointer
from puzzlemill.solvers.sliding.patterns.roots import make_root, plant
from puzzlemill.solvers.sliding.provers import STOP, moves_of, path_of

MOST_ACTIVE = 4
MOST_BUNDLES, LONE_BUNDLES = 12, 24  # in a step: of several boards, and of one alone
NODES_A_BUNDLE = 2048  # a board takes one more bundle a step for so many nodes searched
WIDE_NODES = 1 << 13  # a stack above this height takes one bundle a step, which bounds its growth
NOBODY = -1
# The words of a header. SEEKING is 1 while the top node lies on the way to the range's start. From
# MARKS on stand the board's nodes when this iteration began, and when the ones before it did.
BOARD, HEIGHT, TAKEN, SEEKING, MARKS = range(5)
ROOT = MARKS + 4
OPEN, SOLVED, STOPPED = range(3)
BEFORE, ON_THE_WAY, NOT_BEFORE = range(3)  # where a node lies, seen from a path


class Results(NamedTuple):
    bounds: Array  # proven; for a solved board, its answer
    states: Array
    moves: Array
    nodes: Array
    ceilings: Array  # a board whose bound passes this is STOPPED


class Range(NamedTuple):
    """Limits the search to one iteration, and to the paths from `start` up to `end`."""

    applies: bool
    start: Array
    end: Array


class Ida:
    """Works through boards in order, a slice at a time, so that the caller keeps the clock."""

    def __init__(self, tables: Tables, boards: Array) -> None:
        count = len(boards)
        self.results = Results(
            np.zeros(count, np.int64),
            np.full(count, OPEN, np.uint8),
            np.zeros((count, tables.heuristic.longest), np.uint8),
            np.zeros(count, np.int64),
            np.full(count, tables.heuristic.longest * 2, np.int64),
        )
        self.range = Range(False, moves_of(""), moves_of(""))
        self._boards = boards.astype(np.uint8)
        self.start_with(tables)

    def start_with(self, tables: Tables) -> None:
        """The open boards begin anew on these tables, each from the bound that it has."""
        count, longest = self.results.moves.shape
        fields, stacks = most_fields(tables.heuristic, longest), min(count, MOST_ACTIVE)
        bundles = MOST_BUNDLES if count > 1 else LONE_BUNDLES
        row = WIDE_NODES + (2 * bundles + longest) * MOST_CHILDREN | LANES
        self.started = 0  # how many boards have been given a stack
        self._tables = tables
        self._headers = np.full((stacks, ROOT + fields), NOBODY, np.int64)
        self._stacks = aligned((stacks, fields, row))
        self._bundles = aligned((bundles, NOTES + fields, LANES))
        self.advance(0, 0)  # compiles, before the caller's clock runs

    @property
    def active(self) -> Array:
        boards: Array = self._headers[self._headers[:, BOARD] != NOBODY, BOARD]
        return boards

    def stop(self, board: int) -> None:
        self._headers[self._headers[:, BOARD] == board, BOARD] = NOBODY
        self.results.states[board] = STOPPED

    def solution(self, board: int) -> Array:
        moves: Array = self.results.moves[board, : self.results.bounds[board]]
        return moves

    def position(self, board: int) -> tuple[str, int, tuple[int, ...]]:
        """An active board's next path, its iteration's nodes before that, and earlier sizes."""
        at = self._headers[:, BOARD].tolist().index(board)
        header, bound = self._headers[at, :ROOT].tolist(), int(self.results.bounds[board])
        top = self._stacks[at, :, LANES + header[HEIGHT] - 1].tolist()
        fields = top[most_fields(self._tables.heuristic, 0) - 1 :]
        lefts = range(bound - 1, top[LEFT] - 1, -1)
        moves = [fields[left // MOVES_A_FIELD] >> 2 * (left % MOVES_A_FIELD) for left in lefts]
        path = "".join(["0123"[move & 3] for move in (*moves, top[RUN])])
        marks = [mark for mark in reversed(header[MARKS:]) if mark != NOBODY]
        nodes = int(self.results.nodes[board]) - marks[-1] - top[LATER]
        return path, nodes, tuple(later - earlier for earlier, later in pairwise(marks))

    def advance(self, nodes: int, end: int) -> None:
        """Search about so many nodes. No board from `end` on is started."""
        memory = self._boards, self._headers, self._stacks, self._bundles, self.results
        self.started = advance_boards(
            self._tables.heuristic, *memory, self.range, self.started, end, nodes
        )


class TableProver:
    """A `Prover` for a board that is not its goal."""

    def __init__(self, tables: Tables, board: Array) -> None:
        self._ida = Ida(tables, board[None])
        self._ida.advance(0, 1)
        self.estimate = int(self._ida.results.bounds[0])

    def open(self, part: Part) -> None:
        ida, self._part = self._ida, part
        ida.stop(0)
        ida.results.bounds[0], ida.results.states[0], ida.results.nodes[0] = part.bound, OPEN, 0
        ida.started, ida.range = 0, Range(True, moves_of(part.start), moves_of(part.end))

    def advance(self, work: int) -> bool:
        self._ida.advance(work, 1)
        return bool(self._ida.results.states[0] != OPEN)

    def solution(self) -> Array | None:
        return self._ida.solution(0) if self._ida.results.states[0] == SOLVED else None

    def position(self) -> tuple[str, int]:
        if self._ida.results.states[0] == OPEN:
            path, nodes, _ = self._ida.position(0)
            return max(path, self._part.start), nodes
        moves = self.solution()
        return self._part.end if moves is None else path_of(moves), int(self._ida.results.nodes[0])


@kernel
def advance_boards(
    heuristic: Heuristic,
    boards: Array,
    headers: Array,
    stacks: Array,
    room: Array,
    arrays: Results,
    limits: Range,
    started: int,
    end: int,
    quota: int,
) -> int:
    row, size = stacks.shape[2], room.shape[1] * LANES
    bundles = beyond(pointer(room), NOTES * LANES)
    # Passing arrays to the steps would count references, with a lock, in the inner loop.
    results = Results(
        pointer(arrays.bounds),
        pointer(arrays.states),
        pointer(arrays.moves),
        pointer(arrays.nodes),
        pointer(arrays.ceilings),
    )
    paths = Range(limits.applies, pointer(limits.start), pointer(limits.end))
    first_board, first_header = pointer(boards), pointer(headers)
    first_stack = beyond(pointer(stacks), LANES)
    header_size, stack_size = headers.shape[1], stacks.shape[1] * row
    while True:
        busy = 0
        for at in range(len(headers)):
            header = beyond(first_header, at * header_size)
            stack = beyond(first_stack, at * stack_size)
            while header[BOARD] == NOBODY and started < end:
                if results.states[started] == OPEN:
                    tiles = beyond(first_board, started * heuristic.grid.cells)
                    _activate(heuristic, tiles, started, header, paths, results)
                started += 1
            if header[BOARD] != NOBODY and header[HEIGHT] == 0:
                _begin_iteration(heuristic, header, stack, row, paths, results)
            busy += header[BOARD] != NOBODY
        if not busy or quota <= 0:
            return started
        count, share = 0, len(room) // busy
        for at in range(len(headers)):
            header = beyond(first_header, at * header_size)
            if header[BOARD] != NOBODY:
                stack, first = beyond(first_stack, at * stack_size), beyond(bundles, count * size)
                count += _take_share(heuristic, header, stack, row, share, first, size, results)
        judge(heuristic, bundles, size, count)
        quota, count = quota - count * LANES, 0
        for at in range(len(headers)):
            header = beyond(first_header, at * header_size)
            if header[BOARD] != NOBODY:
                stack, first = beyond(first_stack, at * stack_size), beyond(bundles, count * size)
                _put_back(heuristic, header, stack, row, first, size, paths, results)
                count += header[TAKEN]


@step
def _activate(
    heuristic: Heuristic, tiles: Any, board: int, header: Any, paths: Range, results: Results
) -> None:
    estimate = make_root(heuristic, tiles, beyond(header, ROOT))
    if not paths.applies:
        results.bounds[board] = max(results.bounds[board], estimate)
    results.states[board] = OPEN if estimate else SOLVED
    header[BOARD], header[HEIGHT] = board if estimate else NOBODY, 0
    for mark in range(MARKS, ROOT):
        header[mark] = NOBODY
    _stop_above_ceiling(board, header, results)


@step
def _stop_above_ceiling(board: int, header: Any, results: Results) -> None:
    if results.bounds[board] > results.ceilings[board]:
        results.states[board], header[BOARD] = STOPPED, NOBODY


@step
def _begin_iteration(
    heuristic: Heuristic, header: Any, stack: Any, row: int, paths: Range, results: Results
) -> None:
    bound = results.bounds[header[BOARD]]
    if bound >= heuristic.longest:
        raise ValueError("the board cannot be solved")
    for mark in range(ROOT - 1, MARKS, -1):
        header[mark] = header[mark - 1]
    header[MARKS] = results.nodes[header[BOARD]]
    header[HEIGHT] = plant(heuristic, beyond(header, ROOT), bound, stack, row)
    header[SEEKING] = paths.applies
    if paths.applies:
        _trim(heuristic, header, stack, row, True, paths, results)


@step
def _take_share(
    heuristic: Heuristic,
    header: Any,
    stack: Any,
    row: int,
    share: int,
    bundles: Any,
    size: int,
    results: Results,
) -> int:
    board, height, nodes = header[BOARD], header[HEIGHT], results.nodes
    wanted = min(share, 2 + nodes[board] // NODES_A_BUNDLE) if height < WIDE_NODES else 1
    count = min(wanted, (height + LANES - 1) // LANES)
    rest = max(height - count * LANES, 0)
    for at in range(count):
        end, bundle = height - (count - 1 - at) * LANES, beyond(bundles, at * size)
        take(heuristic, stack, row, end, results.bounds[board], bundle)
        put(bundle, LATER, get(bundle, LATER) + lane_numbers() + (end - LANES - rest))
    header[TAKEN], header[HEIGHT] = count, rest
    nodes[board] += height - rest - header[SEEKING]
    return int(count)


@step
def _put_back(
    heuristic: Heuristic,
    header: Any,
    stack: Any,
    row: int,
    bundles: Any,
    size: int,
    paths: Range,
    results: Results,
) -> None:
    board, bounds, was_emptied = header[BOARD], results.bounds, header[HEIGHT] == 0
    for at in range(header[TAKEN]):
        bundle = beyond(bundles, at * size)
        header[HEIGHT] = branch(heuristic, bundle, bounds[board], stack, row, header[HEIGHT])
        goals = bits_of(get(bundle, LEFT) == 0)
        while goals:  # the last is the topmost
            moves = beyond(results.moves, board * heuristic.longest)
            read_path(heuristic, bundle, lowest_one(goals), bounds[board], moves)
            results.states[board], header[BOARD] = SOLVED, NOBODY
            goals &= goals - 1
    if header[BOARD] == NOBODY:
        return
    if paths.applies:
        _trim(heuristic, header, stack, row, was_emptied, paths, results)
    elif header[HEIGHT] == 0:
        bounds[board] += 2
        _stop_above_ceiling(board, header, results)


@step
def _trim(
    heuristic: Heuristic,
    header: Any,
    stack: Any,
    row: int,
    has_new_bottom: bool,
    paths: Range,
    results: Results,
) -> None:
    """Drop the nodes outside the range: from the top of the stack, and from its bottom."""
    bound, height, past = results.bounds[header[BOARD]], header[HEIGHT], 0
    while header[SEEKING] and height:
        place = _place(heuristic, beyond(stack, height - 1), row, bound, paths.start)
        if place != BEFORE:
            header[SEEKING] = place == ON_THE_WAY
            break
        height -= 1
    while has_new_bottom and past < height:
        if _place(heuristic, beyond(stack, past), row, bound, paths.end) != NOT_BEFORE:
            break
        past += 1
    header[HEIGHT] = height - past
    for field in range(path_field(heuristic, bound) + 1 if past else 0):
        for at in range(field * row, field * row + height - past):
            stack[at] = stack[at + past]
    if height == past:
        results.states[header[BOARD]], header[BOARD] = STOPPED, NOBODY


@step
def _place(heuristic: Heuristic, node: Any, row: int, bound: int, path: Any) -> int:
    depth = bound - node[LEFT * row] + 1
    for made in range(depth):
        left, move = bound - 1 - made, node[RUN * row] & 3
        if made < depth - 1:
            move = node[path_field(heuristic, left) * row] >> 2 * (left & 15) & 3
        if move != path[made]:
            return BEFORE if move < path[made] else NOT_BEFORE
    return NOT_BEFORE if path[depth] == STOP else ON_THE_WAY
