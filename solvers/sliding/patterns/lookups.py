"""Looking bundles up in the pattern tables.

A lookup is a chain of reads, each of which may miss a cache. So it goes in stages, and each stage
works on the bundle that the one before has just left. The entries of a view are asked for in one
pass and read in the next, which leaves memory the time to answer. Nodes that a view rules out cost
the later views no memory access.
"""

from typing import Any

import numpy as np

from puzzlemill.solvers.kernels import step
from puzzlemill.solvers.sliding.patterns.bundles import (
    BLANK,
    BLOCK_WORD,
    DISTANCE,
    ENTRY,
    KEY,
    LEFT,
    MOVED,
    MOVER,
    NEXT_RUN,
    ROW_SIZE,
    RUN,
    SLOTS,
    get,
    list_children,
    prefetch_states,
    put,
)
from puzzlemill.solvers.sliding.patterns.heuristic import (
    BITS,
    CELL_BITS,
    END_PATTERN,
    FIRST_PATTERN,
    IMAGES,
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
ROW_START, BLOCK = ROW_SIZE, BLANK


@step
def judge(heuristic: Heuristic, bundles: Any, size: int, count: int) -> None:
    """Update every view of so many bundles, `size` apart, and rule out what passes the bound."""
    views = items_at(heuristic.views, np.int64)
    for number in range(heuristic.view_count):
        view = beyond(views, number * VIEW_WORDS)
        for at in range(count + 4):
            bundle = beyond(bundles, at * size)
            if at < count:
                if number:
                    _read(beyond(view, -VIEW_WORDS), bundle)
                _slide(heuristic, view, bundle)
            if 0 <= at - 1 < count:
                _rank(heuristic, beyond(bundle, -size))
            if 0 <= at - 2 < count:
                words = beyond(bundle, BLOCK_WORD * LANES - 2 * size)
                for lane in range(LANES):
                    prefetch(heuristic.blocks + 4 * words[lane])
            if 0 <= at - 3 < count:
                _address(heuristic, beyond(bundle, -3 * size))
            if at >= 4:
                for lane in range(LANES):
                    prefetch(_entries(beyond(bundle, -4 * size))[lane])
    for at in range(count):
        _read(beyond(views, (heuristic.view_count - 1) * VIEW_WORDS), beyond(bundles, at * size))
        list_children(beyond(bundles, at * size))
        prefetch_states(heuristic, beyond(bundles, at * size))


@step
def _images(heuristic: Heuristic, view: Any, run: Lanes) -> Lanes:
    """The cell of the run's blank, as each of the view's patterns has it: CELL_BITS for each."""
    cells, cell = items_at(beyond(view, IMAGES), np.int32), run >> 2 & 31
    images, first = pick(load(cells, 0), cell), LANES
    while first < heuristic.grid.cells:
        images = where(cell >= first, pick(load(cells, first), cell), images)
        first += LANES
    return images


@step
def _slide(heuristic: Heuristic, view: Any, bundle: Any) -> None:
    """Move the tile in the pattern that it belongs to."""
    sources = _images(heuristic, view, get(bundle, NEXT_RUN))
    pattern = beyond(items_at(heuristic.patterns, np.int64), view[FIRST_PATTERN] * PATTERN_WORDS)
    fields = beyond(bundle, (SLOTS + 2 * view[FIRST_PATTERN]) * LANES)
    key, slot, mover = get(fields, 0), get(fields, 1), every_lane(0)
    table, row_bytes = every_address(pattern[BITS]), every_lane(pattern[ROW_BYTES])
    distance = slot
    for number in range(1, view[END_PATTERN] - view[FIRST_PATTERN]):
        pattern = beyond(pattern, PATTERN_WORDS)
        its_key, its_slot = get(fields, 2 * number), get(fields, 2 * number + 1)
        moves = its_key >> (sources >> CELL_BITS * number & 31) & 1 != 0
        key, slot = where(moves, its_key, key), where(moves, its_slot, slot)
        mover = where(moves, CELL_BITS * number, mover)
        table = where(moves, pattern[BITS], table)
        row_bytes = where(moves, pattern[ROW_BYTES], row_bytes)
        distance += its_slot
    blank = sources >> mover & 31
    source, target = 1 << blank, 1 << (_images(heuristic, view, get(bundle, RUN)) >> mover & 31)
    before, after = ones_in(key & source - 1), ones_in((key ^ source) & target - 1)
    put(bundle, MOVED, resequenced(slot, 3 * before + 8, 3 * after + 8))
    put(bundle, KEY, key ^ (source | target))
    put(bundle, BLANK, blank)
    put(bundle, ENTRY, table)
    put(bundle, ROW_SIZE, row_bytes)
    put(bundle, MOVER, mover)
    put(bundle, DISTANCE, distance & 255)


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
    moved, key, left = get(bundle, MOVED), get(bundle, KEY), get(bundle, LEFT)
    bit = gather_from(load(_entries(bundle), 0)) >> (get(bundle, BLOCK) & 31)
    change = ((bit << 1 ^ moved - 1) & 2) - 1
    fields, mover = beyond(bundle, (SLOTS + 2 * view[FIRST_PATTERN]) * LANES), get(bundle, MOVER)
    for number in range(view[END_PATTERN] - view[FIRST_PATTERN]):
        moves = mover == CELL_BITS * number
        put(fields, 2 * number, opaque(where(moves, key, get(fields, 2 * number))))
        put(
            fields,
            2 * number + 1,
            opaque(where(moves, moved + change, get(fields, 2 * number + 1))),
        )
    distance = get(bundle, DISTANCE) + change
    put(bundle, LEFT, where(left >= distance, left, -1))


@step
def _entries(bundle: Any) -> Any:
    return items_at(beyond(bundle, ENTRY * LANES), np.int64)
