"""Checks of the options that are not about reading."""

import math
import numbers
import re

from puzzlemill.errors import InputError
from puzzlemill.solvers import machine

LARGEST_PRIORITY = 2**31 - 1
LONGEST_LABEL = 200
MOST_WORKERS = 1024
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def seconds(value: object, option: str = "--time-limit") -> float:
    """None and `inf` both mean no limit."""
    try:
        number = math.inf if value is None else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not number >= 0:
        raise InputError(f"{option} is a number of seconds, 0 or more, or inf; not {value!r}")
    return number


def whole_number(value: object, option: str, least: int, most: int) -> int:
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise InputError(f"{option} is a whole number from {least} to {most}, not {value!r}")
    return int(value)


def priority(value: object) -> int:
    return whole_number(value, "--priority", -LARGEST_PRIORITY, LARGEST_PRIORITY)


def cores(workers: object) -> int:
    """Everything that solves asks for this first, so a wrong memory cap is refused here too."""
    machine.stated_bytes_a_core()
    if workers is None:
        return machine.core_count()
    return whole_number(workers, "--workers", 1, MOST_WORKERS)


def key(value: object, option: str = "--key") -> str | None:
    if value is None:
        return None
    if not isinstance(value, str) or not 0 < len(value) <= LONGEST_LABEL:
        raise InputError(f"{option} is a text of 1 to {LONGEST_LABEL} characters")
    if UNSTORABLE.search(value):
        raise InputError(f"{option} holds a character that is not valid text")
    return value


def name(value: object) -> str | None:
    text = key(value, "--name")
    if text is not None and is_id(text):
        raise InputError(f"--name {text} would pass for a batch's id; put a letter in it")
    return text


def is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal()
