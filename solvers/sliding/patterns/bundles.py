"""The nodes of a search, and how they are worked a vector at a time.

A node is a board and a move that is yet to be made on it. It has these fields, of 32 bits:

    RUN         the automaton's packed state, with the move in its last two bits
    LEFT        how many more moves the bound allows; negative once the node is ruled out
    LATER       how many nodes that come after it in the order of paths have been judged already
    SLOTS...    two for each pattern: its key (see indexing.py), and sequence << 8 | distance
    path...     two bits a move, at the place given by LEFT after that move

A *stack* has a long row for each field. A *bundle* is LANES nodes taken from it, with a vector for
each field and a few more for notes. `take` makes their moves, lookups.py judges them, and
`branch` puts the survivors back, once for each move that may follow.
"""

from typing import Any

import numpy as np

from puzzlemill.solvers.kernels import count_ones, step
from puzzlemill.solvers.sliding.patterns.automaton import ALLOWED_SHIFT, STATE_SHIFT
from puzzlemill.solvers.sliding.patterns.heuristic import Heuristic
from puzzlemill.solvers.sliding.patterns.lanes import (
    LANES,
    Lanes,
    bits_of,
    gather,
    lane_numbers,
    load,
    pick,
    store,
    where,
)
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, prefetch

RUN, LEFT, LATER, SLOTS = range(4)
# A bundle's notes stand before its fields. ENTRY is two vectors long.
ENTRY, _, BLANK, ROW_SIZE, BLOCK_WORD, MOVED, KEY, MOVER, DISTANCE, NEXT_RUN = range(-10, 0)
CHILDREN, CHILD_COUNT = MOVED, MOVER  # once the views are done with those
NOTES = 10
MOVES_A_FIELD = 16
MOST_CHILDREN = 3 * LANES  # of a bundle

# For each byte, the places of its set bits, a byte each.
_PLACES = np.array(
    [sorted(range(8), key=lambda bit: ~byte >> bit & 1) for byte in range(256)], np.uint8
).view(np.int64)[:, 0]


def most_fields(heuristic: Heuristic, bound: int) -> int:
    return SLOTS + 2 * heuristic.pattern_count + bound // MOVES_A_FIELD + 1


@step
def path_field(heuristic: Heuristic, left: int) -> int:
    return SLOTS + 2 * heuristic.pattern_count + (left >> 4)


@step
def get(bundle: Any, field: int) -> Lanes:
    return load(bundle, field * LANES)


@step
def put(bundle: Any, field: int, lanes: Lanes) -> None:
    store(bundle, field * LANES, lanes)


@step
def take(heuristic: Heuristic, stack: Any, row: int, end: int, bound: int, bundle: Any) -> None:
    """Make the moves of the LANES nodes before `end`. Those before the stack's start are dead."""
    nodes, path = beyond(stack, end - LANES), path_field(heuristic, 0)
    run = load(nodes, RUN * row)
    left = where(lane_numbers() >= LANES - end, load(nodes, LEFT * row) - 1, -1)
    put(bundle, RUN, run)
    put(bundle, LEFT, left)
    put(bundle, NEXT_RUN, gather(heuristic.automaton, run >> STATE_SHIFT << 2 | run & 3, 4))
    for field in range(LATER, path):
        put(bundle, field, load(nodes, field * row))
    move = (run & 3) << (left << 1 & 31)
    for field in range(path, path_field(heuristic, bound) + 1):
        put(bundle, field, load(nodes, field * row) | where(left >> 4 == field - path, move, 0))


@step
def list_children(bundle: Any) -> None:
    """Note the survivors' moves. `branch` would stall if it read them back at once."""
    allowed = where(get(bundle, LEFT) >= 0, get(bundle, NEXT_RUN) >> ALLOWED_SHIFT & 15, 0)
    children = bits_of(allowed * 0x204081 & 0x1010101)  # a byte, then a bit, for each move
    places, count = items_at(beyond(bundle, CHILDREN * LANES), np.uint8), 0
    for byte in range(LANES // 2):
        some = children >> 8 * byte & 255
        items_at(beyond(places, count), np.int64)[0] = _PLACES[some] + byte * 0x0808080808080808
        count += count_ones(some)
    bundle[CHILD_COUNT * LANES] = count


@step
def prefetch_states(heuristic: Heuristic, bundle: Any) -> None:
    """What `take` will read for the children. The lookups push it out of a small cache."""
    for lane in range(LANES):
        prefetch(heuristic.automaton + (bundle[NEXT_RUN * LANES + lane] >> STATE_SHIFT << 4))


@step
def branch(heuristic: Heuristic, bundle: Any, bound: int, stack: Any, row: int, end: int) -> int:
    """Add the children after `end`, in their parents' order, each one's first move last.

    Returns the new end. It may overwrite up to MOST_CHILDREN nodes.
    """
    run, count = get(bundle, NEXT_RUN), bundle[CHILD_COUNT * LANES]
    places = items_at(beyond(bundle, CHILDREN * LANES), np.uint8)
    for first in range(0, count, LANES):
        place, nodes = load(places, first), beyond(stack, end + first)
        store(nodes, RUN * row, pick(run, place >> 2) | place & 3 ^ 3)
        for field in range(LEFT, path_field(heuristic, bound) + 1):
            store(nodes, field * row, pick(get(bundle, field), place >> 2))
    return int(end + count)


@step
def read_path(heuristic: Heuristic, bundle: Any, lane: int, bound: int, moves: Any) -> None:
    for made in range(bound - bundle[LEFT * LANES + lane]):
        left = bound - 1 - made
        moves[made] = bundle[path_field(heuristic, left) * LANES + lane] >> 2 * (left & 15) & 3
