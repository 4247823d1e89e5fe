"""The user's own ids and fields, as JSON: one value at a time, or a column of them."""

import datetime
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import orjson

from puzzlemill.formats.exact_json import json_text
from puzzlemill.solvers.literals import MAX_NESTING, TOO_DEEP, Fault, Numeral, non_finite, storable

TYPE_NAMES = {
    type(None): "null",
    bool: "bool",
    int: "int",
    float: "float",
    Numeral: "float",
    str: "str",
    list: "list",
    dict: "dict",
}
_MAX_INT_BITS = 14_000  # Python prints no integer of over 4,300 digits

Column = list[Any]  # of values that JSON has


class Formula(str):
    """The text of a spreadsheet's formula whose value is not in the file."""


def simple(value: Any, depth: int = 1) -> Any:
    """The nearest value that JSON has."""
    kind = type(value)
    if kind is str or kind is bool or kind is Numeral or value is None:
        return value
    if kind is int:
        if value.bit_length() > _MAX_INT_BITS:
            raise Fault("a number has too many digits")
        return value
    if kind is float:
        return value if math.isfinite(value) else non_finite(json.dumps(value))
    if depth > MAX_NESTING:
        raise Fault(TOO_DEEP)
    if isinstance(value, list | tuple | range):
        return [simple(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): simple(item, depth + 1) for key, item in value.items()}
    return simple(_stand_in(value), depth + 1)


def id_text(value: object) -> str | None:
    if value is None:
        return None
    return storable(str(value) if isinstance(value, str | Numeral) else dump(value))


def dump(value: object) -> str:
    """The JSON text of a value that `simple` gave. A lone surrogate is escaped, to be storable."""
    return json_text(value, ensure_ascii=True)


def json_texts(column: Column) -> list[str]:
    try:
        if type(column[0]) is int and set(map(type, column)) == {int}:
            return orjson.dumps(column)[1:-1].decode().split(",")
        return list(map(bytes.decode, map(orjson.dumps, column)))
    except TypeError:
        return list(map(dump, column))


def lines_of(column: Column) -> bytes:
    """A line for each value: the text itself if all are texts of one line, otherwise its JSON."""
    try:
        text = "\n".join(column)
        if text.count("\n") == len(column) - 1:
            return text.encode(errors="replace") + b"\n"
    except TypeError:
        pass
    return "\n".join(json_texts(column)).encode() + b"\n"


def _stand_in(value: Any) -> object:
    if hasattr(value, "tolist"):
        listed = value.tolist()
        return Decimal(str(value)) if type(listed) is type(value) else listed  # a long double
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Decimal) and value.is_finite() and Decimal(str(float(value))) == value:
        return Numeral(str(value))
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    return str(value)
