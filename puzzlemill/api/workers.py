"""Running a worker: the Celery one, or the child process of a server that has no broker.

In a process of its own, solving does not hold the server's GIL, and a puzzle that kills its
process does not take the page down. The child stops when its standard input closes, so it cannot
outlive the server.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from puzzlemill.api import options as checks
from puzzlemill.errors import Unavailable
from puzzlemill.worker.logs import start_logging
from puzzlemill.worker.loops import repeating

CHECK_SECONDS = 1.0
STOP_SECONDS = 6
NICENESS = 5

log = logging.getLogger("puzzlemill.worker")


def run_celery_worker(url: str | None, concurrency: int | None) -> None:
    """Until a signal stops it."""
    from puzzlemill.models.database import Database
    from puzzlemill.worker.broker import from_environment
    from puzzlemill.worker.supervisor import Supervisor

    with closing(from_environment()) as broker, closing(Database(url)) as database:
        start_logging()
        Supervisor(database, broker, checks.cores(concurrency)).run()


def log_only_warnings() -> None:
    """In a worker's format, but without its line for every chunk."""
    start_logging()
    logging.getLogger("puzzlemill").setLevel(logging.WARNING)


class _Child:
    def __init__(self, database_url: str, cores: int) -> None:
        # With -P the child finds the server's modules, and not those of the current folder.
        self._command = [sys.executable, "-P", "-m", __name__, str(cores)]
        self._environment = {
            **os.environ,
            "PUZZLEMILL_DATABASE_URL": database_url,
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        self._process = self._start()

    def revive(self) -> None:
        if (status := self._process.poll()) is not None:
            log.warning("the working process ended with status %d; starting another", status)
            self.stop()
            with suppress(OSError):  # tried again at the next check
                self._process = self._start()

    def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self._command, stdin=subprocess.PIPE, env=self._environment, start_new_session=True
        )


@contextmanager
def child_worker(database_url: str, cores: int) -> Iterator[None]:
    """While the block runs, a child process works every batch that is open."""
    child = _Child(database_url, cores)
    try:
        with repeating(child.revive, CHECK_SECONDS):
            yield
    finally:
        child.stop()


def _work(cores: int) -> None:
    from puzzlemill.models import deletion
    from puzzlemill.models.upgrade import open_database
    from puzzlemill.worker.embedded import Runner

    listener = threading.Thread(target=sys.stdin.buffer.read, daemon=True)
    listener.start()
    database, runner = open_database(None), Runner(log.warning)
    with runner.working(database, None, cores):
        while listener.is_alive():
            listener.join(CHECK_SECONDS)
            runner.wait(0)
            with suppress(Unavailable):
                deletion.remove_slice(database)  # of a delete that a restart cut short


def _main() -> None:
    log_only_warnings()
    with suppress(AttributeError, OSError):
        os.nice(NICENESS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _work(int(sys.argv[1]))
    except BaseException as error:
        log.error("%s", error)
        os._exit(1)
    os._exit(0)  # without waiting for a thread that is still compiling


if __name__ == "__main__":
    _main()
