"""The ways in which people write the same character, name, number or size."""

import contextlib
import functools
import numbers
import re
from decimal import Decimal, InvalidOperation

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
_EXACT_FLOATS = 2**53


class Formula(str):
    """The text of a spreadsheet's formula whose value is not in the file."""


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
    """With ASCII for full-width forms, odd spaces and pasted punctuation."""
    return text if text.isascii() else text.translate(_PLAIN)


def storable(text: str) -> str:
    """Without what PostgreSQL refuses: NUL and lone surrogates."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def quoted(value: object) -> str:
    """A short piece of the user's input, for a message."""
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
    """A name, whatever its case and the gaps between its words."""
    return re.sub(r"[\s_-]+", "_", plain(name).strip().lower())


def whole_number(value: object) -> int | None:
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
    rounded = inexact and abs(number) >= _EXACT_FLOATS and len(str(int(number)).strip("-0")) > 3
    return None if rounded or number != int(number) else int(number)


def truth(value: object) -> bool | None:
    value = value.nearest() if isinstance(value, Numeral) else value
    return _TRUTHS.get(written(value).lower().removesuffix(".0"))


def size_of(value: object) -> Size | None:
    """From `3x4`, `[3, 4]`, or the side of a square."""
    sides = [value, value]
    if isinstance(value, list | tuple):
        sides = list(value)
    elif isinstance(value, str) and (match := _SIZE.fullmatch(plain(value).strip())):
        sides = list(match.groups())
    if len(sides) != 2:
        return None
    rows, cols = whole_number(sides[0]), whole_number(sides[1])
    return (rows, cols) if rows and cols and rows > 0 and cols > 0 else None
