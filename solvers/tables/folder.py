"""The folder of tables: where it is, and what is in it."""

import os
from pathlib import Path
from typing import NamedTuple

from puzzlemill import waits

SUFFIX = ".pmtable"
PARTIAL = SUFFIX + ".partial"
LOCK = SUFFIX + ".lock"


class TableFile(NamedTuple):
    name: str
    size: int  # bytes
    path: Path


def folder() -> Path:
    if chosen := os.environ.get("PUZZLEMILL_TABLES"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("puzzlemill", appauthor=False) / "tables"


def listing() -> list[TableFile]:
    paths = sorted(path for path in folder().glob("*" + SUFFIX) if path.is_file())
    return [TableFile(path.name.removesuffix(SUFFIX), path.stat().st_size, path) for path in paths]


def verify() -> list[tuple[TableFile, bool]]:
    """Each table, and whether it matches its checksum."""
    with waits.announced("reading every table to check it"):
        return [(table, _is_intact(table.path)) for table in listing()]


def clear() -> int:
    """Delete the tables and what dead builds left behind. Returns the number of tables."""
    from filelock import FileLock, Timeout

    tables = listing()
    for table in tables:
        table.path.unlink(missing_ok=True)
    for partial in folder().glob("*" + PARTIAL):
        try:
            with FileLock(str(partial).removesuffix(PARTIAL) + LOCK, timeout=0):
                partial.unlink(missing_ok=True)
        except Timeout:
            continue  # its builder is alive
    return len(tables)


def _is_intact(path: Path) -> bool:
    from puzzlemill.solvers.tables import files  # loads NumPy, which `--help` must not

    try:
        files.read(path)
    except (OSError, files.Damaged):
        return False
    return True
