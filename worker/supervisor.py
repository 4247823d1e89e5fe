"""What `puzzlemill worker` runs: the parent of a Celery pool.

It solves nothing, so no puzzle can kill it. It keeps the worker's sign of life, sends
messages for its idle slots, counts its children's deaths, and restarts a pool that is stuck.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

import psutil

from puzzlemill.errors import Unusable
from puzzlemill.models import upgrade
from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.errors import ErrorClass, classify, describe
from puzzlemill.models.queue import leases, workers
from puzzlemill.worker.broker import Broker
from puzzlemill.worker.loops import Patience
from puzzlemill.worker.presence import CHORE_SECONDS, Presence, is_running

# A stall is counted in rounds of chores, so that an outage or a freeze adds nothing to it.
STARTING_ROUNDS = 30  # a new pool imports a good deal before it takes its first task
SPARE_ROUNDS = 8  # beyond a lease, which is how long a frozen worker can hold the others up
# Rounds that pass before it looks at its leases again: if all its slots were busy, and if some were
# idle with no work waiting. A steward never rests, so a small cluster is as alert as can be.
BUSY_REST, IDLE_REST = 3, 1
LEAVING_SECONDS = 5
FAILED_STARTS = 3  # pools in a row that exit with an error before they lease anything

# How a child of the pool knows its worker, and tells the supervisor of a fault that lasts.
NAME_VARIABLE = "PUZZLEMILL_WORKER_NAME"
SUPERVISOR_VARIABLE = "PUZZLEMILL_SUPERVISOR_PID"
GIVE_UP = signal.SIGUSR1

log = logging.getLogger("puzzlemill.worker")


class Supervisor:
    def __init__(
        self, database: Database, broker: Broker, slots: int, sizes: Sequence[str] = ()
    ) -> None:
        """It takes no work before it has the tables for boards of these `sizes`."""
        self._sizes = list(sizes)
        self._database = database
        self._broker = broker
        self._slots = slots
        self._presence = Presence(database, slots)
        self._name = self._presence.name
        self._stop = threading.Event()
        self._alarm: SimpleQueue[None] = SimpleQueue()  # unlike an Event, safe in a signal handler
        self._pool_lock = threading.Lock()
        self._pool: subprocess.Popen[bytes] | None = None
        self._builder: subprocess.Popen[bytes] | None = None
        self._broker_seen_at = 0.0
        self._stalled_rounds = 0
        self._failed_starts = 0
        self._held: dict[str, int] = {}  # its leases at the last look, as `held_by` gives them
        self._rest = 0  # rounds until the next look
        self._wanted = 0  # messages for its idle slots
        self._error: BaseException | None = None

    def run(self) -> None:
        """Until SIGTERM or Ctrl-C, which hand back the chunks in hand, or a fault that lasts."""
        stopping: list[int] = []

        def on_signal(number: int, _: object) -> None:
            stopping.append(number)
            self._alarm.put(None)

        for number in (signal.SIGTERM, signal.SIGINT, GIVE_UP):
            signal.signal(number, on_signal)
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
            with suppress(Empty):  # a signal that lands on another thread does not end the wait
                self._alarm.get(timeout=CHORE_SECONDS)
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
        if self._presence.was_absent:  # a newer program may have upgraded the database meanwhile
            upgrade.migrate(self._database)
        if self._presence.attend() or self._builder or self._sizes:
            self._tend_builder()
        if not (self._sizes or self._rests()):
            self._tend_pool()
        self._presence.finish_deletes()

    def _tend_queue(self) -> None:
        self._presence.end_frozen_sessions()
        wanted, self._wanted = self._wanted, 0
        if wanted:
            self._broker.wake(wanted - self._broker.depth())
            self._broker_seen_at = time.monotonic()

    def _rests(self) -> bool:
        """The death of the pool, or of a child that held a lease, ends a rest at once."""
        self._rest -= 1
        if self._rest < 0 or self._presence.is_steward or not self._pool:
            return False
        return self._pool.poll() is None and all(map(_exists, self._held.values()))

    def _tend_pool(self) -> None:
        held = workers.held_by(self._database, self._name)
        idle = self._slots - len(held)
        self._wanted = wanted = idle > 0 and leases.waiting_for(self._database, self._name, idle)
        has_new_lease, self._held = bool(held.keys() - self._held.keys()), held
        self._rest = BUSY_REST if idle <= 0 else 0 if wanted else IDLE_REST
        if self._pool is None:
            self._restart_pool()
        elif self._pool.poll() is not None:
            self._failed_starts += self._pool.returncode > 0
            if self._failed_starts >= FAILED_STARTS:
                raise Unusable("the worker's pool cannot start, for the cause logged above")
            self._restart_pool("the pool died", crashed=True)
        elif self._is_stalled(has_new_lease, wanted > 0):
            self._restart_pool("a slot is free and work waits, but none was taken")
        else:
            for pid in held.values():
                is_dead = not (is_running(pid) or self._stop.is_set())
                if is_dead and workers.record_death(self._database, self._name, pid):
                    log.warning("worker=%s process %d died holding a chunk", self._name, pid)

    def _is_stalled(self, has_new_lease: bool, could_lease: bool) -> bool:
        """Judged by its leases, because a stuck pool still answers pings."""
        if has_new_lease:
            self._stalled_rounds = self._failed_starts = 0
        elif could_lease and time.monotonic() - self._broker_seen_at < 3 * CHORE_SECONDS:
            self._stalled_rounds += 1
        else:
            self._stalled_rounds = min(self._stalled_rounds, 0)
        return self._stalled_rounds > lease_seconds() / CHORE_SECONDS + SPARE_ROUNDS

    def _restart_pool(self, reason: str = "", crashed: bool = False) -> None:
        if self._pool and not self._stop.is_set():
            log.warning("worker=%s restarts its pool: %s", self._name, reason)
            _kill_tree(self._pool)
            workers.free_chunks(self._database, self._name, crashed=crashed)
        with self._pool_lock:
            if not self._stop.is_set():
                self._pool = _start_pool(self._database, self._name, self._slots)
                self._stalled_rounds = -STARTING_ROUNDS

    def _tend_builder(self) -> None:
        """Build the tables that `--tables` names, and later those that are requested."""
        if self._builder and self._builder.poll() is None:
            return
        if self._builder and self._sizes:
            if self._builder.returncode:
                raise Unusable(f"the tables for {self._sizes[0]} cannot be built; see above")
            del self._sizes[0]
        self._builder = None
        if self._sizes:
            self._build(self._sizes[0])
        elif request := workers.take_table_request(self._database, self._name):
            self._build(request[0], f"--goal={request[1]}")

    def _build(self, size: str, *options: str) -> None:
        log.info("worker=%s builds the tables for %s", self._name, " ".join([size, *options]))
        arguments = ("tables", "build", *options, *size.split())  # and any options before it
        self._builder = _start_module(self._database, "puzzlemill", *arguments)

    def _shut_down(self) -> None:
        with self._pool_lock:
            self._stop.set()
        for process in filter(None, (self._pool, self._builder)):
            _kill_tree(process)
        leaving = threading.Thread(target=self._presence.leave, daemon=True)
        leaving.start()
        leaving.join(LEAVING_SECONDS)
        log.info("worker=%s stopped", self._name)


def _exists(pid: int) -> bool:
    """Far cheaper than `is_running`, but true of a dead child until the pool has reaped it."""
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True


def _start_pool(database: Database, name: str, slots: int) -> subprocess.Popen[bytes]:
    identity = {NAME_VARIABLE: name, SUPERVISOR_VARIABLE: str(os.getpid())}
    return _start_module(database, "puzzlemill.worker.pool", str(slots), **identity)


def _start_module(
    database: Database, module: str, *arguments: str, **variables: str
) -> subprocess.Popen[bytes]:
    # The URL goes in the environment, because arguments are visible to every user of the host.
    environment = {**os.environ, "PUZZLEMILL_DATABASE_URL": database.url, "C_FORCE_ROOT": "1"}
    # Celery would put these ahead of its settings.
    for name in [name for name in environment if name.startswith("CELERY_")]:
        del environment[name]
    command = [sys.executable, "-P", "-W", "ignore", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, env=environment | variables)


def _kill_tree(process: subprocess.Popen[bytes]) -> None:
    """Every commit is fenced and whole, so nothing is gained by asking nicely."""
    children = []
    if process.poll() is None:
        with suppress(psutil.Error):
            children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    process.communicate()
