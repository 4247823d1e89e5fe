"""Looking many boards up in a variant's complete table."""

from typing import Any

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers
from puzzlemill.solvers.columns import NEWLINE, Array, Texts
from puzzlemill.solvers.kernels import kernel, read_only, step
from puzzlemill.solvers.sliding.patterns.memory import beyond, pointer
from puzzlemill.solvers.sliding.symmetry import RIGHT
from puzzlemill.solvers.sliding.variants.index import (
    POSITION,
    SYMBOL,
    new_word,
    place_change,
    place_of,
    room,
    spell,
)
from puzzlemill.solvers.sliding.variants.table import FLAG_BITS, WRAP, Table, flag_of
from puzzlemill.solvers.sliding.variants.variant import Variant, solvable

STEPS_AT_ONCE = 1 << 24


def solve(table: Table, boards: Array, letters: bytes) -> Answers:
    """For flat boards of classes, all solvable."""
    places, longest = _places(table, boards), table.deepest * table.reach + 1
    lengths, lines = np.full(len(boards), NONE), []
    for first in range(0, len(boards), size := max(1, STEPS_AT_ONCE // longest)):
        some, word = places[first : first + size], new_word(table.numbering)
        text = np.empty(len(some) * longest, np.uint8)
        used = _walk(table, word, some, np.frombuffer(letters, np.uint8), lengths[first:], text)
        lines.append(text[:used].copy())
    return Answers.proven(lengths, Texts.from_lines(np.concatenate(lines)))


def depths(table: Table, boards: Array, floors: Array | None = None) -> Array:
    """Only the lengths of `solve`. `floors` are close lower bounds, which save following moves."""
    if table.deepest >= WRAP and floors is None and len(boards):
        return solve(table, boards, b"ULRD").answer
    residues = (table.entries[_places(table, boards)] >> FLAG_BITS).astype(np.int64)
    return residues if floors is None else floors + (residues - floors) % WRAP


def boards_at(table: Table, variant: Variant, places: Array) -> Array:
    """The flat boards of classes that have these places."""
    symbols = np.zeros((len(places), table.numbering.cells), np.uint16)
    _unrank(table, new_word(table.numbering), places, symbols)
    class_of = np.zeros(table.numbering.symbols + 1, np.uint16)
    class_of[table.symbol_of[1:]] = np.arange(1, len(table.symbol_of))
    boards: Array = class_of[symbols]
    if variant.is_halved:  # the classes 1 and 2 share a symbol, and parity tells them apart
        boards[symbols == 0] = np.tile([1, 2], len(boards))
        boards[(symbols == 0) & ~solvable(variant, boards)[:, None]] ^= 3
    return boards


def _places(table: Table, boards: Array) -> Array:
    places = np.empty(len(boards), np.int64)
    _rank(table, read_only(np.ascontiguousarray(boards, np.uint16)), places)
    return places


@kernel
def _rank(table: Table, boards: Array, places: Array) -> None:
    for row in range(len(boards)):
        board = beyond(pointer(boards), row * table.numbering.cells)
        places[row] = place_of(table.numbering, board, pointer(table.symbol_of))


@kernel
def _unrank(table: Table, word: Array, places: Array, symbols: Array) -> None:
    """The blank gets the number after the last symbol."""
    for row in range(len(places)):
        blank = spell(table.numbering, places[row], pointer(word))
        symbols[row, blank] = table.numbering.symbols
        for at in range(table.numbering.tiles):
            symbols[row, word[at, POSITION] + (word[at, POSITION] >= blank)] = word[at, SYMBOL]


@kernel
def _walk(
    table: Table, word: Array, places: Array, letters: Array, lengths: Array, text: Array
) -> int:
    """Write each solution on a line. Returns the length of the text."""
    used = 0
    for row in range(len(places)):
        place, lengths[row] = places[row], 0
        while table.entries[place]:
            place, move, steps = _best_move(table, pointer(word), place)
            for at in range(used, used + steps):
                text[at] = letters[move]
            used += steps
            lengths[row] += 1
        text[used] = NEWLINE
        used += 1
    return used


@step
def _best_move(table: Table, word: Any, place: int) -> tuple[int, int, int]:
    """The place that it leads to, its direction, and its steps."""
    index, entry = table.numbering, np.int64(table.entries[place])
    blank, nearer = spell(index, place, word), ((entry >> FLAG_BITS) + WRAP - 1) % WRAP
    for move in range(4):
        other, best, best_steps = place, place, 0
        for steps in range(
            min(table.reach, room(index, blank, move)) * (entry & flag_of(move) > 0)
        ):
            other += place_change(index, word, blank, move, steps)
            # Up and to the left, the longest move ends on the lowest cell.
            if table.entries[other] >> FLAG_BITS == nearer and not (best_steps and move >= RIGHT):
                best, best_steps = other, steps + 1
        if best_steps:
            return best, move, best_steps
    raise ValueError("the board cannot be solved")
