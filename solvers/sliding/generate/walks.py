"""Boards of given depths, where the layers are too large to list: random walks from the goal.

One depth is reached by a local search. A range is first filled by rejection sampling, which wastes
little, since a walk that misses its own depth mostly hits another that is wanted.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.generator.quota import Drawn, Quota, draw_evenly
from puzzlemill.solvers.generator.request import Refused, Span
from puzzlemill.solvers.generator.rng import Random, below
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.pool import in_slices
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.gauge import Gauge
from puzzlemill.solvers.sliding.generate.layers import Layers
from puzzlemill.solvers.sliding.symmetry import DOWN, LEFT, RIGHT, UP, neighbours
from puzzlemill.solvers.sliding.variants.variant import mapping_for

# The greatest depth for a blank at home in a corner, from published complete searches.
DEEPEST = {(2, 7): 108, (3, 5): 84, (2, 8): 140, (4, 4): 80}
PROVEN_DEPTH = 40  # on any other shape, a search for a deeper proof may take hours
OUTSIDE = -1
HIGHEST_LIMIT = 50  # of a depth. A higher one saves too little, so the board is simply solved.
BOARDS_A_SLICE = 256

WALKERS = 256  # in a round of the local search
STALLS = 60  # walks in which a walker comes no nearer to its depth
FRUITLESS_ROUNDS = 16  # in which no walker arrives
BARREN_ROUNDS = 100  # in which those that do are repeats

FEWEST_SAMPLES, MOST_SAMPLES = 64, 2048  # in a round of rejection sampling
POOR_YIELD = 0.02  # below which the local search is quicker
# How many pairs of moves a walk may have beyond its depth: enough to shuffle a board of the shapes
# in DEEPEST, and on any other shape few enough to keep the proof easy.
MOST_SLACK, MOST_SLACK_ELSEWHERE = 256, 4

PATIENCE = 20_000  # moves in which a monotone walk gets no deeper than it has been
BACKTRACK_EXPONENT = 1.3  # of a Zipf law: most dead ends are short, and a few are very long


class Walks:
    """For one goal. The order in which `rng` is used decides which boards a seed gives."""

    def __init__(self, goal: Array, rng: Random, workers: int) -> None:
        self._goal, self._rng, self._workers = goal, rng, workers
        self._mapping = mapping_for(goal, goal, is_multi=False)
        self._gauge = Gauge(self._mapping.variant, Budget())
        rows, cols = goal.shape
        self._size = f"{rows}x{cols}"
        self._sides = np.ascontiguousarray(neighbours(rows, cols)[:, [UP, DOWN, LEFT, RIGHT]])
        deepest = DEEPEST.get((min(rows, cols), max(rows, cols)), 0)
        self._proves_any = bool(deepest)
        row, col = divmod(int(goal.argmin()), cols)
        from_corner = min(row, rows - 1 - row) + min(col, cols - 1 - col)
        # No board is deeper than the bound; on other shapes, none that a monotone walk can reach.
        self._bound: int = deepest + from_corner if deepest else goal.size * (rows + cols) // 2
        self._deepest_searched = self._bound if deepest else PROVEN_DEPTH

    def draw(self, span: Span, listed: Layers, quota: Quota) -> Iterator[Drawn]:
        """`listed` are the layers near the goal, which do not reach the span's end."""
        if span.least > self._bound and self._proves_any:
            raise Refused(
                f"no {self._size} board has depth {span}: none needs over {self._bound} moves"
            )
        if span.least > self._bound:
            raise Refused(
                f"a depth of {span} cannot be proven on {self._size}; try a lower --depth"
            )
        if span.least == span.most:
            yield from self._of_depth(span.least, quota)
        else:
            yield self._of_range(span, listed, quota)

    def _described(self, depth: Span | int) -> str:
        return (
            f"{self._size} boards of a proven depth {depth}: "
            "they are too rare, or too hard to prove; try a lower --depth or --count"
        )

    def _of_depth(self, depth: int, quota: Quota) -> Iterator[Drawn]:
        fruitless = 0
        while quota.missing:
            count = min(quota.missing, 1 if fruitless else WALKERS, quota.most_at_once)
            drawn = Drawn(np.tile(self._goal.ravel(), (count, 1)), np.zeros(count, np.int64))
            if depth <= self._deepest_searched:
                self._local_search(drawn, depth)
            else:
                for walker in range(count):
                    drawn.cells[walker], drawn.steps[walker] = self._monotone_walk(depth)
            fruitless = 0 if depth in drawn.steps else fruitless + 1
            if fruitless == FRUITLESS_ROUNDS or quota.barren_rounds == BARREN_ROUNDS:
                raise quota.refusal(self._described(depth))
            yield quota.admit(drawn.take(drawn.steps == depth))

    def _of_range(self, span: Span, listed: Layers, quota: Quota) -> Drawn:
        supply = np.full(min(span.most, self._bound) + 1, quota.wanted)
        supply[: len(listed.counts)] = listed.counts
        supply[: span.least] = 0
        firsts, out_of_reach = np.cumsum(listed.counts) - listed.counts, len(supply)

        def fill(quotas: dict[int, Quota]) -> Iterator[Drawn]:
            nonlocal out_of_reach
            for depth in [depth for depth in quotas if depth < len(firsts)]:
                # So many hold enough new ones, even if an earlier call has taken some.
                numbers = self._rng.permutation(listed.counts[depth])[: quota.wanted]
                boards = listed.boards(firsts[depth] + numbers)
                yield quotas[depth].admit(Drawn(boards, np.full(len(boards), depth)))
            yield from self._rejection_sample(quotas)
            for depth, part in quotas.items():
                if depth < out_of_reach:
                    with suppress(Refused):
                        yield from self._of_depth(depth, part)
                    out_of_reach = out_of_reach if part.found else depth

        return draw_evenly(supply, quota, self._rng, fill, self._described(span))

    def _rejection_sample(self, quotas: dict[int, Quota]) -> Iterator[Drawn]:
        """Fill the quotas as far as independent walks do so quickly."""
        most_slack = MOST_SLACK if self._proves_any else MOST_SLACK_ELSEWHERE
        slack = np.ones(self._deepest_searched + 1, np.int64)
        while depths := [d for d, part in quotas.items() if part.missing and d < len(slack)]:
            missing = np.cumsum([quotas[depth].missing for depth in depths])
            count = int(np.clip(missing[-1], FEWEST_SAMPLES, MOST_SAMPLES))
            count = min(count, quotas[depths[0]].most_at_once)
            picks = below(self._rng, missing[-1], count)
            targets = np.array(depths)[np.searchsorted(missing, picks, "right")]
            lengths = targets + 2 * below(self._rng, slack[targets], count)
            boards = self.walk(np.tile(self._goal.ravel(), (count, 1)), lengths)
            drawn = Drawn(boards, self.depths(boards, np.minimum(lengths, depths[-1])))
            kept = [quotas[depth].admit(drawn.take(drawn.steps == depth)) for depth in depths]
            yield (found := Drawn.concat(kept))
            # Where most walks fell short of their depth, the next ones are longer.
            votes = np.bincount(targets, np.where(drawn.steps < targets, 1, -1), len(slack))
            grows = (votes > 0) & (slack < most_slack)
            slack[grows] *= 2
            if len(found.steps) < POOR_YIELD * count and not grows.any():
                return

    def _local_search(self, drawn: Drawn, target: int) -> None:
        """Walk each board on, and keep the walk unless it ends further from the target depth."""
        boards, depths = drawn
        stalls = np.zeros(len(depths), np.int64)
        while len(walkers := np.flatnonzero((depths != target) & (stalls < STALLS))):
            gaps = np.abs(target - depths[walkers])
            # Some moves of a walk undo others, so it goes further than the gap, as far as is cheap.
            slack = gaps + 2 if self._proves_any else 2
            tried = self.walk(boards[walkers], gaps + 2 * below(self._rng, slack, len(gaps)))
            reached = self.depths(tried, target + gaps)
            left = np.abs(target - reached)
            stalls[walkers] = np.where(left < gaps, 0, stalls[walkers] + 1)
            kept = left <= gaps
            boards[walkers[kept]], depths[walkers[kept]] = tried[kept], reached[kept]

    def depths(self, boards: Array, limits: Array) -> Array:
        """As `Gauge.depths`, for the user's flat boards."""
        depths, to_solve = np.empty_like(limits), (limits > HIGHEST_LIMIT) & self._proves_any
        solved = boards[to_solve].reshape(-1, *self._goal.shape)
        depths[to_solve] = distances(solved, self._goal, self._workers)
        rows = np.flatnonzero(~to_solve)

        def work(some: slice) -> None:
            entered = self._mapping.enter(boards[rows[some]])
            depths[rows[some]] = self._gauge.depths(entered, limits[rows[some]])

        in_slices(work, len(rows), BOARDS_A_SLICE, self._workers)
        return depths

    def walk(self, boards: Array, lengths: Array) -> Array:
        """Make so many random moves on each board, none of which undoes the one before."""
        keys = self._rng.random_sample((lengths.sum(), 4))
        blanks, before = boards.argmin(axis=1), np.full(len(boards), OUTSIDE)
        _make_moves(boards, lengths, lengths.max(), self._sides, keys, blanks, before)
        return boards

    def _monotone_walk(self, depth: int) -> tuple[Array, int]:
        """A flat board and its depth, with no search. It falls short if the walk is trapped.

        Every move takes a tile further from its home, so the Manhattan distance equals the walk's
        length. No solution is shorter than that distance, and the walk back is as short.
        """
        goal, rng, beside = self._goal, self._rng, self._sides
        cols = goal.shape[1]
        tiles, home = goal.ravel().tolist(), np.argsort(goal.ravel()).tolist()

        def distance(tile: int, cell: int) -> int:
            (row, col), (home_row, home_col) = divmod(cell, cols), divmod(home[tile], cols)
            return int(abs(row - home_row) + abs(col - home_col))

        trail, longest, idle = [home[0]], 1, 0
        while len(trail) <= depth and idle < PATIENCE:
            blank, idle = trail[-1], idle + 1
            ways = [
                cell
                for cell in beside[blank].tolist()
                if cell != OUTSIDE and distance(tiles[cell], blank) > distance(tiles[cell], cell)
            ]
            if ways:
                trail.append(ways[int(rng.random_sample() * len(ways))])
                tiles[blank], tiles[trail[-1]] = tiles[trail[-1]], 0
                if len(trail) > longest:
                    longest, idle = len(trail), 0
                continue
            for _ in range(
                min(int(rng.zipf(BACKTRACK_EXPONENT)), len(trail) // 2, PATIENCE // 100)
            ):
                blank = trail.pop()
                tiles[blank], tiles[trail[-1]] = tiles[trail[-1]], 0
        return np.array(tiles, np.uint16), len(trail) - 1


@kernel
def _make_moves(
    boards: Array,
    lengths: Array,
    longest: int,
    sides: Array,
    keys: Array,
    blanks: Array,
    before: Array,
) -> None:
    """Each move uses the next row of `keys`, and takes the allowed side with the greatest key."""
    used = 0
    for taken in range(longest):
        for index in range(len(boards)):
            if taken >= lengths[index]:
                continue
            blank, target, greatest = blanks[index], OUTSIDE, -1.0
            for side in range(4):
                cell = sides[blank, side]
                if cell != OUTSIDE and cell != before[index] and keys[used, side] > greatest:
                    target, greatest = cell, keys[used, side]
            boards[index, blank], boards[index, target] = boards[index, target], 0
            before[index], blanks[index], used = blank, target, used + 1
