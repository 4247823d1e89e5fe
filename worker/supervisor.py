"""What `puzzlemill worker` runs: the parent of a Celery pool.

It solves nothing, so no puzzle can kill it. It keeps the worker's sign of life, takes turns at
recovery, tops up the queue, counts its children's deaths, and restarts a pool that is stuck.
"""

import logging
import signal
import subprocess
import threading
import time
from collections.abc import Callable

from puzzlemill.errors import Unusable
from puzzlemill.models import upgrade
from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.errors import ErrorClass, classify, describe
from puzzlemill.models.queue import recovery, workers
from puzzlemill.worker.broker import Broker
from puzzlemill.worker.loops import Patience
from puzzlemill.worker.pool_process import GIVE_UP, kill_tree, start_module, start_pool
from puzzlemill.worker.presence import CHORE_SECONDS, Presence, is_running

# A stall is counted in rounds of chores, so that an outage or a freeze adds nothing to it.
STARTING_ROUNDS = 30  # a new pool imports a good deal before it takes its first task
SPARE_ROUNDS = 8  # beyond a lease, which is how long a frozen worker can hold the others up
LEAVING_SECONDS = 5
FAILED_STARTS = 3  # pools in a row that exit with an error before they lease anything

log = logging.getLogger("puzzlemill.worker")


class Supervisor:
    def __init__(self, database: Database, broker: Broker, slots: int) -> None:
        self._database = database
        self._broker = broker
        self._slots = slots
        self._presence = Presence(database, slots)
        self._name = self._presence.name
        self._stop = threading.Event()
        self._pool_lock = threading.Lock()
        self._pool: subprocess.Popen[bytes] | None = None
        self._builder: subprocess.Popen[bytes] | None = None
        self._broker_seen_at = 0.0
        self._stalled_rounds = 0
        self._failed_starts = 0
        self._last_lease: float | None = None
        self._error: BaseException | None = None

    def run(self) -> None:
        """Until SIGTERM or Ctrl-C, which hand back the chunks in hand, or a fault that lasts."""
        stopping: list[int] = []
        for number in (signal.SIGTERM, signal.SIGINT, GIVE_UP):
            signal.signal(number, lambda number, _: stopping.append(number))
        while not self._reaches_servers():
            time.sleep(CHORE_SECONDS)
            if stopping:
                return
        log.info(
            "worker=%s slots=%d database=%s broker=%s",
            *(self._name, self._slots, self._database.name, self._broker.name),
        )
        # A thread each: one may wait for rows, the other for Redis, and nothing delays a stop.
        for chores in (self._tend_database, self._tend_queue):
            threading.Thread(target=self._repeat, args=[chores], daemon=True).start()
        while not stopping and not self._stop.is_set():
            time.sleep(0.05)
        self._shut_down()
        if self._error:
            raise self._error
        if GIVE_UP in stopping:
            raise Unusable("the worker stopped at the fault above; its chunks wait for another")

    def _reaches_servers(self) -> bool:
        try:
            upgrade.migrate(self._database)
            self._broker.depth()
        except Exception as error:
            if classify(error) is not ErrorClass.PASSING:
                raise
            log.warning("%s; trying again", describe(error))
            return False
        return True

    def _repeat(self, chores: Callable[[], None]) -> None:
        patience = Patience()
        while not self._stop.is_set():
            try:
                chores()
                patience.reset()
            except Exception as error:
                log.warning("%s", describe(error))
                if not patience.bears(error):
                    self._error = error
                    self._stop.set()
            self._stop.wait(CHORE_SECONDS)

    def _tend_database(self) -> None:
        upgrade.migrate(self._database)
        self._presence.attend()
        self._tend_pool()
        self._build_requested_tables()
        self._presence.finish_deletes()

    def _tend_queue(self) -> None:
        self._presence.end_frozen_sessions()
        self._broker.top_up(self._database)
        self._broker_seen_at = time.monotonic()

    def _tend_pool(self) -> None:
        holders = workers.holders(self._database, self._name)
        dead = [pid for pid in holders if not is_running(pid)]
        if self._pool is None:
            self._restart_pool()
        elif self._pool.poll() is not None:
            self._failed_starts += self._pool.returncode > 0
            if self._failed_starts >= FAILED_STARTS:
                raise Unusable("the worker's pool cannot start, for the cause logged above")
            self._restart_pool("the pool died", crashed=True)
        elif self._is_stalled(len(holders)):
            self._restart_pool("a slot is free and work waits, but none was taken")
        else:
            for pid in dead:
                if not self._stop.is_set() and workers.record_death(
                    self._database, self._name, pid
                ):
                    log.warning("worker=%s process %d died holding a chunk", self._name, pid)

    def _is_stalled(self, busy: int) -> bool:
        """Judged by progress, because a stuck pool still answers pings."""
        now, last_lease = time.monotonic(), workers.last_lease(self._database, self._name)
        could_work = (
            busy < self._slots
            and now - self._broker_seen_at < 3 * CHORE_SECONDS
            and recovery.waiting_chunks(self._database, 1)
            and not workers.holds_suspect(self._database, self._name)
        )
        if last_lease != self._last_lease:
            self._stalled_rounds, self._failed_starts, self._last_lease = 0, 0, last_lease
        elif could_work:
            self._stalled_rounds += 1
        else:
            self._stalled_rounds = min(self._stalled_rounds, 0)
        return self._stalled_rounds > lease_seconds() / CHORE_SECONDS + SPARE_ROUNDS

    def _restart_pool(self, reason: str = "", crashed: bool = False) -> None:
        if self._pool and not self._stop.is_set():
            log.warning("worker=%s restarts its pool: %s", self._name, reason)
            kill_tree(self._pool)
            workers.free_chunks(self._database, self._name, crashed=crashed)
            # The old pool's last lease must not pass for the new one's first.
            self._last_lease = workers.last_lease(self._database, self._name)
        with self._pool_lock:
            if not self._stop.is_set():
                self._pool = start_pool(self._database, self._name, self._slots)
                self._stalled_rounds = -STARTING_ROUNDS

    def _build_requested_tables(self) -> None:
        if self._builder and self._builder.poll() is None:
            return
        if request := workers.take_table_request(self._database, self._name):
            size, goal = request
            log.info("worker=%s builds the tables for %s, goal %s", self._name, size, goal)
            arguments = ("tables", "build", f"--goal={goal}", *size.split())  # and any --small
            self._builder = start_module(self._database, "puzzlemill", *arguments)

    def _shut_down(self) -> None:
        with self._pool_lock:
            self._stop.set()
        for process in filter(None, (self._pool, self._builder)):
            kill_tree(process)
        leaving = threading.Thread(target=self._presence.leave, daemon=True)
        leaving.start()
        leaving.join(LEAVING_SECONDS)
        log.info("worker=%s stopped", self._name)
