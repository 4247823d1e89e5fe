"""Waiting for a batch, and working it meanwhile if there is no broker."""

import time
from collections.abc import Callable
from contextlib import ExitStack

from puzzlemill.api.backend import Backend
from puzzlemill.api.progress import SearchLines
from puzzlemill.api.status import FINISHED, BatchStatus
from puzzlemill.errors import PuzzlemillError, WaitTimeout
from puzzlemill.formats import Note
from puzzlemill.models.errors import ErrorClass, classify
from puzzlemill.models.queue import workers
from puzzlemill.models.results import tallies

FIRST_POLL_SECONDS, POLL_SECONDS = 0.02, 0.25
REMIND_SECONDS = 60
NO_WORKER = "no worker is alive; start one with `puzzlemill worker`"


class _Reminders:
    """Says each thing at most once a minute."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self._said_at: dict[str, float] = {}

    def __call__(self, message: str) -> None:
        now = time.monotonic()
        if now - self._said_at.get(message, -REMIND_SECONDS - 1) > REMIND_SECONDS:
            self._said_at[message] = now
            self._note(message)


def wait(backend: Backend, batch: int, timeout: float, cores: int) -> BatchStatus:
    remind = _Reminders(backend.reporter.warn)
    deadline = time.monotonic() + timeout
    status = backend.status(batch)
    pause: Callable[[float], None] = time.sleep
    seconds = FIRST_POLL_SECONDS
    with ExitStack() as running:
        running.enter_context(backend.reporter.first_use())
        bar = running.enter_context(backend.reporter.bar(f"batch {batch}"))
        lines = running.enter_context(SearchLines(backend.reporter.bar))
        if not backend.has_broker and status.state not in FINISHED:
            from puzzlemill.worker.embedded import Runner

            runner = Runner(remind)
            running.enter_context(runner.working(backend.database, batch, cores))
            pause = runner.wait
        while True:
            bar.show(status.done, status.total)
            lines.show(status.searches)
            if status.state in FINISHED:
                _note_reuse(backend, batch)
                return status
            if status.message:
                raise PuzzlemillError(f"batch {batch} cannot run: {status.message}")
            try:
                hindrance = _hindrance(backend, status)
                if time.monotonic() >= deadline:
                    break
                if hindrance:
                    remind(hindrance)
                pause(min(seconds, max(0, deadline - time.monotonic())))
                seconds, status = min(1.3 * seconds, POLL_SECONDS), backend.status(batch)
            except PuzzlemillError as error:
                if classify(error) is not ErrorClass.PASSING:
                    raise
                hindrance = str(error)
                if time.monotonic() >= deadline:
                    break
                remind(f"{error}; trying again")
                time.sleep(POLL_SECONDS)
    cause = "; ".join(filter(None, (f"{status.done:,} of {status.total:,} are done", hindrance)))
    raise WaitTimeout(f"batch {batch} did not finish in {timeout:g} s: {cause}")


def _note_reuse(backend: Backend, batch: int) -> None:
    """The count is in the database, so it is the same whichever process did the work."""
    if reused := tallies.read(backend.database, batch, "flag")["flag"].get("reused"):
        backend.reporter.warn(
            f"batch {batch} reused {reused:,} stored proof{'s' * (reused > 1)};"
            " `puzzlemill proofs clear` makes later batches search anew"
        )


def _hindrance(backend: Backend, status: BatchStatus) -> str | None:
    """What keeps the batch from going on, if the user can mend it."""
    batch = status.batch
    if status.state == "paused":
        return f"batch {batch} is paused; `puzzlemill resume {batch}` lets it go on"
    if not backend.has_broker:
        return None
    is_served = any(w.batch in (None, batch) for w in workers.alive(backend.database))
    return None if is_served else NO_WORKER
