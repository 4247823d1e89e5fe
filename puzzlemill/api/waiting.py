"""Waiting for a batch, and working it meanwhile if there is no broker."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from puzzlemill.api.status import FINISHED, BatchStatus
from puzzlemill.errors import PuzzlemillError, WaitTimeout
from puzzlemill.models import tallies, workers
from puzzlemill.models.errors import Fault, classify

if TYPE_CHECKING:
    from puzzlemill.api.batch import Batch

FIRST_POLL_SECONDS, POLL_SECONDS = 0.02, 0.25
REMIND_SECONDS = 60
NO_WORKER = "no worker is alive; start one with `puzzlemill worker`"


class _Reminders:
    """Says each thing at most once a minute."""

    def __init__(self, note: Callable[[str], object]) -> None:
        self._note = note
        self._said_at: dict[str, float] = {}

    def __call__(self, message: str) -> None:
        now = time.monotonic()
        if now - self._said_at.get(message, -REMIND_SECONDS - 1) > REMIND_SECONDS:
            self._said_at[message] = now
            self._note(message)


def wait(
    batch: Batch, timeout: float, cores: int, watch: Callable[[BatchStatus], object]
) -> BatchStatus:
    remind = _Reminders(batch._mill._warn)
    embedded = batch._mill._broker_url is None
    deadline = time.monotonic() + timeout
    status = batch.status()
    pause: Callable[[float], None] = time.sleep
    seconds, hindrance = FIRST_POLL_SECONDS, None
    with ExitStack() as running:
        if embedded and status.state not in FINISHED:
            from puzzlemill.worker.embedded import Runner

            runner = Runner(remind)
            running.enter_context(runner.working(batch._database, batch.id, cores))
            pause = runner.wait
        while True:
            watch(status)
            if status.state in FINISHED:
                _note_reuse(batch)
                return status
            if status.message:
                raise PuzzlemillError(f"batch {batch.id} cannot run: {status.message}")
            try:
                hindrance = _hindrance(batch, status, embedded)
                if time.monotonic() < deadline:
                    if hindrance:
                        remind(hindrance)
                    pause(min(seconds, max(0, deadline - time.monotonic())))
                    seconds = min(1.3 * seconds, POLL_SECONDS)
                    status = batch.status()
                    continue
            except PuzzlemillError as error:
                if classify(error) is not Fault.PASSING:
                    raise
                hindrance = str(error)
                if time.monotonic() < deadline:
                    remind(f"{error}; trying again")
                    time.sleep(POLL_SECONDS)
                    continue
            progress = f"{status.done:,} of {status.total:,} are done"
            raise WaitTimeout(
                f"batch {batch.id} did not finish in {timeout:g} s: "
                + "; ".join(filter(None, (progress, hindrance)))
            )


def _note_reuse(batch: Batch) -> None:
    """The count is in the database, so it is the same whichever process did the work."""
    if reused := tallies.read(batch._database, batch.id, ["flag"])["flag"].get("reused"):
        batch._mill._warn(
            f"batch {batch.id} reused {reused:,} stored proof{'s' * (reused > 1)};"
            " `puzzlemill proofs clear` makes later batches search anew"
        )


def _hindrance(batch: Batch, status: BatchStatus, embedded: bool) -> str | None:
    if status.state == "paused":
        return f"batch {batch.id} is paused; `puzzlemill resume {batch.id}` lets it go on"
    if embedded or any(w.batch in (None, batch.id) for w in workers.alive(batch._database)):
        return None
    return NO_WORKER
