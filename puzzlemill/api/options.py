"""A caller's options, checked. Messages name them as the command line does."""

import math
import numbers
import re
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import Any

from puzzlemill.errors import InputError
from puzzlemill.formats.input import ReadOptions, with_goal_files
from puzzlemill.models.results.fields import ASKED_FIELDS as ASKED_FIELDS
from puzzlemill.solvers import machine
from puzzlemill.solvers.kinds import all_notations, all_rules
from puzzlemill.solvers.literals import storable

LARGEST = 2**63 - 1
LARGEST_PRIORITY = 2**31 - 1
LONGEST_LABEL = 200
MOST_WORKERS = 1024
_SECONDS_IN = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 7 * 86_400}
_AGE = re.compile(r"([0-9]{1,12}(?:\.[0-9]+)?) ?([smhdw])")


def read_options(*, size: Any = None, **options: Any) -> ReadOptions:
    """The command line's options for reading, as keywords. A goal may name a local file."""
    options = without_negations(options)
    if unknown := options.keys() - ReadOptions.keywords():
        raise TypeError(f"unknown option {min(unknown)!r}")
    if isinstance(size, tuple | list):
        size = "x".join(map(str, size))
    return ReadOptions(**with_goal_files({"size": size, **options}))


def negations() -> dict[str, str]:
    """A rule that holds by default is turned off by `no_NAME`. Each such keyword, with its rule."""
    return {f"no_{name}": name for name, rule in all_rules().items() if rule.default is True}


def without_negations(options: Mapping[str, Any]) -> dict[str, Any]:
    rule_of = negations()
    turned_off = {rule: False for keyword, rule in rule_of.items() if options.get(keyword)}
    return {name: value for name, value in options.items() if name not in rule_of} | turned_off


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


def age(value: object, option: str = "--older-than") -> float:
    """Seconds, from a `timedelta` or a text such as `30d`."""
    if isinstance(value, timedelta) and value >= timedelta():
        return value.total_seconds()
    if found := isinstance(value, str) and _AGE.fullmatch(value.strip()):
        return float(found[1]) * _SECONDS_IN[found[2]]
    raise InputError(f"{option} is a number with s, m, h, d or w, such as 30d; not {value!r}")


def notation(moves: object) -> str:
    return choice(moves, "--moves", all_notations())


def priority(value: object) -> int:
    return whole_number(value, "--priority", -LARGEST_PRIORITY, LARGEST_PRIORITY)


def fields(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(choices(value, "--with", ASKED_FIELDS)))


def choices(given: object, option: str, known: Collection[str]) -> tuple[str, ...]:
    """From names, or texts of names with commas between."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [] if given is None else [given]
    names = [name.strip() for text in given for name in str(text).split(",")]
    return tuple(choice(name, option, known) for name in names)


def choice(given: object, option: str, known: Collection[str]) -> str:
    if not isinstance(given, str) or given not in known:
        raise InputError(f"{option} is one of {', '.join(known)}; not {given!r}")
    return given


def cores(workers: object) -> int:
    """Every solver is started through here, so a malformed memory cap is refused here too."""
    machine.stated_bytes_a_core()
    if workers is None:
        return machine.core_count()
    return whole_number(workers, "--workers", 1, MOST_WORKERS)


def key(value: object, option: str = "--key") -> str | None:
    if value is None:
        return None
    if not isinstance(value, str) or not 0 < len(value) <= LONGEST_LABEL:
        raise InputError(f"{option} is a text of 1 to {LONGEST_LABEL} characters")
    if storable(value) != value:
        raise InputError(f"{option} holds a character that is not valid text")
    return value


def name(value: object) -> str | None:
    text = key(value, "--name")
    if text is not None and is_id(text):
        raise InputError(f"--name {text} would pass for a batch's id; put a letter in it")
    return text


def is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal()
