"""The user's fields, taken out of `extra` and put in columns of their own."""

import re
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

from puzzlemill.formats.layout import Layout
from puzzlemill.models.results.fields import Field
from puzzlemill.models.results.page import Page

PREFIX = "extra."
_PREFIXES = re.compile(f"^(?:{re.escape(PREFIX)})*")
# With more fields than this, a page is taken this many rows at a time. Where each record has
# names of its own, a short run of rows has few of them, and the other columns cost nothing.
_MANY = 256


def our_columns(layout: Layout) -> list[Field]:
    return [field for field in layout.ours.values() if field.name != "extra"]


def user_headings(layout: Layout) -> list[str]:
    """`answer` becomes `extra.answer`, so a user's own `extra.answer` must make room too."""
    headings, taken, ours = [], set(layout.fields), layout.ours
    for name in layout.fields:
        heading = encodable(name)
        while heading != name and heading in taken:
            heading += "_"
        taken.add(heading)
        headings.append(PREFIX + heading if _PREFIXES.sub("", name) in ours else heading)
    return headings


def encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, and UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def in_runs(pages: Iterable[Page], layout: Layout) -> Iterator[Page]:
    """Pages short enough that a cell for each row and field takes little memory."""
    for page in pages:
        if len(layout.fields) <= _MANY:
            yield page
            continue
        for start in range(0, len(page), _MANY):
            yield Page(**{name: cells[start : start + _MANY] for name, cells in vars(page).items()})


def user_columns(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """The values of each field that some record has, with None where a record lacks it."""
    return {name: column_of(records, name) for name in set().union(*records)}


def column_of(records: list[dict[str, Any]], name: str) -> list[Any]:
    return list(map(dict.get, records, repeat(name)))
