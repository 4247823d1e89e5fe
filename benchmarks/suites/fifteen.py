"""Proofs for 13 to 16 cells, on one core.

--peer fifteen=COMMAND     a 4x4 solver, as described in peer_solver.py. If it keeps its tables in
                           TMPDIR, the time to build them is compared too.
--input korf100=FILE       a board a line, for the goal with the blank first
--input antipodes=FILE     the boards of depth 80, for the goal with the blank last
"""

import json
import math
import os
import time
from collections.abc import Callable

import numpy as np

from benchmarks import peer_solver
from benchmarks.harness import Bench, puzzlemill, seconds
from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import DEFAULT_TIME_LIMIT, Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding import catalog
from puzzlemill.solvers.sliding.goals import goal_tiles, text_of
from puzzlemill.solvers.sliding.patterns import heuristic
from puzzlemill.solvers.sliding.patterns.ida import Ida
from puzzlemill.solvers.sliding.patterns.plans import full_plan
from puzzlemill.solvers.sliding.search import solve
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import orientation_of

BLANK_FIRST = np.arange(16).reshape(4, 4)
BLANK_ON_AN_EDGE = np.array([1, 0, *range(2, 16)]).reshape(4, 4)
WARMING_BOARDS = 2000


def run(bench: Bench) -> None:
    boards = _random_boards(BLANK_FIRST, 5 if bench.quick else 1000)
    if bench.quick:
        bench.figure("random 4x4", [_timed(boards, BLANK_FIRST)[0]], unit="s")
        return
    catalog.build(4, 4, "blank-first", Budget())
    _timed(boards[:1], BLANK_FIRST)
    if "korf100" in bench.inputs:
        _against_peer(bench, "Korf's 100 boards", _read(bench, "korf100"))
    _against_peer(bench, "1,000 random boards", boards)
    _other_goals_and_shapes(bench, boards)
    if "antipodes" in bench.inputs:
        answers = _timed(_read(bench, "antipodes"), _goal("blank-last", 4, 4))[1]
        slowest = float(answers.seconds.max())
        bench.figure("slowest board of depth 80", [slowest], at_most=DEFAULT_TIME_LIMIT, unit="s")
    _whole_command(bench, _random_boards(BLANK_FIRST, 10_000))
    _building(bench)


def _against_peer(bench: Bench, name: str, boards: Array) -> None:
    ours, reports = [], []
    for _ in range(bench.repeats(9)):
        if "fifteen" in bench.peers:
            reports.append(peer_solver.ask(bench.peers["fifteen"], boards, bench.scratch))
        # A core that has idled is slow for a while, and a peer's clock starts after its loading.
        _timed(_random_boards(BLANK_FIRST, WARMING_BOARDS), BLANK_FIRST)
        spent, answers = _timed(boards, BLANK_FIRST)
        ours.append(spent)
    if not reports:
        bench.figure(name, ours, unit="s")
        bench.figure(f"{name}, nodes", [_nodes(boards)])
        return
    if answers.answer.tolist() != reports[0].lengths:
        raise RuntimeError("the peer found other lengths")
    bench.ratio(f"{name}, the peer against ours", [r.seconds for r in reports], ours, at_least=2.5)
    bench.ratio(f"{name}, nodes", [_nodes(boards)], [reports[0].nodes], unit="")


def _other_goals_and_shapes(bench: Bench, usual: Array) -> None:
    goals = {"4x4, snail": _goal("snail", 4, 4), "4x4, blank on an edge": BLANK_ON_AN_EDGE}
    goals |= {f"{r}x{c}": _goal("blank-last", r, c) for r, c in [(3, 5), (2, 7), (2, 8)]}
    for name, goal in goals.items():
        catalog.build(*goal.shape, text_of(goal.ravel().tolist(), goal.shape[1]), Budget())
        boards, ours, baseline = _random_boards(goal, len(usual)), [], []
        for _ in range(bench.repeats()):
            ours.append(_timed(boards, goal)[0])
            baseline.append(_timed(usual, BLANK_FIRST)[0])
        bench.ratio(f"{name}, against 4x4", ours, baseline, at_most=2)


def _whole_command(bench: Bench, boards: Array) -> None:
    name, path = f"the command on {len(boards):,} boards", bench.scratch / "boards.jsonl"
    path.write_text("".join(json.dumps({"board": board}) + "\n" for board in boards.tolist()))
    options = "--no-store", "--workers", 1, "--goal", "blank-first", "--to", "jsonl"
    ours = [seconds(lambda: puzzlemill("solve", path, *options)) for _ in range(bench.repeats())]
    if "fifteen" in bench.peers:
        theirs = peer_solver.ask(bench.peers["fifteen"], boards, bench.scratch).seconds
        bench.ratio(f"{name}, against the peer's search", ours, [theirs], at_most=0.5)
    else:
        bench.figure(name, ours, unit="s")


def _building(bench: Bench) -> None:
    name, folder = "building the 4x4 tables, CPU time", bench.scratch / "tables"
    env = {"PUZZLEMILL_TABLES": str(folder)}
    ours = _command_seconds(lambda: puzzlemill("tables", "build", "4x4", env=env))
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    bench.figure("size of the 4x4 tables", [megabytes], at_most=1000, unit="MB")
    if "fifteen" not in bench.peers:
        bench.figure(name, [ours], unit="s")
        return

    def ask() -> None:
        fresh = {"TMPDIR": str(bench.scratch)}
        peer_solver.ask(bench.peers["fifteen"], BLANK_FIRST[None], bench.scratch, fresh)

    bench.ratio(name, [ours], [_command_seconds(ask) - _command_seconds(ask)], at_most=8)


def _command_seconds(work: Callable[[], object]) -> float:
    return seconds(work, lambda: os.times().children_user + os.times().children_system)


def _timed(boards: Array, goal: Array) -> tuple[float, Answers]:
    start = time.process_time()
    answers = solve(boards, goal, Budget(math.inf))
    return time.process_time() - start, answers


def _nodes(boards: Array) -> int:
    orientation = orientation_of(BLANK_FIRST)
    search = Ida(
        heuristic.load(full_plan(orientation.frame), Budget()),
        orientation.enter(boards, BLANK_FIRST),
    )
    search.advance(1 << 60, len(boards))
    return int(search.results.nodes.sum())


def _random_boards(goal: Array, count: int) -> Array:
    """Other ones in every run."""
    tiles = np.tile(np.arange(goal.size, dtype=np.uint16), (3 * count + 100, 1))
    boards = np.random.default_rng().permuted(tiles, axis=1).reshape(-1, *goal.shape)
    return boards[solvable(boards, goal)][:count]


def _goal(name: str, rows: int, cols: int) -> Array:
    return np.reshape(goal_tiles(name, rows, cols), (rows, cols))


def _read(bench: Bench, name: str) -> Array:
    return np.loadtxt(bench.inputs[name], np.uint16, ndmin=2).reshape(-1, 4, 4)
