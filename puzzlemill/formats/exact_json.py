"""The stored JSON of the user's fields, read and written with no number rounded."""

import json
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

import orjson

from puzzlemill.solvers.literals import Numeral

_SCALARS = {type(None), bool, int, float, str}


class LongFloat(float):
    """A float that prints with the digits it was written with, which are more than it holds."""

    def __init__(self, digits: str) -> None:
        self._digits = digits

    def __repr__(self) -> str:
        return self._digits


def printable_float(literal: str) -> float:
    """For a program, which expects a float wherever JSON has a fraction."""
    nearest = Numeral(literal).nearest()
    return nearest if isinstance(nearest, float) else LongFloat(literal)


def exact_number(literal: str) -> float | Decimal | str | None:
    """A float if it prints as the same number, and otherwise a `Decimal`."""
    nearest = Numeral(literal).nearest()
    with suppress(InvalidOperation):  # an exponent of over 18 digits stays text
        return Decimal(nearest) if isinstance(nearest, str) else nearest
    return literal


def parse_objects(
    texts: list[str], parse_float: Callable[[str], Any] = exact_number
) -> list[dict[str, Any]]:
    """Parse many JSON objects at once. `parse_float` is used only if a float would lose digits
    or change the spelling of some number among them."""
    array = f"[{','.join(texts)}]"
    data = array.encode()
    # orjson is much faster, but may round a number. If it writes the same bytes back, it did not.
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        objects: list[dict[str, Any]] = orjson.loads(data)
        if orjson.dumps(objects) == data:
            return objects
    return list(json.loads(array, parse_float=parse_float))


def json_texts(values: list[Any]) -> list[str | None]:
    if values and None not in values:
        with suppress(orjson.JSONEncodeError):
            # Decoded one by one: each of orjson's results holds on to kilobytes.
            return list(map(bytes.decode, map(orjson.dumps, values)))
    return [None if value is None else json_text(value) for value in values]


def json_text(value: Any, ensure_ascii: bool = False) -> str:
    """Quick where orjson can write the value. `ensure_ascii` applies only where it cannot."""
    try:
        return orjson.dumps(value, default=_numeral_in_json).decode()
    except orjson.JSONEncodeError:  # a `Decimal`, a huge integer or a lone surrogate
        return any_json_text(value, ensure_ascii)


def any_json_text(value: Any, ensure_ascii: bool = False) -> str:
    """As the standard encoder writes it, except that long numbers keep all their digits."""
    if isinstance(value, dict):
        pairs = ([any_json_text(part, ensure_ascii) for part in pair] for pair in value.items())
        return f"{{{','.join(map(':'.join, pairs))}}}"
    if isinstance(value, list) and not set(map(type, value)) <= _SCALARS:
        return f"[{','.join(any_json_text(item, ensure_ascii) for item in value)}]"
    if isinstance(value, Decimal | LongFloat):
        return str(value)
    if isinstance(value, orjson.Fragment | Numeral):
        return json_text(value)
    return json.dumps(value, separators=(",", ":"), ensure_ascii=ensure_ascii)


def _numeral_in_json(numeral: Numeral) -> object:
    nearest = numeral.nearest()
    return orjson.Fragment(nearest) if isinstance(nearest, str) else nearest
