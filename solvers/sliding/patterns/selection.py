"""Choosing, among hundreds of views, the few that suit one board.

Every view costs each node a lookup, and which views prune best differs from board to board. So the
board's tree is searched under a low bound, some of its nodes are scored by every view, and those
views are taken that would together leave the smallest tree. That is repeated with higher bounds,
each time on the views chosen last. A choice depends only on the board and the bound, so every
worker makes the same one.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.compiling import kernel
from puzzlemill.solvers.search import Part
from puzzlemill.solvers.sliding.patterns import heuristic as heuristics
from puzzlemill.solvers.sliding.patterns.bundles import most_fields
from puzzlemill.solvers.sliding.patterns.heuristic import VIEW_WORDS, Heuristic, Tables, with_views
from puzzlemill.solvers.sliding.patterns.ida import TableProver
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, pointer
from puzzlemill.solvers.sliding.patterns.plans import Group, tiling_plan, tilings
from puzzlemill.solvers.sliding.patterns.roots import distance_after, make_root
from puzzlemill.solvers.sliding.provers import moves_of
from puzzlemill.solvers.sliding.symmetry import Frame

VIEWS = 4
LEAD = 4  # moves by which a sampled tree's bound stays below that of the search
GROWTH = 4.0  # of a tree, for each two moves that its heuristic falls short
FEWEST_NODES, MOST_NODES = 3_000, 1_000_000  # of a tree that is worth sampling
SAMPLES = 256  # from each tree


class Choice(NamedTuple):
    views: list[int]  # places in `tilings`
    bound: int  # of the last tree sampled
    nodes: float  # that it would have on these views
    # [view, sample] -> the factor by which that view alone would change the tree around the sample
    factors: Array

    @property
    def reach(self) -> float:
        """The bound at which the tree would be a single node. Higher is better."""
        return self.bound - 2 * math.log(max(self.nodes, 1), GROWTH)


def prover_for(frame: Frame, board: Array, bound: int, budget: Budget) -> TableProver:
    tables = heuristics.load(tiling_plan(frame), budget)
    return _prover(tables, frame, board, choose(frame, board, bound).views)


def prepare(frame: Frame, board: Array, budget: Budget) -> None:
    """Load the tables and compile, so that the caller's clock need not count that."""
    prover_for(frame, board, 0, budget)


def choose(frame: Frame, board: Array, bound: int) -> Choice:
    """For an iteration with this bound. The tables have been loaded."""
    tiles = board.astype(np.uint8).tobytes()
    choice = _choice(frame, tiles, None)
    while choice.bound + 2 <= bound - LEAD and choice.nodes < MOST_NODES:
        choice = _choice(frame, tiles, choice.bound + 2)
    return choice


@functools.lru_cache(maxsize=64)
def _choice(frame: Frame, tiles: bytes, bound: int | None) -> Choice:
    """The choice after sampling every tree up to this bound, or by the root alone."""
    board, tables = (
        np.frombuffer(bytearray(tiles), np.uint8),
        heuristics.load(tiling_plan(frame), Budget()),
    )
    if bound is None:
        [scores] = _scores(tables, frame, board, [""]).T
        views = np.argsort(-scores, kind="stable")[:VIEWS].tolist()
        return Choice(views, int(scores.max()) - 2, 0, np.empty((len(scores), 0), np.float32))
    last = _choice(frame, tiles, None)
    last = _choice(frame, tiles, bound - 2) if last.bound < bound - 2 else last
    prover, paths = _prover(tables, frame, board, last.views), []
    prover.open(Part(bound))
    while not prover.advance(math.ceil(max(last.nodes * GROWTH, FEWEST_NODES) / SAMPLES)):
        paths.append(prover.position()[0][:-1])
    nodes = prover.position()[1]
    if nodes < FEWEST_NODES or not paths:
        return last._replace(bound=bound, nodes=nodes)
    scores = _scores(tables, frame, board, paths[:: -(-len(paths) // SAMPLES)])
    new = np.float32(GROWTH) ** ((scores[last.views].max(axis=0) - scores) / np.float32(2))
    factors = np.hstack([last.factors[:, -2 * SAMPLES :], new])
    views, least = [], np.full(factors.shape[1], np.inf, np.float32)
    for _ in range(VIEWS):
        views.append(int(np.minimum(factors, least).sum(axis=1).argmin()))
        least = np.minimum(least, factors[views[-1]])
    return Choice(views, bound, nodes * float(least[-new.shape[1] :].mean()), factors)


def _prover(tables: Tables, frame: Frame, board: Array, views: list[int]) -> TableProver:
    return TableProver(with_views(tables, [tilings(frame)[view] for view in views]), board)


def _scores(tables: Tables, frame: Frame, board: Array, paths: list[str]) -> Array:
    """[view, path] -> the view's bound at the path's end. Each group is looked up only once."""
    groups, members = _groups(frame)
    distances = distances_after(with_views(tables, [(group,) for group in groups]), board, paths)
    scores: Array = distances[members].sum(axis=1, dtype=np.int16)
    return scores


def distances_after(tables: Tables, board: Array, paths: list[str]) -> Array:
    """[view, path] -> the distance at the path's end, for views of one group each."""
    heuristic, lengths = tables.heuristic, np.array([len(path) for path in paths], np.int64)
    offsets = np.array([-heuristic.grid.cols, -1, 1, heuristic.grid.cols])
    steps = np.zeros((len(paths), lengths.max(initial=0) + 1), np.int64)
    steps[:, 0] = (board == heuristic.home).argmax()
    for row, path in zip(steps, paths, strict=True):
        row[1 : len(path) + 1] = offsets[moves_of(path)[: len(path)]]
    room = np.zeros(most_fields(heuristic, 0) + steps.shape[1], np.int64)
    distances = np.zeros((heuristic.view_count, len(paths)), np.int16)
    _distances(heuristic, board, steps.cumsum(axis=1), lengths, room, distances)
    return distances


@functools.cache
def _groups(frame: Frame) -> tuple[list[Group], Array]:
    """The distinct groups of all views, and each view's places among them."""
    places: dict[Group, int] = {}
    members = [[places.setdefault(one, len(places)) for one in view] for view in tilings(frame)]
    return list(places), np.array(members)


@kernel
def _distances(
    heuristic: Heuristic, board: Array, walks: Array, lengths: Array, room: Array, distances: Array
) -> None:
    root, entries = pointer(room), beyond(pointer(room), len(room) - walks.shape[1])
    make_root(heuristic, pointer(board), root)
    for group in range(heuristic.view_count):
        view = beyond(items_at(heuristic.views, np.int64), group * VIEW_WORDS)
        for walk in range(len(walks)):
            cells = beyond(pointer(walks), walk * walks.shape[1])
            distances[group, walk] = distance_after(
                heuristic, view, root, cells, lengths[walk], entries
            )
