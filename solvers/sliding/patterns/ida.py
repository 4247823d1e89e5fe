"""IDA* that works many nodes at a time, and still finds the first optimal solution.

"First" is by the order of MOVES. A stack is sorted in that order, first on top, and a step replaces
its top nodes by their children. That also keeps the deepest node on top. A node that survives with
no move left is the goal, so the topmost such node is the first solution, whatever the tables and
however many nodes a step takes.

Many lookups in one step hide the wait for memory, but a wide step on one board would search far
past its solution. So several boards are active at once, each with its own stack, and a step takes
a few nodes from each. A stack's *header* says whose it is and how high it stands.
"""

from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.compiling import kernel, lowest_one, step
from puzzlemill.solvers.sliding.patterns.bundles import (
    LEFT,
    MOST_CHILDREN,
    NOTES,
    branch,
    get,
    most_fields,
    read_path,
    take,
)
from puzzlemill.solvers.sliding.patterns.heuristic import Heuristic, Tables
from puzzlemill.solvers.sliding.patterns.lanes import LANES, bits_of
from puzzlemill.solvers.sliding.patterns.lookups import judge
from puzzlemill.solvers.sliding.patterns.memory import aligned, beyond, pointer
from puzzlemill.solvers.sliding.patterns.roots import make_root, plant

MOST_ACTIVE = 4
MOST_BUNDLES = 12  # in a step
NODES_A_BUNDLE = 2048  # a board takes one more bundle a step for so many nodes searched
WIDE_NODES = 1 << 13  # a stack above this height takes one bundle a step, which bounds its growth
NOBODY = -1
BOARD, HEIGHT, TAKEN, ROOT = range(4)  # the words of a header
OPEN, SOLVED, GIVEN_UP = range(3)


class Results(NamedTuple):
    bounds: Array  # proven; for a solved board, its answer
    states: Array
    moves: Array
    nodes: Array


class Ida:
    """Works through boards in order, a slice at a time, so that the caller keeps the clock."""

    def __init__(self, tables: Tables, boards: Array) -> None:
        count = len(boards)
        self.results = Results(
            np.zeros(count, np.int64),
            np.full(count, OPEN, np.uint8),
            np.zeros((count, tables.heuristic.longest), np.uint8),
            np.zeros(count, np.int64),
        )
        self._boards = boards.astype(np.uint8)
        self.start_with(tables)

    def start_with(self, tables: Tables) -> None:
        """The open boards begin anew on these tables, each from the bound that it has."""
        count, longest = self.results.moves.shape
        fields, stacks = most_fields(tables.heuristic, longest), min(count, MOST_ACTIVE)
        row = WIDE_NODES + (2 * MOST_BUNDLES + longest) * MOST_CHILDREN | LANES
        self.started = 0  # how many boards have been given a stack
        self._tables = tables
        self._headers = np.full((stacks, ROOT + fields), NOBODY, np.int64)
        self._stacks = aligned((stacks, fields, row))
        self._bundles = aligned((MOST_BUNDLES, NOTES + fields, LANES))
        self.advance(0, 0)  # compiles, before the caller's clock runs

    @property
    def active(self) -> Array:
        boards: Array = self._headers[self._headers[:, BOARD] != NOBODY, BOARD]
        return boards

    def give_up(self, board: int) -> None:
        self._headers[self._headers[:, BOARD] == board, BOARD] = NOBODY
        self.results.states[board] = GIVEN_UP

    def solution(self, board: int) -> Array:
        moves: Array = self.results.moves[board, : self.results.bounds[board]]
        return moves

    def advance(self, nodes: int, end: int) -> None:
        """Search about so many nodes. No board from `end` on is started."""
        memory = self._headers, self._stacks, self._bundles
        self.started = _advance(
            self._tables.heuristic, self._boards, *memory, self.results, self.started, end, nodes
        )


@kernel
def _advance(
    heuristic: Heuristic,
    boards: Array,
    headers: Array,
    stacks: Array,
    room: Array,
    arrays: Results,
    started: int,
    end: int,
    quota: int,
) -> int:
    row, size = stacks.shape[2], room.shape[1] * LANES
    bundles = beyond(pointer(room), NOTES * LANES)
    # Passing arrays to the steps would count references, with a lock, in the inner loop.
    results = Results(
        pointer(arrays.bounds), pointer(arrays.states), pointer(arrays.moves), pointer(arrays.nodes)
    )
    first_board, first_header = pointer(boards), pointer(headers)
    first_stack = beyond(pointer(stacks), LANES)
    header_count, header_size, stack_size = len(headers), headers.shape[1], stacks.shape[1] * row
    while quota > 0:
        busy = 0
        for at in range(header_count):
            header = beyond(first_header, at * header_size)
            while header[BOARD] == NOBODY and started < end:
                if results.states[started] == OPEN:
                    tiles = beyond(first_board, started * heuristic.grid.cells)
                    _activate(heuristic, tiles, started, header, results)
                started += 1
            busy += header[BOARD] != NOBODY
        if not busy:
            break
        count, share = 0, len(room) // busy
        for at in range(header_count):
            header, stack = (
                beyond(first_header, at * header_size),
                beyond(first_stack, at * stack_size),
            )
            if header[BOARD] != NOBODY:
                first = beyond(bundles, count * size)
                count += _take_share(heuristic, header, stack, row, share, first, size, results)
        judge(heuristic, bundles, size, count)
        quota, count = quota - count * LANES, 0
        for at in range(header_count):
            header, stack = (
                beyond(first_header, at * header_size),
                beyond(first_stack, at * stack_size),
            )
            if header[BOARD] != NOBODY:
                _put_back(
                    heuristic, header, stack, row, beyond(bundles, count * size), size, results
                )
                count += header[TAKEN]
    return started


@step
def _activate(heuristic: Heuristic, tiles: Any, board: int, header: Any, results: Results) -> None:
    estimate = make_root(heuristic, tiles, beyond(header, ROOT))
    results.bounds[board] = max(results.bounds[board], estimate)
    results.states[board] = OPEN if estimate else SOLVED
    header[BOARD], header[HEIGHT] = board if estimate else NOBODY, 0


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
    bound = results.bounds[board]
    if height == 0:
        height = plant(heuristic, beyond(header, ROOT), bound, stack, row)
    wanted = min(share, 2 + nodes[board] // NODES_A_BUNDLE) if height < WIDE_NODES else 1
    count = min(wanted, (height + LANES - 1) // LANES)
    for at in range(count):
        end = height - (count - 1 - at) * LANES
        take(heuristic, stack, row, end, bound, beyond(bundles, at * size))
    header[TAKEN], header[HEIGHT] = count, max(height - count * LANES, 0)
    nodes[board] += height - header[HEIGHT]
    return int(count)


@step
def _put_back(
    heuristic: Heuristic,
    header: Any,
    stack: Any,
    row: int,
    bundles: Any,
    size: int,
    results: Results,
) -> None:
    board, bounds = header[BOARD], results.bounds
    for at in range(header[TAKEN]):
        bundle = beyond(bundles, at * size)
        header[HEIGHT] = branch(heuristic, bundle, bounds[board], stack, row, header[HEIGHT])
        goals = bits_of(get(bundle, LEFT) == 0)
        while goals:  # the last is the topmost
            moves = beyond(results.moves, board * heuristic.longest)
            read_path(heuristic, bundle, lowest_one(goals), bounds[board], moves)
            results.states[board], header[BOARD] = SOLVED, NOBODY
            goals &= goals - 1
    if header[HEIGHT] == 0 and header[BOARD] != NOBODY:
        bounds[board] += 2
        if bounds[board] >= heuristic.longest:
            raise ValueError("the board cannot be solved")
