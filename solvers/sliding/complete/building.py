"""The breadth-first search that fills a complete table."""

from collections.abc import Callable

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.compiling import lowest_one
from puzzlemill.solvers.sliding.bare import kernel, step
from puzzlemill.solvers.sliding.complete.layout import MOVE_BITS, Layout
from puzzlemill.solvers.sliding.complete.moving import index_change
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, OPPOSITE, RIGHT, UP

UNSEEN = 255
WORDS_A_CALL = 1 << 17
QUEUE = 4096


def build(layout: Layout, goal_index: int, progress: Callable[[float], None]) -> Array:
    entries = np.full(layout.size, UNSEEN, np.uint8)
    frontier, following = np.zeros((2, layout.size // 64 + 1), np.int64)  # a bit a board
    queue = np.empty(QUEUE, np.int64)
    entries[goal_index] = 0
    frontier[0] = 1 << goal_index
    length, done = 0, 0
    while frontier.any():
        length += 1
        for start in range(0, len(frontier), WORDS_A_CALL):
            words = frontier[start : start + WORDS_A_CALL]
            done += _expand(layout, words, start * 64, length, entries, following, queue)
            progress(done / layout.size)
        frontier, following = following, frontier
    return entries


@kernel
def _expand(
    layout: Layout,
    words: Array,
    first: int,
    length: int,
    entries: Array,
    following: Array,
    queue: Array,
) -> int:
    """Reach the neighbours of the boards in `words`, which is cleared. Returns their number."""
    expanded = queued = 0
    for word in range(len(words)):
        bits, words[word] = words[word], 0
        while bits:
            index = first + word * 64 + lowest_one(bits)
            bits &= bits - 1
            expanded += 1
            packed, blank = _unrank(layout, index)
            col = np.uint32(blank) % np.uint32(layout.cols)
            for move, legal in (
                (UP, blank >= layout.cols),
                (LEFT, col > 0),
                (RIGHT, col < layout.cols - 1),
                (DOWN, blank + layout.cols < layout.cells),
            ):
                neighbour = index + index_change(layout, packed, blank, move)
                queue[queued] = neighbour << MOVE_BITS | OPPOSITE - move
                queued += int(legal)
        if queued > QUEUE - 4 * 64 - 1 or word == len(words) - 1:
            _reach(queue, queued, length, entries, following)
            queued = 0
    return expanded


@step
def _reach(queue: Array, queued: int, length: int, entries: Array, following: Array) -> None:
    """A loop of its own, so that many cache misses are in flight at once."""
    for at in range(queued):
        index, move = queue[at] >> MOVE_BITS, queue[at] & 3
        known = entries[index]
        entries[index] = min(known, length // 2 << MOVE_BITS | move)
        following[index >> 6] |= int(known == UNSEEN) << (index & 63)


@step
def _unrank(layout: Layout, index: int) -> tuple[int, int]:
    """The packed board and its blank's cell. Labels are inserted from the greatest down."""
    cells = layout.cells
    rest, blank = _divide(index, cells)
    packed, digits = (cells - 1) << 4 | cells - 2, blank
    for label in range(cells - 3, 0, -1):
        rest, digit = _divide(rest, cells - label)
        packed = _insert(packed, label, digit)
        digits += digit
    if (digits + layout.colour[blank]) & 1 != layout.parity:
        packed = _swap_greatest(packed, cells)
    return _insert(packed, 0, blank), blank


@step
def _divide(number: int, by: int) -> tuple[int, int]:
    quotient = int(np.int64(np.uint32(number) // np.uint32(by)))
    return quotient, number - quotient * by


@step
def _insert(packed: int, label: int, place: int) -> int:
    before = packed & (1 << 4 * place) - 1
    return (packed - before) << 4 | label << 4 * place | before


@step
def _swap_greatest(packed: int, cells: int) -> int:
    """Find the cells of the two greatest labels, all cells at once, and swap them."""
    ones = 0x111111111111
    found = 0
    for label in (cells - 1, cells - 2):
        other = packed ^ label * ones
        found |= ~(other | other >> 1 | other >> 2 | other >> 3) & ones
    return packed ^ found * ((cells - 1) ^ (cells - 2))
