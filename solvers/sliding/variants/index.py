"""Numbering the arrangements of tiles, some of which may be alike.

Read row by row without the blank, the tiles are a *word*. Its *symbols* stand for the classes, and
the largest class is symbol 0. Words are ranked in dictionary order, and a board's place in a table
is its word's rank times the number of cells, plus the blank's cell.

A rank is a sum of one term for each tile whose symbol is not 0, so it takes few steps on a large
board with few such tiles. A term depends on the tile's symbol, on its position in the word, and on
the *stock*: one number that says how many of each symbol but 0 are still to come.

A sideways move leaves the word as it is. A move up or down takes one tile past the `cols - 1`
tiles in between, and changes only their terms.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import step
from puzzlemill.solvers.sliding.patterns.memory import beyond, pointer
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, RIGHT, UP

# A word is spelt out as a list of its tiles that are not symbol 0, with one more to end the list.
# BEFORE is the sum of the earlier tiles' terms. Ranks from there up to END share those tiles.
POSITION, SYMBOL, STOCK, BEFORE, END = range(5)
FIELDS = 5
LEAP = 32  # positions, by which a run of symbol 0 is skipped


class Index(NamedTuple):
    rows: int
    cols: int
    cells: int
    tiles: int  # that are not symbol 0
    symbols: int
    full_stock: int
    worth: Array  # by symbol: what one tile adds to a stock
    # [stock, position, symbol]: how many words go on from there with a lower symbol. After the last
    # symbol comes the number of all those words.
    terms: Array

    @property
    def size(self) -> int:
        return int(self.terms[self.full_stock, 0, self.symbols]) * self.cells


@functools.lru_cache(maxsize=64)
def index_for(rows: int, cols: int, counts: tuple[int, ...]) -> Index:
    """`counts` has the number of tiles of each symbol."""
    length, sizes = rows * cols - 1, np.array(counts[1:], np.int64) + 1
    worth = np.concatenate([[0], np.cumprod(sizes) // sizes])
    stocks = int(sizes.prod())
    # words[stock, n] counts the words of n tiles, and ways[stock, n, s] those that begin with s.
    words = np.zeros((stocks, length + 1), np.int64)
    ways = np.zeros((stocks, length + 1, len(counts) + 1), np.int64)
    for stock in range(stocks):
        for symbol in np.flatnonzero(stock // worth[1:] % sizes) + 1:
            ways[stock, 1:, symbol + 1] = words[stock - worth[symbol], :-1]
        words[stock] = np.cumsum(ways[stock].sum(axis=1)) + (stock == 0)
        ways[stock, 1:, 1] = words[stock, :-1]
    terms = np.cumsum(ways, axis=2)[:, ::-1].astype(np.int32)
    return Index(rows, cols, length + 1, sum(counts[1:]), len(counts), stocks - 1, worth, terms)


def new_word(index: Index) -> Array:
    """Room for `spell`, which keeps what it can of the word that was there before."""
    word = np.zeros((index.tiles + 1, FIELDS), np.int64)
    word[0, STOCK], word[0, END] = index.full_stock, index.size
    word[index.tiles, POSITION] = index.cells + index.cols
    return word


@step
def _terms_at(index: Index, stock: int, position: int) -> Any:
    return beyond(pointer(index.terms), (stock * index.cells + position) * (index.symbols + 1))


@step
def place_of(index: Index, board: Any, symbol_of: Any) -> int:
    """For a pointer to a board of classes."""
    stock, position, rank, blank = index.full_stock, 0, 0, 0
    for cell in range(index.cells):
        symbol = symbol_of[board[cell]]  # the blank has symbol 0, whose terms are all 0
        rank += _terms_at(index, stock, position)[symbol]
        stock -= pointer(index.worth)[symbol]
        blank += cell * (board[cell] == 0)
        position += board[cell] != 0
    return rank * index.cells + blank


@step
def spell(index: Index, place: int, word: Any) -> int:
    """Write the word of the board at this place. Returns the blank's cell."""
    rank = np.int64(np.uint32(place) // np.uint32(index.cells))
    tile, last = beyond(word, index.tiles * FIELDS), index.tiles
    while not tile[BEFORE] <= rank < tile[END]:
        tile, last = beyond(tile, -FIELDS), last - 1
    position = tile[POSITION - FIELDS] + 1 if last else 0
    stock, before = tile[STOCK], tile[BEFORE]
    for _ in range(last, index.tiles):
        rest = rank - before
        while position + LEAP < index.cells and _terms_at(index, stock, position + LEAP)[1] > rest:
            position += LEAP
        while _terms_at(index, stock, position)[1] > rest:
            position += 1
        terms, symbol = _terms_at(index, stock, position), 1
        for higher in range(2, index.symbols):
            symbol += terms[higher] <= rest
        tile[POSITION], tile[SYMBOL], tile = position, symbol, beyond(tile, FIELDS)
        tile[BEFORE], tile[END] = before + terms[symbol], before + terms[symbol + 1]
        stock, before, position = stock - pointer(index.worth)[symbol], tile[BEFORE], position + 1
        tile[STOCK] = stock
    return int(place - rank * index.cells)


@step
def room(index: Index, blank: int, move: int) -> int:
    """How many steps the blank can take in this direction."""
    row = np.int64(np.uint32(blank) // np.uint32(index.cols))
    if move == UP or move == DOWN:  # noqa: SIM109
        return int(row if move == UP else index.rows - 1 - row)
    col = blank - row * index.cols
    return int(col if move == LEFT else index.cols - 1 - col)


@step
def place_change(index: Index, word: Any, blank: int, move: int, steps: int) -> int:
    """What a further step adds to the place, once the blank has taken so many that way.

    The steps along a column change parts of the word that do not overlap, so the word as it was
    serves for them all.
    """
    if move == LEFT or move == RIGHT:  # noqa: SIM109
        return 1 if move == RIGHT else -1
    shift = 1 if move == DOWN else -1
    first = blank + steps * index.cols if move == DOWN else blank - (steps + 1) * index.cols
    last = first + index.cols - 1
    start = end = 0
    for at in range(index.tiles):
        start += word[at * FIELDS + POSITION] < first
        end += word[at * FIELDS + POSITION] <= last
    change = word[start * FIELDS + BEFORE] - word[end * FIELDS + BEFORE]
    stock, worth, mover = word[start * FIELDS + STOCK], pointer(index.worth), 0
    if move == DOWN:
        if end > start and word[(end - 1) * FIELDS + POSITION] == last:
            end -= 1
            mover = word[end * FIELDS + SYMBOL]
        change += _terms_at(index, stock, first)[mover]
        stock -= worth[mover]
    elif word[start * FIELDS + POSITION] == first:
        mover = word[start * FIELDS + SYMBOL]
        start += 1
    for at in range(start, end):
        symbol = word[at * FIELDS + SYMBOL]
        change += _terms_at(index, stock, word[at * FIELDS + POSITION] + shift)[symbol]
        stock -= worth[symbol]
    if move == UP:
        change += _terms_at(index, stock, last)[mover]
    return int(change * index.cells + shift * index.cols)
