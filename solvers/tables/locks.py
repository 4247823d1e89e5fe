"""The locks by which one thread of one process builds a table while the others wait.

The system frees a file's lock when its holder dies. A holder that is frozen stops touching the
file, and the others then lock a new one. If it goes on later, both builds write the same bytes.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from puzzlemill.solvers.budget import Budget

POLL_SECONDS = 0.1
FROZEN_SECONDS = 20.0

_thread_locks: dict[str, threading.Lock] = {}

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_thread_locks.clear)


@contextmanager
def thread_lock(name: str, budget: Budget) -> Iterator[None]:
    lock = _thread_locks.setdefault(name, threading.Lock())
    while not lock.acquire(timeout=POLL_SECONDS):
        budget.raise_if_cancelled()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def process_lock(path: Path, budget: Budget) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and only a build needs it

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    sign, seen_at = None, time.monotonic()
    while not lock.is_locked:
        budget.raise_if_cancelled()
        if sign != (sign := _sign_of_life(path)):
            seen_at = time.monotonic()
        elif time.monotonic() - seen_at > FROZEN_SECONDS:
            path.unlink(missing_ok=True)
        with suppress(Timeout):
            lock.acquire(timeout=POLL_SECONDS)
    released = threading.Event()
    threading.Thread(target=_keep_touching, args=[path, released], daemon=True).start()
    try:
        yield
    finally:
        released.set()
        lock.release()


def _sign_of_life(path: Path) -> tuple[int, int] | None:
    """The access time, because a waiter's attempts may change the other times."""
    try:
        file = path.stat()
    except FileNotFoundError:
        return None
    return file.st_ino, file.st_atime_ns


def _keep_touching(path: Path, released: threading.Event) -> None:
    while not released.wait(FROZEN_SECONDS / 10):
        with suppress(OSError):
            os.utime(path)
