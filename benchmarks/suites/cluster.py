"""Celery workers on Redis and PostgreSQL: against a task a puzzle, a bare COPY, and one worker."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from celery import Celery

import puzzlemill as product
from benchmarks.board_files import board_file
from benchmarks.finished_rows import CREATE_TABLE, finished_rows
from benchmarks.harness import Bench, puzzlemill, seconds
from tests.servers import Missing, Postgres, Redis, Worker, until


def run(bench: Bench) -> None:
    try:
        with Postgres() as postgres, Redis() as redis:
            _lookups(bench, postgres, redis)
            _searches(bench, postgres, redis)
    except Missing as program:
        bench.skip("the queue", f"{program} is not installed")


@contextmanager
def running_workers(
    bench: Bench,
    postgres: Postgres,
    redis: Redis,
    workers: int,
    more: Mapping[str, str] | None = None,
) -> Iterator[dict[str, str]]:
    url = postgres.new_database()
    env = {"PUZZLEMILL_DATABASE_URL": url, "PUZZLEMILL_BROKER_URL": redis.url, **(more or {})}
    with ExitStack() as running, product.connect(url) as mill:
        for _ in range(workers):
            running.enter_context(Worker(env, bench.scratch / "worker.log"))
        until(lambda: len(mill.workers()) == workers)
        yield env


def _submit_to_done(path: Path, env: dict[str, str], *options: object) -> float:
    """From the start of the `submit` command until the database says `done`."""
    with psycopg.connect(env["PUZZLEMILL_DATABASE_URL"], autocommit=True) as watcher:
        start = time.perf_counter()
        batch = int(puzzlemill("submit", path, *options, env=env))
        done = "SELECT 1 FROM batches WHERE id = %s AND state = 'done'"
        until(lambda: watcher.execute(done, [batch]).fetchone(), 900)
        return time.perf_counter() - start


def _lookups(bench: Bench, postgres: Postgres, redis: Redis) -> None:
    count, few = (5_000, 50) if bench.quick else (1_000_000, 5_000)
    with running_workers(bench, postgres, redis, 2) as env:
        _submit_to_done(board_file(count // 5), env)  # the workers load their kernels
        ours = [count / _submit_to_done(board_file(count), env) for _ in range(bench.repeats())]
    name = f"{count:,} 3x3 boards on two workers"
    textbook = _textbook_rates(bench, postgres, redis, few)
    bench.ratio(f"{name} / a task a puzzle", ours, textbook, at_least=300, unit="a second")
    copies = _copy_rates(bench, postgres, env["PUZZLEMILL_DATABASE_URL"])
    bench.ratio(f"{name} / a bare COPY", ours, copies, unit="a second")


def _textbook_rates(bench: Bench, postgres: Postgres, redis: Redis, count: int) -> list[float]:
    url = postgres.new_database()
    env = {"TEXTBOOK_DATABASE": url, "TEXTBOOK_BROKER": redis.url, "C_FORCE_ROOT": "1"}
    puzzles = board_file(count).read_text().splitlines()
    command = [sys.executable, "-W", "ignore", "-m", "benchmarks.textbook"]

    def rate(batch: int, some: list[str]) -> float:
        start = time.perf_counter()
        for position, puzzle in enumerate(some, 1):
            sender.send_task("textbook.solve", (batch, position, puzzle), queue="textbook")
        stored = "SELECT count(*) FROM finished WHERE batch = %s"
        until(lambda: watcher.execute(stored, [batch]).fetchone() == (len(some),), 600)
        return len(some) / (time.perf_counter() - start)

    with (
        subprocess.Popen(command, env={**os.environ, **env}, stdout=subprocess.DEVNULL) as worker,
        Celery(broker=redis.url, set_as_current=False) as sender,
        psycopg.connect(url, autocommit=True) as watcher,
    ):
        try:
            until(lambda: watcher.execute("SELECT to_regclass('finished')").fetchone() != (None,))
            rate(0, puzzles[:50])
            return [rate(batch + 1, puzzles) for batch in range(bench.repeats())]
        finally:
            worker.terminate()


def _copy_rates(bench: Bench, postgres: Postgres, results_url: str) -> list[float]:
    """One connection copies text that is ready to send."""
    rows = finished_rows(results_url)
    lines = ("\t".join("\\N" if cell is None else str(cell) for cell in row) for row in rows)
    text = memoryview("\n".join([*lines, ""]).encode())

    def copy_all() -> None:
        with connection.cursor().copy("COPY finished FROM STDIN") as copy:
            for at in range(0, len(text), 1 << 20):
                copy.write(text[at : at + (1 << 20)])

    rates = []
    for _ in range(bench.repeats()):
        with psycopg.connect(postgres.new_database(), autocommit=True) as connection:
            connection.execute(CREATE_TABLE)
            rates.append(len(rows) / seconds(copy_all))
    return rates


def _searches(bench: Bench, postgres: Postgres, redis: Redis) -> None:
    count, limit = (10, 0) if bench.quick else (80_000, 10)
    times: dict[int, list[float]] = {1: [], 2: []}
    for workers in [1, 2] * bench.repeats(2):
        with running_workers(bench, postgres, redis, workers) as env:
            for size in (count // 10, count):  # the first loads the tables
                taken = _submit_to_done(board_file(size, side=4), env, "--time-limit", limit)
            times[workers].append(taken)
    bench.ratio(f"{count:,} 4x4 boards, one worker / two", times[1], times[2], at_least=1.7)
