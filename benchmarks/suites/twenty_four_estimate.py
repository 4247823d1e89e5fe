"""An estimate, by sampling, of the CPU time to prove all 50 of Korf and Felner's boards.

The tree of one iteration is cut into pieces of equal size, and some are drawn. Those ranges are
searched under the next bound, cut and drawn again, and so on. Each piece stands for all that were
passed over, so the estimate has no bias, though one board's can be off by a factor of two or more.
"""

import math
import time
from itertools import pairwise
from random import Random

from benchmarks import korf_felner
from benchmarks.harness import Bench
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import END, START, Part
from puzzlemill.solvers.sliding.patterns import heuristic, selection
from puzzlemill.solvers.sliding.patterns.plans import tiling_plan
from puzzlemill.solvers.sliding.provers import Prover
from puzzlemill.solvers.sliding.symmetry import orientation_of

PIECES, PIECE_NODES = 100, 2000  # drawn from each iteration
TIMED_NODES = 1 << 20
PUBLISHED_HOURS = 338  # of clausecker/24puzzle, on its author's machine


def run(bench: Bench) -> None:
    boards, random = list(korf_felner.read(bench).values()), Random(1)
    if not boards:
        return
    hours = [_hours(*board, random) for board in boards[: 1 if bench.quick else None]]
    name = f"estimate for {len(hours)} boards (published for 50: {PUBLISHED_HOURS} h)"
    below, last = (sum(column) for column in zip(*hours, strict=True))
    bench.figure(f"{name}, where a beam finds each optimum", [below], unit="h")
    bench.figure(f"{name}, at worst, with each last iteration in full", [below + last], unit="h")


def _hours(board: Array, length: int, random: Random) -> tuple[float, float]:
    """For the iterations below the optimum, and for the one at it."""
    ways = []
    for start, goal in (board, korf_felner.GOAL), (korf_felner.GOAL, board):
        orientation = orientation_of(goal)
        tiles = orientation.enter(start, goal).astype("u1").tobytes()
        tables = heuristic.load(tiling_plan(orientation.frame), Budget())
        ways.append((selection.Selector(orientation.frame, tiles), tables))
    selector, tables = max(ways, key=lambda way: way[0].choose(way[1], length - 2).reach)
    prover = selector.prover(tables, length - 2)
    *below, last = iteration_sizes(prover, length - 2, random)
    prover.open(Part(length - 2))
    started = time.thread_time()
    prover.advance(TIMED_NODES)
    hours_a_node = (time.thread_time() - started) / max(prover.position()[1], 1) / 3600
    # The last iteration is extrapolated, since a search of it would stop at a solution.
    return (sum(below) + last) * hours_a_node, last * last / max([1, *below]) * hours_a_node


def iteration_sizes(prover: Prover, last_bound: int, random: Random) -> list[float]:
    ranges, weight, sizes = [(START, END)], 1.0, []
    for bound in range(min(prover.estimate, last_bound), last_bound + 1, 2):
        pieces, nodes = [], 0
        for start, end in ranges:
            prover.open(Part(bound, start, end))
            cuts = {start, end}
            while not prover.advance(PIECE_NODES):
                cuts.add(prover.position()[0])
            pieces += pairwise(sorted(cuts))
            nodes += prover.position()[1]
        sizes.append(weight * nodes)
        stride = math.ceil(len(pieces) / PIECES)
        ranges, weight = pieces[random.randrange(stride) :: stride], weight * stride
    return sizes
