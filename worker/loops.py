"""Doing something again: at intervals on a thread, or after an error."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from puzzlemill.models.errors import ErrorClass, classify, describe

LASTING_TRIES = 3

log = logging.getLogger("puzzlemill.worker")


class Patience:
    """Whether a loop goes on after an error.

    One that is sorted as lasting still gets a few tries, since a moment's shortage of file
    handles, or a statement cancelled by hand, looks the same as one that stays.
    """

    def __init__(self) -> None:
        self._lasting = 0

    def bears(self, error: Exception) -> bool:
        self._lasting += classify(error) is not ErrorClass.PASSING
        return self._lasting < LASTING_TRIES

    def reset(self) -> None:
        """Call this after each success."""
        self._lasting = 0


@contextmanager
def repeating(action: Callable[[], object], seconds: float) -> Iterator[None]:
    """An error skips a beat and no more. Leaving the block does not wait for a beat that hangs."""
    stop = threading.Event()

    def loop() -> None:
        said = ""
        while not stop.wait(seconds):
            try:
                action()
            except Exception as error:
                # An outage is met, and said, by the work that this thread serves.
                if classify(error) is not ErrorClass.PASSING and describe(error) != said:
                    log.warning("%s; trying again", said := describe(error))

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(0.5)
