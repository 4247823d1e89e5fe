"""Compiling ahead of need, by running the kinds' warm-ups.

Numba compiles one kernel at a time in a process, so each warm-up gets a process of its own.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Generator, Sequence
from pathlib import Path

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.solvers import interpreter, kernel_cache
from puzzlemill.solvers.kinds import KINDS, WarmUp

POLL_SECONDS = 0.05


def warm_ups(groups: Sequence[str] = ()) -> list[WarmUp]:
    """Those of the named groups. No name, or `all`, stands for every group."""
    every = [warm_up for kind in KINDS.values() for warm_up in kind.warm_ups()]
    known = sorted({warm_up.group for warm_up in every})
    if unknown := sorted(set(groups) - {"all", *known}):
        raise InputError(f"there is no group {unknown[0]!r}; choose from all, {', '.join(known)}")
    return [one for one in every if not groups or {"all", one.group} & set(groups)]


def run(chosen: Sequence[WarmUp], cores: int) -> Generator[WarmUp, None, None]:
    """Yield each when its kernels are on disk. Closing the iterator ends the processes."""
    _check_folder(kernel_cache.folder())
    waiting = deque(chosen)
    running: dict[subprocess.Popen[bytes], tuple[WarmUp, Path]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        try:
            while waiting or running:
                if waiting and len(running) < cores:
                    log, warm_up = Path(scratch, f"{len(waiting)}.log"), waiting.popleft()
                    running[_start(warm_up, log)] = warm_up, log
                time.sleep(POLL_SECONDS)
                for process in [process for process in running if process.poll() is not None]:
                    warm_up, log = running.pop(process)
                    if process.returncode:
                        said = log.read_text(errors="replace").strip().rpartition("\n")[2]
                        cause = said or f"its process ended with status {process.returncode}"
                        raise PuzzlemillError(f"could not compile {warm_up.name}: {cause}")
                    yield warm_up
        finally:
            for process in running:
                process.kill()
                process.wait()


def _check_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise PuzzlemillError(
            f"compiled solvers cannot be kept in {folder} ({error.strerror});"
            " set NUMBA_CACHE_DIR to a folder that can be written"
        ) from None


def _start(warm_up: WarmUp, log: Path) -> subprocess.Popen[bytes]:
    # The child gets this process's import path. Any table that it builds is temporary.
    env = {"PYTHONPATH": os.pathsep.join(sys.path), "PUZZLEMILL_TABLES": str(log.parent)}
    command = [sys.executable, "-P", "-m", __name__, warm_up.name]
    with log.open("wb") as output:
        return subprocess.Popen(command, env=os.environ | env, stdout=output, stderr=output)


if __name__ == "__main__":
    import gc

    gc.set_threshold(100_000)  # Numba makes millions of objects, and few of them are garbage
    interpreter.enabled = False
    next(warm_up for warm_up in warm_ups() if warm_up.name == sys.argv[1]).run()
