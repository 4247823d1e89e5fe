"""Running a command as a process: its signals, its errors and its exit status."""

import gc
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from typing import NoReturn

import click

from puzzlemill.cli.group import puzzlemill
from puzzlemill.cli.terminal import note
from puzzlemill.errors import PuzzlemillError

ERROR = 1
INTERRUPTED = 128 + signal.SIGINT
GC_THRESHOLD = 100_000
SWITCH_SECONDS = 0.0002


def main() -> NoReturn:
    # Importing Numba and SQLAlchemy would set off hundreds of collections that find nothing.
    gc.set_threshold(GC_THRESHOLD)
    # A thread that inserts needs the GIL back after each statement, and holds the write lock.
    sys.setswitchinterval(SWITCH_SECONDS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.excepthook = lambda failure: _report(failure.exc_value)
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = _run()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    # All is committed and closed. Tearing the interpreter down would take a tenth of a second,
    # and would wait for any thread that is still compiling.
    os._exit(status)


def _run() -> int:
    try:
        status = puzzlemill.main(prog_name="puzzlemill", standalone_mode=False)
        sys.stdout.flush()
    except click.UsageError as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    except BrokenPipeError:
        return ERROR
    except Exception as error:
        _report(error)
        return ERROR
    return status if isinstance(status, int) else 0


def _report(error: BaseException | None) -> None:
    if os.environ.get("PUZZLEMILL_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, PuzzlemillError | click.ClickException):
        note(f"error: {error}")
    elif isinstance(error, MemoryError):
        note("error: out of memory")
    elif isinstance(error, OSError):
        note(f"error: {error.strerror or error}" + (f": {error.filename}" * bool(error.filename)))
    else:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        note(f"error: a fault in puzzlemill ({cause}); PUZZLEMILL_DEBUG=1 shows where")
