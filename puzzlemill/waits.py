"""Saying what a long wait is for. With no listener, the messages are logged at the level INFO."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str], None]

NOTICEABLE_SECONDS = 1.5

_log = logging.getLogger(__name__)
_listener: Listener | None = None
_said: set[str] = set()


def watch(listener: Listener | None) -> Listener | None:
    """Returns the listener that it replaces."""
    global _listener
    earlier, _listener = _listener, listener
    return earlier


def announce(message: str) -> None:
    """Say it now, unless it has been said before."""
    if message not in _said:
        _said.add(message)
        (_listener or _log.info)(message)


@contextmanager
def announced(message: str, after: float = NOTICEABLE_SECONDS) -> Iterator[None]:
    """Say it if the block is still running after so many seconds."""
    if message in _said or not (_listener or _log.isEnabledFor(logging.INFO)):
        yield
        return
    timer = threading.Timer(after, announce, [message])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
