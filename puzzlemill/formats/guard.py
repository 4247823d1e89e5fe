"""The files that must come to no harm: those that a command reads, and the database's own.

A file is known by its device and inode, so that no link or other spelling of its path hides it.

A reader must not even open a file of the database. Closing any descriptor of a file drops every
lock that the process has on it, SQLite's included, and another process may then remove the
write-ahead log from under this one. Locks belong to the process, and so does the list of databases.
"""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import platformdirs

from puzzlemill.errors import InputError

# A path, or an open file. Standard input and output may be None.
File = str | os.PathLike[str] | IO[Any] | None
# (device, inode, "") for a file, or (device, inode, name) for a place in a folder.
Identity = tuple[int, int, str]

_DATABASE_ENDINGS = ("", "-wal", "-shm", "-journal", "-turn")
_SQLITE_URL = re.compile(r"sqlite(?:\+\w+)?://[^/]*/([^?]+)")

_databases: set[str] = set()


class Guard:
    """Knows the database's files from the start, and the inputs once they are added."""

    def __init__(self) -> None:
        self._database = {
            identity
            for path in _databases | _sqlite_files(None)
            # SQLite puts its side files beside the target of a link; our lock is beside the link.
            for spelling in {path, os.path.realpath(path)}
            for ending in _DATABASE_ENDINGS
            for identity in _identities(spelling + ending)
        }
        self._inputs: dict[Identity, str] = {}

    def add_input(self, file: File, description: str) -> None:
        if identity := _inode(file):
            self._inputs.setdefault(identity, description)

    def is_database(self, file: File) -> bool:
        return not self._database.isdisjoint(_identities(file))

    def protects(self, file: File) -> str | None:
        """In words, what writing to this file would destroy. None if it may be written."""
        if self.is_database(file):
            return "a file of the database"
        identity = _inode(file)
        return self._inputs.get(identity) if identity else None

    def check_readable(self, file: File, name: str) -> None:
        if self.is_database(file):
            raise InputError(f"{name} is a file of the database, and cannot be an input")


def add_database_file(path: str) -> None:
    """It stays known after it is closed, since an export in another thread may still hold it."""
    _databases.add(path)


def add_database_url(url: str) -> None:
    """For a database that is not open yet, and under `--no-store` never will be."""
    _databases.update(_sqlite_files(url))


def _sqlite_files(url: str | None) -> set[str]:
    """Where `database_url` would put it, found without the cost of importing SQLAlchemy."""
    url = url or os.environ.get("PUZZLEMILL_DATABASE_URL")
    if not url:
        return {str(platformdirs.user_data_path("puzzlemill", appauthor=False) / "puzzlemill.db")}
    found = _SQLITE_URL.match(url)
    # SQLAlchemy unquotes the path from 2.1 on.
    paths = (found[1], unquote(found[1])) if found else ()
    return {str(Path(os.path.expanduser(path)).absolute()) for path in paths}


def _identities(file: File) -> Iterable[Identity]:
    """A side file of the database comes and goes, so its place stands for it too."""
    if identity := _inode(file):
        yield identity
    if isinstance(file, str | os.PathLike):
        with suppress(OSError, ValueError):
            folder, name = os.path.split(os.path.realpath(file) if os.path.islink(file) else file)
            status = os.stat(folder or ".")
            yield status.st_dev, status.st_ino, name


def _inode(file: File) -> Identity | None:
    """None unless it is an ordinary file. A terminal or a pipe may be both read and written."""
    if file is None:
        return None
    try:
        status = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
    except (OSError, ValueError, AttributeError):
        return None
    return (status.st_dev, status.st_ino, "") if stat.S_ISREG(status.st_mode) else None
