"""Who is told how far the building of a table has come."""

from collections.abc import Callable

Listener = Callable[[str, float], None]

_listener: Listener | None = None


def watch(callback: Listener | None) -> None:
    """Call `callback(table name, fraction)` in every build: with 0.0 first, and 1.0 last."""
    global _listener
    _listener = callback


def report(name: str, fraction: float) -> None:
    if _listener is not None:
        _listener(name, fraction)
