"""A complete table on disk, and the breadth-first search from the goal that fills it."""

from collections.abc import Callable

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel, lowest_one, step
from puzzlemill.solvers.sliding.complete.index import MOVE_BITS, Indexer, index_change, indexer_of
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, OPPOSITE, RIGHT, UP, Orientation
from puzzlemill.solvers.tables import cache

VERSION = 1

UNSEEN = 255
WORDS_A_CALL = 1 << 17
QUEUE = 4096


def name_of(orientation: Orientation) -> str:
    rows, cols, home = orientation.frame
    return f"complete-{cols}x{rows}-blank{home}"


def exists(orientation: Orientation) -> bool:
    return cache.exists(name_of(orientation), VERSION)


def load(orientation: Orientation, budget: Budget) -> Array:
    def build(progress: cache.Progress) -> dict[str, Array]:
        return {"entries": _fill(indexer_of(orientation), orientation.frame.home, progress)}

    return cache.load(name_of(orientation), VERSION, build, budget)["entries"]


def _fill(indexer: Indexer, goal_index: int, progress: Callable[[float], None]) -> Array:
    entries = np.full(indexer.size, UNSEEN, np.uint8)
    frontier, following = np.zeros((2, indexer.size // 64 + 1), np.int64)  # one bit each
    queue = np.empty(QUEUE, np.int64)
    entries[goal_index] = 0
    frontier[0] = 1 << goal_index
    length, done = 0, 0
    while frontier.any():
        length += 1
        for start in range(0, len(frontier), WORDS_A_CALL):
            words = frontier[start : start + WORDS_A_CALL]
            done += _expand(indexer, words, start * 64, length, entries, following, queue)
            progress(done / indexer.size)
        frontier, following = following, frontier
    return entries


@kernel
def _expand(
    indexer: Indexer,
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
            packed, blank = _unrank(indexer, index)
            col = np.uint32(blank) % np.uint32(indexer.cols)
            for move, legal in (
                (UP, blank >= indexer.cols),
                (LEFT, col > 0),
                (RIGHT, col < indexer.cols - 1),
                (DOWN, blank + indexer.cols < indexer.cells),
            ):
                neighbour = index + index_change(indexer, packed, blank, move)
                queue[queued] = neighbour << MOVE_BITS | OPPOSITE - move
                queued += int(legal)
        if queued > QUEUE - 4 * 64 - 1 or word == len(words) - 1:
            _reach(queue, queued, length, entries, following)
            queued = 0
    return expanded


@step
def _reach(queue: Array, queued: int, length: int, entries: Array, following: Array) -> None:
    """Mark the queued boards. In a loop of their own, their cache misses overlap."""
    for at in range(queued):
        index, move = queue[at] >> MOVE_BITS, queue[at] & 3
        known = entries[index]
        entries[index] = min(known, length // 2 << MOVE_BITS | move)
        following[index >> 6] |= int(known == UNSEEN) << (index & 63)


@step
def _unrank(indexer: Indexer, index: int) -> tuple[int, int]:
    """The packed board and its blank's cell. Labels are inserted from the greatest down."""
    cells = indexer.cells
    rest, blank = _divide(index, cells)
    packed, digits = (cells - 1) << 4 | cells - 2, blank
    for label in range(cells - 3, 0, -1):
        rest, digit = _divide(rest, cells - label)
        packed = _insert(packed, label, digit)
        digits += digit
    if (digits + indexer.colour[blank]) & 1 != indexer.parity:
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
