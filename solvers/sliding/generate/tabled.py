"""The boards of a complete table, by depth. `complete/index.py` describes its index."""

from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.complete.index import MOVE_BITS, Indexer, indexer_of, labels_of
from puzzlemill.solvers.sliding.generate.stocks import Stock
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import orientation_of

DEPTHS = 2 * (256 >> MOVE_BITS)
ORDERS_AT_ONCE = 1 << 12  # of the tiles; each has an entry for every cell of the blank


def stock_of(goal: Array) -> Stock:
    orientation = orientation_of(goal)
    indexer = indexer_of(orientation)
    entries = table.load(orientation, Budget()).reshape(-1, indexer.cells)
    blocks = np.split(entries, range(ORDERS_AT_ONCE, len(entries), ORDERS_AT_ONCE))
    tally = np.array([np.bincount(_depths(block, indexer), minlength=DEPTHS) for block in blocks])

    def indexes(numbers: Array) -> Iterator[Array]:
        """Numbers run through the blocks within each depth, so only some blocks are read."""
        firsts = np.cumsum(tally.T) - tally.T.ravel()
        runs = np.searchsorted(firsts, numbers, "right") - 1
        for run, at, count in zip(
            *np.unique(runs, return_index=True, return_counts=True), strict=True
        ):
            depth, block = divmod(int(run), len(blocks))
            found = np.flatnonzero(_depths(blocks[block], indexer) == depth)
            yield block * blocks[0].size + found[numbers[at : at + count] - firsts[run]]

    def boards(numbers: Array) -> Array:
        tile_of = np.argsort(labels_of(orientation, goal.ravel())).astype(np.uint16)
        labels = _labels(np.concatenate(list(indexes(numbers))), indexer)[
            :, np.argsort(orientation.cells)
        ]
        swapped = np.concatenate([tile_of[:-2], tile_of[:-3:-1]])
        is_right = solvable(tile_of[labels].reshape(-1, *goal.shape), goal)
        return np.where(is_right[:, None], tile_of[labels], swapped[labels])

    return Stock(np.trim_zeros(tally.sum(axis=0), "b"), boards)


def _depths(block: Array, indexer: Indexer) -> Array:
    depths: Array = (block >> MOVE_BITS) * 2 + indexer.colour.astype(np.uint8)
    return depths.ravel()


def _labels(indexes: Array, indexer: Indexer) -> Array:
    """The last two labels come in rising order, which may be the unsolvable one."""
    labels = np.full((len(indexes), indexer.cells), indexer.cells - 1, np.uint8)
    for label in range(indexer.cells - 1):
        weight = indexer.weight[label]
        digit = indexes // weight % (indexer.cells - label) if weight else np.zeros_like(indexes)
        greater_so_far = np.cumsum(labels > label, axis=1, dtype=np.uint8)
        labels[np.arange(len(labels)), (greater_so_far > digit[:, None]).argmax(axis=1)] = label
    return labels
