"""The one place that sorts errors, ours and the libraries'.

`classify` says whether an error passes by itself and, if it lasts, whose fault it is. It knows
libraries' errors by their names and codes, so that importing this module imports none of them.
"""

import errno
from enum import Enum, auto

from puzzlemill.errors import BadRows, DamagedChunk, PuzzlemillError, Unavailable, Unusable


class ErrorClass(Enum):
    PASSING = auto()  # temporary: tell the user, wait, and try again
    PUZZLES = auto()  # lasting, and caused by certain puzzles: only those fail
    SURROUNDINGS = auto()  # lasting, whatever the puzzle: the command stops with the cause


PASSING, PUZZLES, SURROUNDINGS = ErrorClass

# PostgreSQL's SQLSTATEs, whole or by their class. Any other is the surroundings' fault.
_SQLSTATES = {
    "08": PASSING,  # the connection broke
    "25P03": PASSING,  # ended for idling in a transaction
    "40": PASSING,  # a deadlock
    "53": PASSING,  # out of disk, memory or connections
    "53400": SURROUNDINGS,  # over a configured limit
    "55P03": PASSING,  # a lock is held
    "57": PASSING,  # shutting down or starting up
    "57014": SURROUNDINGS,  # cancelled, as by a statement_timeout that is too short
    "57P04": SURROUNDINGS,  # the database was dropped
    "22": PUZZLES,  # a value, such as text outside the database's encoding
    "23": PUZZLES,  # a constraint
    "54": PUZZLES,  # too big, as for an index
    "P0": PUZZLES,  # raised by a trigger
}
# SQLite's primary result codes. Any other is the surroundings' fault.
_SQLITE_CODES = {
    **dict.fromkeys(("BUSY", "LOCKED", "PROTOCOL", "FULL", "IOERR", "NOMEM"), PASSING),
    **dict.fromkeys(("CONSTRAINT", "TOOBIG", "MISMATCH"), PUZZLES),
}
# A failure to connect has no code. It passes unless it says one of these.
_LASTING_REFUSALS = (
    *("authentication failed", "authentication required", "must be called with", "pg_hba.conf"),
    *("no password", "any password", "username-password", "permission", "not permitted to"),
    *("does not exist", "no such database", "no such user", "db index", "wrongtype"),
    *("certificate", "does not support ssl", "wrong version number", "too many open files"),
    *("invalid connection option", "invalid ssl", "invalid integer", "invalid value"),
    *("unsupported startup", "unrecognized configuration", "unknown command", "pooling mode"),
)
_PASSING_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EINTR)
# Loading, compiling or caching a kernel, which no puzzle can make fail.
_TOOLCHAIN = ("numba", "llvmlite", "pickle", "_pickle")


def classify(error: BaseException) -> ErrorClass:
    if isinstance(error, BadRows | DamagedChunk):
        return PUZZLES
    if isinstance(error, PuzzlemillError):
        passes = isinstance(error, Unavailable) and not isinstance(error, Unusable)
        return PASSING if passes else SURROUNDINGS
    library = type(error).__module__.partition(".")[0]
    if library in ("psycopg", "sqlite3"):
        return _of_database(error)
    if library in ("redis", "kombu"):
        return _of_connection(error)
    if isinstance(error, OSError):
        passes = error.errno in _PASSING_ERRNOS or isinstance(error, ConnectionError | TimeoutError)
        return PASSING if passes else SURROUNDINGS
    if isinstance(error, ImportError | EOFError) or library in _TOOLCHAIN:
        return SURROUNDINGS
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return SURROUNDINGS
    return PUZZLES


def in_our_terms(error: BaseException, message: str) -> PuzzlemillError:
    """An error of ours that is sorted as the library's error is."""
    ours = {PASSING: Unavailable, PUZZLES: BadRows, SURROUNDINGS: Unusable}
    return ours[classify(error)](message)


def describe(error: BaseException) -> str:
    """One short line, for a log or a result's message."""
    plain = isinstance(error, PuzzlemillError | OSError)
    text = str(error) if plain else f"{type(error).__name__}: {error}"
    return " ".join(text.split()).rstrip(":")[:300]


def _of_database(error: BaseException) -> ErrorClass:
    if state := getattr(error, "sqlstate", None):
        return _SQLSTATES.get(state) or _SQLSTATES.get(state[:2], SURROUNDINGS)
    if name := getattr(error, "sqlite_errorname", None):
        return _SQLITE_CODES.get(name.split("_")[1], SURROUNDINGS)
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if "DataError" in kinds:
        return PUZZLES
    return _of_connection(error) if kinds & {"OperationalError", "InterfaceError"} else SURROUNDINGS


def _of_connection(error: BaseException) -> ErrorClass:
    text = str(error).lower()
    return SURROUNDINGS if any(phrase in text for phrase in _LASTING_REFUSALS) else PASSING
