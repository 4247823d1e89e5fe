"""Numbers, truths, sizes and lists, in the many ways that people and programs write them.

The kinds' parsers and the file readers share these. Nothing here loads NumPy.
"""

import contextlib
import functools
import json
import numbers
import re
from decimal import Decimal, InvalidOperation
from typing import Any

EXACT_IN_A_FLOAT = 2**53  # a float holds every integer up to this
MAX_NESTING = 100
MAX_PARTS = 2_000_000  # lists, objects or cells in a record; each costs far more than its text

TOO_DEEP = f"the record is nested more than {MAX_NESTING} levels deep"
TOO_MANY_PARTS = f"the record is over the limit of {MAX_PARTS:,} lists and objects"

LIST_OPENERS = ("[", "(", "{", "array(")
_AS_JSON = str.maketrans("(){}'", '[][]"')
_BETWEEN_ROWS = re.compile(r"\][\s,;]*\[")
_BRACKET = re.compile(r"[\[\]]")

Size = tuple[int, int]

_PLAIN: dict[int, str] = {
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # the full-width forms
    **dict.fromkeys([0xA0, *range(0x2000, 0x200B), 0x202F, 0x3000], " "),
    **dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF], ""),
    **str.maketrans({"…": "...", "⋯": "...", "‥": "..", "。": ".", "、": ",", "×": "x"}),
    **str.maketrans({"【": "[", "】": "]", "“": '"', "”": '"', "‘": "'", "’": "'"}),
}
_NUMBER = re.compile(r"[-+]?\d{1,40}(\.\d{0,40})?([eE][-+]?\d{1,2})?", re.ASCII)
_SIZE = re.compile(r"[\[(]?(\d{1,9})\s*[xX*,]\s*(\d{1,9})[\])]?", re.ASCII)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Fault(Exception):
    """One record or option cannot be read. The message gives the cause."""


class Numeral:
    """A number kept as it was written, because a float would change its value or its spelling."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    def __eq__(self, other: object) -> bool:
        return self.nearest() == other or self.text == repr(other)

    def __hash__(self) -> int:
        return hash(self.nearest())

    def nearest(self) -> "float | str | None":
        """The float that prints as this value, else the text. None for infinity."""
        number = float(self.text)
        if not self.text[-1].isdigit():
            return None
        with contextlib.suppress(InvalidOperation):  # an exponent too big even for a Decimal
            if Decimal(repr(number)) == Decimal(self.text):
                return number
        return self.text


def plain(text: str) -> str:
    """The text with ASCII in place of full-width forms, odd spaces and typographic quotes."""
    return text if text.isascii() else text.translate(_PLAIN)


def storable(text: str) -> str:
    """The text without the characters that PostgreSQL refuses: NUL and lone surrogates."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def quoted(value: object) -> str:
    """The start of a value of the user's, in quotes, for a message."""
    text = value if isinstance(value, str) else written(value)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def written(value: object, limit: int = 1000) -> str:
    """What the user wrote, on one line and cut to a length."""
    try:
        text = value if isinstance(value, str) else "" if value is None else str(value)
    except (RecursionError, ValueError):
        text = "..."
    cut = text if len(text) <= limit else text[:limit] + "..."
    return storable(" ".join(cut.split()))


@functools.lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A name in lower case, with `_` between its words, so that spellings can be compared."""
    return re.sub(r"[\s_-]+", "_", plain(name).strip().lower())


def whole_number(value: object) -> int | None:
    """The integer that a value or its text stands for exactly, or None."""
    if type(value) is int:  # the usual case, and far quicker to test than the next
        return value
    if isinstance(value, numbers.Integral):
        return None if isinstance(value, bool) else int(value)
    if not isinstance(value, str | numbers.Real | Decimal | Numeral):
        return None
    text = plain(str(value)).strip()
    if not _NUMBER.fullmatch(text):
        return None
    if text.isdigit():
        return int(text)
    number = Decimal(text)
    # Above 2**53 a float has lost its last digits, and so has a spreadsheet's 1.23457E+17.
    # A round number such as 1e18 is taken at its word.
    inexact = isinstance(value, numbers.Real) or "e" in text.lower()
    rounded = inexact and abs(number) >= EXACT_IN_A_FLOAT and len(str(int(number)).strip("-0")) > 3
    return None if rounded or number != int(number) else int(number)


def truth(value: object) -> bool | None:
    value = value.nearest() if isinstance(value, Numeral) else value
    return _TRUTHS.get(written(value).lower().removesuffix(".0"))


def size_of(value: object) -> Size | None:
    """Rows and columns from `3x4`, `[3, 4]` or the side of a square; otherwise None."""
    sides = [value, value]
    if isinstance(value, list | tuple):
        sides = list(value)
    elif isinstance(value, str) and (match := _SIZE.fullmatch(plain(value).strip())):
        sides = list(match.groups())
    if len(sides) != 2:
        return None
    rows, cols = whole_number(sides[0]), whole_number(sides[1])
    return (rows, cols) if rows and cols and rows > 0 and cols > 0 else None


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def _decimal(text: str) -> float | Numeral:
    number = float(text)
    return number if repr(number) == text and abs(number) < EXACT_IN_A_FLOAT else Numeral(text)


def non_finite(text: str) -> Numeral | None:
    """NaN is how data frames write a missing value. Infinity is kept, so that it is refused."""
    return None if text == "NaN" else Numeral(text)


# Not orjson, which rounds a long number to a float.
JSON_DECODER = json.JSONDecoder(parse_float=_decimal, parse_constant=non_finite, strict=False)


def has_too_many_parts(text: str) -> bool:
    return len(text) > MAX_PARTS and text.count("[") + text.count("{") > MAX_PARTS


def load_json(text: str) -> Any:
    if has_too_many_parts(text):
        raise Fault(TOO_MANY_PARTS)
    try:
        return JSON_DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise json_fault(error) from None


def json_fault(error: Exception) -> Fault:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.lower().removesuffix(" at")
        return Fault(f"not valid JSON: {cause} (column {error.colno})")
    return Fault(TOO_DEEP if isinstance(error, RecursionError) else "a number has too many digits")


def list_or_text(text: str) -> object:
    """The list that a text holds, as `list_in` gives it, or else the text itself, made plain."""
    text = plain(text).strip()
    return list_in(text) if text.startswith(LIST_OPENERS) else text


def list_in(text: str) -> object:
    """The list in a text written the way JSON, Python, NumPy or Java prints one.

    If its items are not JSON, as in `[[1 2] [3 x]]`, the result is text with `/` between the rows.
    """
    text = text.rstrip(",; \t").removeprefix("array").translate(_AS_JSON)
    if text.startswith("[[[") and text.endswith("]]]") and "]]" not in text[:-3]:
        text = text[1:-1]  # the round brackets of array(...)
    try:
        return load_json(text.replace("None", "null"))
    except Fault:
        pass
    if not text.endswith("]") or text.count("[") != text.count("]"):
        raise Fault("the brackets do not match")
    inside = text[1:-1].strip().rstrip(", ")
    nested = inside.startswith("[") and inside.endswith("]")
    rows = _BETWEEN_ROWS.sub("/", inside[1:-1] if nested else inside).replace('"', " ")
    if _BRACKET.search(rows):
        raise Fault("the brackets hold more than the rows of one puzzle")
    return rows + "/" if nested else rows


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """A key that sorts 2.in before 10.in."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(p.lstrip("0")), p.lstrip("0")) if p.isdigit() else (0, p) for p in parts], name
