"""Choosing, among hundreds of views, the few that suit one board.

Every view costs each node a lookup, and which views prune best differs from board to board. So the
board's tree is searched under a low bound, some of its nodes are scored by every view, and those
views are taken that would together leave the smallest tree. That is repeated with higher bounds,
each time on the views chosen last. Workers on like processors make the same choice, and a proof
holds whichever they make.
"""

import functools
import math
import threading
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.search import Part
from puzzlemill.solvers.sliding.patterns.bundles import most_fields
from puzzlemill.solvers.sliding.patterns.heuristic import VIEW_WORDS, Heuristic, Tables, with_views
from puzzlemill.solvers.sliding.patterns.ida import TableProver
from puzzlemill.solvers.sliding.patterns.memory import beyond, items_at, pointer
from puzzlemill.solvers.sliding.patterns.plans import Group, tilings
from puzzlemill.solvers.sliding.patterns.roots import distance_after, make_root
from puzzlemill.solvers.sliding.provers import moves_of
from puzzlemill.solvers.sliding.symmetry import Frame

VIEWS = 3
LEAD = 4  # moves by which a sampled tree's bound stays below that of the search
GROWTH = 4.0  # of a tree, for each two moves that its heuristic falls short
USUAL_GROWTH = 8  # of a tree, from one bound to the next
FEWEST_NODES, MOST_NODES = 3_000, 1_000_000  # of a tree that is worth sampling
SAMPLES = 256  # from each tree


class Choice(NamedTuple):
    views: list[int]  # places in `tilings`
    bound: int  # of the last tree sampled
    nodes: float  # that it would have on these views

    @property
    def reach(self) -> float:
        """The bound at which the tree would be a single node. Higher is better."""
        return self.bound - 2 * math.log(max(self.nodes, 1), GROWTH)


class Selector:
    """One board's choices, a bound at a time. `tables` are those of the frame's `tiling_plan`."""

    def __init__(self, frame: Frame, tiles: bytes) -> None:
        self._frame, self._board = frame, np.frombuffer(bytearray(tiles), np.uint8)
        self._choices: list[Choice] = []
        self._factors = np.empty((len(tilings(frame)), 0), np.float32)
        self._lock = threading.Lock()

    def prover(self, tables: Tables, bound: int) -> TableProver:
        return self._prover_on(tables, self.choose(tables, bound))

    def choose(self, tables: Tables, bound: int) -> Choice:
        """For an iteration with this bound."""
        with self._lock:
            choices = self._choices
            if not choices:
                [scores] = _scores(tables, self._frame, self._board, [""]).T
                views = np.argsort(-scores, kind="stable")[:VIEWS].tolist()
                choices.append(Choice(views, int(scores.max()) - 2, 0))
            while choices[-1].bound + 2 <= bound - LEAD and choices[-1].nodes < MOST_NODES:
                choices.append(self._improved(tables, choices[-1]))
            return choices[min(max((bound - LEAD - choices[0].bound) // 2, 0), len(choices) - 1)]

    def _improved(self, tables: Tables, last: Choice) -> Choice:
        """Sample the tree of the next bound, on the views chosen last."""
        prover, bound, paths = self._prover_on(tables, last), last.bound + 2, []
        prover.open(Part(bound))
        stride = math.ceil(max(last.nodes * USUAL_GROWTH, FEWEST_NODES) / SAMPLES)
        while not prover.advance(stride):
            paths.append(prover.position()[0][:-1])
        nodes = prover.position()[1]
        if nodes < FEWEST_NODES or not paths:
            return Choice(last.views, bound, nodes)
        scores = _scores(tables, self._frame, self._board, paths[:: max(len(paths) // SAMPLES, 1)])
        # [view, sample] -> the factor by which that view alone would change the tree near there
        new = np.float32(GROWTH) ** ((scores[last.views].max(axis=0) - scores) / np.float32(2))
        self._factors = factors = np.hstack([self._factors[:, -2 * SAMPLES :], new])
        views = _best_together(factors)
        return Choice(views, bound, nodes * float(new[views].min(axis=0).mean()))

    def _prover_on(self, tables: Tables, choice: Choice) -> TableProver:
        views = [tilings(self._frame)[view] for view in choice.views]
        return TableProver(with_views(tables, views), self._board)


@functools.lru_cache(maxsize=32)
def selector_for(frame: Frame, tiles: bytes) -> Selector:
    """Kept from turn to turn, since the choices take a second to make."""
    return Selector(frame, tiles)


def _best_together(factors: Array) -> list[int]:
    """One view at a time: whichever adds most to those already taken."""
    views: list[int] = []
    for _ in range(VIEWS):
        least = factors[views].min(axis=0, initial=np.inf)
        views.append(int(np.minimum(factors, least).sum(axis=1).argmin()))
    return views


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
