"""Proofs for 13 to 16 cells, on one core.

--peer fifteen=COMMAND     a 4x4 solver, as described in peer_solver.py. If it keeps its tables in
                           TMPDIR, the time to build them is compared too.
--input korf100=FILE       a board a line, for the goal with the blank first
--input antipodes=FILE     the boards of depth 80, for the goal with the blank last
"""

import json
import math
import time

import numpy as np

from benchmarks import peer_solver
from benchmarks.harness import Bench, command_seconds, puzzlemill, seconds
from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import DEFAULT_TIME_LIMIT, Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding import catalog
from puzzlemill.solvers.sliding.goals import goal_tiles, text_of
from puzzlemill.solvers.sliding.search import solve
from puzzlemill.solvers.sliding.solvability import solvable

BLANK_FIRST = np.arange(16).reshape(4, 4)
BLANK_ON_AN_EDGE = np.array([1, 0, *range(2, 16)]).reshape(4, 4)
MANY_BOARDS = 10_000


def run(bench: Bench) -> None:
    boards = random_boards(BLANK_FIRST, 5 if bench.quick else 1000)
    if bench.quick:
        bench.figure("random 4x4", [_timed(boards, BLANK_FIRST)[0]], unit="s")
        return
    catalog.build(4, 4, "blank-first", Budget())
    _timed(boards[:1], BLANK_FIRST)
    if "korf100" in bench.inputs:
        korf = _read(bench, "korf100")
        spent = [_timed(korf, BLANK_FIRST)[0] for _ in range(bench.repeats())]
        bench.figure("Korf's 100 boards", spent, unit="s")
    _against_peer(bench)
    _other_goals_and_shapes(bench, boards)
    if "antipodes" in bench.inputs:
        answers = _timed(_read(bench, "antipodes"), _goal("blank-last", 4, 4))[1]
        slowest = float(answers.seconds.max())
        bench.figure("slowest board of depth 80", [slowest], at_most=DEFAULT_TIME_LIMIT, unit="s")
    _building(bench)


def _against_peer(bench: Bench) -> None:
    """Each round has boards of its own. Neither side is warmed, and each runs for seconds."""
    name, path = f"{MANY_BOARDS:,} random boards", bench.scratch / "boards.jsonl"
    options = "--no-store", "--workers", 1, "--goal", "blank-first", "--to", "jsonl"
    searches, commands, reports = [], [], []
    for seed in range(1, bench.repeats() + 1):
        boards = random_boards(BLANK_FIRST, MANY_BOARDS, seed)
        path.write_text("".join(json.dumps({"board": board}) + "\n" for board in boards.tolist()))
        commands.append(seconds(lambda: puzzlemill("solve", path, *options)))
        spent, answers = _timed(boards, BLANK_FIRST)
        searches.append(spent)
        if "fifteen" in bench.peers:
            reports.append(peer_solver.ask(bench.peers["fifteen"], boards, bench.scratch))
            if answers.answer.tolist() != reports[-1].lengths:
                raise RuntimeError("the peer found other lengths")
    bench.figure(f"{name}, nodes a board", [float(answers.nodes.mean())])
    for what, ours, aim in ("search", searches, 3), ("whole command", commands, 2.5):
        if theirs := [report.seconds for report in reports]:
            bench.ratio(f"{name}, the peer's search against our {what}", theirs, ours, at_least=aim)
        else:
            bench.figure(f"{name}, {what}", ours, unit="s")


def _other_goals_and_shapes(bench: Bench, usual: Array) -> None:
    goals = {"4x4, snail": _goal("snail", 4, 4), "4x4, blank on an edge": BLANK_ON_AN_EDGE}
    goals |= {f"{r}x{c}": _goal("blank-last", r, c) for r, c in [(3, 5), (2, 7), (2, 8)]}
    for name, goal in goals.items():
        catalog.build(*goal.shape, text_of(goal.ravel().tolist(), goal.shape[1]), Budget())
        boards, ours, baseline = random_boards(goal, len(usual)), [], []
        for _ in range(bench.repeats()):
            ours.append(_timed(boards, goal)[0])
            baseline.append(_timed(usual, BLANK_FIRST)[0])
        bench.ratio(f"{name}, against 4x4", ours, baseline, at_most=2)


def _building(bench: Bench) -> None:
    name, folder = "building the 4x4 tables, CPU time", bench.scratch / "tables"
    env = {"PUZZLEMILL_TABLES": str(folder)}
    ours = command_seconds(lambda: puzzlemill("tables", "build", "4x4", env=env))
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    bench.figure("size of the 4x4 tables", [megabytes], at_most=1000, unit="MB")
    if "fifteen" not in bench.peers:
        bench.figure(name, [ours], unit="s")
        return

    def ask() -> None:
        fresh = {"TMPDIR": str(bench.scratch)}
        peer_solver.ask(bench.peers["fifteen"], BLANK_FIRST[None], bench.scratch, fresh)

    bench.ratio(name, [ours], [command_seconds(ask) - command_seconds(ask)], at_most=8)


def _timed(boards: Array, goal: Array) -> tuple[float, Answers]:
    start = time.process_time()
    answers = solve(boards, goal, Budget(math.inf))
    return time.process_time() - start, answers


def random_boards(goal: Array, count: int, seed: int = 0) -> Array:
    tiles = np.tile(np.arange(goal.size, dtype=np.uint16), (3 * count + 100, 1))
    boards = np.random.default_rng(seed).permuted(tiles, axis=1).reshape(-1, *goal.shape)
    return boards[solvable(boards, goal)][:count]


def _goal(name: str, rows: int, cols: int) -> Array:
    return np.reshape(goal_tiles(name, rows, cols), (rows, cols))


def _read(bench: Bench, name: str) -> Array:
    return np.loadtxt(bench.inputs[name], np.uint16, ndmin=2).reshape(-1, 4, 4)
