"""Time and memory on grids of millions of cells."""

import json
import os
import subprocess
import sys
import time
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from benchmarks.grids.shapes import FAMILIES, write_judge_file
from benchmarks.harness import COMMAND, Bench, puzzlemill, seconds
from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzle, Puzzles

# A child's peak counts its parent's size at the fork, so a small process stands between.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
LONGEST_SOLUTIONS = ("mirrors, staircase", "maze, serpentine")


class Usage(NamedTuple):
    seconds: float  # of CPU
    peak: float  # bytes


def growth(bench: Bench) -> None:
    """The command's start-up would hide the solver's growth, so that is also timed alone."""
    small, large = (100, 316) if bench.quick else (1000, 3162)
    for name in LONGEST_SOLUTIONS[1:] if bench.quick else FAMILIES:
        tiny, *pair = (FAMILIES[name](side) for side in (8, small, large))
        _solver_seconds(tiny)
        print(f"{name}, {large}x{large} against {small}x{small}")
        # The two sizes take turns, so that a change in the machine's load falls on both.
        turns = [[_solver_seconds(one) for one in pair] for _ in range(bench.repeats(9))]
        alone = list(zip(*turns, strict=True))
        before, after = (submit(bench.scratch, [one]) for one in pair)
        bench.ratio("  the solver alone, CPU time", alone[1], alone[0], at_most=12)
        bench.ratio("  submit, CPU time", [after.seconds], [before.seconds], at_most=12)
        megabytes = [after.peak / 1e6], [before.peak / 1e6]
        bench.ratio("  submit, peak memory", *megabytes, at_most=12, unit="MB")
        # A tiny grid is no baseline for memory, since it is solved without loading Numba.
        added = (after.peak - before.peak) / (large**2 - small**2)
        bench.figure("  submit, peak for each added cell", [added], at_most=20, unit="bytes")


def streaming(bench: Bench) -> None:
    side, few, many = (50, 10, 100) if bench.quick else (500, 200, 1000)
    grid = FAMILIES["mirrors, half full"](side)
    peaks = [[submit(bench.scratch, list(repeat(grid, count))).peak / 1e6] for count in (many, few)]
    name = f"submit of {many:,} grids of {side}x{side} against {few:,}, peak memory"
    bench.ratio(name, *peaks, unit="MB")


def through_servers(bench: Bench) -> None:
    from tests import servers

    side = 5000
    name = f"{side}x{side} through Celery and PostgreSQL"
    if bench.quick or sys.platform != "linux":
        return bench.skip(name, "only in a full run on Linux")
    try:
        with servers.Postgres() as postgres, servers.Redis() as redis:
            env = {"PUZZLEMILL_DATABASE_URL": postgres.url(), "PUZZLEMILL_BROKER_URL": redis.url}
            for family in LONGEST_SOLUTIONS:
                with servers.Worker(env, bench.scratch / "worker.log") as worker:
                    client, peaks = [], []
                    for grid in (FAMILIES[family](8), FAMILIES[family](side)):
                        client.append(submit(bench.scratch, [grid], env).peak)
                        puzzlemill("wait", "--timeout", 300, env=env)
                        peaks.append(sum(_peak(one.pid) for one in servers.family(worker.process)))
                stored = json.loads(puzzlemill("results", "--to", "jsonl", env=env))
                assert stored["puzzle"] == grid.text and stored["status"] == "solved"
                _per_cell(bench, f"{family}, {name}: submit", client[1] - client[0], side)
                _per_cell(bench, f"{family}, {name}: the worker", peaks[1] - peaks[0], side)
    except servers.Missing as program:
        bench.skip(name, f"{program} is not installed")
    return None


def _per_cell(bench: Bench, name: str, extra: float, side: int) -> None:
    bench.figure(f"{name}, peak above idle", [extra / side**2], at_most=20, unit="bytes a cell")


def _solver_seconds(puzzle: Puzzle) -> float:
    puzzles = Puzzles.of([puzzle])
    return seconds(lambda: kinds.solve(puzzles, Budget()), time.process_time)


def submit(scratch: Path, grids: list[Puzzle], env: dict[str, str] | None = None) -> Usage:
    file = write_judge_file(scratch / "big.txt", grids)
    command = [sys.executable, "-c", METER, *COMMAND, "submit", str(file)]
    done = subprocess.run(
        command, env={**os.environ, **(env or {})}, capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"submit failed: {done.stderr}")
    return Usage(*map(float, done.stdout.split()))


def _peak(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])
