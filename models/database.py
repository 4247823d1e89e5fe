"""Connections and transactions, on SQLite and on PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import filelock
from sqlalchemy import ClauseElement, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, DisconnectionError

from puzzlemill import waits
from puzzlemill.errors import PuzzlemillError, Unusable
from puzzlemill.models.errors import in_our_terms
from puzzlemill.models.urls import database_url, public_cause, public_name

WAITING_TO_WRITE = "waiting for another process that is writing to the database"
APPLICATION = "puzzlemill"
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
SQLITE_BUSY_SECONDS = 30
TURNSTILE_SECONDS = 2
# Without these a connection to a host that has vanished waits for a quarter of an hour.
POSTGRESQL_OPTIONS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}
# A session keeps its plans. One that was made while the queue was short must suit a long one too.
PLAN_SETTINGS = ("enable_seqscan", "enable_bitmapscan")
# Without the first three the server keeps a vanished worker's connections for hours.
SESSION_SETTINGS = {
    "tcp_keepalives_idle": 30,
    "tcp_keepalives_interval": 10,
    "tcp_keepalives_count": 3,
    "jit": "off",
    "synchronous_commit": "off",  # a durable transaction asks for the server's own setting
    **dict.fromkeys(PLAN_SETTINGS, "off"),
    # Not an option of the connection, which a pooler would leave behind for other clients.
    "application_name": APPLICATION,
}
DURABLE_SETTINGS = {"synchronous_commit": "DEFAULT"}
PATIENCE_SETTING = "idle_in_transaction_session_timeout"
# A reader may be slow to take in an answer, and holds up no writer, so it gets many leases' time.
READER_LEASES = 30
LEISURE_SETTINGS = {
    PATIENCE_SETTING: 0,
    "application_name": f"'{APPLICATION} export'",
    **dict.fromkeys(PLAN_SETTINGS, "on"),
}


def lease_seconds() -> float:
    """How long a silent process keeps its chunk and its transaction, and counts as alive."""
    text = os.environ.get("PUZZLEMILL_LEASE_SECONDS") or "20"
    if not text.replace(".", "", 1).isdecimal() or float(text) < 1:
        raise PuzzlemillError(f"PUZZLEMILL_LEASE_SECONDS is {text!r}; it must be 1 or more")
    return float(text)


def driver_of(connection: Connection) -> Any:
    """The connection of sqlite3 or psycopg."""
    return connection.connection.driver_connection


def _session() -> dict[str, object]:
    return {**SESSION_SETTINGS, PATIENCE_SETTING: int(lease_seconds() * 1000)}


class Statement:
    """One that runs for every chunk. It is compiled once and goes straight to the driver.

    That halves its cost. Values are not converted on the way, and rows are plain tuples.
    """

    def __init__(
        self,
        clause: ClauseElement,
        *,
        sqlite: ClauseElement | None = None,
        then: "Statement | None" = None,
    ) -> None:
        """`then` is a write that always follows. PostgreSQL takes the two in one round trip."""
        self._clauses = {"postgresql": clause, "sqlite": clause if sqlite is None else sqlite}
        self._then = then
        self._compiled: dict[str, tuple[str, dict[str, Any], list[str] | None]] = {}

    def run(self, connection: Connection, **values: Any) -> Any:
        """Returns the driver's cursor."""
        sql, [bound] = self._bind(connection, [values])
        cursor = driver_of(connection).execute(sql, bound)
        if self._then and connection.dialect.name == "sqlite":
            self._then.run(connection, **values)
        return cursor

    def run_for_each(self, connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            driver_of(connection).cursor().executemany(*self._bind(connection, rows))

    def _bind(self, connection: Connection, rows: Sequence[Mapping[str, Any]]) -> tuple[str, Any]:
        if (name := connection.dialect.name) not in self._compiled:
            made: Any = self._clauses[name].compile(dialect=connection.dialect)
            sql = made.string
            if self._then and name == "postgresql":
                # It runs a WITH that nothing reads after the main statement.
                later = self._then._clauses[name].compile(dialect=connection.dialect)
                sql = f"WITH later AS ({later}) {sql}"
            self._compiled[name] = sql, made.params, made.positiontup
        sql, constants, order = self._compiled[name]
        named = [{**constants, **row} for row in rows]
        return sql, named if order is None else [[row[key] for key in order] for row in named]


class Database:
    def __init__(self, url: str | None = None, idle_connections: int = 5) -> None:
        """More connections are opened as threads need them, and are closed after use."""
        self._url = database_url(url)
        self.url = self._url.render_as_string(hide_password=False)
        self.is_sqlite = self._url.drivername == "sqlite"
        self.name = str(self._url.database) if self.is_sqlite else public_name(self.url)
        self._engine = (
            self._sqlite_engine() if self.is_sqlite else self._postgresql_engine(idle_connections)
        )
        self._writer = threading.RLock()
        if self.is_sqlite:
            self._turnstile = filelock.FileLock(f"{self.name}-turn")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees its own moment."""
        with self._plain_errors(), self._engine.connect() as connection:
            if connection.info.get("pooled"):
                patience = int(READER_LEASES * lease_seconds() * 1000)
                self._begin_on_postgresql(connection, {PATIENCE_SETTING: patience})
            yield connection

    @contextmanager
    def read_at_leisure(self) -> Iterator[Connection]:
        """For a cursor that waits on its reader, and so must not pass for a frozen worker."""
        with self._plain_errors(), self._engine.connect() as connection:
            if not self.is_sqlite:
                self._begin_on_postgresql(connection, LEISURE_SETTINGS)
            yield connection

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Connection]:
        """One transaction. One that is not durable may be undone, whole, by a power cut."""
        with self._plain_errors(), self._engine.connect() as connection, ExitStack() as held:
            if self.is_sqlite:
                held.enter_context(self._writer)
                self._begin_on_sqlite(connection, durable)
            else:
                self._begin_on_postgresql(connection, DURABLE_SETTINGS if durable else {})
            try:
                yield connection
                connection.commit()
            except BaseException:
                with suppress(DBAPIError):
                    connection.rollback()
                raise

    @contextmanager
    def write_one(self) -> Iterator[Connection]:
        """For one statement that need not be durable.

        PostgreSQL commits it unasked, so the rows that it locks never wait for this process.
        """
        if not self.is_sqlite:
            with self._plain_errors(), self._engine.connect() as connection:
                if not connection.info.get("pooled"):  # or it needs a transaction's settings
                    yield connection
                    return
        with self.write(durable=False) as connection:
            yield connection

    def as_only_writer(self) -> AbstractContextManager[object]:
        """On SQLite, no other thread writes between this one's transactions."""
        return self._writer if self.is_sqlite else nullcontext()

    def close(self) -> None:
        self._engine.dispose()

    def _begin_on_sqlite(self, connection: Connection, durable: bool) -> None:
        connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        # SQLite's waiters poll, so a busy writer would starve them. Whoever waits holds the
        # turnstile, which keeps the busy one from starting again. It is only a courtesy.
        with waits.announced(WAITING_TO_WRITE), ExitStack() as waiting:
            with suppress(OSError):
                waiting.enter_context(self._turnstile.acquire(TURNSTILE_SECONDS, 0.002))
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    def _sqlite_engine(self) -> Engine:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise Unusable(
                f"this Python has SQLite {sqlite3.sqlite_version}, and puzzlemill needs 3.35 or"
                " later; use a Python from uv or conda-forge, or PostgreSQL with --db, or"
                " `solve --no-store`"
            )
        try:
            Path(self.name).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            remedy = "name a place that can be written with --db, or use `solve --no-store`"
            raise self._error(error, f"{error.strerror}; {remedy}") from None
        options = {"isolation_level": None, "timeout": SQLITE_BUSY_SECONDS}
        engine = create_engine(self._url, connect_args=options, max_overflow=-1)

        @event.listens_for(engine, "connect")
        def prepare(connection: Any, _: Any) -> None:
            connection.execute("PRAGMA journal_size_limit = 67108864")

        return engine

    def _postgresql_engine(self, idle_connections: int) -> Engine:
        options = {k: v for k, v in POSTGRESQL_OPTIONS.items() if k not in self._url.query}
        # With autocommit a read costs one round trip, and needs no rollback, at which psycopg
        # would forget its prepared statements.
        engine = create_engine(
            self._url,
            connect_args={**options, "client_encoding": "utf8", "autocommit": True},
            pool_size=idle_connections,
            max_overflow=-1,
            pool_use_lifo=True,
            use_native_hstore=False,
        )

        @event.listens_for(engine, "connect")
        def prepare(connection: Any, record: Any) -> None:
            # A pooler such as PgBouncer makes up the process id that it greets a client with. It
            # lends each transaction any session, so nothing may be left behind in one.
            [pid] = connection.execute("SELECT pg_backend_pid()").fetchone()
            record.info["pooled"] = pid != connection.info.backend_pid
            if record.info["pooled"]:
                connection.prepare_threshold = None
            else:
                connection.execute(";".join(f"SET {k} = {v}" for k, v in _session().items()))

        @event.listens_for(engine, "checkout")
        def check(connection: Any, *_: Any) -> None:
            """Whether the server has hung up, without a round trip. It may say why first."""
            try:
                connection.pgconn.consume_input()
                connection.pgconn.consume_input()
            except engine.dialect.loaded_dbapi.Error:
                raise DisconnectionError from None

        return engine

    def _begin_on_postgresql(self, connection: Connection, settings: Mapping[str, object]) -> None:
        if connection.info.get("pooled"):
            settings = {**_session(), **settings}
        connection.begin()
        statements = ["BEGIN", *(f"SET LOCAL {name} = {value}" for name, value in settings.items())]
        driver_of(connection).execute(";".join(statements), prepare=False)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        driver: Any = sqlite3 if self.is_sqlite else self._engine.dialect.loaded_dbapi
        try:
            yield
        except (DBAPIError, driver.Error) as error:
            cause = getattr(error, "orig", None) or error
            raise self._error(cause, public_cause(cause, self.url)) from None

    def _error(self, cause: BaseException, reason: str | None) -> Exception:
        return in_our_terms(cause, f"cannot use the database {self.name}: {reason}")
