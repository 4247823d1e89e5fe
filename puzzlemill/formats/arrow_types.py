"""The Arrow type of a user's field: the one its input declared, or else one that fits its values.

Values travel as JSON, which has no dates, decimals or narrow numbers. So the type of a Parquet
input's column is carried among the batch's `FieldTypes`, and the export restores it.
"""

from __future__ import annotations

import base64
from collections.abc import Callable, Collection
from itertools import chain
from types import NoneType
from typing import Any

import pyarrow as pa

from puzzlemill.formats.exact_json import json_texts
from puzzlemill.formats.input import values
from puzzlemill.formats.layout import encodable
from puzzlemill.solvers.literals import EXACT_IN_A_FLOAT

_DEEPEST_LIST = 8
JSON_TEXT = {b"puzzlemill.encoding": b"json"}  # marks a column of mixed types, written as JSON
_MARK = "arrow:"
_TEXTS = (pa.string(), pa.large_string(), pa.string_view())
_FOUND_ANYWAY = (pa.string(), pa.int64(), pa.bool_(), pa.null())


def marks_of(schema: pa.Schema) -> dict[str, set[str]]:
    """Each column's type as a text, unless the export would arrive at that type unaided."""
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
    """The values in the declared type, or None if that would change any of them."""
    for first_type in (declared, None):  # text, such as a date's, needs a cast
        try:
            column = pa.array(cells, first_type).cast(declared)
            if cells_of(column) == cells:
                return column
        except (pa.ArrowException, TypeError, ValueError, OverflowError):
            continue
    return None


class Shape:
    """The types and the range of the values seen so far, and the one type that holds them all."""

    def __init__(self, depth: int = 0) -> None:
        self._depth = depth
        self._types: set[type] = set()
        self._least = self._greatest = 0  # of the integers
        self._items: Shape | None = None  # of the lists

    def add(self, values: list[Any]) -> None:
        types = set(map(type, values))
        self._types |= types - {NoneType}
        if int in types:
            integers = values if types == {int} else [v for v in values if type(v) is int]
            self._least = min(self._least, min(integers))
            self._greatest = max(self._greatest, max(integers))
        if self._types == {list} and self._depth < _DEEPEST_LIST:
            self._items = self._items or Shape(self._depth + 1)
            self._items.add(list(chain.from_iterable(filter(None, values))))

    def field(self, name: str) -> pa.Field:
        regular = self._type()
        if regular is None:
            return pa.field(name, pa.string(), metadata=JSON_TEXT)
        return pa.field(name, regular)

    def _type(self) -> pa.DataType | None:
        if self._types <= {str}:
            return pa.string()
        if self._types == {bool}:
            return pa.bool_()
        if self._types == {int} and self._integers_fit(-(2**63), 2**63 - 1):
            return pa.int64()
        if self._types == {int} and self._integers_fit(0, 2**64 - 1):
            return pa.uint64()
        if self._types <= {int, float} and self._integers_fit(-EXACT_IN_A_FLOAT, EXACT_IN_A_FLOAT):
            return pa.float64()
        items = self._items._type() if self._items and self._types == {list} else None
        return None if items is None else pa.list_(items)

    def _integers_fit(self, least: int, greatest: int) -> bool:
        return least <= self._least and self._greatest <= greatest


class Column:
    """A user's field. It keeps the type that its input declared, for as long as the values fit."""

    def __init__(self, declared: pa.DataType | None) -> None:
        self._declared = declared
        self._shape = Shape()

    def add(self, values: list[Any]) -> pa.Array:
        """The values, in the type that the field has so far."""
        self._shape.add(values)
        if self._declared is not None and (array := restored(values, self._declared)) is not None:
            return array
        self._declared = None
        return array_of(values, self.field(""))

    def field(self, name: str) -> pa.Field:
        return self._shape.field(name) if self._declared is None else pa.field(name, self._declared)


def array_of(values: list[Any], field: pa.Field) -> pa.Array:
    if field.metadata:
        values = json_texts(values)
    try:
        return pa.array(values, field.type)
    except UnicodeEncodeError:
        return pa.array(_encodable(values), field.type)


def _encodable(value: Any) -> Any:
    if isinstance(value, list):
        return [_encodable(item) for item in value]
    return encodable(value) if isinstance(value, str) else value
