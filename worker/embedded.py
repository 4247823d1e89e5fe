"""Working a batch with no broker: a thread for each core, since the kernels free the GIL."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from puzzlemill.errors import Unavailable
from puzzlemill.models.database import Database
from puzzlemill.models.errors import describe
from puzzlemill.worker.loops import Patience, repeating
from puzzlemill.worker.presence import CHORE_SECONDS, Presence
from puzzlemill.worker.slot import RETRY_SECONDS, Slot

IDLE_SECONDS = 0.25
STOP_SECONDS = 5


class Runner:
    def __init__(self, on_trouble: Callable[[str], None]) -> None:
        self._on_trouble = on_trouble
        self._changed = threading.Condition()
        self._changes = 0
        self._seen = 0
        self._error: BaseException | None = None

    def wait(self, seconds: float) -> None:
        """Until a chunk ends. An error that stopped a thread is raised here."""
        self._seen = self._wait_beyond(self._seen, seconds)
        if self._error:
            raise self._error

    @contextmanager
    def working(self, database: Database, batch: int | None, cores: int) -> Iterator[None]:
        """Leaving the block, by Ctrl-C too, hands back every chunk in hand."""
        presence = Presence(database, cores, batch)
        slots = [
            Slot(database, presence.name, batch, self._on_trouble, leases_ahead=True)
            for _ in range(cores)
        ]
        threads = [threading.Thread(target=self._run, args=[slot], daemon=True) for slot in slots]
        try:
            with repeating(presence.end_frozen_sessions, CHORE_SECONDS):
                with suppress(Unavailable):  # the slots get the same error, and report it
                    presence.attend()
                with repeating(presence.attend, CHORE_SECONDS):
                    for thread in threads:
                        thread.start()
                    yield
        finally:
            for slot in slots:
                slot.stop()
            self._announce_change()
            deadline = time.monotonic() + STOP_SECONDS
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join(max(0, deadline - time.monotonic()))
            presence.leave()

    def _run(self, slot: Slot) -> None:
        patience = Patience()
        while True:
            seen = self._changes
            if slot.stopped:
                return
            try:
                if slot.work_chunk():
                    patience.reset()
                    self._announce_change()
                else:
                    self._wait_beyond(seen, IDLE_SECONDS)
            except BaseException as error:
                if not (isinstance(error, Exception) and patience.bears(error)):
                    self._error = error
                    self._announce_change()
                    return
                self._on_trouble(f"{describe(error)}; trying again")
                time.sleep(RETRY_SECONDS)

    def _announce_change(self) -> None:
        with self._changed:
            self._changes += 1
            self._changed.notify_all()

    def _wait_beyond(self, seen: int, seconds: float) -> int:
        with self._changed:
            self._changed.wait_for(lambda: self._changes != seen, seconds)
            return self._changes
