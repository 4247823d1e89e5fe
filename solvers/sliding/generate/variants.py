"""Making boards under the metric `multi`, for a goal that is not ordinary, or with one solution.

Candidates come from a complete table or from random walks, and each is measured before it is kept.
Cells with a `?` get the lowest numbers that the goal does not use, each once.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota, Seen, draw_evenly
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.pool import in_slices
from puzzlemill.solvers.sliding import lines
from puzzlemill.solvers.sliding.gauge import Gauge
from puzzlemill.solvers.sliding.generate.walks import DEEPEST, PROVEN_DEPTH, STALLS, WALKERS
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.optimal_moves import have_one_solution
from puzzlemill.solvers.sliding.variants import lookup, moves, table
from puzzlemill.solvers.sliding.variants.heuristic import MOST_CELLS
from puzzlemill.solvers.sliding.variants.variant import Group, mapping_for, sample_board, solvable

SMALL_TABLE = 1 << 24  # entries. Ordinary rules have other tables, so no larger one is built here.
DEEPEST_MULTI = {(4, 4): 43}  # published, for a blank at home in a corner
MOST_PATHS = 1e8  # that a proof without tables may have to try
LOOSE_DEPTH = 20  # in single moves. With many alike or unnamed tiles, the bound prunes little.
NO_LIMIT = 1 << 30
BOARDS_A_SLICE = 16
# A depth is given up after so many rounds in a row that bring no new candidate: of cheap ones,
# whose rounds grow, and of walks. Or after so many candidates in a row with several solutions.
BARREN_ROUNDS, BARREN_WALKS, MOST_REJECTED = 24, 4, 5000

Source = Callable[[int], Array]  # about so many flat boards of the user's


class Sampler(ABC):
    """For one goal and metric. The order in which `rng` is used decides what a seed gives."""

    def __init__(self, goal: Array, is_multi: bool, request: Request, rng: Random) -> None:
        self._goal, self._is_multi, self._request, self._rng = goal, is_multi, request, rng
        self._solved, self._tried = sample_board(goal).ravel(), Seen()

    def draw(self, quota: Quota) -> Iterator[Drawn]:
        span, size = self._request.depth, self._request.size
        which = "boards with one optimal solution" if self._request.one_solution else "boards"
        if span is None or not quota.solvable:
            yield from self._fill(quota, *self._any_board(quota.solvable))
            if quota.missing:
                raise quota.refusal(f"{quota.word} {size} {which} for this goal")
            return

        def fill(quotas: dict[int, Quota]) -> Iterator[Drawn]:
            for depth, part in quotas.items():
                yield from self._fill(part, *self._of_depth(depth), depth)

        supply = self._supply(span, quota.wanted)
        supply[: span.least] = 0
        described = f"{size} {which} of depth {span}; try another --depth or a lower --count"
        yield draw_evenly(supply, quota, self._rng, fill, described)

    def _fill(
        self, quota: Quota, source: Source, patience: int, depth: int = NONE
    ) -> Iterator[Drawn]:
        barren = rejected = 0
        while quota.missing and barren < patience and rejected < MOST_REJECTED:
            boards = source(min(2 * quota.missing << barren, quota.most_at_once))
            boards = boards[self._tried.add(boards, quota.missing)]
            barren = 0 if len(boards) else barren + 1
            if self._request.one_solution and quota.solvable and len(boards):
                is_kept = self._have_one_solution(boards, depth)
                boards, rejected = boards[is_kept], 0 if is_kept.any() else rejected + len(boards)
            yield quota.admit(Drawn(boards, np.full(len(boards), depth)))

    def _shuffled(self, board: Array, cells: Array, count: int) -> Array:
        """Copies of a flat board, with the tiles on these cells in random orders."""
        boards = np.tile(board, (count, 1))
        orders = self._rng.random_sample((count, len(cells))).argsort(kind="stable")
        boards[:, cells] = board[cells][orders]
        return boards

    def _uniform(self, is_solvable: bool) -> Source:
        def source(count: int) -> Array:
            boards = self._shuffled(self._solved, np.arange(self._goal.size), count)
            kept: Array = boards[self._are_solvable(boards) == is_solvable]
            return kept

        return source

    @abstractmethod
    def _any_board(self, is_solvable: bool) -> tuple[Source, int]:
        """A source of boards of any depth, and after how many barren rounds to give it up."""

    @abstractmethod
    def _of_depth(self, depth: int) -> tuple[Source, int]: ...

    @abstractmethod
    def _supply(self, span: Span, wanted: int) -> Array:
        """By depth, up to the span's end: how many boards there are at most."""

    @abstractmethod
    def _are_solvable(self, boards: Array) -> Array: ...

    @abstractmethod
    def _have_one_solution(self, boards: Array, depth: int) -> Array: ...


class LineSampler(Sampler):
    """A solvable board of one row or column is a goal whose blank has been moved."""

    def _any_board(self, is_solvable: bool) -> tuple[Source, int]:
        return self._displaced if is_solvable else self._uniform(False), BARREN_ROUNDS

    def _of_depth(self, depth: int) -> tuple[Source, int]:
        def source(count: int) -> Array:
            boards = self._displaced(count)
            kept: Array = boards[lines.solve(*self._problems(boards)).answer == depth]
            return kept

        return source, BARREN_ROUNDS

    def _supply(self, span: Span, wanted: int) -> Array:
        return np.full(min(span.most, 1 if self._is_multi else self._goal.size - 1) + 1, wanted)

    def _are_solvable(self, boards: Array) -> Array:
        return np.asarray(lines.ends(*self._problems(boards)[:2]).any(axis=1))

    def _have_one_solution(self, boards: Array, depth: int) -> Array:
        return np.asarray(lines.best_shifts(*self._problems(boards))[1].sum(axis=1) == 1)

    def _problems(self, boards: Array) -> tuple[Array, Array, Array]:
        return (
            boards.reshape(-1, *self._goal.shape),
            self._goal,
            np.full(len(boards), self._is_multi),
        )

    def _displaced(self, count: int) -> Array:
        free = np.flatnonzero(self._goal == ANY)
        count = min(count, 4 * self._goal.size * math.factorial(min(len(free), MOST_CELLS)))
        solved = self._shuffled(self._solved, free, count)
        cells = below(self._rng, self._goal.size, count)
        return moves.slid(solved, np.arange(count), solved.argmin(axis=1), cells, self._goal.size)


class BoardSampler(Sampler):
    def __init__(self, goal: Array, is_multi: bool, request: Request, rng: Random) -> None:
        super().__init__(goal, is_multi, request, rng)
        self._mapping = mapping_for(goal, self._solved, is_multi)
        self._variant = variant = self._mapping.variant
        self._gauge = Gauge(variant, Budget())
        self._uses_table = (
            variant.table_size <= SMALL_TABLE if variant.is_ordinary else variant.has_table
        )
        self._unnamed = self._solved[(goal.ravel() == ANY) & (self._solved != 0)]

    def deepest(self) -> Array | None:
        """A flat board, if a table tells which."""
        if not self._uses_table:
            return None
        source = self._from_table(table.load(self._variant, Budget()).deepest)
        while not len(boards := source(WALKERS)):
            pass
        board: Array = boards[0]
        return board

    def _any_board(self, is_solvable: bool) -> tuple[Source, int]:
        if not is_solvable and not self._variant.is_distinct:
            raise Refused("no board is unsolvable for this goal, since two tiles may trade places")
        is_provable = self._variant.cells <= MOST_CELLS or self._variant.has_table
        if is_solvable and self._request.one_solution and not is_provable:
            raise Refused(f"a random {self._request.size} board is beyond proof; add --depth")
        return self._uniform(is_solvable), BARREN_ROUNDS

    def _of_depth(self, depth: int) -> tuple[Source, int]:
        if self._uses_table:
            return self._from_table(depth), BARREN_ROUNDS
        return lambda count: self._climb(depth, min(count // 2 + 1, WALKERS)), BARREN_WALKS

    def _supply(self, span: Span, wanted: int) -> Array:
        variant, size = self._variant, self._request.size
        if self._uses_table:
            loaded = table.load(variant, Budget())
            deepest, why = loaded.deepest, f"the deepest for these rules has {loaded.deepest}"
        elif variant.cells <= MOST_CELLS:
            shape = variant.cols, variant.rows
            from_corner = DEEPEST.get(shape, max(DEEPEST.values()))
            deepest = DEEPEST_MULTI.get(shape, from_corner) if variant.is_multi else from_corner
            deepest += variant.rows // 2 + variant.cols // 2
            why = f"none needs over {deepest} moves"
        else:
            choices = math.sqrt((variant.rows - 1) * (variant.cols - 1))
            if variant.is_multi:
                deepest = int(math.log(MOST_PATHS, max(choices, 2)))
            else:
                deepest = LOOSE_DEPTH if variant.is_loose else PROVEN_DEPTH
            why = f"under these rules a depth over {deepest} takes too long to prove"
        if span.least > deepest:
            raise Refused(f"no {size} board of depth {span} can be made: {why}")
        return np.full(min(span.most, deepest) + 1, wanted)

    def _are_solvable(self, boards: Array) -> Array:
        return solvable(self._variant, self._mapping.enter(boards))

    def _have_one_solution(self, boards: Array, depth: int) -> Array:
        entered, has_one = self._mapping.enter(boards), np.empty(len(boards), np.bool_)
        depths = np.full(len(boards), depth) if depth != NONE else self._depths(entered, NO_LIMIT)

        def work(rows: slice) -> None:
            places = np.arange(len(boards))[rows]
            group = Group(self._variant, self._mapping.letters, places, entered[rows])
            has_one[rows] = have_one_solution(group, depths[rows], self._gauge)

        size = WALKERS * BOARDS_A_SLICE if self._uses_table else BOARDS_A_SLICE
        in_slices(work, len(boards), size, self._request.workers)
        return has_one

    def _depths(self, entered: Array, limit: int) -> Array:
        depths = np.full(len(entered), limit)

        def work(rows: slice) -> None:
            depths[rows] = self._gauge.depths(entered[rows], depths[rows])

        size = max(len(entered), 1) if self._uses_table else BOARDS_A_SLICE
        in_slices(work, len(entered), size, self._request.workers)
        return depths

    def _from_table(self, depth: int) -> Source:
        loaded = table.load(self._variant, Budget())
        places = np.flatnonzero(loaded.entries >> table.FLAG_BITS == depth % table.WRAP)
        there_are = len(places) * math.factorial(min(len(self._unnamed), MOST_CELLS))

        def source(count: int) -> Array:
            picks = below(self._rng, len(places), min(count, 2 * there_are))
            boards = lookup.boards_at(loaded, self._variant, places[picks])
            return self._for_user(boards[lookup.depths(loaded, boards) == depth])

        return source

    def _climb(self, depth: int, count: int) -> Array:
        """Walk each board on from a goal. A walk is kept unless it loses depth or passes it."""
        variant, rng = self._variant, self._rng
        free = np.flatnonzero(variant.goal_array() == ANY)
        boards = self._shuffled(variant.first_goal(), free, count)
        depths, stalls = np.zeros((2, count), np.int64)
        while len(walkers := np.flatnonzero((depths < depth) & (stalls < STALLS))):
            gaps = depth - depths[walkers]
            tried = self._walk(
                boards[walkers], gaps + below(rng, gaps + stalls[walkers] // 4 + 1, len(gaps))
            )
            reached = self._depths(tried, depth)
            is_kept = (depths[walkers] <= reached) & (reached <= depth)
            stalls[walkers] = np.where(
                is_kept & (reached > depths[walkers]), 0, stalls[walkers] + 1
            )
            boards[walkers[is_kept]], depths[walkers[is_kept]] = tried[is_kept], reached[is_kept]
        return self._for_user(boards[depths == depth])

    def _walk(self, boards: Array, lengths: Array) -> Array:
        blanks, came_from = boards.argmin(axis=1), np.full(len(boards), moves.NO_CELL)
        for made in range(lengths.max()):
            rows = np.flatnonzero(lengths > made)
            whose, cells = moves.targets(self._variant, blanks[rows], came_from[rows])
            choices = np.bincount(whose)
            cells = cells[np.cumsum(choices) - 1 - below(self._rng, choices, len(rows))]
            boards[rows] = moves.slid(boards, rows, blanks, cells, self._variant.cols)
            came_from[rows], blanks[rows] = blanks[rows], cells
        return boards

    def _for_user(self, entered: Array) -> Array:
        tile_of = np.zeros(len(self._variant.counts), np.uint16)
        tile_of[self._mapping.enter(self._solved)] = self._solved[self._mapping.cells]
        boards: Array = tile_of[entered[:, np.argsort(self._mapping.cells)]]
        names = self._shuffled(self._unnamed, np.arange(len(self._unnamed)), len(boards))
        boards[np.isin(boards, self._unnamed)] = names.ravel()
        return boards


def sampler_for(goal: Array, is_multi: bool, request: Request, rng: Random) -> Sampler:
    return (LineSampler if min(goal.shape) == 1 else BoardSampler)(goal, is_multi, request, rng)
