"""The Celery worker and its one task. The supervisor runs this module as a process.

The one argument is the number of slots. Where children are spawned and not forked, as on macOS,
each imports this module afresh, so all that a child needs is set up on import or comes in the
environment.
"""

import functools
import logging
import os
import sys
import threading
import time

from celery import Celery, shared_task, signals

from puzzlemill.errors import PuzzlemillError
from puzzlemill.models.database import Database
from puzzlemill.models.errors import describe
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.worker import broker
from puzzlemill.worker.logs import start_logging
from puzzlemill.worker.loops import Patience
from puzzlemill.worker.slot import RETRY_SECONDS, Slot
from puzzlemill.worker.supervisor import GIVE_UP, NAME_VARIABLE, SUPERVISOR_VARIABLE

# A shared search soon has new parts, and a few more looks find them sooner than a message would.
PAUSES_AFTER_A_PART = (0.02, 0.05, 0.1, 0.2, 0.4)

log = logging.getLogger("puzzlemill.worker")
patience = Patience()

signals.setup_logging.connect(lambda **_: start_logging(), weak=False)
signals.worker_process_init.connect(lambda **_: start_logging(), weak=False)


@shared_task(name=broker.TASK)
def work(*_: object, **__: object) -> None:
    """Take the best chunk there is, again and again, until none waits."""
    try:
        slot, waker = _connect()
        pauses: list[float] = []
        while (commit := slot.work_chunk()) or pauses:
            if not commit:
                time.sleep(pauses.pop(0))
                continue
            patience.reset()
            pauses = list(PAUSES_AFTER_A_PART if commit.on_search else ())
            if commit.for_idle_slots > 0:
                _wake_others(waker, commit.for_idle_slots)
    except Exception as error:
        if patience.bears(error):
            log.warning("%s", describe(error))
        else:
            log.error("cannot go on: %s", describe(error))
            os.kill(int(os.environ[SUPERVISOR_VARIABLE]), GIVE_UP)
        time.sleep(RETRY_SECONDS)


@functools.cache
def _connect() -> tuple[Slot, broker.Broker]:
    """In the child, at its first task, so that no connection crosses a fork."""
    database = Database(idle_connections=1)
    return Slot(database, os.environ[NAME_VARIABLE], leases_ahead=True), broker.from_environment()


def _wake_others(waker: broker.Broker, count: int) -> None:
    def wake() -> None:
        try:
            waker.wake(count - waker.depth())
        except PuzzlemillError as error:
            log.warning("%s", error)

    # On a thread, so that a frozen Redis does not hold up the work.
    threading.Thread(target=wake, daemon=True).start()


def _celery_app(redis: broker.Broker) -> Celery:
    # With no fixups, another program's DJANGO_SETTINGS_MODULE is not acted on.
    app = Celery("puzzlemill", fixups=[])
    app.conf.update(
        broker_url=redis.kombu_url,
        broker_use_ssl=redis.tls,
        broker_transport_options=redis.transport_options,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        accept_content=["json"],
        task_default_queue=broker.QUEUE,
        task_ignore_result=True,
        # Acks are early: late ones leak pool slots, and SQL restores whatever is lost.
        task_acks_late=False,
        worker_disable_prefetch=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=60,
        worker_lost_wait=0.5,  # a dead child's slot is idle for this long
    )
    return app


def _exit_with_supervisor() -> None:
    os.read(0, 1)  # the supervisor holds the pipe's other end, and never writes
    os._exit(1)


def main() -> None:
    start_logging()
    sys.excepthook = lambda _, error, __: log.error("%s", describe(error))
    app = _celery_app(broker.from_environment())
    for kind in KINDS.values():  # once here, not in every forked child
        kind.preload()
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", "--pool=prefork", f"--concurrency={sys.argv[1]}", *quiet])


if __name__ == "__main__":
    main()
