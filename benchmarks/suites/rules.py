"""Multi-tile moves, alike tiles, partial goals and `next_moves`, in CPU time on one core.

--peer multi-tile=COMMAND    a 4x4 solver for multi-tile moves, as described in peer_solver.py. It
                             must keep its tables in TMPDIR, so that their build can be timed.
"""

import math
import os
import time
from collections.abc import Callable
from functools import partial
from unittest import mock

import numpy as np

from benchmarks import peer_solver
from benchmarks.harness import Bench, command_seconds, puzzlemill, seconds
from benchmarks.suites.fifteen import BLANK_FIRST, random_boards
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding import catalog
from puzzlemill.solvers.sliding.distances import distances, next_moves
from puzzlemill.solvers.sliding.goals import text_of

MULTI_BOARDS, GOAL_BOARDS = 120, 3000
TOP_ROW = "1 2 3 4/? ? ? ?/? ? ? ?/? ? ? ?"
ROWS_ALIKE = "1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 0"


def run(bench: Bench) -> None:
    tiles = np.tile(np.arange(9, dtype=np.uint8), (1000 if bench.quick else 5_000_000, 1))
    _next_moves(bench, np.random.default_rng(1).permuted(tiles, axis=1).reshape(-1, 3, 3))
    boards = random_boards(BLANK_FIRST, 3 if bench.quick else GOAL_BOARDS, seed=7)
    if bench.quick:
        bench.figure("the top row", [_timed(boards, TOP_ROW)[0]], unit="s")
        return
    catalog.build(4, 4, "blank-first", Budget())
    _next_moves(bench, boards)
    for name, goal, held in (
        ("the top row", TOP_ROW, boards),
        ("rows alike", ROWS_ALIKE, (boards + 3) // 4),
    ):
        building = seconds(partial(catalog.build, 4, 4, goal, Budget()), time.process_time)
        rounds = [(_timed(held, goal)[0], _timed(boards, "blank-first")[0]) for _ in range(3)]
        bench.ratio(f"{name}, against the ordinary goal", *zip(*rounds, strict=True), at_most=1)
        bench.figure(f"{name}, building or reading its table", [building], unit="s")
    _multi(bench, random_boards(BLANK_FIRST, MULTI_BOARDS, seed=8))


def _next_moves(bench: Bench, boards: Array) -> None:
    def timed(function: Callable[..., Array]) -> float:
        function(boards[:2], "blank-first", 1)
        return seconds(lambda: function(boards, "blank-first", 1), time.process_time)

    rounds = [(timed(next_moves), timed(distances)) for _ in range(bench.repeats())]
    name = f"next_moves against distances, {len(boards):,} boards of {boards[0].size} cells"
    bench.ratio(name, *zip(*rounds, strict=True), at_most=4)


def _multi(bench: Bench, boards: Array) -> None:
    """Neither side's time includes reading its tables."""
    name, folder = f"{len(boards)} random 4x4 boards under multi", bench.scratch / "tables"
    env = {"PUZZLEMILL_TABLES": str(folder)}
    building = command_seconds(
        lambda: puzzlemill("tables", "build", "4x4", "--metric=multi", env=env)
    )
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    bench.figure("size of the tables for multi", [megabytes], at_most=2000, unit="MB")
    with mock.patch.dict(os.environ, env):
        spent, answers = _timed(boards, "blank-first", "multi")
    bench.figure(f"{name}, the slowest", [float(answers.seconds.max())], unit="s")
    if "multi-tile" not in bench.peers:
        bench.figure(name, [spent], unit="s")
        bench.figure("building the tables for multi", [building], unit="s")
        return
    fresh = {"TMPDIR": str(bench.scratch)}
    ask = partial(peer_solver.ask, bench.peers["multi-tile"], scratch=bench.scratch, env=fresh)
    first, second = (command_seconds(partial(ask, BLANK_FIRST[None])) for _ in range(2))
    if (report := ask(boards)).lengths != answers.answer.tolist():
        raise RuntimeError("the peer found other lengths")
    bench.ratio(f"{name}, the peer against us", [report.seconds], [spent], at_least=10)
    bench.ratio("building the tables for multi", [building], [first - second], at_most=1)


def _timed(boards: Array, goal: str, metric: str = "single") -> tuple[float, Answers]:
    """From the boards' texts to their moves, once the first has loaded the tables."""
    rules = kinds.KINDS["sliding"].rules_of({"goal": goal, "metric": metric})
    texts = [text_of(tiles, 4) for tiles in boards.reshape(-1, 16).tolist()]
    puzzles = Puzzles.of([Puzzle("sliding", text, 4, 4, rules) for text in texts])
    kinds.solve(puzzles.take(np.arange(1)), Budget(math.inf))
    start = time.process_time()
    answers = kinds.solve(puzzles, Budget(math.inf))
    return time.process_time() - start, answers
