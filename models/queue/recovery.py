"""Taking back what silent processes hold, and measuring what waits."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Row, bindparam, delete, exists, func, select, text

from puzzlemill.models.database import APPLICATION, Database, Statement, lease_seconds
from puzzlemill.models.dialects import Now
from puzzlemill.models.queue import blame, leases
from puzzlemill.models.schema import abstentions, batches, chunks, table_requests, workers

RECOVERY_LOCK = 0x70757A02

# Our sessions that have written, and wait on their client. The server's own time-out ends one that
# is idle in a transaction, but not one that stopped in the middle of a statement.
SILENT_WRITERS = """
    SELECT pid, state_change, {copied} AS copied FROM pg_stat_activity AS a
    WHERE datname = current_database() AND usename = current_user
      AND application_name = :application AND backend_xid IS NOT NULL AND wait_event_type = 'Client'
"""
COPIED = "(SELECT bytes_processed FROM pg_stat_progress_copy AS c WHERE c.pid = a.pid)"
END_SESSION = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE pid = :pid AND state_change = :state_change
""")

_is_expired = chunks.c.expires_at < Now()
_is_forgotten = workers.c.expires_at < Now() - bindparam("seconds")
_ANY_DUE = Statement(
    select(
        exists().where(chunks.c.worker.is_not(None), _is_expired) | exists().where(_is_forgotten)
    )
)
_waiting = (
    select(chunks.c.id)
    .join(batches, batches.c.id == chunks.c.batch)
    .where(batches.c.state.in_(leases.OPEN), chunks.c.token.is_(None))
)


class Backlog(NamedTuple):
    chunks: int
    oldest_seconds: float  # since the oldest batch with a waiting chunk was submitted


class SessionWatch:
    """Ends the writers that have sent nothing for a lease: no statement, and no byte of a COPY."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._first_seen: dict[Row[Any], float] = {}

    def end_frozen(self) -> int:
        """Takes no lock, since the frozen session may be the one that holds it."""
        if self._database.is_sqlite:
            return 0
        with self._database.read() as connection:
            reports_copies = (connection.dialect.server_version_info or ()) >= (14,)
            query = text(SILENT_WRITERS.format(copied=COPIED if reports_copies else "NULL"))
            silent = connection.execute(query, {"application": APPLICATION}).all()
            now = time.monotonic()
            self._first_seen = {writer: self._first_seen.get(writer, now) for writer in silent}
            frozen = [w for w, since in self._first_seen.items() if now - since > lease_seconds()]
            return sum(len(connection.execute(END_SESSION, w._asdict()).all()) for w in frozen)


def free_expired(database: Database) -> int:
    """Free expired leases and forget long-silent workers, unless another process is at it."""
    memory = {"seconds": 10 * lease_seconds()}
    with database.read() as connection:
        if not _ANY_DUE.run(connection, **memory).fetchall()[0][0]:
            return 0
    with database.write(durable=False) as connection:
        is_mine = select(func.pg_try_advisory_xact_lock(RECOVERY_LOCK))
        if not database.is_sqlite and not connection.scalar(is_mine):
            return 0
        freed = leases.free(connection, _is_expired, lapses=blame.LAPSED)
        connection.execute(delete(workers).where(_is_forgotten), memory)
        for table in (table_requests, abstentions):
            connection.execute(delete(table).where(table.c.worker.not_in(select(workers.c.name))))
        return freed


def waiting_chunks(database: Database, at_most: int) -> int:
    with database.read() as connection:
        counted = select(func.count()).select_from(_waiting.limit(at_most).subquery())
        return connection.scalar(counted) or 0


def backlog(database: Database) -> Backlog:
    query = _waiting.with_only_columns(func.count(), Now() - func.min(batches.c.created_at))
    with database.read() as connection:
        count, age = connection.execute(query).one()
        return Backlog(count, age or 0.0)
