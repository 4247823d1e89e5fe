"""The program: its commands, each imported only when asked for, its errors and its exit status."""

import gc
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from puzzlemill import waits
from puzzlemill.cli.terminal import note
from puzzlemill.errors import PuzzlemillError
from puzzlemill.version import VERSION

ERROR = 1
INTERRUPTED = 128 + signal.SIGINT
GC_THRESHOLD = 100_000
SWITCH_SECONDS = 0.0002

MODULE_OF = {
    **dict.fromkeys(("solve", "submit", "wait"), "solve"),
    "status": "status",
    "results": "results",
    "stats": "stats",
    "show": "show",
    "check": "check",
    "generate": "generate",
    **dict.fromkeys(("cancel", "pause", "resume", "retry", "delete"), "control"),
    "worker": "worker",
    "serve": "serve",
    **dict.fromkeys(("tables", "compile", "proofs"), "caches"),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULE_OF:
            return None
        module = import_module(f"puzzlemill.cli.{MODULE_OF[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="puzzlemill")
@click.option("--db", metavar="URL", help="The database, for whichever command follows.")
@click.pass_context
def puzzlemill(context: click.Context, db: str | None) -> None:
    """Solve sliding-tile boards, fewest-mirrors grids and exact-time mazes in bulk.

    \b
      puzzlemill solve "4 1 2/5 0 3"
      puzzlemill solve boards.csv -o results.csv
    """
    if db:
        os.environ["PUZZLEMILL_DATABASE_URL"] = db
    if context.invoked_subcommand != "worker":  # a worker logs its waits instead
        waits.watch(note)
        context.call_on_close(lambda: waits.watch(None))


def main() -> NoReturn:
    # Importing Numba and SQLAlchemy would set off hundreds of collections that find nothing.
    gc.set_threshold(GC_THRESHOLD)
    # A thread that inserts holds the write lock, so it must not wait long for the GIL.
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
