"""The database's clock, and how long anything may be held without a sign of life."""

import os
from typing import Any

from sqlalchemy import Double
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from puzzlemill.errors import PuzzlemillError


def lease_seconds() -> float:
    """How long a silent process keeps its chunk, its transaction and its place among the living."""
    text = os.environ.get("PUZZLEMILL_LEASE_SECONDS") or "20"
    if not text.replace(".", "", 1).isdecimal() or float(text) < 1:
        raise PuzzlemillError(f"PUZZLEMILL_LEASE_SECONDS is {text!r}; it must be 1 or more")
    return float(text)


class Now(FunctionElement[float]):
    """Seconds since 1970. Hosts need not agree on the time, since only this clock counts."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    # now() would be the start of the transaction.
    return "date_part('epoch', clock_timestamp())"
