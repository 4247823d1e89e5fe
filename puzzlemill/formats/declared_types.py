"""The types of a Parquet input's columns, carried among a batch's `FieldTypes` to its export.

Values travel as JSON, which has no dates, decimals or narrow numbers.
"""

import base64
from collections.abc import Collection
from typing import Any

import pyarrow as pa

from puzzlemill.formats.reading import values

_MARK = "arrow:"
_TEXTS = (pa.string(), pa.large_string(), pa.string_view())
_FOUND_ANYWAY = (pa.string(), pa.int64(), pa.bool_(), pa.null())


def marks_of(schema: pa.Schema) -> dict[str, set[str]]:
    return {
        field.name: {
            _MARK
            + base64.b64encode(pa.schema([("", _without_views(field.type))]).serialize()).decode()
        }
        for field in schema
        # Bytes travel as text, from which they cannot always be got back.
        if field.type not in _FOUND_ANYWAY and "binary" not in str(field.type)
    }


def _without_views(declared: pa.DataType) -> pa.DataType:
    """Polars hands over its texts as views, which not every version of Arrow can cast or write."""
    if pa.types.is_struct(declared):
        return pa.struct([field.with_type(_without_views(field.type)) for field in declared])
    if pa.types.is_dictionary(declared):
        inner = _without_views(declared.value_type)
        return pa.dictionary(declared.index_type, inner, declared.ordered)
    if pa.types.is_large_list(declared):
        return pa.large_list(declared.value_field.with_type(_without_views(declared.value_type)))
    return pa.large_string() if declared == pa.string_view() else declared


def declared_in(types: Collection[str]) -> pa.DataType | None:
    """None unless the inputs that gave this field a type agree on it."""
    marks = [name.removeprefix(_MARK) for name in types if name.startswith(_MARK)]
    if len(marks) != 1:
        return None
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(marks[0]))).field(0).type


def cells_of(column: pa.Array) -> list[Any]:
    """The nearest values that JSON has."""
    try:
        cells: list[Any] = column.to_pylist()
    except (ValueError, OverflowError):  # a time in nanoseconds, or a date that Python lacks
        cells = column.cast(_times_as_text(column.type)).to_pylist()
    inner = column.type
    while hasattr(inner, "value_type"):
        inner = inner.value_type
    is_json = pa.types.is_integer(inner) or inner in (*_TEXTS, pa.bool_())
    return cells if is_json else list(map(values.simple, cells))


def _times_as_text(declared: pa.DataType) -> pa.DataType:
    """The same type with text in place of each date and time, however deep it lies."""
    if pa.types.is_struct(declared):
        return pa.struct([field.with_type(_times_as_text(field.type)) for field in declared])
    if pa.types.is_map(declared):
        return pa.map_(_times_as_text(declared.key_type), _times_as_text(declared.item_type))
    if pa.types.is_dictionary(declared):
        return _times_as_text(declared.value_type)
    if hasattr(declared, "value_type"):
        return pa.large_list(_times_as_text(declared.value_type))
    return pa.string() if pa.types.is_temporal(declared) else declared


def restored(cells: list[Any], declared: pa.DataType) -> pa.Array | None:
    """None unless the type gives back just these values."""
    for first_type in (declared, None):  # text, such as a date's, needs a cast
        try:
            column = pa.array(cells, first_type).cast(declared)
            if cells_of(column) == cells:
                return column
        except (pa.ArrowException, TypeError, ValueError, OverflowError):
            continue
    return None
