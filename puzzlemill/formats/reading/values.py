"""The user's own values, as JSON."""

import datetime
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import orjson

from puzzlemill.formats.reading.limits import (
    MAX_NESTING,
    MAX_PARTS,
    TOO_DEEP,
    TOO_MANY_PARTS,
    Fault,
)
from puzzlemill.formats.reading.spelling import Numeral, storable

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


def _decimal(text: str) -> float | Numeral:
    number = float(text)
    return number if repr(number) == text and abs(number) < 2**53 else Numeral(text)


def _constant(text: str) -> Numeral | None:
    return None if text == "NaN" else Numeral(text)


# Not orjson, which rounds a long number to a float.
DECODER = json.JSONDecoder(parse_float=_decimal, parse_constant=_constant, strict=False)


def has_too_many_parts(text: str) -> bool:
    return len(text) > MAX_PARTS and text.count("[") + text.count("{") > MAX_PARTS


def load(text: str) -> Any:
    if has_too_many_parts(text):
        raise Fault(TOO_MANY_PARTS)
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise fault_of(error) from None


def fault_of(error: Exception) -> Fault:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.lower().removesuffix(" at")
        return Fault(f"not valid JSON: {cause} (column {error.colno})")
    return Fault(TOO_DEEP if isinstance(error, RecursionError) else "a number has too many digits")


def is_cut_short(error: Exception) -> bool:
    """Whether more text might mend it."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated") or error.pos > len(error.doc) - 16


def dump(value: object) -> str:
    """For what `simple` gives."""
    try:
        return orjson.dumps(value, default=_numeral_in_json).decode()
    except TypeError:  # a big integer or a lone surrogate
        return _dump_by_parts(value)


def _numeral_in_json(numeral: Numeral) -> object:
    nearest = numeral.nearest()
    return orjson.Fragment(nearest) if isinstance(nearest, str) else nearest


def _dump_by_parts(value: object) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_dump_by_parts, value))}]"
    if isinstance(value, dict):
        fields = (f"{json.dumps(name)}:{_dump_by_parts(item)}" for name, item in value.items())
        return f"{{{','.join(fields)}}}"
    return dump(value) if isinstance(value, Numeral) else json.dumps(value)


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
        return value if math.isfinite(value) else _constant(json.dumps(value))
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
