"""A worker's log: one line for each event, and no traceback."""

import logging
import os
import time

from puzzlemill.models.urls import public_cause

REPEAT_SECONDS = 30


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = public_cause(record.getMessage(), os.environ.get("PUZZLEMILL_BROKER_URL", ""))
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        return f"{when} {record.levelname} {text}"


class _NoRepeats(logging.Filter):
    """An outage says the same thing every second."""

    def __init__(self) -> None:
        super().__init__()
        self._last = ("", 0.0)

    def filter(self, record: logging.LogRecord) -> bool:
        text, at = self._last
        if record.getMessage() == text and record.created - at < REPEAT_SECONDS:
            return False
        self._last = (record.getMessage(), record.created)
        return True


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    handler.addFilter(_NoRepeats())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("puzzlemill").setLevel(logging.INFO)
    # The supervisor already reports deaths and outages, in one line each.
    for library in ("celery", "kombu", "multiprocessing", "psycopg", "py.warnings", "sqlalchemy"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # But only Celery knows why it could not run a task.
    for part in ("celery.app.trace", "celery.worker.request"):
        logging.getLogger(part).setLevel(logging.ERROR)
