"""Parquet, with a type for every column."""

import functools
import io
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from puzzlemill.formats.arrow_types import Column, array_of, declared_in
from puzzlemill.formats.exact_json import parse_objects
from puzzlemill.formats.layout import (
    Layout,
    column_of,
    user_columns,
)
from puzzlemill.formats.output import Note, WriteOptions
from puzzlemill.formats.output.lines import is_constant
from puzzlemill.models.results.fields import DECLARED
from puzzlemill.models.results.page import Page

_ROW_GROUP_BYTES = 8 << 20
_TYPES = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}
_UNIQUE = {name for name, field in DECLARED.items() if field.is_unique}

# The arrays of some rows, by the number of their column. One that is left out is all null.
_Arrays = dict[int, pa.Array]


class _Waiting(NamedTuple):
    """A page, with the user's fields in the types that they had so far."""

    arrays: _Arrays
    types: dict[int, tuple[str, pa.Field]]  # each with the field's name in `extras`
    extras: str


def write(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    with _typed(pages, layout) as (fields, arrays):
        yield from _file(fields, arrays)


def arrow_table(pages: Iterable[Page], layout: Layout) -> pa.Table:
    """What `write` would put in the file."""
    with _typed(pages, layout) as (fields, arrays):
        return _table(pa.schema(fields), list(arrays))


@contextmanager
def _typed(
    pages: Iterable[Page], layout: Layout
) -> Iterator[tuple[list[pa.Field], Iterator[_Arrays]]]:
    ours = [pa.field(field.name, _TYPES[field.type]) for field in layout.our_columns]
    if not layout.fields:
        yield ours, (_our_arrays(page, ours) for page in pages)
        return
    # A file's types come before its rows, and the last value of a user's field can change the
    # field's type. So the rows wait on disk until all have been seen.
    with tempfile.TemporaryFile() as spool:
        columns = {name: Column(declared_in(types)) for name, types in layout.fields.items()}
        numbers = {name: number for number, name in enumerate(columns, len(ours))}
        count = 0
        for page in layout.shortened(pages):
            waiting = _Waiting(_our_arrays(page, ours), {}, "\n".join(page.extra))
            for name, values in user_columns(parse_objects(page.extra)).items():
                waiting.arrays[numbers[name]] = columns[name].add(values)
                waiting.types[numbers[name]] = name, columns[name].field("")
            pickle.dump(waiting, spool, pickle.HIGHEST_PROTOCOL)
            count += 1
        spool.seek(0)
        fields = ours + list(map(Column.field, columns.values(), layout.user_headings))
        yield fields, (_retyped(pickle.load(spool), fields) for _ in range(count))


def _our_arrays(page: Page, fields: list[pa.Field]) -> _Arrays:
    def array(column: list[Any], field: pa.Field) -> pa.Array:
        if len(column) > 1 and is_constant(column):
            return pa.repeat(pa.scalar(column[0], field.type), len(column))
        return pa.array(column, field.type)

    return {number: array(page.column(field.name), field) for number, field in enumerate(fields)}


def _retyped(page: _Waiting, final: list[pa.Field]) -> _Arrays:
    """A page's arrays, made again where a later page changed the type."""
    records = None
    for number, (name, early) in page.types.items():
        if not early.equals(final[number].with_name(""), check_metadata=True):
            records = records or parse_objects(page.extras.split("\n"))
            page.arrays[number] = array_of(column_of(records, name), final[number])
    return page.arrays


def _file(fields: list[pa.Field], pages: Iterable[_Arrays]) -> Iterator[bytes]:
    schema, sink = pa.schema(fields), io.BytesIO()
    repeated = [name for name in schema.names if name not in _UNIQUE]
    numbers = [field.name for field in fields if pa.types.is_integer(field.type)]
    with (
        pq.ParquetWriter(sink, schema, use_dictionary=repeated, write_statistics=numbers) as writer,
        ThreadPoolExecutor(1) as thread,
    ):
        # Arrow encodes one group, without the GIL, while the next is gathered.
        encoding = thread.submit(lambda: None)
        for group in _row_groups(schema, pages):
            encoding.result()
            yield _drain(sink)
            encoding = thread.submit(writer.write_table, group)
        encoding.result()
    yield _drain(sink)


def _row_groups(schema: pa.Schema, pages: Iterable[_Arrays]) -> Iterator[pa.Table]:
    group, size = [], 0
    for arrays in pages:
        group.append(arrays)
        size += sum(array.get_total_buffer_size() for array in arrays.values())
        if size >= _ROW_GROUP_BYTES:
            yield _table(schema, group)
            group, size = [], 0
    if group:
        yield _table(schema, group)


def _table(schema: pa.Schema, pages: list[_Arrays]) -> pa.Table:
    """Each gap in a column is a slice of one shared array of nulls, however long it is."""
    placed: defaultdict[int, list[tuple[int, pa.Array]]] = defaultdict(list)
    rows = 0
    for arrays in pages:
        for number, array in arrays.items():
            placed[number].append((rows, array))
        rows += len(arrays[0])
    nulls = functools.cache(lambda type: pa.nulls(rows, type))
    columns = []
    for number, field in enumerate(schema):
        chunks, end = [], 0
        for start, array in [*placed[number], (rows, ())]:
            if start > end:
                chunks.append(nulls(field.type).slice(0, start - end))
            if len(array):
                chunks.append(array)
            end = start + len(array)
        columns.append(pa.chunked_array(chunks, field.type))
    return pa.Table.from_arrays(columns, schema=schema)


def _drain(sink: io.BytesIO) -> bytes:
    """Emptying the buffer is safe: Arrow counts its own offsets, and never asks the file."""
    written = sink.getvalue()
    sink.seek(0)
    sink.truncate()
    return written
