"""Kernels that look many boards up in a complete table."""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers
from puzzlemill.solvers.columns import NEWLINE, Array, Texts
from puzzlemill.solvers.kernels import count_ones, kernel, read_only, step
from puzzlemill.solvers.sliding.complete.index import (
    MOVE_BITS,
    MOVE_MASK,
    Indexer,
    index_change,
    indexer_of,
    label_at,
    labels_of,
)
from puzzlemill.solvers.sliding.symmetry import Orientation, neighbours

ZERO = ord("0")
NO_TILE = 31  # the label of a number that is no tile
ABREAST = 128  # boards that walk together, so that their cache misses overlap

# One sum ranks a board:  bits 16 and up: index    15-8: the blank's cell    7-0: sum of digits
INDEX_SHIFT = 16
BLANK_SHIFT = 8


class Walkers(NamedTuple):
    """Boards on their way to the goal, a column for each field."""

    packed: Array
    blank: Array
    place: Array  # the index in the table


def solve(
    texts: Texts, goals: Array, goal_of: Array, orientation: Orientation, entries: Array
) -> Answers:
    """Boards as texts. The flat goals, which `goal_of` indexes, have one orientation."""
    count, indexer = len(texts), indexer_of(orientation)
    walkers = Walkers(*np.empty((3, count), np.int64))
    lengths, offsets = np.empty(count, np.int64), np.zeros(count + 1, np.int64)
    labels, cell_of = labels_of(orientation, goals), np.argsort(orientation.cells)
    text, goal_of = read_only(texts.data), goal_of.astype(np.int64)
    _read(text, goal_of, labels, cell_of, indexer, _terms(indexer), entries, walkers, lengths)
    np.cumsum(np.maximum(lengths, 0) + 1, out=offsets[1:])
    spelt = np.empty(offsets[-1], np.uint8)
    letters, walking = np.frombuffer(orientation.letters, np.uint8), np.empty(ABREAST, np.uint32)
    _walk(indexer, entries, letters, walkers, offsets, walking, spelt)
    return Answers.proven(lengths, Texts(spelt, offsets))


def measure(
    boards: Array, goal: Array, orientation: Orientation, entries: Array, lengths: Array
) -> int:
    """Fill `lengths` from flat uint8 boards. Returns the first malformed one's index, or NONE."""
    indexer, labels = indexer_of(orientation), _labels(goal, orientation)
    # A tuple's length is part of its type, so the loop over the cells is unrolled.
    cells = tuple(orientation.cells.astype(np.uint8))
    return _measure(
        read_only(boards), cells, labels, indexer, _terms(indexer)[labels], entries, lengths
    )


def mark_next_moves(
    boards: Array, goal: Array, orientation: Orientation, entries: Array, marks: Array
) -> int:
    """Like `measure`. `marks` has a truth for each board and each of U, D, L and R."""
    indexer, labels = indexer_of(orientation), _labels(goal, orientation)
    columns = np.array([b"UDLR".index(letter) for letter in orientation.letters])
    exits = neighbours(*orientation.frame[:2]) >= 0
    numbering = orientation.cells, labels, indexer, _terms(indexer)[labels]
    return _mark(read_only(boards), *numbering, entries, exits, columns, marks)


def _labels(goal: Array, orientation: Orientation) -> Array:
    labels = np.full(256, NO_TILE, np.uint8)
    labels[: goal.size] = labels_of(orientation, goal.ravel())
    return labels


def _terms(indexer: Indexer) -> Array:
    """What one unit of each label's digit adds to the sum."""
    terms = np.zeros(NO_TILE + 1, np.int64)
    terms[: len(indexer.weight)] = indexer.weight << INDEX_SHIFT | 1
    terms[0] |= 1 << BLANK_SHIFT
    return terms


@step
def _length(indexer: Indexer, entries: Array, total: int) -> int:
    colour = indexer.colour[total >> BLANK_SHIFT & 15]
    length = (entries[np.uint64(total >> INDEX_SHIFT)] >> MOVE_BITS) * 2 + colour
    unsolvable = (total + colour + indexer.parity) & 1
    return int(length | -unsolvable)  # NONE has every bit set


@kernel
def _measure(
    boards: Array,
    cells: tuple[int, ...],
    labels: Array,
    indexer: Indexer,
    terms: Array,
    entries: Array,
    lengths: Array,
) -> int:
    for row in range(len(boards)):
        seen = total = 0
        for at in range(len(cells)):
            tile = boards[row, cells[at]]
            total += count_ones(seen >> labels[tile]) * terms[tile]
            seen |= 1 << labels[tile]
        if seen != (1 << len(cells)) - 1:
            return row
        lengths[row] = _length(indexer, entries, total)
    return NONE


@kernel
def _mark(
    boards: Array,
    cells: Array,
    labels: Array,
    indexer: Indexer,
    terms: Array,
    entries: Array,
    exits: Array,
    columns: Array,
    marks: Array,
) -> int:
    for row in range(len(boards)):
        packed = seen = total = 0
        for at in range(len(cells)):
            tile = boards[row, np.uint64(cells[at])]
            total += count_ones(seen >> labels[tile]) * terms[tile]
            seen, packed = seen | 1 << labels[tile], packed | int(np.int64(labels[tile])) << 4 * at
        if seen != (1 << len(cells)) - 1:
            return row
        length, blank = _length(indexer, entries, total), np.uint64(total >> BLANK_SHIFT & 15)
        for move in range(4):
            change = index_change(indexer, packed, int(np.int64(blank)), move) * exits[blank, move]
            # A neighbour's length is one more or one less, and the entry holds half of it.
            half = entries[np.uint64((total >> INDEX_SHIFT) + change)] >> MOVE_BITS
            marks[row, np.uint64(columns[move])] = exits[blank, move] & (half == length - 1 >> 1)
    return NONE


@kernel
def _read(
    text: Array,
    goal_of: Array,
    labels: Array,
    cell_of: Array,
    indexer: Indexer,
    terms: Array,
    entries: Array,
    walkers: Walkers,
    lengths: Array,
) -> None:
    at = 0
    for row in range(len(lengths)):
        packed = seen = total = 0
        for cell in range(indexer.cells):
            tile = text[at] - ZERO
            if text[at + 1] >= ZERO:  # every separator comes before the digits
                at += 1
                tile = 10 * tile + text[at] - ZERO
            at += 2
            packed |= int(labels[goal_of[row], tile]) << 4 * cell_of[cell]
        for cell in range(indexer.cells):
            label = label_at(packed, cell)
            total += count_ones(seen >> label) * terms[label]
            seen |= 1 << label
        walkers.packed[row] = packed
        walkers.blank[row] = total >> BLANK_SHIFT & 15
        walkers.place[row] = total >> INDEX_SHIFT
        lengths[row] = _length(indexer, entries, total)


@kernel
def _walk(
    indexer: Indexer,
    entries: Array,
    letters: Array,
    walkers: Walkers,
    offsets: Array,
    walking: Array,
    spelt: Array,
) -> None:
    """Write the solutions. `walking` lists the unfinished boards, which avoids a branch."""
    count = len(offsets) - 1
    for first in range(0, count, len(walking)):
        left, taken = 0, 0
        for row in range(first, min(first + len(walking), count)):
            spelt[offsets[row + 1] - 1] = NEWLINE
            walking[left] = row
            left += offsets[row + 1] - offsets[row] > 1
        while left:
            abreast, left = left, 0
            for at in range(abreast):
                board = walking[at]
                place = offsets[board] + taken
                spelt[np.uint64(place)] = letters[_take_step(indexer, entries, walkers, board)]
                walking[np.uint64(left)] = board
                left += place + 2 < offsets[board + np.uint32(1)]
            taken += 1


@step
def _take_step(indexer: Indexer, entries: Array, walkers: Walkers, row: int) -> int:
    packed, blank = walkers.packed[row], walkers.blank[row]
    move = entries[np.uint64(walkers.place[row])] & MOVE_MASK
    target = blank + indexer.shift[move]
    label = label_at(packed, target)
    walkers.place[row] += index_change(indexer, packed, blank, move)
    walkers.packed[row] = packed ^ label << 4 * target ^ label << 4 * blank
    walkers.blank[row] = target
    return int(move)
