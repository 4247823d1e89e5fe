"""The 24-puzzle on the tables of `tables build 5x5`, on one core.

--peer twenty-four=COMMAND    a 5x5 solver, as described in peer_solver.py
--input korf-felner=FILE      Korf and Felner's 50 boards in their order, for the goal with the
                              blank first: 25 tiles a line, then the optimal length
"""

import math
import time

import numpy as np

from benchmarks import peer_solver
from benchmarks.harness import Bench
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.search import solve
from puzzlemill.solvers.sliding.searcher import BoardSearcher

GOAL = np.arange(25).reshape(5, 5)
PROVEN = np.array([38, 40, 25, 44]) - 1


def run(bench: Bench) -> None:
    if "korf-felner" not in bench.inputs:
        return bench.skip("5x5", "it needs --input korf-felner=FILE")
    if not BoardSearcher(GOAL, GOAL).table_grade():
        return bench.skip("5x5", "it needs `puzzlemill tables build 5x5`")
    lines = np.loadtxt(bench.inputs["korf-felner"], np.uint16)
    boards, optimal = lines[:, :25].reshape(-1, 5, 5), lines[:, 25]
    solve(boards[:1], GOAL, Budget(1))  # loads the tables and the kernels
    proven, some = (PROVEN[:1], slice(2)) if bench.quick else (PROVEN, slice(None))
    _proofs(bench, boards[proven], optimal[proven].tolist())
    lengths = solve(boards[some], GOAL, Budget(1)).answer
    excess = 100 * float(np.mean(lengths / optimal[some] - 1))
    return bench.figure("above the optimum, at a limit of 1 s", [excess], at_most=5, unit="%")


def _proofs(bench: Bench, boards: Array, optimal: list[int]) -> None:
    name, start = f"proofs of {len(boards)} boards", time.process_time()
    answers = solve(boards, GOAL, Budget(math.inf))
    ours = time.process_time() - start
    if not answers.answer.tolist() == answers.lower_bound.tolist() == optimal:
        raise RuntimeError("a published length was not proven")
    if "twenty-four" not in bench.peers:
        return bench.figure(name, [ours], unit="s")
    report = peer_solver.ask(bench.peers["twenty-four"], boards, bench.scratch)
    if report.lengths != optimal:
        raise RuntimeError("the peer found other lengths")
    return bench.ratio(f"{name}, against the peer", [ours], [report.seconds], at_most=1 / 3)
