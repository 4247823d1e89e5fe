"""Tables on demand: built once, kept on disk, and shared by every process on the host.

Locks let one thread of one process build a table while the others wait. The system frees a file's
lock when its holder dies. A holder that is frozen stops touching the file, and the others then
lock a new one. If it goes on later, both builds write the same bytes.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from puzzlemill import waits
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.tables import files
from puzzlemill.solvers.tables.files import Table
from puzzlemill.solvers.tables.folder import LOCK, PARTIAL, SUFFIX, folder

Progress = Callable[[float], None]
Build = Callable[[Progress], Table]

ALMOST_DONE = 0.999
SLOW_LOAD_SECONDS = 0.3  # short, since a search loads several tables in a row

_log = logging.getLogger(__name__)
_loaded: dict[tuple[Path, str, int], tuple[Table, object]] = {}  # each with its file's stamp

POLL_SECONDS = 0.1
FROZEN_SECONDS = 20.0

_thread_locks: dict[str, threading.Lock] = {}

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_thread_locks.clear)


def load(name: str, version: int, build: Build, budget: Budget) -> Table:
    """The table's arrays, read-only. It is built if it is missing, outdated or damaged.

    `build(progress)` returns the arrays, and calls `progress(fraction)` often: on a cancel that
    raises Interrupted, as this function does.
    """
    key = (folder(), name, version)
    if not _is_current(key):
        with _thread_lock(name, budget):
            if not _is_current(key):
                table = _read(*key, budget) or _build_once(*key, build, budget)
                _loaded[key] = table, _stamp(*key[:2])
    return _loaded[key][0]


def exists(name: str, version: int) -> bool:
    """Whether `load` can be expected to need no build. The checksum is left to `load`."""
    path = folder() / (name + SUFFIX)
    return _is_current((path.parent, name, version)) or files.claims_to_be(path, name, version)


def _is_current(key: tuple[Path, str, int]) -> bool:
    """Whether it is mapped and its file is unchanged. Reading a truncated mapping would crash."""
    return key in _loaded and _loaded[key][1] == _stamp(*key[:2])


def _stamp(home: Path, name: str) -> object:
    try:
        file = os.stat(f"{home}/{name}{SUFFIX}")
    except OSError:
        return None
    return file.st_ino, file.st_size, file.st_mtime_ns


def _read(home: Path, name: str, version: int, budget: Budget) -> Table | None:
    path = home / (name + SUFFIX)
    if files.claims_to_be(path, name, version):
        loading = waits.announced(f"loading the table {name}", SLOW_LOAD_SECONDS)
        with loading, suppress(OSError, files.Damaged):
            return files.read(path, budget.raise_if_cancelled)
    return None


def _build_once(home: Path, name: str, version: int, build: Build, budget: Budget) -> Table:
    def report(fraction: float) -> None:
        budget.raise_if_cancelled()
        waits.report_build(name, min(fraction, ALMOST_DONE))

    with ExitStack() as stack:
        trouble: Exception | None = None
        try:
            with waits.announced(f"waiting for another process to build the table {name}"):
                stack.enter_context(_process_lock(home / (name + LOCK), budget))
        except OSError as error:
            trouble = error
        if built_meanwhile := _read(home, name, version, budget):
            return built_meanwhile
        report(0.0)
        stack.callback(waits.report_build, name, 1.0)
        table = build(report)
        if trouble is None:
            try:
                return _store(home, name, version, table, budget)
            except (OSError, files.Damaged) as error:
                trouble = error
    _log.warning(
        "The table %s is kept in memory only, since %s cannot be written (%s). "
        "Set PUZZLEMILL_TABLES to a folder that can.",
        name,
        home,
        getattr(trouble, "strerror", None) or "it did not read back",
    )
    for array in table.values():
        array.flags.writeable = False
    return table


def _store(home: Path, name: str, version: int, table: Table, budget: Budget) -> Table:
    partial, path = home / (name + PARTIAL), home / (name + SUFFIX)
    try:
        files.write(partial, name, version, table, budget.raise_if_cancelled)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return files.read(path)


@contextmanager
def _thread_lock(name: str, budget: Budget) -> Iterator[None]:
    lock = _thread_locks.setdefault(name, threading.Lock())
    while not lock.acquire(timeout=POLL_SECONDS):
        budget.raise_if_cancelled()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _process_lock(path: Path, budget: Budget) -> Iterator[None]:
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
