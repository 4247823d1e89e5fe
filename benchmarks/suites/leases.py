"""How many chunks a second the leases sustain, with 64 workers whose work is only sleep."""

import multiprocessing
import os
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import psutil
import psycopg

import puzzlemill as product
from benchmarks.harness import Bench
from puzzlemill.models import loads
from puzzlemill.models.database import Database
from puzzlemill.models.new_rows import NewChunk, NewResults, Outline
from puzzlemill.models.queue.commits import Commit
from puzzlemill.models.queue.leases import Lease
from puzzlemill.worker import outcomes, slot
from puzzlemill.worker.loops import repeating
from puzzlemill.worker.presence import CHORE_SECONDS, Presence
from tests.servers import Missing, Postgres

SLEEP_SECONDS = 0.02


def run(bench: Bench) -> None:
    crowds, chunks = ([3], 30) if bench.quick else ([8, 64], 1_500)
    try:
        with Postgres(max_connections=300) as postgres:
            for workers in crowds:
                _report(bench, postgres, workers, chunks)
    except Missing as program:
        bench.skip("leases", f"{program} is not installed")


def _report(bench: Bench, postgres: Postgres, workers: int, chunks: int) -> None:
    def cpu_seconds() -> np.ndarray:
        """Of the workers, and of the server. Both count only processes that have ended."""
        return np.array([sum(os.times()[2:4]), sum(server.cpu_times()[:4])])

    server = psutil.Process(postgres.process.pid)
    before = cpu_seconds()
    rates = [_rate(postgres, workers, chunks) for _ in range(bench.repeats())]
    in_workers, in_server = 1000 * (cpu_seconds() - before) / chunks / len(rates)
    bench.figure(f"chunks leased and committed by {workers} workers", rates, unit="a second")
    bench.figure("  CPU time for a chunk, in the workers", [in_workers], unit="ms")
    bench.figure("  CPU time for a chunk, in PostgreSQL", [in_server], unit="ms")


def _rate(postgres: Postgres, workers: int, chunks: int) -> float:
    url = postgres.new_database()
    with product.connect(url) as mill:
        load = loads.begin(mill._database, None, None, 0, 10)
        new = [NewChunk(position, 1, b"%d" % position) for position in range(1, chunks + 1)]
        loads.extend(mill._database, load, new, {0: "sleep"})
        outline = Outline(fingerprint="", fields=[], checked=False, constants={}, added=[])
        loads.finish(mill._database, load, chunks, outline)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        list(pool.map(_work, [url] * workers))
    with psycopg.connect(url) as connection:
        timed = "SELECT done / (finished_at - started_at) FROM batches WHERE state = 'done'"
        [(rate,)] = connection.execute(timed).fetchall()
    return float(rate)


def _work(url: str) -> None:
    """The product's own slot and chores, with the solving swapped for a sleep."""
    vars(slot)["unpack"] = int
    vars(outcomes)["decide"] = _sleep
    os.environ["PUZZLEMILL_TABLES"] = os.devnull
    database = Database(url)
    presence = Presence(database, 1)
    presence.attend()
    one = slot.Slot(database, presence.name)
    with repeating(presence.attend, CHORE_SECONDS):
        while one.work_chunk():
            pass
    presence.leave()
    database.close()


def _sleep(_database: Database, _lease: Lease, position: int, _budget: object) -> Commit:
    time.sleep(SLEEP_SECONDS)
    row = {"position": [position], "line": [1], "file": 0, "status": "solved", "solution": [""]}
    return Commit(NewResults(1, row), Counter({("status", "solved"): 1}))
