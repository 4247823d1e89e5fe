"""What the queue costs for each chunk, with 8 and with 256 workers whose work is only sleep.

Each worker is one process with one slot. It runs the real supervisor and the real task. To let 256
fit on one machine, the task runs on a thread that waits on Redis, in place of a Celery pool.

Both crowds go through the same loads. The CPU time is all that the workers, PostgreSQL and Redis
spend in some seconds, chores and heartbeats included, divided by the chunks done meanwhile.
"""

import gc
import multiprocessing
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from redis import Redis as Client

import puzzlemill as product
from benchmarks.harness import Bench
from puzzlemill.models import loads
from puzzlemill.models.database import Database
from puzzlemill.models.new_rows import NewChunk, NewResults
from puzzlemill.models.queue import workers as queue_workers
from puzzlemill.models.queue.commits import Commit
from puzzlemill.worker import broker, outcomes, pool, supervisor
from puzzlemill.worker.logs import start_logging
from puzzlemill.worker.outline import Outliner
from puzzlemill.worker.slot import Slot
from tests.servers import Missing, Postgres, Redis, compose_settings, until

# The sleep for each chunk, given the number of workers.
LOADS: dict[str, Callable[[int], float]] = {
    # 256 workers then ask for many times more chunks than a small machine can commit.
    "chunks of 20 ms": lambda _: 0.02,
    # As long as the product makes its chunks.
    "chunks of 0.5 s": lambda _: 0.5,
    # One rate for both crowds. The larger has 32 times the heartbeats and chores for each chunk.
    "chunks for 200 a second": lambda count: count / 200,
}
WARM_UP_CHUNKS = 10  # for each worker. Until then its statements are planned afresh each time.
STARTING_TOGETHER = 16  # workers

_FORK = multiprocessing.get_context("fork")
_sleep_seconds = multiprocessing.RawValue("d")  # shared with the workers


class Sizes(NamedTuple):
    crowds: tuple[int, int]
    chunks: int  # more than a crowd gets through
    settling: float  # seconds after a change of load, which are not counted
    reading: float  # seconds


FULL, QUICK = Sizes((8, 256), 40_000, 1.5, 2), Sizes((2, 3), 1_000, 0, 0.6)


def run(bench: Bench) -> None:
    sizes = QUICK if bench.quick else FULL
    try:
        with Postgres(**compose_settings()) as postgres, Redis() as redis:
            few, many = (_costs(bench, sizes, postgres, redis, count) for count in sizes.crowds)
    except Missing as program:
        return bench.skip("leases", f"{program} is not installed")
    for load in LOADS:
        name = f"{load}: CPU time for a chunk, {sizes.crowds[1]} workers / {sizes.crowds[0]}"
        bench.ratio(name, many[load], few[load], at_most=1.5, unit="ms")
    return None


def _costs(
    bench: Bench, sizes: Sizes, postgres: Postgres, redis: Redis, count: int
) -> dict[str, list[float]]:
    """The milliseconds for a chunk, under each load."""

    def reading(after: float) -> list[float]:
        time.sleep(after)
        server = psutil.Process(postgres.process.pid)
        sessions = [child.pid for child in server.children()]
        done, ended_sessions = batch.status().done, sum(server.cpu_times()[2:4])
        others = _cpu(process.pid for process in (*workers, redis.process))
        return [done, time.monotonic(), _cpu([server.pid, *sessions]) + ended_sessions, others]

    def is_warm() -> bool:
        time.sleep(0.2)
        return batch.status().done >= WARM_UP_CHUNKS * count

    def changes() -> np.ndarray:
        pauses = [sizes.settling, *[sizes.reading] * bench.repeats()]
        return np.diff([reading(pause) for pause in pauses], axis=0).T

    url, costs = postgres.new_database(), {}
    _queue_a_paused_batch(url, sizes.chunks)
    log = bench.scratch / f"{count}.log"
    with crowd(url, redis, count, log) as workers, product.connect(url) as mill:
        batch = mill.batch()
        _sleep_seconds.value = 0.02
        batch.resume()
        until(is_warm, 120, "the first chunks")
        for load, sleep in LOADS.items():
            _sleep_seconds.value = sleep(count)
            done, seconds, in_postgres, elsewhere = changes()
            costs[load] = (1000 * (in_postgres + elsewhere) / done).tolist()
            bench.figure(f"{count} workers, {load}", done / seconds, unit="chunks a second")
            bench.figure("  CPU time for a chunk", costs[load], at_most=5, unit="ms")
            bench.figure("  of which in PostgreSQL", 1000 * in_postgres / done, unit="ms")
        batch.pause()
        before, after = reading(sizes.settling), reading(sizes.reading)
        _, seconds, *times = np.subtract(after, before)
        idle = 1000 * sum(times) / seconds / count
        bench.figure(f"{count} workers, idle: CPU time of each", [idle], unit="ms a second")
        faults = [line for line in log.read_text().splitlines() if " INFO " not in line]
        print(f"{count} workers: {len(faults)} lines of faults logged", *faults[:20], sep="\n  ")
        if batch.status().done == sizes.chunks:
            raise RuntimeError("the figures are void, since the batch ran out")
        if stopped := sum(not worker.is_alive() for worker in workers):
            raise RuntimeError(f"the figures are void, since {stopped} worker(s) stopped")
    return costs


def _queue_a_paused_batch(url: str, chunks: int) -> None:
    with product.connect(url) as mill:
        database = Database(url)
        load = loads.begin(database, None, None, 0, 10)
        new = [NewChunk(position, 1, b"") for position in range(1, chunks + 1)]
        loads.extend(database, load, new, {0: "sleep"})
        loads.finish(database, load, chunks, Outliner(()).outline())
        database.close()
        mill.batch().pause()


def _cpu(pids: Iterable[int]) -> float:
    total = 0.0
    for pid in pids:
        with suppress(psutil.NoSuchProcess, OSError):
            if psutil.LINUX:  # the process's own clock, which is exact and quick to read
                total += time.clock_gettime(~pid << 3 | 2)
            else:
                total += sum(psutil.Process(pid).cpu_times()[:2])
    return total


@contextmanager
def crowd(url: str, redis: Redis, count: int, log: Path) -> Iterator[list[BaseProcess]]:
    """So many workers, all alive."""
    database, workers = Database(url), []
    pool.work.run  # noqa: B018 - Celery sets its task up once here, not in every worker
    import_module("kombu.transport.redis")
    gc.freeze()  # or each child's collector would copy all of the parent's memory
    try:
        while len(workers) < count:
            database.close()  # no connection may cross a fork
            for _ in range(min(STARTING_TOGETHER, count - len(workers))):
                workers.append(_FORK.Process(target=_work, args=[url, redis, log], daemon=True))
                workers[-1].start()
            until(lambda: len(queue_workers.alive(database)) == len(workers), 120, "the workers")
        database.close()
        for worker in workers:  # or the process that takes the readings would hardly get to run
            threads = psutil.Process(worker.pid).threads() if psutil.LINUX else []
            for number in {worker.pid, *(thread.id for thread in threads)}:
                os.setpriority(os.PRIO_PROCESS, number, min(os.nice(0) + 10, 19))
        yield workers
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


def _work(url: str, redis: Redis, log: Path) -> None:
    sys.setswitchinterval(1)  # a real supervisor is a process apart, and never polls for the GIL
    sys.stderr = log.open("a")
    start_logging()
    os.environ["PUZZLEMILL_DATABASE_URL"], os.environ[broker.VARIABLE] = url, redis.url
    os.environ["PUZZLEMILL_TABLES"] = str(log.parent)
    Slot._load = lambda _, lease: lease.first_position
    outcomes.decide = _sleep
    supervisor._start_pool = lambda _database, name, _slots: _ThreadPool(name, redis)
    database = Database(url, idle_connections=1)
    supervisor.Supervisor(database, broker.from_environment(), 1).run()


class _ThreadPool:
    """Stands in for the process of a Celery pool."""

    def __init__(self, name: str, redis: Redis) -> None:
        os.environ[supervisor.NAME_VARIABLE] = name
        os.environ[supervisor.SUPERVISOR_VARIABLE] = str(os.getpid())
        threading.Thread(target=self._consume, args=[redis], daemon=True).start()

    def poll(self) -> None:
        """It is still running."""

    def _consume(self, redis: Redis) -> None:
        client = Client.from_url(redis.url, socket_timeout=None, socket_connect_timeout=None)
        while True:
            client.brpop([broker.QUEUE])
            pool.work.run()


def _sleep(_database: Database, _lease: object, position: int, _budget: object) -> Commit:
    time.sleep(_sleep_seconds.value)
    row = {"position": [position], "line": [1], "file": 0, "status": "solved", "solution": [""]}
    return Commit(NewResults(1, row), Counter({("status", "solved"): 1}))
