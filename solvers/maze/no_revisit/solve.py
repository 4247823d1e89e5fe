"""Mazes without revisits: the easy ones in bulk, then the rest one by one, against the clock.

Each maze goes through three stages, until one decides it: cheap bounds (`bounds.py`), a local
search for a walk (`detours.py`), and the exact method (`frontier.py`). A stage ends after a fixed
amount of work, never by the clock, so a maze gets the same walk on a busy machine as on any.
"""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers import interpreter
from puzzlemill.solvers.answers import NONE, Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Flag
from puzzlemill.solvers.columns import NEWLINE, Array
from puzzlemill.solvers.grids import Grids, grids_of, solve_in_slices, text_end, written
from puzzlemill.solvers.kernels import is_raised, kernel, step
from puzzlemill.solvers.machine import MEMORY_VARIABLE, bytes_a_core
from puzzlemill.solvers.maze.bfs import find_ends, parity_allows
from puzzlemill.solvers.maze.kind import TIME
from puzzlemill.solvers.maze.no_revisit.bounds import (
    STOPPED,
    bound_longest_walk,
    link_shortest_walk,
)
from puzzlemill.solvers.maze.no_revisit.detours import lengthen
from puzzlemill.solvers.maze.no_revisit.frontier import Store, decide
from puzzlemill.solvers.maze.no_revisit.layout import (
    NO_WALK,
    UNKNOWN,
    WALK,
    MazeGrid,
    Scratch,
    lay_out,
    write_walk,
)
from puzzlemill.solvers.maze.no_revisit.sweep import plan_sweep
from puzzlemill.solvers.puzzles import Puzzles


class Effort(NamedTuple):
    """Where the stages stop."""

    first_tries: int
    states: float  # the exact method is left out if it is likely to need more
    last_tries: int  # for a search after the exact method was left out, or ran out of memory


IN_BULK = Effort(first_tries=4_000, states=3e4, last_tries=0)
UNTIL_STOPPED = Effort(first_tries=2**62, states=1e12, last_tries=2**62)

BULK_CELLS = 4096
BULK_STORE_BYTES = 2**21
BULK_SECONDS = 1e-4  # for a maze, on the high side
INTERPRETED_SECONDS_A_CELL = 3e-5
SEARCH_SHARE = 0.75  # of the memory cap; the rest is for the interpreter and the chunk
SCRATCH_BYTES_A_CELL = 14
TRIES_A_CELL = 200
NARROW_STATES, NARROW_STORE_BYTES = 1e7, 2**28  # enough for any maze to 8x50
MOST_STORE_BYTES = 2**34  # a place in the store is an int32

STATUS_OF = np.zeros(3, np.uint8)
STATUS_OF[[UNKNOWN, WALK, NO_WALK]] = Status.PENDING, Status.SOLVED, Status.UNSOLVABLE

STATES_A_TRY = 16  # so that the first local search takes less time than the exact method
MOST_FIRST_TRIES = 10_000_000


def solve_without_revisits(puzzles: Puzzles, budget: Budget) -> Answers:
    def in_bulk(some: Puzzles) -> Answers:
        limits = BULK_CELLS, BULK_STORE_BYTES, IN_BULK
        # A maze's size says little of its work, so the interpreter is stopped by the clock.
        seconds = interpreter.seconds_left(decide_all)
        if INTERPRETED_SECONDS_A_CELL * (some.rows * (some.cols + 1.0)).sum() < seconds:
            with budget.alarm(seconds) as flag:
                answers = decide_mazes(some, *limits, flag, interpreter.interpreted(decide_all))
            if Status.PENDING not in answers.status:
                return answers
        return decide_mazes(some, *limits, budget.cancel_flag)

    # If any maze is left over, this has compiled the kernel before that maze's clock starts.
    easy = solve_in_slices(puzzles, np.full(len(puzzles), BULK_SECONDS), budget, in_bulk)
    rest = np.flatnonzero(easy.status == Status.PENDING)
    searched: list[Answer] = []
    for row in rest:
        if budget.turn_is_over if searched or len(rest) < len(puzzles) else budget.cancelled:
            break
        searched.append(_search(puzzles.take(np.array([row])), budget))
    if not searched:
        return easy
    parts = [(np.arange(len(puzzles)), easy), (rest[: len(searched)], Answers.of(searched))]
    return Answers.gather(len(puzzles), parts)


def solve_by_effort(puzzles: Puzzles) -> Answers:
    """Stop after a fixed amount of work, so that any machine leaves the same mazes pending."""
    cells = int(((puzzles.rows + 2) * (puzzles.cols + 1)).max())
    effort = Effort(TRIES_A_CELL * cells, NARROW_STATES, 0)
    return decide_mazes(puzzles, cells, NARROW_STORE_BYTES, effort, Budget().cancel_flag)


def _search(puzzle: Puzzles, budget: Budget) -> Answer:
    rows, cols = int(puzzle.rows[0]), int(puzzle.cols[0])
    cells = (rows + 2) * (cols + 1)
    # A search counts its own memory, since several may share one process.
    taken = SCRATCH_BYTES_A_CELL * cells + TIME.of(puzzle.rules[0])
    room = int(SEARCH_SHARE * bytes_a_core()) - taken
    # A narrow maze needs far less: each cell of its width only triples the frontier's states.
    wanted = cells * 3 ** (min(rows, cols, 20) + 1) * (16 + cells // 32)
    began = time.perf_counter()
    with budget.alarm(budget.time_limit) as flag:
        answer = _search_within(puzzle, cells, min(room, wanted, MOST_STORE_BYTES), flag)
    if answer.status == Status.PENDING and not budget.cancelled:
        cause = f"no walk and no proof within {budget.time_limit:g} s; try a longer --time-limit"
        answer = Answer(Status.UNDECIDED, message=cause)
    return answer._replace(seconds=time.perf_counter() - began)


def _search_within(puzzle: Puzzles, cells: int, store_bytes: int, flag: Flag) -> Answer:
    while store_bytes > 0:
        try:
            return decide_mazes(puzzle, cells, store_bytes, UNTIL_STOPPED, flag)[0]
        except MemoryError:  # the system allows less than the cap does
            store_bytes //= 2
    cause = f"too little memory to search a maze of this size; see {MEMORY_VARIABLE}"
    return Answer(Status.UNDECIDED, message=cause)


def decide_mazes(
    puzzles: Puzzles,
    cells: int,
    store_bytes: int,
    effort: Effort,
    flag: Flag,
    run: Callable[..., None] | None = None,
) -> Answers:
    """Mazes that the effort does not settle are left pending. `run` stands in for the kernel."""
    grids = grids_of(puzzles, puzzles.rule(TIME))
    scratch = Scratch(np.empty(cells, np.uint8), *np.empty((3, cells), np.int32))
    store = Store(np.empty(store_bytes // 10, np.int64), np.empty(store_bytes // 20, np.int32))
    lines = np.empty(np.where(grids.time < cells, grids.time + 1, 1).sum(), np.uint8)
    found: Array = np.empty(len(puzzles), np.uint8)
    offsets = np.zeros(len(puzzles) + 1, np.int64)
    (run or decide_all)(
        grids, np.empty(cells, np.uint8), scratch, store, effort, flag, found, lines, offsets
    )
    answer = np.where(found == WALK, grids.time, NONE)
    answers = Answers.proven(answer, written(lines, offsets))
    answers.status[:], answers.lower_bound[:] = STATUS_OF[found], NONE
    return answers


@kernel
def decide_all(
    grids: Grids,
    cells: Array,
    scratch: Scratch,
    store: Store,
    effort: Effort,
    flag: Array,
    found: Array,
    lines: Array,
    offsets: Array,
) -> None:
    """A maze too large for `cells` gets only the proofs that need no memory."""
    at = 0
    for index in range(len(found)):
        text = grids.data[grids.offsets[index] : text_end(grids, index)]
        stride, time = grids.cols[index] + 1, grids.time[index]
        start, door = find_ends(text)
        found[index] = UNKNOWN
        if time >= grids.rows[index] * (stride - 1) or not parity_allows(start, door, stride, time):
            found[index] = NO_WALK
        elif len(text) + 2 * stride <= len(cells) and not is_raised(flag):
            lay_out(text, stride, cells)
            maze = MazeGrid(
                cells[: len(text) + 2 * stride], stride, start + stride, door + stride, time
            )
            found[index] = _decide(maze, scratch, store, effort, flag)
            if found[index] == WALK:
                at = write_walk(maze, lines, at)
        lines[at] = NEWLINE
        at += 1
        offsets[index + 1] = at


@step
def _decide(maze: MazeGrid, scratch: Scratch, store: Store, effort: Effort, flag: Array) -> int:
    length = link_shortest_walk(maze, scratch, flag)
    if length >= maze.time:
        return WALK if length == maze.time else NO_WALK
    longest = STOPPED if length == STOPPED else bound_longest_walk(maze, scratch, flag)
    if longest < maze.time:
        return UNKNOWN if longest == STOPPED else NO_WALK
    sweep = plan_sweep(maze, scratch)
    tries = 4 * maze.time + int(min(sweep.states / STATES_A_TRY, MOST_FIRST_TRIES))
    for limit in (min(tries, effort.first_tries), effort.last_tries):
        if is_raised(flag):
            break
        length = lengthen(maze, scratch, length, limit, flag)
        if length == maze.time:
            return WALK
        if sweep.states <= effort.states:
            found = decide(maze, sweep, store, scratch.third, flag)
            if found != UNKNOWN:
                return found
    return UNKNOWN
