"""The one Arrow type that holds every value of a user's field without loss."""

from __future__ import annotations

from itertools import chain
from types import NoneType
from typing import Any

import pyarrow as pa

from puzzlemill.formats.declared_types import restored
from puzzlemill.formats.output.exact_json import json_texts
from puzzlemill.formats.output.user_fields import encodable

_EXACT_IN_A_FLOAT = 2**53
_DEEPEST_LIST = 8
_JSON_TEXT = {"puzzlemill.encoding": "json"}


class Shape:
    """What the values seen so far have been."""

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
            return pa.field(name, pa.string(), metadata=_JSON_TEXT)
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
        if self._types <= {int, float} and self._integers_fit(
            -_EXACT_IN_A_FLOAT, _EXACT_IN_A_FLOAT
        ):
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
