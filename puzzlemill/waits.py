"""Saying what a long wait is for. With no listener, the messages are logged at the level INFO."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str], None]
BuildListener = Callable[[str, float], None]  # takes a table's name, and the fraction built

NOTICEABLE_SECONDS = 1.5

_log = logging.getLogger(__name__)
_listener: Listener | None = None
_build_listener: BuildListener | None = None
_said: set[str] = set()


def watch(listener: Listener | None) -> Listener | None:
    """Returns the listener that it replaces."""
    global _listener
    earlier, _listener = _listener, listener
    return earlier


def watch_builds(listener: BuildListener | None) -> None:
    """In each build of a table it is called with 0.0 first, and with 1.0 last."""
    global _build_listener
    _build_listener = listener


def report_build(name: str, fraction: float) -> None:
    if _build_listener is not None:
        _build_listener(name, fraction)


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
