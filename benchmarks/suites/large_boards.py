"""Boards that have no tables: how short their solutions are, and what they cost."""

import json
import os
import statistics
import subprocess
import time
from contextlib import suppress

import numpy as np
import psutil

from benchmarks.harness import COMMAND, Bench
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Answer
from puzzlemill.solvers.budget import DEFAULT_TIME_LIMIT, Budget
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, goal_tiles, text_of
from puzzlemill.solvers.sliding.solvability import solvable


def run(bench: Bench) -> None:
    random = np.random.default_rng(1)
    for side in 6, 20:
        solve(_random_board(side, random), 0.1)  # loads the kernels of both beams
    limit, short_limit = (0.1, 0.1) if bench.quick else (DEFAULT_TIME_LIMIT, 1.0)
    answers = [solve(_random_board(10, random), limit)[0] for _ in range(bench.repeats(5))]
    mean = statistics.mean(answer.answer for answer in answers)
    bench.figure(f"10x10 at {limit:g} s, mean of {len(answers)}", [mean], at_most=950, unit="moves")
    for side in 20, 50, 100:
        boards = [_random_board(side, random) for _ in range(bench.repeats(5))]
        _report(bench, boards, 0)
        _report(bench, boards, short_limit)
    _report(bench, boards[:1], limit)
    _memory(bench, boards[0], short_limit)
    _two_cores(bench, _random_board(7, random), limit)
    if not bench.quick:
        _new_machine(bench, _random_board(5, random))


def _report(bench: Bench, boards: list[Puzzle], limit: float) -> None:
    side, solved = boards[0].rows, [solve(board, limit) for board in boards]
    moves = statistics.mean(answer.answer for answer, _ in solved)
    name = f"{side}x{side} at {limit:g} s, mean of {len(boards)}"
    bench.figure(name, [moves / side**3], at_most=8 / 3, unit="n^3 moves")
    if not limit:
        each = [spent / answer.answer * 1e9 for answer, spent in solved]
        bench.figure(f"{side}x{side}, the first solution", each, unit="ns a move")


def _memory(bench: Bench, board: Puzzle, limit: float) -> None:
    _, megabytes = _command(bench, board, ["--time-limit", str(limit)], {})
    name = f"{board.rows}x{board.cols} through the command and the database, peak"
    bench.figure(name, [megabytes], at_most=1000, unit="MB")


def _two_cores(bench: Bench, board: Puzzle, limit: float) -> None:
    one, two = (_command(bench, board, ["--time-limit", str(limit)], {}, n)[0] for n in (1, 2))
    bench.ratio(f"one 7x7 at {limit:g} s, the command on two cores against one", [two], [one])


def _new_machine(bench: Bench, board: Puzzle) -> None:
    empty = {name: str(bench.scratch / name) for name in ("PUZZLEMILL_TABLES", "NUMBA_CACHE_DIR")}
    spent, _ = _command(bench, board, [], empty)
    bench.figure("5x5 with no tables and nothing compiled", [spent], at_most=60, unit="s")


def _command(
    bench: Bench, board: Puzzle, options: list[str], env: dict[str, str], workers: int = 1
) -> tuple[float, float]:
    """The seconds and the peak megabytes of `solve`."""
    source, results = bench.scratch / "board.txt", bench.scratch / "results.jsonl"
    source.write_text(board.text + "\n")
    command = [*COMMAND, "solve", str(source), f"--workers={workers}", "-o", str(results), *options]
    start = time.perf_counter()
    with subprocess.Popen(command, env=os.environ | env, stderr=subprocess.DEVNULL) as process:
        megabytes = _peak_megabytes(process)
    spent = time.perf_counter() - start
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed")
    _check(board, json.loads(results.read_text())["solution"])
    return spent, megabytes


def _peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Of a process and its children together, sampled until it ends."""
    watched, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [watched, *watched.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    return peak / 1e6


def solve(board: Puzzle, limit: float) -> tuple[Answer, float]:
    """The answer, which is replayed, and its seconds."""
    start = time.perf_counter()
    answer = kinds.solve(Puzzles.of([board]), Budget(limit))[0]
    spent = time.perf_counter() - start
    _check(board, answer.solution)
    return answer, spent


def _check(board: Puzzle, solution: str) -> None:
    if not kinds.replay(board, solution).arrived:
        raise RuntimeError(f"the solution of a {board.rows}x{board.cols} board does not replay")


def _random_board(side: int, random: np.random.Generator) -> Puzzle:
    goal = np.reshape(goal_tiles(DEFAULT_GOAL, side, side), (side, side))
    while True:
        tiles = random.permutation(side * side)
        if solvable(tiles.reshape(1, side, side), goal)[0]:
            return Puzzle("sliding", text_of(tiles.tolist(), side), side, side)
