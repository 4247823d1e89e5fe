"""The proof of one 5x5 board without tables: on one core and two, and on one worker and two."""

import json
import time
from collections.abc import Mapping

from benchmarks.harness import Bench, puzzlemill
from benchmarks.suites.cluster import running_workers
from tests.servers import Missing, Postgres, Redis

# HARD has about 850 million nodes, which take one core over a minute.
HARD = "2 1 13 8 4/3 14 6 10 18/12 0 7 9 21/5 16 19 20 15/11 17 22 23 24"
EASY = "12 1 14 3 9/16 8 2 5 10/11 7 0 6 15/13 4 18 19 23/17 21 22 24 20"
EASIEST = "1 12 2 3 5/11 17 13 8 10/6 21 24 4 19/7 0 23 9 18/20 16 22 14 15"

Run = tuple[float, int]  # seconds on the clock, and nodes


def run(bench: Bench) -> None:
    board, warm_up = (EASIEST, EASIEST) if bench.quick else (HARD, EASY)
    no_tables = {"PUZZLEMILL_TABLES": str(bench.scratch / "tables")}
    _prove(warm_up, no_tables)  # compiles the kernels
    one, two = (_prove(board, no_tables, f"--workers={cores}") for cores in (1, 2))
    _compare(bench, "core", one, two)
    try:
        with Postgres() as postgres, Redis() as redis:
            runs = []
            for count in 1, 2:
                with running_workers(bench, postgres, redis, count, no_tables) as env:
                    _prove(warm_up, env)  # the workers load their kernels
                    runs.append(_prove(board, env))
    except Missing as program:
        return bench.skip("Celery workers", f"{program} is not installed")
    return _compare(bench, "Celery worker", *runs)


def _prove(board: str, env: Mapping[str, str], *options: str) -> Run:
    start = time.perf_counter()
    command = ("solve", board, "--time-limit=inf", "--with=nodes", "--to=jsonl", *options)
    result = json.loads(puzzlemill(*command, env=env))
    if not result["optimal"]:
        raise RuntimeError("the board was not proven")
    return time.perf_counter() - start, result["nodes"]


def _compare(bench: Bench, what: str, one: Run, two: Run) -> None:
    bench.ratio(f"one board, one {what} / two", [one[0]], [two[0]], at_least=1.8)
    bench.ratio("  nodes, two / one", [two[1]], [one[1]], at_most=1.1, unit="")
