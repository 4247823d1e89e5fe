"""Ruling out a whole subtree of the search under `multi`, many nodes at a time.

The search proper takes one node at a time, and so spends most of its time waiting for memory.
Nearly all subtrees hold no solution, and in those the order of the nodes does not matter. So a
*probe* takes many nodes in one step, and asks a table about all their children before it reads any
answer. Children that one table rules out cost the later tables nothing.

A node is its code in each table, and one more word, its *tag*:

    bits 32 and up       24 to 31      16 to 23                     0 to 15
    where its parent is  moves left    the flag of the axis that    where the move that made it is
                                       it must move along next      among a table's slides
"""

from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import routine, step
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, pointer, prefetch
from puzzlemill.solvers.sliding.variants.heuristic import (
    BELOW,
    ENTRIES,
    FACTOR,
    FACTOR_BITS,
    HEADS,
    IMAGE,
    MOST_CELLS,
    MOVED,
    SLIDE_WORDS,
    TAILS,
    VERTICAL_FLAG,
    WORDS,
    Heuristic,
    coarse_place,
)
from puzzlemill.solvers.sliding.variants.table import FLAG_BITS, SIDEWAYS, VERTICAL

UNSURE = -1
NODES_A_STEP = 64
MOST_CHILDREN = NODES_A_STEP * MOST_CELLS // 2
MOST_NODES = 1 << 20  # it cannot pause, so it gives up on a larger subtree

AXIS_SHIFT, LEFT_SHIFT, PARENT_SHIFT = 16, 24, 32
SLIDE, BOTH_AXES = (1 << AXIS_SHIFT) - 1, VERTICAL | SIDEWAYS
SLIDES_A_TABLE = MOST_CELLS**2 * SLIDE_WORDS


class Room(NamedTuple):
    stack: Array  # [node, table], with the tag last
    parents: Array  # likewise: the nodes of one step
    tags: Array  # of their children that no table has ruled out yet
    addresses: Array  # of those children's entries in one table


def room_for(heuristic: Heuristic) -> Room:
    sizes = (heuristic.probed_moves + 1) * MOST_CHILDREN, NODES_A_STEP
    stack, parents = (np.empty((size, len(heuristic.tables) + 1), np.int64) for size in sizes)
    return Room(stack, parents, *np.empty((2, MOST_CHILDREN), np.int64))


@routine
def probe(
    heuristic: Heuristic, room: Room, cols: int, blank: int, axis: int, left: int, codes: Any
) -> int:
    """The number of nodes below this one, or UNSURE if one of them may be next to a goal."""
    views, cells = len(heuristic.tables), len(heuristic.weights)
    stack, parents, tags = pointer(room.stack), pointer(room.parents), pointer(room.tags)
    for view in range(views):
        stack[view] = codes[view]
    stack[views] = left << LEFT_SHIFT | axis << AXIS_SHIFT | blank * SLIDE_WORDS
    height, nodes, words = 1, 0, views + 1
    while height:
        first, count = max(height - NODES_A_STEP, 0), 0
        for word in range((height - first) * words):
            parents[word] = stack[first * words + word]
        for parent in range(0, (height - first) * words, words):
            tag = parents[parent + views]
            if tag >> LEFT_SHIFT & 255 <= 1 or nodes > MOST_NODES:
                return UNSURE
            count = _list_children(tag, parent, cols, cells, tags, count)
        for view in range(views):
            count = _sift(heuristic, view, parents, tags, pointer(room.addresses), count)
        for at in range(count):
            tag, node = tags[at], beyond(stack, (first + at) * words)
            slide = beyond(pointer(heuristic.slides), tag & SLIDE)
            for view in range(views):
                node[view] = _slid(parents[(tag >> PARENT_SHIFT) + view], slide)
                slide = beyond(slide, SLIDES_A_TABLE)
            node[views] = tag
        height, nodes = first + count, nodes + count
    return nodes


@step
def _list_children(tag: int, parent: int, cols: int, cells: int, tags: Any, count: int) -> int:
    blank = (tag & SLIDE) // SLIDE_WORDS % MOST_CELLS
    col = np.int64(np.uint32(blank) % np.uint32(cols))
    is_sideways = tag >> AXIS_SHIFT & SIDEWAYS
    target, stride, end = (
        (blank - col, 1, blank - col + cols) if is_sideways else (col, cols, cells)
    )
    shared = (tag & (1 << PARENT_SHIFT) - 1 & ~SLIDE ^ BOTH_AXES << AXIS_SHIFT) - (1 << LEFT_SHIFT)
    shared |= parent << PARENT_SHIFT | blank * MOST_CELLS * SLIDE_WORDS
    while target < end:  # the blank's own cell is written too, and then written over
        tags[count] = shared | target * SLIDE_WORDS
        count, target = count + (target != blank), target + stride
    return count


@step
def _slid(code: int, slide: Any) -> int:
    return int(code & ~slide[MOVED] | (code & slide[MOVED]) * slide[FACTOR] >> FACTOR_BITS)


@step
def _sift(
    heuristic: Heuristic, view: int, parents: Any, tags: Any, addresses: Any, count: int
) -> int:
    """Keep the children that one table allows, as `coarse_needs` would. Returns their number."""
    table = beyond(pointer(heuristic.tables), view * WORDS)
    entries, heads, tails = table[ENTRIES], table[HEADS], table[TAILS]
    slides, codes = beyond(pointer(heuristic.slides), view * SLIDES_A_TABLE), beyond(parents, view)
    for at in range(count):
        slide = beyond(slides, tags[at] & SLIDE)
        code = _slid(codes[tags[at] >> PARENT_SHIFT], slide)
        addresses[at] = address = (
            entries + coarse_place(heads, tails, code, slide[BELOW]) + slide[IMAGE]
        )
        prefetch(address)
    kept, turned = 0, (table[VERTICAL_FLAG] != VERTICAL) * BOTH_AXES
    for at in range(count):
        tag, entry = tags[at], np.int64(items_at(addresses[at], np.uint8)[0])
        is_detour = entry & (tag >> AXIS_SHIFT ^ turned) & BOTH_AXES == 0
        tags[kept] = tag
        kept += (entry >> FLAG_BITS) + is_detour <= tag >> LEFT_SHIFT & 255
    return kept
