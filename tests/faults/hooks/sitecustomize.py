"""Faults from inside a process. Python runs this file at start-up when it is on PYTHONPATH.

The test steers by files in the folder FAULT_CONTROLS. A trap is a file that the first process to
reach it takes away, leaving its own id and its chunk's in `caught`.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

CHUNK_ROWS = 100  # so that a small batch is many chunks

# Boards that no other test input holds.
KILLS_PROCESS = "4 1 2/5 0 3"
KILLS_WORKER = "1 2 3/4 0 5"
BREAKS_COMMIT = "1 2 3/0 4 5"
SLOW = "1 2 0/4 5 3"
SLOW_SECONDS = 1.5


chunk_in_hand = 0


def control(name):
    return Path(os.environ["FAULT_CONTROLS"], name)


def trap(name, number=signal.SIGSTOP):
    with suppress(FileNotFoundError):
        control(name).unlink()
        control("caught").write_text(f"{os.getpid()} {chunk_in_hand}")
        os.kill(os.getpid(), number)


def before(owner, name):
    """Have the decorated function called first, with the same arguments."""

    def install(hook):
        original = getattr(owner, name)

        def hooked(*arguments, **options):
            hook(*arguments, **options)
            return original(*arguments, **options)

        setattr(owner, name, hooked)

    return install


def hook_working():
    import psutil
    import psycopg
    from sqlalchemy import delete

    from puzzlemill.models import proofs
    from puzzlemill.models.queue import commits
    from puzzlemill.models.schema import chunks, payloads
    from puzzlemill.solvers import kinds

    @before(kinds, "solve")
    def _(puzzles, budget):
        texts = puzzles.text.to_list()
        if KILLS_WORKER in texts:
            time.sleep(SLOW_SECONDS / 3)  # until the slot beside it is busy too
            pool = psutil.Process().parent()
            for process in (pool.parent(), pool):
                process.kill()
        if KILLS_WORKER in texts or KILLS_PROCESS in texts:
            os.kill(os.getpid(), signal.SIGKILL)
        if control("no-kernel").exists():
            raise ImportError("libLLVM is gone")
        if SLOW in texts:
            time.sleep(SLOW_SECONDS)
        with suppress(FileNotFoundError, ValueError):
            time.sleep(float(control("pace").read_text()))

    @before(commits, "commit")
    def _(database, lease, outcome, holder):
        global chunk_in_hand
        chunk_in_hand, rows = lease.chunk, outcome.results
        if outcome.count > 1:
            trap("before-commit")
        if not rows:
            trap("before-split")
        elif BREAKS_COMMIT in rows.values("puzzle"):
            raise ValueError("an injected fault")

    before(psycopg.Copy, "finish")(lambda *_: trap("in-copy"))
    before(proofs, "add")(lambda *_: trap("holding-batch"))

    def no_fence(connection, lease):
        connection.execute(delete(chunks).where(chunks.c.id == lease.chunk))
        connection.execute(delete(payloads).where(payloads.c.chunk == lease.chunk))
        return True

    if control("no-fence").exists():
        commits._fence = no_fence


def hook_tiny_parts():
    import tiny_parts

    from puzzlemill.solvers.search import Search

    tiny_parts.install()
    tiny_parts.TinySearcher.pause = 0.05
    tiny_parts.TinySearcher.skips = control("drop-parts").exists()

    @before(Search, "result")
    def _(search):
        with control("iterations").open("a") as file:
            file.write(json.dumps([search.solution, search.iterations]) + "\n")


def hook_pool():
    import billiard
    from celery import Celery

    if control("spawn").exists():
        billiard.set_start_method("spawn", force=True)  # as it is on macOS

    @before(Celery, "worker_main")
    def _(*_):
        if control("no-pool").exists():
            raise RuntimeError("no pool today")


def hook_loading():
    from puzzlemill.api import submit
    from puzzlemill.models import loads
    from puzzlemill.worker import chunker

    chunker.CHUNK_ROWS, submit.WRITE_CHUNKS = CHUNK_ROWS, 10

    @before(loads, "extend")
    def _(database, load, new, files):
        if new and new[0].first_position > 20 * CHUNK_ROWS:
            trap("loading", signal.SIGKILL)


if __name__ == "sitecustomize":
    if {"puzzlemill.worker.pool", "wait"} & set(sys.orig_argv):
        hook_working()
    if "puzzlemill.worker.pool" in sys.orig_argv:
        hook_pool()
        if control("tiny-parts").exists():
            hook_tiny_parts()
    if "submit" in sys.orig_argv:
        hook_loading()
