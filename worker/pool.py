"""The Celery worker and its one task. The supervisor runs this module as a process.

Arguments: the worker's name and its number of slots.
"""

import functools
import logging
import os
import sys
import threading
import time

from celery import signals

from puzzlemill.models.database import Database
from puzzlemill.models.errors import PuzzlemillError
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.worker import broker
from puzzlemill.worker.logs import start_logging
from puzzlemill.worker.working import Slot

log = logging.getLogger("puzzlemill.worker")


@functools.cache
def _connect(name: str) -> tuple[Slot, broker.Broker]:
    """In the child, at its first task, so that no connection crosses a fork."""
    return Slot(Database(), name), broker.from_environment()


def work(name: str) -> None:
    """Take the best chunk there is, again and again, until none waits."""
    slot, waker = _connect(name)
    try:
        while outcome := slot.work_chunk():
            if len(outcome.remainder) > 1:
                _wake_others(waker, len(outcome.remainder) - 1)
    except (PuzzlemillError, OSError) as error:
        log.warning("%s", error)
        time.sleep(1)


def _wake_others(waker: broker.Broker, count: int) -> None:
    def wake() -> None:
        try:
            waker.wake(count - waker.depth())
        except PuzzlemillError as error:
            log.warning("%s", error)

    # On a thread, so that a frozen Redis does not hold up the work.
    threading.Thread(target=wake, daemon=True).start()


def _exit_with_supervisor() -> None:
    os.read(0, 1)  # the supervisor holds the pipe's other end, and never writes
    os._exit(1)


def main() -> None:
    name, slots = sys.argv[1:]
    start_logging()
    sys.excepthook = lambda kind, error, _: log.error("%s: %s", kind.__name__, error)
    signals.setup_logging.connect(lambda **_: None, weak=False)
    app = broker.celery_app(broker.from_environment().url)

    @app.task(name=broker.TASK)
    def look_for_work(*_: object, **__: object) -> None:
        work(name)

    for kind in KINDS.values():  # once here, not in every child
        kind.preload()
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=prefork", f"--concurrency={slots}", *quiet])


if __name__ == "__main__":
    main()
