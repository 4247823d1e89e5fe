"""A simulation of 64 and of 1,024 workers on one board. No such cluster is run.

Taken from real searches: how much each iteration grows, and how unevenly a range is cut. Taken
from the product: the length of each turn, the number of pieces, and the order of the queue.
Assumed: the three times below. The solution lies in the middle of the last iteration, and all that
is searched beyond it counts as waste.
"""

import heapq
import math
import statistics
from collections import Counter, defaultdict
from itertools import count, pairwise
from random import Random

from benchmarks.harness import Bench
from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.search import Outcome, Part, Search
from puzzlemill.worker import searches
from puzzlemill.worker.slot import CHECK_SECONDS
from tests.sliding import reference

ROW_SECONDS = 0.003  # for which a commit holds the search's row, so that others wait
OTHER_SECONDS = 0.01  # of a slot's time for each part, to read the search and to cut the range
WAKE_SECONDS = 0.05  # until an idle slot takes a new part

BOARDS, NODES = 4, 3_000_000  # random 5x5 boards are cut in their first iteration of this size

Shares = dict[int, list[list[float]]]  # by the number of pieces asked for


def run(bench: Bench) -> None:
    shares, growth = _record(bench)
    bench.figure("recorded: growth from one iteration to the next", [growth])
    largest = [max(one) * searches.MOST_PIECES for one in shares[searches.MOST_PIECES]]
    bench.figure(f"recorded: the largest of {searches.MOST_PIECES} pieces / an even share", largest)
    for hours in (0.1,) if bench.quick else (10, 100):
        for slots, aim in (64, 90), (1024, 80):
            spent = Cluster(slots, shares).search(3600 * hours, growth)
            percent = {what: 100 * seconds / spent.total() for what, seconds in spent.items()}
            name = f"SIMULATED efficiency of {slots:,} workers on a board of {hours:g} hours"
            bench.figure(name, [percent.pop("useful")], at_least=aim, unit="%")
            losses = sorted(percent.items(), key=lambda loss: -loss[1])
            print("  lost: " + ", ".join(f"{share:.1f}% {what}" for what, share in losses))


def _record(bench: Bench) -> tuple[Shares, float]:
    """On this machine's tables, if it has any."""
    shares: Shares = defaultdict(list)
    growths = [
        _record_board(seed, NODES // (30 if bench.quick else 1), shares)
        for seed in range(bench.repeats(BOARDS))
    ]
    return shares, statistics.geometric_mean(growths)


def _record_board(seed: int, enough: int, shares: Shares) -> float:
    """Cut a range as a worker does, count the nodes of each piece, and go on with the largest."""

    def nodes_in(part: Part) -> int:
        return searcher.work(search, part, Budget(), math.inf).nodes

    board = reference.scrambled(reference.ordered(5, 5), 5, 1000, Random(seed))
    puzzle = Puzzle("sliding", reference.one_line(board, 5), 5, 5)
    searcher = KINDS[puzzle.kind].searcher(puzzle)
    search = Search(0, math.inf, done=searches.UNDER_WAY)
    bound, counts = kinds.solve(Puzzles.of([puzzle]), Budget(0))[0].lower_bound - 2, [0]
    while counts[-1] < enough:
        search = search._replace(bound=(bound := bound + 2))
        counts.append(nodes_in(Part(bound)))
    for pieces in searches.PIECES, searches.MOST_PIECES:
        part = Part(bound)
        for _ in range(3):
            cuts = searcher.split(search, Outcome(part, part.start, 0.0), pieces, Budget()).cuts
            parts = [Part(bound, *ends) for ends in pairwise([part.start, *cuts, part.end])]
            sizes = [nodes_in(piece) for piece in parts]
            shares[pieces].append([size / sum(sizes) for size in sizes])
            part = parts[sizes.index(max(sizes))]
    return counts[-1] / counts[-2]


class Cluster:
    """A range is an interval of an iteration, measured in seconds of one core's search."""

    def __init__(self, slots: int, shares: Shares) -> None:
        self.slots, self.shares, self.dice = slots, shares, Random(1)
        self.now = self.row_is_free_at = self.searched = 0.0
        self.spent: Counter[str] = Counter()
        self.events: list[tuple] = []
        self.order = count()

    def search(self, seconds: float, growth: float) -> Counter[str]:
        """What the slots' time went on, for a search that takes one core so long."""
        sizes = [seconds / (0.5 + 1 / (growth - 1))]
        while sizes[0] > 1:
            sizes.insert(0, sizes[0] / growth)
        for size in sizes:
            self.iterate(size, size / 2 if size == sizes[-1] else math.inf)
        self.spent["useful"] = useful = sum(sizes) - sizes[-1] / 2
        self.spent["beyond the solution"] = self.searched - useful
        self.spent["idle"] = self.slots * self.now - self.spent.total()
        return self.spent

    def iterate(self, size: float, solution: float) -> None:
        self.waiting, self.idle, self.solution = [(0.0, size)], self.slots, solution
        self.is_found = False
        self.lease(0.0)
        while self.events:
            self.now, _, action, arguments = heapq.heappop(self.events)
            action(*arguments)

    def later(self, seconds: float, action, *arguments) -> None:
        heapq.heappush(self.events, (self.now + seconds, next(self.order), action, arguments))

    def lease(self, delay: float) -> None:
        start, end = heapq.heappop(self.waiting)
        in_haste, self.idle = not self.waiting, self.idle - 1
        seconds = searches.turn_seconds(self.state(), self.slots, in_haste)
        stop = min(end, start + seconds, self.solution if start <= self.solution else end)
        self.later(delay, self.work, start, stop, end, in_haste)

    def work(self, at: float, stop: float, end: float, in_haste: bool, is_first=True) -> None:
        """A stretch of a turn, up to the next look at the queue."""
        if at < stop and (is_first or self.waiting):
            step = min(CHECK_SECONDS, stop - at)
            self.searched += step
            reached = stop if step < CHECK_SECONDS else at + step
            return self.later(step, self.work, reached, stop, end, in_haste, False)
        ready = self.now + OTHER_SECONDS
        queueing = max(self.row_is_free_at - ready, 0)
        self.row_is_free_at = ready + queueing + ROW_SECONDS
        self.spent["waiting for the search's row"] += queueing
        self.spent["leasing and committing"] += OTHER_SECONDS + ROW_SECONDS
        return self.later(
            self.row_is_free_at - self.now, self.commit, at, end, in_haste or at < stop
        )

    def commit(self, at: float, end: float, in_haste: bool) -> None:
        if at == self.solution < end:
            self.is_found = True
            self.waiting = sorted(one for one in self.waiting if one[0] < at)
        if at < end and not (self.is_found and at >= self.solution):
            pieces = searches.pieces_for(in_haste)
            edges = [at]
            for share in self.dice.choice(self.shares[pieces])[:-1]:
                edges.append(min(edges[-1] + share * (end - at), end))
            for piece in pairwise([*edges, end]):
                if piece[0] < piece[1]:
                    heapq.heappush(self.waiting, piece)
        self.idle, delay = self.idle + 1, 0.0
        while self.idle and self.waiting:
            self.lease(delay)
            delay = WAKE_SECONDS

    def state(self) -> Search:
        return Search(0, math.inf, seconds=self.searched)
