"""Server addresses: reading them, and naming them without their passwords."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

import platformdirs
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from puzzlemill.errors import PuzzlemillError

EXAMPLES = "sqlite:///results.db or postgresql://user:password@host/name"


def database_url(given: str | None) -> URL:
    text = given or os.environ.get("PUZZLEMILL_DATABASE_URL")
    if not text:
        folder = platformdirs.user_data_path("puzzlemill", appauthor=False)
        return URL.create("sqlite", database=str(folder / "puzzlemill.db"))
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise PuzzlemillError(f"the database URL cannot be read; write {EXAMPLES}") from None
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        if "@" in f"{url.host}{url.database}":
            raise PuzzlemillError("the database URL has a second @; in a password, write it %40")
        return url.set(drivername="postgresql+psycopg")
    if backend != "sqlite":
        raise PuzzlemillError(f"only SQLite and PostgreSQL are supported; write {EXAMPLES}")
    if url.database in (None, "", ":memory:"):
        raise PuzzlemillError("SQLite needs a file, as in sqlite:///results.db")
    return URL.create("sqlite", database=str(Path(str(url.database)).expanduser().absolute()))


def public_name(url: str) -> str:
    """The address without its user, password or options."""
    scheme, _, rest = url.partition("://")
    return f"{scheme.partition('+')[0]}://{rest.rpartition('@')[2].partition('?')[0]}"


def public_cause(error: object, url: str) -> str:
    """The first line of a driver's complaint, less any password that it quotes."""
    line = " ".join((str(error).strip() or type(error).__name__).splitlines()[0].split())
    for password in re.findall(r"://[^:/]*:(.+)@", url) + re.findall(r"password=([^&]+)", url):
        for secret in (password, unquote(password)):
            line = re.sub(rf"(?<![\w.]){re.escape(secret)}(?![\w.])", "***", line)
    return line
