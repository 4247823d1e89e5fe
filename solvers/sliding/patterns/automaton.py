"""A finite-state machine that refuses redundant runs of moves (Taylor and Korf, 1993).

A run is redundant if a shorter run from the same cell has the same effect, or an equally long
one that comes first in the order of MOVES. The first of a board's optimal solutions holds no
such run, so the machine never refuses it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.sliding.symmetry import neighbours
from puzzlemill.solvers.tables.files import Table

# A state is packed as: its number | the moves allowed, the first highest | the blank's cell | 00
STATE_SHIFT, ALLOWED_SHIFT = 11, 7

REFUSED = -1
CELL_BITS = 5
CELLS_A_WORD = 12

Numbers = NDArray[np.int64]


class Level(NamedTuple):
    """The runs of one length that are not redundant, from every cell, in order."""

    blank: Numbers  # where the run leaves the blank
    tail: Numbers  # the run without its first move, in the level before
    child: Numbers  # [run, move] -> the longer run in the next level, or REFUSED
    caught: NDArray[np.bool_]  # a move is refused after this run that is allowed after its tail


def build_automaton(rows: int, cols: int, depth: int, progress: Callable[[float], None]) -> Table:
    """For runs of up to `depth` moves: starts[blank's cell] and next[state, move], both packed."""
    cells = rows * cols
    transitions, blank = _merge_equal_states(*_link(_explore(rows, cols, depth, progress)), cells)
    allowed = (transitions != REFUSED) @ np.array([8, 4, 2, 1])
    packed = np.arange(len(blank)) << STATE_SHIFT | allowed << ALLOWED_SHIFT | blank << 2
    return {"starts": packed[:cells].astype(np.int32), "next": packed[transitions].astype(np.int32)}


def _explore(rows: int, cols: int, depth: int, progress: Callable[[float], None]) -> list[Level]:
    cells, near = rows * cols, neighbours(rows, cols)
    boards = np.tile(np.arange(cells, dtype=np.uint8), (cells, 1))
    blank = tail = np.arange(cells)
    keys = _keys(boards, blank)
    earlier_keys = keys[:0]  # by parity, only the level before can hold a board of the next
    levels: list[Level] = []
    for length in range(depth):
        progress(length / depth)
        tails = levels[-1].child[tail] if levels else near[blank]
        run, move = np.nonzero(tails != REFUSED)
        moved, target, each = boards[run], near[blank[run], move], np.arange(len(run))
        moved[each, blank[run]], moved[each, target] = moved[each, target], moved[each, blank[run]]
        moved_keys = _keys(moved, target)
        fresh = _firsts(np.concatenate([earlier_keys, moved_keys]))[len(earlier_keys) :]
        child = np.full((len(boards), 4), REFUSED)
        child[run[fresh], move[fresh]] = np.arange(fresh.sum())
        caught = ((tails != REFUSED) & (child == REFUSED)).any(axis=1)
        levels.append(Level(blank, tail, child, caught))
        boards, blank, tail = moved[fresh], target[fresh], tails[run, move][fresh]
        earlier_keys, keys = keys, moved_keys[fresh]
    childless = np.full((len(tail), 4), REFUSED)
    return [*levels, Level(blank, tail, childless, np.zeros(len(tail), np.bool_))]


def _keys(boards: NDArray[np.uint8], blank: Numbers) -> Numbers:
    """Each board with its blank's cell, packed without loss into a few words."""
    columns = [*boards.T, blank]
    words = np.zeros((len(boards), -(-len(columns) // CELLS_A_WORD)), np.int64)
    for at, column in enumerate(columns):
        words[:, at // CELLS_A_WORD] |= column.astype(np.int64) << at % CELLS_A_WORD * CELL_BITS
    return words


def _firsts(keys: Numbers) -> NDArray[np.bool_]:
    """Which rows equal no earlier row."""
    order = np.lexsort(keys.T)
    first = np.ones(len(keys), np.bool_)
    first[order[1:]] = (keys[order[1:]] != keys[order[:-1]]).any(axis=1)
    return first


def _link(levels: list[Level]) -> tuple[Numbers, Numbers]:
    """Each state's transitions, and its blank.

    A state is a run that begins a redundant one; any other run is as good as its tail.
    """
    is_state = [level.caught for level in levels]
    for length in range(len(levels) - 2, 0, -1):
        leads_on = np.append(is_state[length + 1], False)[levels[length].child].any(axis=1)
        is_state[length] = is_state[length] | leads_on
    state_of = np.arange(len(levels[0].tail))
    is_state[0] = np.ones(len(state_of), np.bool_)
    count, transitions = len(state_of), []
    for length, longer in enumerate(levels[1:], 1):
        new = np.cumsum(is_state[length]) - 1 + count
        state_of = np.where(is_state[length], new, state_of[longer.tail])
        count += int(is_state[length].sum())
        children = levels[length - 1].child[is_state[length - 1]]
        transitions.append(np.append(state_of, REFUSED)[children])
    blanks = [level.blank[chosen] for level, chosen in zip(levels, is_state, strict=True)]
    return np.concatenate(transitions), np.concatenate(blanks)


def _merge_equal_states(
    transitions: Numbers, blank: Numbers, starts: int
) -> tuple[Numbers, Numbers]:
    """Moore's minimisation, so that the machine stays in the processor's cache."""
    group = blank + starts * (np.arange(len(blank)) >= starts)
    while True:
        finer = group
        for targets in np.append(group, REFUSED)[transitions].T:
            finer = np.unique(finer * (len(group) + 1) + targets, return_inverse=True)[1]
        if finer.max() + 1 == len(np.unique(group)):
            break
        group = finer
    members = np.unique(finer, return_index=True)[1]
    return np.append(finer, REFUSED)[transitions[members]], blank[members]
