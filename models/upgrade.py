"""Bringing a database to this program's schema, once, however many processes start together."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from puzzlemill import waits
from puzzlemill.errors import PuzzlemillError, Unavailable
from puzzlemill.models.database import SQLITE_BUSY_SECONDS, Database
from puzzlemill.models.dialects import Now
from puzzlemill.models.migrations import REVISIONS, VERSION_TABLE
from puzzlemill.models.schema import workers

SCRIPTS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 0x70757A01

_alembic = threading.Lock()  # it keeps its connection in a global


def open_database(url: str | None = None) -> Database:
    database = Database(url)
    try:
        migrate(database)
    except BaseException:
        database.close()
        raise
    return database


def migrate(
    database: Database, scripts: Path = SCRIPTS, revisions: Sequence[str] = REVISIONS
) -> None:
    with database.read() as connection:
        if _revision(database, connection, revisions) == revisions[-1]:
            return
    from alembic import command
    from alembic.config import Config

    if database.is_sqlite:
        _use_wal(database)
    with (
        waits.announced("bringing the database to this version's format"),
        database.write() as connection,
    ):
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        revision = _revision(database, connection, revisions)
        if revision == revisions[-1]:
            return
        if revision is not None:
            _refuse_under_live_workers(connection)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(scripts).replace("%", "%%"))
        with _alembic:
            command.upgrade(config, revisions[-1])


def _revision(database: Database, connection: Connection, known: Sequence[str]) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision is not None and revision not in known:
        raise PuzzlemillError(
            f"the database {database.name} has format {revision}, from a newer puzzlemill;"
            " upgrade this one. Nothing was changed"
        )
    return revision


def _use_wal(database: Database) -> None:
    # This pragma fails at once when another process is at it, whatever the busy time-out.
    deadline = time.monotonic() + SQLITE_BUSY_SECONDS
    while True:
        try:
            with database.read() as connection:
                connection.exec_driver_sql("PRAGMA page_size = 16384")
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except Unavailable as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _refuse_under_live_workers(connection: Connection) -> None:
    alive = connection.scalars(select(workers.c.name).where(workers.c.expires_at > Now())).all()
    if alive:
        raise PuzzlemillError(
            f"the database needs an upgrade, but {len(alive)} older worker(s) still use it, such"
            f" as {alive[0]}; stop them, then run this again. No work is lost by stopping them"
        )
