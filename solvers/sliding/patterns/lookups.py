"""Looking bundles up in the pattern tables.

A lookup is a chain of reads, each of which may miss a cache. So it goes in stages, and each stage
works on the bundle that the one before has just left. The entries of a view are asked for in one
pass and read in the next, which leaves memory the time to answer. Nodes that a view rules out cost
the later views no memory access.
"""

from typing import Any

import numpy as np

from puzzlemill.solvers.compiling import step
from puzzlemill.solvers.sliding.patterns.bundles import (
    BLANK,
    DISTANCE,
    ENTRY,
    KEY,
    LEFT,
    MOVED,
    NEXT_RUN,
    ROW_SIZE,
    RUN,
    SCORE,
    SLOTS,
    TARGET,
    get,
    list_children,
    prefetch_states,
    put,
)
from puzzlemill.solvers.sliding.patterns.heuristic import (
    BITS,
    END_PATTERN,
    FIRST_PATTERN,
    IMAGE,
    PATTERN_WORDS,
    ROW_BYTES,
    VIEW_WORDS,
    Heuristic,
)
from puzzlemill.solvers.sliding.patterns.indexing import block_in
from puzzlemill.solvers.sliding.patterns.lanes import (
    LANES,
    Lanes,
    every_address,
    every_lane,
    gather,
    gather_from,
    load,
    ones_in,
    opaque,
    pick,
    where,
)
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, prefetch
from puzzlemill.solvers.sliding.patterns.orders import HALF_BITS, resequenced

# A stage writes over the notes that it has used up.
BLOCK_WORD, ROW_START, BLOCK = KEY, ROW_SIZE, BLANK


@step
def judge(heuristic: Heuristic, bundles: Any, size: int, count: int) -> None:
    """Update every view of so many bundles, `size` apart, and rule out what passes the bound."""
    views = items_at(heuristic.views, np.int64)
    for number in range(heuristic.view_count):
        view = beyond(views, number * VIEW_WORDS)
        for at in range(count + 3):
            bundle = beyond(bundles, at * size)
            if at < count:
                if number:
                    _read(beyond(view, -VIEW_WORDS), bundle)
                _slide(heuristic, view, bundle)
            if 0 <= at - 1 < count:
                _rank(heuristic, beyond(bundle, -size))
            if 0 <= at - 2 < count:
                _address(heuristic, beyond(bundle, -2 * size))
            if at >= 3:
                for lane in range(LANES):
                    prefetch(_entries(beyond(bundle, -3 * size))[lane])
    for at in range(count):
        _read(beyond(views, (heuristic.view_count - 1) * VIEW_WORDS), beyond(bundles, at * size))
        list_children(beyond(bundles, at * size))
        prefetch_states(heuristic, beyond(bundles, at * size))


@step
def _cell_in_view(heuristic: Heuristic, view: Any, run: Lanes) -> Lanes:
    """The cell of the run's blank, in the view."""
    cells, cell = items_at(beyond(view, IMAGE), np.int32), run >> 2 & 31
    image, first = pick(load(cells, 0), cell), LANES
    while first < heuristic.grid.cells:
        image = where(cell >= first, pick(load(cells, first), cell), image)
        first += LANES
    return image


@step
def _slide(heuristic: Heuristic, view: Any, bundle: Any) -> None:
    """Move the tile in the pattern that it belongs to."""
    blank = _cell_in_view(heuristic, view, get(bundle, NEXT_RUN))
    source, target = 1 << blank, 1 << _cell_in_view(heuristic, view, get(bundle, RUN))
    key = slot = row_bytes = distance = every_lane(0)
    table = every_address(0)
    for number in range(view[FIRST_PATTERN], view[END_PATTERN]):
        pattern = beyond(items_at(heuristic.patterns, np.int64), number * PATTERN_WORDS)
        its_key, its_slot = get(bundle, SLOTS + 2 * number), get(bundle, SLOTS + 2 * number + 1)
        moves = its_key & source != 0
        put(bundle, SLOTS + 2 * number, where(moves, its_key ^ (source | target), its_key))
        key, slot = where(moves, its_key, key), where(moves, its_slot, slot)
        table = where(moves, pattern[BITS], table)
        row_bytes = where(moves, pattern[ROW_BYTES], row_bytes)
        distance += its_slot & 255
    before, after = ones_in(key & source - 1), ones_in((key ^ source) & target - 1)
    put(bundle, MOVED, resequenced(slot, 3 * before + 8, 3 * after + 8))
    put(bundle, KEY, key ^ (source | target))
    put(bundle, BLANK, blank)
    put(bundle, ENTRY, table)
    put(bundle, ROW_SIZE, row_bytes)
    put(bundle, TARGET, target)
    put(bundle, DISTANCE, distance)


@step
def _rank(heuristic: Heuristic, bundle: Any) -> None:
    key, half, sequence = get(bundle, KEY), heuristic.grid.cells >> 1, get(bundle, MOVED) >> 8
    word = gather(heuristic.high, key >> half, 4) + (get(bundle, BLANK) >> 2)
    word += gather(heuristic.low, key & (1 << half) - 1, 4)
    order = gather(heuristic.half_orders, sequence & (1 << HALF_BITS) - 1, 2)
    order += gather(heuristic.half_orders, 1 << HALF_BITS | sequence >> HALF_BITS, 2)
    alive = get(bundle, LEFT) >= 0
    put(bundle, BLOCK_WORD, where(alive, word, 0))
    put(bundle, ROW_START, where(alive, (order & 0xFFFF) * get(bundle, ROW_SIZE), 0))


@step
def _address(heuristic: Heuristic, bundle: Any) -> None:
    block = block_in(gather(heuristic.blocks, get(bundle, BLOCK_WORD), 4), get(bundle, BLANK))
    put(bundle, BLOCK, block)
    put(bundle, ENTRY, load(_entries(bundle), 0) + (get(bundle, ROW_START) + (block >> 5 << 2)))


@step
def _read(view: Any, bundle: Any) -> None:
    """The entry is bit 1 of the new distance, which is the old one plus or minus 1."""
    moved, target, left = get(bundle, MOVED), get(bundle, TARGET), get(bundle, LEFT)
    bit = gather_from(load(_entries(bundle), 0)) >> (get(bundle, BLOCK) & 31)
    change = ((bit << 1 ^ moved - 1) & 2) - 1
    for number in range(view[FIRST_PATTERN], view[END_PATTERN]):
        field = SLOTS + 2 * number
        moves = get(bundle, field) & target != 0
        put(bundle, field + 1, opaque(where(moves, moved + change, get(bundle, field + 1))))
    distance = get(bundle, DISTANCE) + change
    put(bundle, LEFT, where(left >= distance, left, -1))
    put(bundle, SCORE, get(bundle, SCORE) + distance)


@step
def _entries(bundle: Any) -> Any:
    return items_at(beyond(bundle, ENTRY * LANES), np.int64)
