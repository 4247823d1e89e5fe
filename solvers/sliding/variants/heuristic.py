"""What the two sorts of table give the search on a board of up to 16 cells.

The search numbers the tiles by class, with 0 for the blank. For each table it keeps a *code*: the
sum over the tiles of a weight for the tile times a factor for its cell. A step changes one term.
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.variants.variant import Variant

MOST_CELLS = 16
NO_TABLES, COARSE, ADDITIVE = range(3)

# The words of a table's row. The first serves both sorts. Then those of a coarse table: the
# addresses of the two parts of a rank, and the flag in its entries for the board's moves up and
# down. An additive table has 1 in ENDS_SUM if it is the last of those that add up.
ENTRIES, HEADS, TAILS, VERTICAL_FLAG, ENDS_SUM = range(5)
WORDS = 5


class Heuristic(NamedTuple):
    sort: int
    weights: Array  # [tile, table]
    factors: Array  # [cell, table]
    images: Array  # [cell, table]: the cell that stands for it in a coarse table
    tables: Array  # [table, word]


class Tables(NamedTuple):
    heuristic: Heuristic
    arrays: list[Array]  # this keeps the memory behind the addresses from being freed


def blank_heuristic(sort: int, cells: int, tables: int) -> Heuristic:
    weights, factors, images = np.zeros((3, cells, tables), np.int64)
    return Heuristic(sort, weights, factors, images, np.zeros((tables, WORDS), np.int64))


def class_of_tiles(variant: Variant) -> Array:
    return np.repeat(np.arange(len(variant.counts)), variant.counts)


def classes_along(variant: Variant, walk: Array) -> list[int]:
    """In the order in which a walk over all cells first meets each, on a board at its goal."""
    return list(dict.fromkeys(variant.first_goal()[walk].tolist()))
