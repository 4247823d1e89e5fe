"""What the queue costs for each chunk, with 8 and with 256 workers whose work is only sleep.

Each worker is one process with one slot, and does a supervisor's chores too. The CPU time is taken
in mid-batch, so that starting the processes is left out.
"""

import gc
import multiprocessing
import os
import time
from collections import Counter
from contextlib import suppress

import numpy as np
import psutil

import puzzlemill as product
from benchmarks.harness import Bench
from puzzlemill.models import loads
from puzzlemill.models.database import Database
from puzzlemill.models.new_rows import NewChunk, NewResults
from puzzlemill.models.queue import leases, workers
from puzzlemill.models.queue.commits import Commit
from puzzlemill.worker import outcomes
from puzzlemill.worker.loops import repeating
from puzzlemill.worker.outline import Outliner
from puzzlemill.worker.presence import CHORE_SECONDS, Presence
from puzzlemill.worker.slot import Slot
from tests.servers import Missing, Postgres, until

SLEEP_SECONDS = 0.02
LONGEST_READING = 15  # seconds, since a crowd on a small machine may get few chunks done
CONNECTIONS = 800  # as in docker-compose.yml


def run(bench: Bench) -> None:
    crowds, chunks = ((2, 3), 30) if bench.quick else ((8, 256), 1_500)
    try:
        with Postgres(max_connections=CONNECTIONS) as postgres:
            few, many = (_costs(bench, postgres, count, chunks) for count in crowds)
    except Missing as program:
        return bench.skip("leases", f"{program} is not installed")
    name = f"CPU time for a chunk, {crowds[1]} workers / {crowds[0]}"
    return bench.ratio(name, many, few, at_most=1.5, unit="ms")


def _costs(bench: Bench, postgres: Postgres, count: int, chunks: int) -> list[float]:
    def reading(done: int) -> list[float]:
        end = time.monotonic() + LONGEST_READING
        while (status := batch.status()).done < done and time.monotonic() < end:
            time.sleep(0.2)
        server = psutil.Process(postgres.process.pid)
        ours = [psutil.Process(process.pid) for process in processes]
        return [status.done, time.monotonic(), _cpu(ours), _cpu([server, *server.children()])]

    url, warm_up = postgres.new_database(), 7 * count
    with product.connect(url) as mill:
        total = warm_up + (bench.repeats() + 2) * chunks + 10 * count
        load = loads.begin(mill._database, None, None, 0, 10)
        new = [NewChunk(position, 1, b"") for position in range(1, total + 1)]
        loads.extend(mill._database, load, new, {0: "sleep"})
        gc.freeze()  # or each child's collector would copy all of the parent's memory
    context = multiprocessing.get_context("fork")
    processes = [context.Process(target=_work, args=[url], daemon=True) for _ in range(count)]
    for process in processes:
        process.start()
    try:
        with product.connect(url) as mill:
            until(lambda: time.sleep(0.5) or len(mill.workers()) == count, 300)
            loads.finish(mill._database, load, total, Outliner(()).outline())
            batch = mill.batch()
            readings = [reading(warm_up + n * chunks) for n in range(bench.repeats() + 1)]
    finally:
        for process in processes:
            process.kill()
            process.join()
    done, seconds, in_workers, in_server = np.diff(readings, axis=0).T
    costs = (1000 * (in_workers + in_server) / done).tolist()
    bench.figure(f"chunks leased and committed by {count} workers", done / seconds, unit="a second")
    bench.figure("  CPU time for a chunk", costs, at_most=5, unit="ms")
    bench.figure("  of which in PostgreSQL", 1000 * in_server / done, unit="ms")
    return costs


def _cpu(processes: list[psutil.Process]) -> float:
    """With that of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def _work(url: str) -> None:
    def chores() -> None:
        presence.attend()
        presence.end_frozen_sessions()
        presence.finish_deletes()
        workers.take_table_request(database, presence.name)
        if not workers.held_by(database, presence.name):
            leases.waiting_for(database, presence.name, 1)

    Slot._load = lambda _, lease: lease.first_position
    outcomes.decide = _sleep
    os.environ["PUZZLEMILL_TABLES"] = os.devnull
    database = Database(url, idle_connections=1)
    presence = Presence(database, 1)
    presence.attend()
    slot = Slot(Database(url, idle_connections=1), presence.name, leases_ahead=True)
    with repeating(chores, CHORE_SECONDS):
        while True:
            if not slot.work_chunk():
                time.sleep(CHORE_SECONDS)


def _sleep(_database: Database, _lease: object, position: int, _budget: object) -> Commit:
    time.sleep(SLEEP_SECONDS)
    row = {"position": [position], "line": [1], "file": 0, "status": "solved", "solution": [""]}
    return Commit(NewResults(1, row), Counter({("status", "solved"): 1}))
