"""Cutting a batch's results into spans of bounded size, by what each row really holds.

A row is wide if a full span of its like would be over the budget. Only wide rows are counted, so
a span holds at most twice its budget, or else one row. A batch with no wide row is not measured.
"""

from collections.abc import Generator, Iterable, Iterator
from functools import reduce
from operator import add
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from puzzlemill.models.dialects import Bytes
from puzzlemill.models.results.fields import DECLARED
from puzzlemill.models.schema import result_rows

# The columns that hold a text of any length.
TEXTS = (*(name for name, field in DECLARED.items() if field.is_long), "claim", "payload")
# A row of this share of the budget gets a span to itself. Its neighbours are handled by columns,
# and every pass over such a column would otherwise have to cross it.
ALONE_SHARE = 1 / 16

row = result_rows.c
ROW_BYTES: ColumnElement[int] = reduce(add, (func.coalesce(Bytes(row[name]), 0) for name in TEXTS))


class RowSpan(NamedTuple):
    first: int
    last: int  # included
    wide_bytes: int = 0

    def holds(self) -> ColumnElement[bool]:
        return row.position.between(self.first, self.last)


def cut(
    connection: Connection,
    batch: int,
    widest: int,
    window: RowSpan,
    most_rows: int,
    budget: int,
    *which: ColumnElement[bool],
) -> Generator[RowSpan, None, None]:
    """Spans that cover a window of positions, in which `which` picks at most `most_rows` rows."""
    narrow = budget // most_rows
    if widest <= narrow:
        yield window
        return
    wide = select(row.position, ROW_BYTES).where(row.batch == batch, window.holds(), *which)
    with connection.execute(wide.where(narrow < ROW_BYTES).order_by(row.position)) as sizes:
        yield from split(window, ((at, size) for at, size in sizes), budget)


def split(window: RowSpan, wide: Iterable[tuple[int, int]], budget: int) -> Iterator[RowSpan]:
    """`wide` gives the place and the size of each wide row, in order."""
    first, held = window.first, 0
    for place, size in wide:
        is_alone = size >= budget * ALONE_SHARE
        if place > first and (is_alone or held + size > budget):
            yield RowSpan(first, place - 1, held)
            first, held = place, 0
        held += size
        if is_alone:
            yield RowSpan(place, place, size)
            first, held = place + 1, 0
    if first <= window.last:
        yield RowSpan(first, window.last, held)
