"""Running a worker: the Celery one, or the child process of a server that has no broker.

In a process of its own, solving does not hold the server's GIL, and a puzzle that kills its
process does not take the page down. The child stops when its standard input closes, so it cannot
outlive the server. On its standard output it writes an empty line once it is at work, and the cause
if it fails.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from puzzlemill.api import options as checks
from puzzlemill.errors import Unavailable, Unusable
from puzzlemill.models.errors import ErrorClass, classify, describe
from puzzlemill.worker.logs import start_logging
from puzzlemill.worker.loops import LASTING_TRIES, repeating

CHECK_SECONDS = 1.0
STOP_SECONDS = 6
NICENESS = 5
FAILURE_SECONDS = 3600  # how long a failure counts towards giving up on the child
PASSING_STATUS = 75  # the child's exit status after a fault that passes, such as an outage

log = logging.getLogger("puzzlemill.worker")


def run_celery_worker(url: str | None, concurrency: int | None, sizes: Sequence[str]) -> None:
    """Until a signal stops it."""
    from puzzlemill.models.database import Database
    from puzzlemill.worker.broker import from_environment
    from puzzlemill.worker.supervisor import Supervisor

    with (
        closing(from_environment()) as broker,
        closing(Database(url, idle_connections=1)) as database,
    ):
        start_logging()
        Supervisor(database, broker, checks.cores(concurrency), sizes).run()


def log_only_warnings() -> None:
    """Log in a worker's format, but leave out the line for each chunk."""
    start_logging()
    logging.getLogger("puzzlemill").setLevel(logging.WARNING)


class _Child:
    """A process that ends is replaced, until it has failed too often for a lasting cause."""

    def __init__(self, database_url: str, cores: int, on_lasting_fault: Callable[[], None]) -> None:
        # With -P the child finds the server's modules, and not those of the current folder.
        self._command = [sys.executable, "-P", "-m", __name__, str(cores)]
        self._environment = {
            **os.environ,
            "PUZZLEMILL_DATABASE_URL": database_url,
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        self.lasting_fault: str | None = None
        self._on_lasting_fault = on_lasting_fault
        self._failed_at: list[float] = []
        self._process = self._start()

    def revive(self) -> None:
        if self.lasting_fault or (status := self._process.poll()) is None:
            return
        # The pipe is read without waiting, since a process that the child started may hold it.
        pipe = self._process.stdout
        said = pipe.read() if pipe and not pipe.closed else None
        self.stop()
        # A child that was killed while at work is not counted here: a puzzle may be the cause, and
        # the queue counts such deaths against the puzzle.
        if status not in (0, PASSING_STATUS) and not (status < 0 and said):
            cause = (said or b"").decode(errors="replace").strip()
            self._count_failure(cause or f"it ended with status {status}")
        if not self.lasting_fault:
            log.warning("the working process ended with status %d; starting another", status)
            with suppress(OSError):  # the next `revive` tries again
                self._process = self._start()

    def stop(self) -> None:
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()
        self._process.stdout.close()

    def _count_failure(self, cause: str) -> None:
        now = time.monotonic()
        self._failed_at = [*(at for at in self._failed_at if now - at < FAILURE_SECONDS), now]
        if len(self._failed_at) >= LASTING_TRIES:
            self.lasting_fault = cause
            self._on_lasting_fault()

    def _start(self) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
            start_new_session=True,
        )
        assert process.stdout
        os.set_blocking(process.stdout.fileno(), False)
        return process


@contextmanager
def child_worker(url: str, cores: int, on_lasting_fault: Callable[[], None]) -> Iterator[None]:
    """While the block runs, a child process works every batch that is open.

    `on_lasting_fault` is called on another thread. It should end the block, which then raises.
    """
    child = _Child(url, cores, on_lasting_fault)
    try:
        with repeating(child.revive, CHECK_SECONDS):
            yield
    finally:
        child.stop()
    if child.lasting_fault:
        raise Unusable(f"the server stopped, as it cannot work its batches: {child.lasting_fault}")


def _work(cores: int) -> None:
    from puzzlemill.models import deletion
    from puzzlemill.models.upgrade import open_database
    from puzzlemill.worker.embedded import Runner

    listener = threading.Thread(target=sys.stdin.buffer.read, daemon=True)
    listener.start()
    database, runner = open_database(None), Runner(log.warning)
    print(flush=True)
    with runner.working(database, None, cores):
        while listener.is_alive():
            listener.join(CHECK_SECONDS)
            runner.wait(0)
            with suppress(Unavailable):
                deletion.remove_slice(database)  # finishes a delete that a restart cut short


def _main() -> None:
    log_only_warnings()
    with suppress(AttributeError, OSError):
        os.nice(NICENESS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            _work(int(sys.argv[1]))
    except BaseException as error:
        log.error("%s", cause := describe(error))
        with suppress(OSError):  # the server may be gone
            os.write(sys.stdout.fileno(), cause.encode(errors="replace"))
        os._exit(PASSING_STATUS if classify(error) is ErrorClass.PASSING else 1)
    os._exit(0)  # without waiting for a thread that is still compiling


if __name__ == "__main__":
    _main()
