"""One proof of about a minute, on one core and on two. See korf_felner.py."""

import time

import puzzlemill
from benchmarks import korf_felner
from benchmarks.harness import Bench
from puzzlemill.solvers.sliding.patterns import selection

BOARD, QUICK_BOARD = 13, 38


def run(bench: Bench) -> None:
    if not (boards := korf_felner.read(bench)):
        return
    puzzlemill.solve(boards[QUICK_BOARD][0], goal="blank-first", time_limit=1)  # loads, compiles
    board, length = boards[QUICK_BOARD if bench.quick else BOARD]
    seconds, nodes = [], []
    for cores in 1, 2:
        selection.selector_for.cache_clear()
        start = time.perf_counter()
        result = puzzlemill.solve(
            board, goal="blank-first", time_limit=1e6, workers=cores, fields=["nodes"]
        )
        seconds.append(time.perf_counter() - start)
        nodes.append(result.nodes)
        if (result.answer, result.optimal) != (length, True):
            raise RuntimeError("a published length was not proven")
    bench.ratio("one core against two", seconds[:1], seconds[1:], at_least=1.8)
    bench.ratio("nodes, two cores against one", nodes[1:], nodes[:1], at_most=1.1, unit="")
