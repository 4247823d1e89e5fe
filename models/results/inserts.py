"""Results going in, by the fastest way that each database has."""

from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

import orjson
from sqlalchemy import Connection

from puzzlemill.models.database import driver_of
from puzzlemill.models.new_rows import NewResults
from puzzlemill.models.results.fields import NULL_WHEN
from puzzlemill.models.schema import result_rows

ROWS_PER_STATEMENT = 500
COPY_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
COPY_NULL = "\\N"
COPY_BLOCK = 1 << 20


def prepare(batch: int, results: NewResults, for_sqlite: bool) -> Callable[[Connection], None]:
    """Do all that needs no lock, and return the rest."""
    varying = {name: c for name, c in results.columns.items() if isinstance(c, list)}
    constant = {
        name: value
        for name, value in {"batch": batch, **results.columns}.items()
        if name not in varying and value not in (None, NULL_WHEN.get(name))
    }
    insert = _for_sqlite if for_sqlite else _for_postgresql
    return insert(results.count, constant, varying)


def _for_sqlite(
    count: int, constant: dict[str, Any], varying: dict[str, list[Any]]
) -> Callable[[Connection], None]:
    width, head = len(varying), tuple(constant.values())
    flat: list[Any] = [None] * (count * width)
    for place, column in enumerate(varying.values()):
        flat[place::width] = column
    picks = ["?"] * len(constant) + [
        f"nullif(column{place}, {NULL_WHEN[name]!r})" if name in NULL_WHEN else f"column{place}"
        for place, name in enumerate(varying, 1)
    ]

    def statement(rows: int) -> str:
        # OR FAIL spares SQLite a statement journal. The transaction is undone whole anyway.
        values = ",".join([f"({','.join('?' * width)})"] * rows)
        return (
            f"INSERT OR FAIL INTO result_rows ({','.join([*constant, *varying])})"
            f" SELECT {','.join(picks)} FROM (VALUES {values})"
        )

    step = ROWS_PER_STATEMENT * width
    end = len(flat) - len(flat) % step
    full = [(*head, *flat[at : at + step]) for at in range(0, end, step)]
    rest = [(*head, *flat[at : at + width]) for at in range(end, len(flat), width)]

    def insert(connection: Connection) -> None:
        for rows, parameters in ((ROWS_PER_STATEMENT, full), (1, rest)):
            if parameters:
                connection.exec_driver_sql(statement(rows), parameters)

    return insert


def _for_postgresql(
    count: int, constant: dict[str, Any], varying: dict[str, list[Any]]
) -> Callable[[Connection], None]:
    head = "\t".join(_copy_texts("", [str(value) for value in constant.values()]))
    columns = [_copy_texts(name, column) for name, column in varying.items()]
    lines = map("\t".join, zip(repeat(head, count), *columns, strict=True))
    data = memoryview("\n".join(chain(lines, [""])).encode())

    def insert(connection: Connection) -> None:
        statement = f"COPY result_rows ({','.join([*constant, *varying])}) FROM STDIN"
        with driver_of(connection).cursor() as cursor, cursor.copy(statement) as copy:
            for at in range(0, len(data), COPY_BLOCK):
                copy.write(data[at : at + COPY_BLOCK])

    return insert


def _copy_texts(name: str, column: list[Any]) -> list[str]:
    null = NULL_WHEN.get(name)
    if name and result_rows.c[name].type.python_type is not str:
        text = orjson.dumps(column)[1:-1].decode().replace("null", COPY_NULL)
        return (text if null is None else text.replace(str(null), COPY_NULL)).split(",")
    whole = "".join(filter(None, column))
    if any(special in whole for special in COPY_ESCAPES):
        escapes = str.maketrans(COPY_ESCAPES)
        column = [text and text.translate(escapes) for text in column]
    if not all(column):
        column = [COPY_NULL if text == null else text for text in column]
    return column
