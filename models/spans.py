"""Cutting a batch's results into spans of bounded size, by what each row really holds.

A row is wide if a full span of its like would be over the budget. Only wide rows are counted, so
a span holds at most twice its budget, or else one row. A batch with no wide row is not measured.
"""

from collections.abc import Generator, Iterable, Iterator
from functools import reduce
from operator import add
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, Connection, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from puzzlemill.models.schema import result_rows

TEXTS = (
    "id",
    "extra",
    "puzzle",
    "goal",
    "solution",
    "message",
    "claim",
    "payload",
)  # of any length
# A row of this share of the budget gets a span to itself. Its neighbours are handled by columns,
# and every pass over such a column would otherwise have to cross it.
ALONE_SHARE = 1 / 16

row = result_rows.c


class Bytes(FunctionElement[int]):
    """The size of a text. PostgreSQL knows it without reading the text."""

    type = BigInteger()
    inherit_cache = True


@compiles(Bytes, "postgresql")
def _on_postgresql(element: Bytes, compiler: Any, **options: Any) -> str:
    return f"octet_length({compiler.process(element.clauses, **options)})"


@compiles(Bytes, "sqlite")
def _on_sqlite(element: Bytes, compiler: Any, **options: Any) -> str:
    return f"length(CAST({compiler.process(element.clauses, **options)} AS BLOB))"


ROW_BYTES: ColumnElement[int] = reduce(add, (func.coalesce(Bytes(row[name]), 0) for name in TEXTS))


class Span(NamedTuple):
    first: int
    last: int  # included
    wide_bytes: int = 0

    def holds(self) -> ColumnElement[bool]:
        return row.position.between(self.first, self.last)


def cut(
    connection: Connection,
    batch: int,
    widest: int,
    window: Span,
    most_rows: int,
    budget: int,
    *which: ColumnElement[bool],
) -> Generator[Span, None, None]:
    """Spans that cover a window of positions, in which `which` picks at most `most_rows` rows."""
    narrow = budget // most_rows
    if widest <= narrow:
        yield window
        return
    wide = select(row.position, ROW_BYTES).where(row.batch == batch, window.holds(), *which)
    with connection.execute(wide.where(narrow < ROW_BYTES).order_by(row.position)) as sizes:
        yield from split(window, ((at, size) for at, size in sizes), budget)


def split(window: Span, wide: Iterable[tuple[int, int]], budget: int) -> Iterator[Span]:
    """`wide` gives the place and the size of each wide row, in order."""
    first, held = window.first, 0
    for place, size in wide:
        is_alone = size >= budget * ALONE_SHARE
        if place > first and (is_alone or held + size > budget):
            yield Span(first, place - 1, held)
            first, held = place, 0
        held += size
        if is_alone:
            yield Span(place, place, size)
            first, held = place + 1, 0
    if first <= window.last:
        yield Span(first, window.last, held)
