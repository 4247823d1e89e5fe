"""The order of work on a maze: cheap proofs, a search for a walk, then the exact method.

Stages hand over by counts of work, never by the clock. So a maze gets the same walk on a busy
machine as on an idle one.
"""

from typing import NamedTuple

from puzzlemill.solvers.columns import NEWLINE, Array
from puzzlemill.solvers.compiling import is_raised, kernel, step
from puzzlemill.solvers.grids import Grids, text_end
from puzzlemill.solvers.maze.once.detours import lengthen
from puzzlemill.solvers.maze.once.frontier import Store, decide
from puzzlemill.solvers.maze.once.layout import (
    NO_WALK,
    UNKNOWN,
    WALK,
    Maze,
    Scratch,
    lay_out,
    write_walk,
)
from puzzlemill.solvers.maze.once.proofs import STOPPED, bound_longest_walk, link_shortest_walk
from puzzlemill.solvers.maze.once.sweep import plan_sweep
from puzzlemill.solvers.maze.shortest import find_ends, parity_allows

STATES_A_TRY = 16  # this holds the first search to a part of the exact method's time
MOST_FIRST_TRIES = 10_000_000


class Effort(NamedTuple):
    """Where the stages stop."""

    first_tries: int
    states: float  # the exact method is left out if it is likely to need more
    last_tries: int  # for a search after the exact method was left out, or ran out of memory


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
            maze = Maze(
                cells[: len(text) + 2 * stride], stride, start + stride, door + stride, time
            )
            found[index] = _decide(maze, scratch, store, effort, flag)
            if found[index] == WALK:
                at = write_walk(maze, lines, at)
        lines[at] = NEWLINE
        at += 1
        offsets[index + 1] = at


@step
def _decide(maze: Maze, scratch: Scratch, store: Store, effort: Effort, flag: Array) -> int:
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
