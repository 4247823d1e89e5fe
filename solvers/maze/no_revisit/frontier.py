"""The exact method: every way that pieces of a walk can cross a moving frontier.

Layer i holds the states before the i-th cell of the sweep. Layers follow each other in one
array, and an entry is a state, then a set of bits: the counts of the tally that can reach it.

When the array is full, the newest layer moves to its front and the older ones are lost. A proof
of "no" needs none of them. To trace a walk back, the lost layers are built again.
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import is_raised, step
from puzzlemill.solvers.maze.bfs import shift_of
from puzzlemill.solvers.maze.no_revisit.layout import (
    NO_WALK,
    OPEN,
    UNKNOWN,
    WALK,
    MazeGrid,
    colour_of,
    should_stop,
    toggle_link,
)
from puzzlemill.solvers.maze.no_revisit.plugs import DEAD, Site, first_misses, plugs_at, successors
from puzzlemill.solvers.maze.no_revisit.sweep import Sweep, Tally, choose_tally, site_at

GAVE_UP = -1
VACANT = -1
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Store(NamedTuple):
    entries: Array  # int64
    slots: Array  # int32: a hash table of where each state of the newest layer is


class TallyRule(NamedTuple):
    """What one cell does to the tally, and the counts that can still end at its target."""

    if_missed: int
    if_taken: int
    least: int
    most: int


@step
def decide(maze: MazeGrid, sweep: Sweep, store: Store, starts: Array, flag: Array) -> int:
    """Link a walk of the time, or prove that there is none. Layer i begins at `starts[i]`."""
    tally = choose_tally(maze, sweep)
    width = 2 + tally.target // 64
    layer, state, count = len(sweep.order), 0, tally.target
    while layer:
        oldest = _build_layers(maze, sweep, tally, store, starts, layer, flag)
        if oldest == GAVE_UP:
            return UNKNOWN
        if layer == len(sweep.order):
            # With no cell to come, only a finished walk with the very target is left.
            if starts[layer] == starts[layer + 1]:
                return NO_WALK
            for cell in sweep.order:
                maze.cells[cell] = OPEN
        while layer > oldest:
            if is_raised(flag):
                return UNKNOWN
            layer -= 1
            site = site_at(maze, sweep, layer)
            _link_outs(maze, sweep, layer, plugs_at(state, site.place, site.outs))
            entries = store.entries[starts[layer] : starts[layer + 1]]
            rule = _tally_rule(maze, tally, sweep.order[layer], 0)
            state, count = _predecessor(entries, width, site, rule, state, count)
    return WALK


@step
def _build_layers(
    maze: MazeGrid, sweep: Sweep, tally: Tally, store: Store, starts: Array, last: int, flag: Array
) -> int:
    """Build the layers up to the last, and return the oldest that is still there."""
    entries, width = store.entries, 2 + tally.target // 64
    if width > len(entries):
        return GAVE_UP
    for word in range(width):
        entries[word] = 0
    entries[1], starts[0], starts[1] = 1, 0, width
    oldest, to_come = 0, tally.cells
    for layer in range(last):
        start, size = starts[layer], starts[layer + 1] - starts[layer]
        if start + 3 * size > len(entries):  # a state has two successors at most
            for word in range(size):
                entries[word] = entries[start + word]
            oldest, start, starts[layer], starts[layer + 1] = layer, 0, 0, size
        slot_bits = 1
        while 1 << slot_bits < 3 * size // width:
            slot_bits += 1
        if 3 * size > len(entries) or 1 << slot_bits > len(store.slots) or is_raised(flag):
            return GAVE_UP
        cell = sweep.order[layer]
        to_come -= colour_of(cell, maze.stride) == tally.colour
        site, rule = site_at(maze, sweep, layer), _tally_rule(maze, tally, cell, to_come)
        slots, rest = store.slots[: 1 << slot_bits], entries[start:]
        end = _advance(rest, size, width, slots, site, rule, flag)
        if end == GAVE_UP:
            return GAVE_UP
        starts[layer + 2] = start + end
    return oldest


@step
def _advance(
    entries: Array, size: int, width: int, slots: Array, site: Site, rule: TallyRule, flag: Array
) -> int:
    """The layer is the first `size` words. Put the next behind it, and return where that ends."""
    for place in range(len(slots)):
        slots[place] = VACANT
    end, mask = size, len(slots) - 1
    for number in range(size // width):
        if should_stop(flag, number):
            return GAVE_UP
        entry = number * width
        following = successors(entries[entry], site)
        for choice in range(2):
            state = following[choice]
            added = _added(entries[entry], site, rule, choice)
            if state == DEAD or not _copy_counts(entries, entry, end, width, added, rule):
                continue
            slot = np.int64(np.uint64(state) * GOLDEN_RATIO >> np.uint64(33)) & mask
            while slots[slot] != VACANT and entries[slots[slot]] != state:
                slot = slot + 1 & mask
            if slots[slot] == VACANT:
                entries[end], slots[slot] = state, end
                end += width
            else:
                for word in range(1, width):
                    entries[slots[slot] + word] |= entries[end + word]
    return end


@step
def _copy_counts(
    entries: Array, source: int, copy: int, width: int, added: int, rule: TallyRule
) -> bool:
    """Add 0 or 1 to each count, keep those that can reach the target, and say if any can."""
    carry = kept = 0
    for word in range(1, width):
        counts, base = np.int64(entries[source + word]), 64 * (word - 1)
        useful = _bits_from(rule.least - base) & ~_bits_from(rule.most + 1 - base)
        entries[copy + word] = (counts << added | carry) & useful
        kept |= entries[copy + word]
        carry = int(counts >> 63 & added)
    return kept != 0


@step
def _bits_from(place: int) -> int:
    return -1 << max(place, 0) if place < 64 else 0


@step
def _tally_rule(maze: MazeGrid, tally: Tally, cell: int, to_come: int) -> TallyRule:
    counted = int(colour_of(cell, maze.stride) == tally.colour)
    if_missed = counted if tally.counts_misses else 0
    return TallyRule(if_missed, counted - if_missed, tally.target - to_come, tally.target)


@step
def _added(state: int, site: Site, rule: TallyRule, choice: int) -> int:
    return rule.if_missed if choice == 0 and first_misses(state, site) else rule.if_taken


@step
def _predecessor(
    entries: Array, width: int, site: Site, rule: TallyRule, state: int, count: int
) -> tuple[int, int]:
    for entry in range(0, len(entries), width):
        following = successors(entries[entry], site)
        for choice in range(2):
            if following[choice] == state:
                before = count - _added(entries[entry], site, rule, choice)
                if before >= 0 and entries[entry + 1 + before // 64] >> before % 64 & 1:
                    return entries[entry], before
    raise AssertionError("a state of the frontier has no predecessor")


@step
def _link_outs(maze: MazeGrid, sweep: Sweep, layer: int, plugs: int) -> None:
    cell = sweep.order[layer]
    for direction in (sweep.across, sweep.along):
        if maze.cells[cell + shift_of(direction, maze.stride)]:
            if plugs & 3:
                toggle_link(maze.cells, maze.stride, cell, direction)
            plugs >>= 2
