"""What the two sorts of table give the search on a board of up to 16 cells.

The search numbers the tiles by class, with 0 for the blank. For each table it keeps a *code*: the
sum over the tiles of a weight for the tile times a factor for its cell. A step changes one term.
"""

from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import step
from puzzlemill.solvers.sliding.patterns.memory import items_at
from puzzlemill.solvers.sliding.variants.table import FLAG_BITS, SIDEWAYS, VERTICAL
from puzzlemill.solvers.sliding.variants.variant import Variant

MOST_CELLS = 16
NO_TABLES, COARSE, ADDITIVE = range(3)

# The words of a table's row. The first serves both sorts. Then those of a coarse table: the
# addresses of the two parts of a rank, and the flag in its entries for the board's moves up and
# down. An additive table has 1 in ENDS_SUM if it is the last of those that add up.
ENTRIES, HEADS, TAILS, VERTICAL_FLAG, ENDS_SUM = range(5)
WORDS = 5
# The words of a slide, which makes a whole move in a coarse table's code. The bits MOVED are
# multiplied by FACTOR >> FACTOR_BITS. The blank then lies on the cell IMAGE, above the bits BELOW.
MOVED, FACTOR, BELOW, IMAGE = range(4)
SLIDE_WORDS, FACTOR_BITS = 4, 16


class Heuristic(NamedTuple):
    sort: int
    weights: Array  # [tile, table]
    factors: Array  # [cell, table]
    images: Array  # [cell, table]: the cell that stands for it in a coarse table
    tables: Array  # [table, word]
    slides: Array  # [table, the blank's cell, the cell that it goes to, word]
    probed_moves: int = 0  # a node with at most so many moves left is given to `probe`


class Tables(NamedTuple):
    heuristic: Heuristic
    arrays: list[Array]  # this keeps the memory behind the addresses from being freed


def blank_heuristic(sort: int, cells: int, tables: int) -> Heuristic:
    weights, factors, images = np.zeros((3, cells, tables), np.int64)
    slides = np.empty((tables, MOST_CELLS, MOST_CELLS, SLIDE_WORDS), np.int64)
    return Heuristic(sort, weights, factors, images, np.zeros((tables, WORDS), np.int64), slides)


@step
def coarse_place(heads: int, tails: int, code: int, below: int) -> int:
    """A board's place, less the blank's cell. `below` has the code's bits before the blank."""
    word = code & below | code >> 2 & ~below
    return int(
        np.int64(items_at(heads, np.int32)[word & 0xFFFF]) + items_at(tails, np.int32)[word >> 16]
    )


@step
def coarse_needs(table: Any, entry: int, goes_sideways: int) -> int:
    """The moves that a board needs: one more, if no best move is along the axis that is due."""
    flag = table[VERTICAL_FLAG] ^ (VERTICAL | SIDEWAYS) * goes_sideways
    return int((entry >> FLAG_BITS) + ((entry != 0) & (entry & flag == 0)))


def class_of_tiles(variant: Variant) -> Array:
    return np.repeat(np.arange(len(variant.counts)), variant.counts)


def classes_along(variant: Variant, walk: Array) -> list[int]:
    """In the order in which a walk over all cells first meets each, on a board at its goal."""
    return list(dict.fromkeys(variant.first_goal()[walk].tolist()))
