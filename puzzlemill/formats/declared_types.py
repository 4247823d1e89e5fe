"""The types of a Parquet input's columns, carried among a batch's `FieldTypes` to its export.

Values travel as JSON, which has no dates, decimals or narrow numbers.
"""

import base64
from collections.abc import Callable, Collection
from typing import Any

import pyarrow as pa

from puzzlemill.formats.input import values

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
        # Arrow hands nanoseconds to pandas if that is installed, and pandas spells them otherwise.
        has_nanoseconds = "[ns" in str(column.type)
        exact = column.cast(_retyped(column.type, _in_microseconds)) if has_nanoseconds else column
        cells: list[Any] = exact.to_pylist()
    except (ValueError, OverflowError):  # a part of a microsecond, or a date that Python lacks
        cells = column.cast(_retyped(column.type, lambda _: pa.string())).to_pylist()
    inner = column.type
    while hasattr(inner, "value_type"):
        inner = inner.value_type
    is_json = pa.types.is_integer(inner) or inner in (*_TEXTS, pa.bool_())
    return cells if is_json else list(map(values.simple, cells))


def _retyped(declared: pa.DataType, new: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """The same type with a new one in place of each date and time, however deep it lies."""
    if pa.types.is_struct(declared):
        return pa.struct([field.with_type(_retyped(field.type, new)) for field in declared])
    if pa.types.is_map(declared):
        return pa.map_(_retyped(declared.key_type, new), _retyped(declared.item_type, new))
    if pa.types.is_dictionary(declared):
        return _retyped(declared.value_type, new)
    if hasattr(declared, "value_type"):
        return pa.large_list(_retyped(declared.value_type, new))
    return new(declared) if pa.types.is_temporal(declared) else declared


def _in_microseconds(time: pa.DataType) -> pa.DataType:
    if getattr(time, "unit", None) != "ns":
        return time
    if pa.types.is_timestamp(time):
        return pa.timestamp("us", time.tz)
    return pa.duration("us") if pa.types.is_duration(time) else pa.time64("us")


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
