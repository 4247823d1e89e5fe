"""Sampling from whole layers. A layer is all the boards of one depth.

Layers are listed by a breadth-first search, or read from a complete table.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota, even_shares
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.rng import Random, sample
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.complete.index import MOVE_BITS, Indexer, indexer_of, labels_of
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import neighbours, orientation_of

FREE_TILES = 1 << 20  # the search may list boards with this many tiles in all, for any request
MOST_TILES = 1 << 26
PLENTY = 8  # with this many boards for each one wanted, random ones seldom repeat

DEPTHS = 2 * (256 >> MOVE_BITS)  # that a table entry can hold
ORDERS_AT_ONCE = 1 << 12  # of the tiles; each has a table entry for every cell of the blank


class Layers(NamedTuple):
    """Boards that are numbered from the goal outwards, depth after depth."""

    counts: Array  # by depth, to the deepest that is asked for or that there is
    boards: Callable[[Array], Array]  # flat boards, from their numbers in rising order
    is_cut_short: bool = False  # deeper layers were asked for, but are too large to list


def draw(layers: Layers, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
    counts, deepest = layers.counts, len(layers.counts) - 1
    span = request.depth or Span(0, deepest)
    if span.least > deepest:
        raise Refused(
            f"no {request.size} board has depth {span}: the deepest for this goal has {deepest}"
        )
    offered = counts[span.least : span.most + 1]
    if quota.wanted > offered.sum():
        which = f"boards of depth {span}" if request.depth else "solvable boards"
        raise Refused(
            f"{request.size} has {offered.sum():,} {which} for this goal, "
            f"fewer than the {quota.wanted:,} asked for",
            int(offered.sum()),
        )
    firsts = np.cumsum(counts) - counts
    if request.depth is None:
        numbers = sample(rng, int(counts.sum()), quota.wanted)
    else:
        shares = enumerate(even_shares(offered, quota.wanted, rng).tolist(), span.least)
        numbers = np.concatenate([firsts[at] + sample(rng, counts[at], n) for at, n in shares])
    depths = np.searchsorted(firsts, numbers, "right") - 1
    yield Drawn(layers.boards(numbers), depths).take(rng.permutation(len(numbers)))


def near_goal(goal: Array, span: Span, wanted: int) -> Layers:
    """A breadth-first search, as far into the span as the layers are worth listing."""
    layers, tiles = [goal.reshape(1, -1)], goal.size
    most_tiles = min(max(FREE_TILES, PLENTY * wanted * goal.size), MOST_TILES)
    while len(layers) <= span.most and tiles <= most_tiles:
        reached = _keys(_successors(layers[-1], *goal.shape))
        # A move never stays in its layer, so only the layer before can hold these boards.
        fresh = np.setdiff1d(reached, _keys(layers[max(len(layers) - 2, 0)]))
        if not len(fresh):
            break
        layers.append(fresh.view(">u2").reshape(-1, goal.size).astype(np.uint16))
        tiles += layers[-1].size
    boards, counts = np.concatenate(layers), np.array([len(layer) for layer in layers])
    is_cut_short = len(layers) <= span.most and tiles > most_tiles
    return Layers(counts, lambda numbers: boards[numbers], is_cut_short)


def of_line(goal: Array) -> Layers:
    """In one row or column, only the blank's place can change."""
    tiles, cells = goal.ravel(), np.arange(goal.size)
    home = int(tiles.argmin())
    depths = np.abs(cells - home)
    blanks, others = np.argsort(depths, kind="stable"), np.delete(tiles, home)

    def boards(numbers: Array) -> Array:
        return np.array([np.insert(others, blank, 0) for blank in blanks[numbers]])

    return Layers(np.bincount(depths), boards)


def _successors(boards: Array, rows: int, cols: int) -> Array:
    blanks = boards.argmin(axis=1)
    targets = neighbours(rows, cols)[blanks]
    parents, sides = np.nonzero(targets >= 0)
    children: Array = boards[parents]
    each, moved = np.arange(len(children)), targets[parents, sides]
    children[each, blanks[parents]] = children[each, moved]
    children[each, moved] = 0
    return children


def _keys(boards: Array) -> Array:
    """Each board as one value, in a byte order that sorts alike on any machine."""
    return boards.astype(">u2").view(f"V{2 * boards.shape[1]}").ravel()


def of_table(goal: Array) -> Layers:
    """For a size that has a complete table."""
    orientation = orientation_of(goal)
    indexer = indexer_of(orientation)
    entries = table.load(orientation, Budget()).reshape(-1, indexer.cells)
    blocks = np.split(entries, range(ORDERS_AT_ONCE, len(entries), ORDERS_AT_ONCE))
    tally = np.array([np.bincount(_depths(block, indexer), minlength=DEPTHS) for block in blocks])

    def indexes(numbers: Array) -> Iterator[Array]:
        """Boards of a depth are numbered in the table's order, so a number names its block."""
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

    return Layers(np.trim_zeros(tally.sum(axis=0), "b"), boards)


def _depths(block: Array, indexer: Indexer) -> Array:
    depths: Array = (block >> MOVE_BITS) * 2 + indexer.colour.astype(np.uint8)
    return depths.ravel()


def _labels(indexes: Array, indexer: Indexer) -> Array:
    """Undo the table's index. It omits the order of the last two labels, so they come sorted."""
    labels = np.full((len(indexes), indexer.cells), indexer.cells - 1, np.uint8)
    for label in range(indexer.cells - 1):
        weight = indexer.weight[label]
        digit = indexes // weight % (indexer.cells - label) if weight else np.zeros_like(indexes)
        greater_so_far = np.cumsum(labels > label, axis=1, dtype=np.uint8)
        labels[np.arange(len(labels)), (greater_so_far > digit[:, None]).argmax(axis=1)] = label
    return labels
