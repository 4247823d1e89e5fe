"""Adding chunks to a batch, taking them away, and finding what they hold."""

from collections.abc import Iterator, Sequence

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from puzzlemill.models.database import Database, driver_of
from puzzlemill.models.new_rows import NewChunk
from puzzlemill.models.schema import chunks, payloads, result_rows

NO_LEASE = {"token": None, "worker": None, "pid": None, "expires_at": None}


def add(
    connection: Connection,
    batch: int,
    new: Sequence[NewChunk],
    *,
    redo: bool = False,
    lapses: int = 0,
    token: str | None = None,
) -> None:
    if not new:
        return
    common = {"batch": batch, "redo": redo, "lapses": lapses, "token": token}
    rows = [{**common, "first_position": c.first_position, "size": c.size} for c in new]
    added = connection.execute(insert(chunks).returning(chunks.c.first_position, chunks.c.id), rows)
    id_at = {row.first_position: row.id for row in added}
    data = [(id_at[chunk.first_position], chunk.payload) for chunk in new]
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("INSERT INTO payloads (chunk, data) VALUES (?, ?)", data)
        return
    # The server reports a COPY's progress, so a slow upload is not taken for a frozen one.
    statement = "COPY payloads (chunk, data) FROM STDIN (FORMAT BINARY)"
    with driver_of(connection).cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(["int8", "bytea"])
        for row in data:
            copy.write_row(row)


def remove(connection: Connection, *which: ColumnElement[bool]) -> None:
    ids = select(chunks.c.id).where(*which)
    connection.execute(delete(payloads).where(payloads.c.chunk.in_(ids)))
    connection.execute(delete(chunks).where(*which))


def payloads_up_to(database: Database, batch: int, last: int, without: int) -> Iterator[bytes]:
    """Of the batch's other chunks that begin by position `last` and are not a retry's."""
    query = select(payloads.c.data).join(chunks, chunks.c.id == payloads.c.chunk)
    query = query.where(chunks.c.batch == batch, chunks.c.first_position <= last)
    query = query.where(chunks.c.id != without, chunks.c.redo.is_(False))
    with database.read_at_leisure() as connection:
        yield from connection.scalars(query.execution_options(yield_per=4))


def answered(database: Database, batch: int, first: int, last: int) -> Sequence[int]:
    """The positions from `first` to `last` that have a result."""
    position = result_rows.c.position
    query = select(position).where(result_rows.c.batch == batch, position.between(first, last))
    with database.read() as connection:
        return connection.scalars(query).all()
