"""The first nodes of a search.

Tables hold one bit an entry, so a root's distances are found by walking each pattern to its goal.
"""

from typing import Any

import numpy as np

from puzzlemill.solvers.kernels import count_ones, lowest_one, step
from puzzlemill.solvers.sliding.patterns.automaton import ALLOWED_SHIFT
from puzzlemill.solvers.sliding.patterns.bundles import LATER, LEFT, RUN, SLOTS, path_field
from puzzlemill.solvers.sliding.patterns.heuristic import (
    BITS,
    CELL_BITS,
    CELL_SLOTS,
    END_PATTERN,
    FIRST_PATTERN,
    GOAL_KEY,
    IMAGES,
    PATTERN_WORDS,
    ROW_BYTES,
    VIEW_WORDS,
    Heuristic,
)
from puzzlemill.solvers.sliding.patterns.indexing import block_in, offset_of, region_of, shifted
from puzzlemill.solvers.sliding.patterns.lanes import LANES, every_lane, store
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, on_stack, prefetch
from puzzlemill.solvers.sliding.patterns.orders import HALF_BITS, IN_ORDER, MOST_TILES, resequenced

# A place in a pattern's table is four words. ENTRY is the address of its byte << 3 | its bit.
KEY, SEQUENCE, BLANK, ENTRY = range(4)
PLACE_WORDS = 4
NEIGHBOUR_WORDS = 4 * MOST_TILES * PLACE_WORDS


@step
def make_root(heuristic: Heuristic, board: Any, root: Any) -> int:
    """Fill in the root's RUN and slots. Returns the heuristic's value."""
    grid, goal_of, place = heuristic.grid, on_stack(CELL_SLOTS), on_stack(PLACE_WORDS)
    blank = best = 0
    while board[blank] != heuristic.home:
        blank += 1
    root[RUN] = items_at(heuristic.starts, np.int32)[blank]
    for at in range(heuristic.view_count):
        view = beyond(items_at(heuristic.views, np.int64), at * VIEW_WORDS)
        images, total = items_at(beyond(view, IMAGES), np.int32), 0
        for number in range(view[FIRST_PATTERN], view[END_PATTERN]):
            shift = CELL_BITS * (number - view[FIRST_PATTERN])
            for cell in range(grid.cells):
                goal_of[images[cell] >> shift & 31] = images[board[cell]] >> shift & 31
            pattern = beyond(items_at(heuristic.patterns, np.int64), number * PATTERN_WORDS)
            goal_key = pattern[GOAL_KEY]
            key, sequence, parity, placed = goal_key >> grid.cells << grid.cells, IN_ORDER, 0, 0
            for cell in range(grid.cells):
                goal = goal_of[cell]
                if goal_key >> goal & 1:
                    sequence ^= (placed ^ count_ones(goal_key & (1 << goal) - 1)) << 3 * placed
                    key, placed = key | 1 << cell, placed + 1
                    parity ^= (grid.dark >> cell ^ grid.dark >> goal) & 1
            _locate(heuristic, pattern, key, sequence, images[blank] >> shift & 31, place)
            distance = _walk_down(heuristic, pattern, place, parity)
            root[SLOTS + 2 * number], root[SLOTS + 2 * number + 1] = key, sequence << 8 | distance
            total += distance
        best = max(best, total)
    return best


@step
def plant(heuristic: Heuristic, root: Any, bound: int, stack: Any, row: int) -> int:
    """Start a stack with the root's moves, and return their number.

    The LANES nodes before the stack's start become sound ones too, since `take` looks them up.
    """
    root[LEFT], root[LATER], count = bound, 0, 0
    for field in range(path_field(heuristic, bound) + 1):
        lanes = every_lane(root[field] if field < path_field(heuristic, 0) else 0)
        store(stack, field * row - LANES, lanes)
        store(stack, field * row, lanes)
    for later in range(4):
        stack[RUN * row + count] = root[RUN] | 3 - later
        count += root[RUN] >> ALLOWED_SHIFT + later & 1
    store(stack, RUN * row - LANES, every_lane(stack[RUN * row]))
    return count


@step
def _walk_down(heuristic: Heuristic, pattern: Any, place: Any, parity: int) -> int:
    """Count the moves to the pattern's goal: the one place that has no neighbour nearer."""
    grid, neighbours = heuristic.grid, on_stack(NEIGHBOUR_WORDS)
    residue, distance = 2 * _bit_at(place) + parity, 0
    while True:
        key, end = place[KEY], 0
        region = region_of(grid, key, place[BLANK])
        for move in range(4):
            sources = shifted(grid, region, move) & key
            while sources:
                source = lowest_one(sources)
                sources &= sources - 1
                target = source - offset_of(grid, move)
                moved, sequence = _slid(key, place[SEQUENCE], source, target)
                _locate(heuristic, pattern, moved, sequence, source, beyond(neighbours, end))
                end += PLACE_WORDS
        at, nearer = 0, (residue - distance - 1) >> 1 & 1
        while at < end and _bit_at(beyond(neighbours, at)) != nearer:
            at += PLACE_WORDS
        if at == end:
            return distance
        for word in range(PLACE_WORDS):
            place[word] = neighbours[at + word]
        distance += 1


@step
def _locate(
    heuristic: Heuristic, pattern: Any, key: int, sequence: int, blank: int, place: Any
) -> None:
    half = heuristic.grid.cells >> 1
    high = items_at(heuristic.high, np.int32)[key >> half]
    low = items_at(heuristic.low, np.int32)[key & (1 << half) - 1]
    block = block_in(items_at(heuristic.blocks, np.int32)[high + low + (blank >> 2)], blank)
    halves = items_at(heuristic.half_orders, np.uint16)
    order = np.int64(halves[sequence & (1 << HALF_BITS) - 1])
    order += np.int64(halves[1 << HALF_BITS | sequence >> HALF_BITS])
    place[KEY], place[SEQUENCE], place[BLANK] = key, sequence, blank
    place[ENTRY] = (pattern[BITS] + order * pattern[ROW_BYTES] << 3) + block
    prefetch(place[ENTRY] >> 3)


@step
def _bit_at(place: Any) -> int:
    return int(items_at(place[ENTRY] >> 3, np.uint8)[0] >> (place[ENTRY] & 7) & 1)


@step
def distance_after(
    heuristic: Heuristic, view: Any, root: Any, cells: Any, length: int, entries: Any
) -> int:
    """For a view of one pattern: its distance once the blank has walked over so many more cells."""
    number, place, count = view[FIRST_PATTERN], on_stack(PLACE_WORDS), 0
    pattern = beyond(items_at(heuristic.patterns, np.int64), number * PATTERN_WORDS)
    images = items_at(beyond(view, IMAGES), np.int32)
    key, slot = root[SLOTS + 2 * number], root[SLOTS + 2 * number + 1]
    sequence, distance = slot >> 8, slot & 255
    for at in range(length):
        source, target = images[cells[at + 1]], images[cells[at]]
        if key >> source & 1:
            key, sequence = _slid(key, sequence, source, target)
            _locate(heuristic, pattern, key, sequence, source, place)
            entries[count] = place[ENTRY]
            count += 1
    for at in range(count):
        place[ENTRY] = entries[at]
        distance += ((_bit_at(place) << 1 ^ distance - 1) & 2) - 1
    return int(distance)


@step
def _slid(key: int, sequence: int, source: int, target: int) -> tuple[int, int]:
    moved = key ^ 1 << source ^ 1 << target
    before = 3 * count_ones(key & (1 << source) - 1)
    return moved, resequenced(sequence, before, 3 * count_ones(moved & (1 << target) - 1))
