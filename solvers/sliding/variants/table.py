"""A variant's complete table, and the breadth-first search from its goals that fills it.

    entry:  7 6 5 4 3 2    1                        0
            distance % 63  a sideways move is best  a move up or down is best

A goal's entry is 0. Neighbours differ by one move at most, so a walk can follow distances that
have wrapped round.

Only half of the orders of distinct tiles can be solved. Their table treats two of the tiles as
alike, which halves it: once all others are home, parity has put those two in order as well.
"""

import functools
from typing import Any, NamedTuple

import numpy as np
import xxhash

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, lowest_one, read_only, step
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.metrics import MULTI, SINGLE
from puzzlemill.solvers.sliding.patterns.memory import pointer, prefetch
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, RIGHT, UP
from puzzlemill.solvers.sliding.variants.index import (
    Index,
    index_for,
    new_word,
    place_change,
    place_of,
    room,
    spell,
)
from puzzlemill.solvers.sliding.variants.variant import Variant
from puzzlemill.solvers.tables import cache

VERSION = 1

MOST_IN_MEMORY = 1 << 17  # a smaller table is built so quickly that it is not worth a file
SECONDS_AN_ENTRY = 6e-8  # roughly, to build one

VERTICAL, SIDEWAYS, FLAG_BITS = 1, 2, 2
WRAP = 63
UNSEEN = 255

SUMMARIES_A_CALL, GOAL_TILES_A_CALL = 1 << 9, 1 << 24  # between two looks at whether to stop
QUEUE = 32  # places that wait for their cache line
LONG_COLUMN = 8


class Table(NamedTuple):
    numbering: Index
    symbol_of: Array  # by class
    entries: Array
    deepest: int
    reach: int


class Layer(NamedTuple):
    """A set of places."""

    bits: Array
    summary: Array  # a bit for each word of `bits` that is not zero


def exists(variant: Variant) -> bool:
    return cache.exists(_name_of(variant), VERSION)


def load(variant: Variant, budget: Budget) -> Table:
    return _in_memory(variant) if variant.table_size <= MOST_IN_MEMORY else keep(variant, budget)


def keep(variant: Variant, budget: Budget) -> Table:
    """From the folder of tables, however small it is."""
    arrays = cache.load(_name_of(variant), VERSION, functools.partial(_fill, variant), budget)
    return _table(variant, arrays)


@functools.lru_cache(maxsize=256)
def _in_memory(variant: Variant) -> Table:
    return _table(variant, _fill(variant, lambda _: None))


def _table(variant: Variant, arrays: dict[str, Array]) -> Table:
    deepest = int(arrays["deepest"][0])
    return Table(*_numbering(variant), read_only(arrays["entries"]), deepest, variant.reach)


def _name_of(variant: Variant) -> str:
    digest = xxhash.xxh3_128_hexdigest(repr((variant.goal, variant.counts)).encode())[:20]
    return (
        f"complete-{variant.cols}x{variant.rows}-{MULTI if variant.is_multi else SINGLE}-{digest}"
    )


@functools.lru_cache(maxsize=256)
def _numbering(variant: Variant) -> tuple[Index, Array]:
    by_size = 1 + np.argsort([-count for count in variant.counts[1:]], kind="stable")
    symbol_of = np.zeros(len(variant.counts), np.int64)
    symbol_of[by_size] = np.maximum(np.arange(len(by_size)) - variant.is_halved, 0)
    counts = np.bincount(symbol_of[1:], variant.counts[1:]).astype(np.int64)
    return index_for(variant.rows, variant.cols, tuple(counts.tolist())), symbol_of


def _fill(variant: Variant, progress: cache.Progress) -> dict[str, Array]:
    index, symbol_of = _numbering(variant)
    entries, words = np.full(index.size, UNSEEN, np.uint8), index.size // 64 + 1
    layer, following = (
        Layer(np.zeros(words, np.int64), np.zeros(words // 64 + 1, np.int64)) for _ in range(2)
    )
    board, free = variant.first_goal(), np.flatnonzero(variant.goal_array() == ANY)
    while _mark_goals(index, symbol_of, board, free, entries, layer):
        progress(0.0)
    word, queue = new_word(index), np.empty(QUEUE, np.int64)
    distance, done = 0, 0
    while len(busy := np.flatnonzero(layer.summary)):
        distance += 1
        mark = distance % WRAP << FLAG_BITS
        for first in range(0, len(busy), SUMMARIES_A_CALL):
            some = busy[first : first + SUMMARIES_A_CALL]
            done += _slide_sideways(index, variant.reach, layer, some, mark, entries, following)
            progress(done / index.size)
        for first in range(0, len(busy), SUMMARIES_A_CALL):
            some, scratch = busy[first : first + SUMMARIES_A_CALL], (word, queue)
            _slide_vertically(index, variant.reach, layer, some, mark, entries, following, *scratch)
            progress(done / index.size)
        layer, following = following, layer
    return {"entries": entries, "deepest": np.array([distance - 1])}


@kernel
def _mark_goals(
    index: Index, symbol_of: Array, board: Array, free: Array, entries: Array, layer: Layer
) -> bool:
    """Go through the orders of the tiles on the free cells. True if there are more to come."""
    for _ in range(GOAL_TILES_A_CALL // index.cells):
        _reach(entries, layer, place_of(index, pointer(board), pointer(symbol_of)), 0)
        turn = len(free) - 2
        while turn >= 0 and board[free[turn]] >= board[free[turn + 1]]:
            turn -= 1
        if turn < 0:
            return False
        higher = len(free) - 1
        while board[free[higher]] <= board[free[turn]]:
            higher -= 1
        board[free[turn]], board[free[higher]] = board[free[higher]], board[free[turn]]
        for at in range((len(free) - 1 - turn) // 2):
            left, right = free[turn + 1 + at], free[len(free) - 1 - at]
            board[left], board[right] = board[right], board[left]
    return True


@kernel
def _slide_sideways(
    index: Index, reach: int, layer: Layer, busy: Array, mark: int, entries: Array, following: Layer
) -> int:
    """Make the sideways moves of some of the layer's boards. Returns how many boards those were.

    Under `multi`, the boards of one row of the blank are all one move apart. So the row is done
    once, and not at all by a board that was itself reached along it.
    """
    count, row_done = 0, -1
    for summary in busy:
        words = layer.summary[summary]
        while words:
            first = (summary * 64 + lowest_one(words)) * 64
            words, bits = words & words - 1, layer.bits[first >> 6]
            while bits:
                place, bits, count = first + lowest_one(bits), bits & bits - 1, count + 1
                row = place - np.int64(np.uint32(place) % np.uint32(index.cols))
                if reach > 1 and (row == row_done or pointer(entries)[place] & SIDEWAYS):
                    continue
                row_done = row
                for other in range(
                    max(row, place - reach), min(row + index.cols, place + reach + 1)
                ):
                    _reach(entries, following, other, mark | SIDEWAYS)
    return count


@kernel
def _slide_vertically(
    index: Index,
    reach: int,
    layer: Layer,
    busy: Array,
    mark: int,
    entries: Array,
    following: Layer,
    word: Array,
    queue: Array,
) -> None:
    """Likewise up and down. It takes the boards out of the layer."""
    queued, waiting, bits = 0, pointer(queue), pointer(layer.bits)
    for summary in busy:
        words, layer.summary[summary] = layer.summary[summary], 0
        while words:
            at, words = summary * 64 + lowest_one(words), words & words - 1
            while bits[at]:
                place = at * 64 + lowest_one(bits[at])
                bits[at] &= bits[at] - 1
                if reach > 1 and pointer(entries)[place] & VERTICAL:
                    continue
                blank = spell(index, place, pointer(word))
                for move in (UP, DOWN):
                    other = place
                    for steps in range(min(reach, room(index, blank, move))):
                        other += place_change(index, pointer(word), blank, move, steps)
                        if reach >= LONG_COLUMN:  # or each of its boards might do it again
                            bits[other >> 6] &= ~(1 << (other & 63))
                        prefetch(entries.ctypes.data + other)
                        prefetch(following.bits.ctypes.data + (other >> 3))
                        if queued >= QUEUE:
                            _reach(entries, following, waiting[queued % QUEUE], mark | VERTICAL)
                        waiting[queued % QUEUE], queued = other, queued + 1
    for at in range(min(queued, QUEUE)):
        _reach(entries, following, waiting[at], mark | VERTICAL)


@step
def _reach(entries: Array, layer: Layer, place: int, entry: int) -> None:
    """Without a branch, since the processor could not foresee one."""
    known = np.int64(pointer(entries)[place])
    is_new, is_as_far = int(known == UNSEEN), int((known ^ entry) >> FLAG_BITS == 0)
    pointer(entries)[place] = known ^ (known ^ entry) * is_new | entry * is_as_far
    pointer(layer.bits)[place >> 6] |= is_new << (place & 63)
    pointer(layer.summary)[place >> 12] |= is_new << (place >> 6 & 63)


@step
def flag_of(move: Any) -> int:
    return SIDEWAYS if move == LEFT or move == RIGHT else VERTICAL  # noqa: SIM109
