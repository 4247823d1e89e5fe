"""Korf and Felner's 50 boards of 5x5, for the suites that prove them.

--input korf-felner=FILE    the boards in their order, for the goal with the blank first: 25 tiles
                            a line, then the optimal length
"""

import numpy as np

from benchmarks.harness import Bench
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.patterns import catalog
from puzzlemill.solvers.sliding.search import BoardSearcher

GOAL = np.arange(25).reshape(5, 5)


def read(bench: Bench) -> dict[int, tuple[Array, int]]:
    """Each board and its length, by number. Empty, and said, if a suite cannot run."""
    if "korf-felner" not in bench.inputs:
        bench.skip("5x5", "it needs --input korf-felner=FILE")
    elif BoardSearcher(GOAL, GOAL).table_tier() < catalog.LARGE:
        bench.skip("5x5", "it needs `puzzlemill tables build 5x5`")
    else:
        lines = np.loadtxt(bench.inputs["korf-felner"], np.uint16)
        return {at: (line[:25].reshape(5, 5), int(line[25])) for at, line in enumerate(lines, 1)}
    return {}
