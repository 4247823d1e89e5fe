"""CSV in which no text can run as a formula."""

from collections.abc import Iterable, Iterator
from types import NoneType
from typing import Any

import orjson

from puzzlemill.formats.writing.exact_json import json_texts, parse_objects
from puzzlemill.formats.writing.formulas import any_needs_guard, guarded
from puzzlemill.formats.writing.options import Layout, Note, WriteOptions
from puzzlemill.formats.writing.user_fields import (
    in_runs,
    our_columns,
    user_columns,
    user_headings,
)
from puzzlemill.formats.writing.weaving import (
    OUTCOME,
    Strand,
    is_constant,
    scalar_texts,
    spelled_once,
    weave,
)
from puzzlemill.models.page import Page

_NOT_TEXT = ("batch", "position", "time", "revisit", "duplicate_of")


def write(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    ours = our_columns(layout)
    yield _encode(",".join(_text_cells(ours + user_headings(layout))) + "\n")
    for page in in_runs(pages, layout):
        columns = [_our_cells(page, key) for key in ours if key not in OUTCOME[1:]]
        # As a fragment, a number is written just as it was stored.
        users = user_columns(parse_objects(page.extra, orjson.Fragment)) if layout.fields else {}
        columns += [_user_cells(users[name]) if name in users else "" for name in layout.fields]
        strands: list[Strand] = [strand for cells in columns for strand in (cells, ",")]
        strands[-1] = "\n"
        yield from map(_encode, weave(strands, len(page)))


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # JSON can spell half a surrogate pair


def _our_cells(page: Page, key: str) -> Strand:
    if key == OUTCOME[0]:
        return spelled_once([getattr(page, name) for name in OUTCOME], _outcome)
    column = getattr(page, key)
    constant = is_constant(column)
    distinct = column[:1] if constant else column
    cells = scalar_texts(distinct, "") if key in _NOT_TEXT else _text_cells(distinct)
    return cells[0] if constant else cells


def _outcome(status: str, *scalars: Any) -> str:
    return ",".join(_text_cells([status]) + scalar_texts(list(scalars), ""))


def _user_cells(values: list[Any]) -> Strand:
    types = set(map(type, values)) - {NoneType}
    if types <= {str}:
        return _text_cells(values)
    if types <= {bool, int, float, orjson.Fragment}:
        try:
            return scalar_texts(values, "")
        except orjson.JSONEncodeError:
            pass  # an integer of over 64 bits
    texts = json_texts(values)
    if str in types:
        texts = [v if isinstance(v, str) else text for v, text in zip(values, texts, strict=True)]
    return _text_cells(texts)


def _text_cells(column: list[Any]) -> list[str]:
    """One look at the whole column tells whether any cell needs care."""
    try:
        joined = "\0".join(column)
    except TypeError:
        column = [text or "" for text in column]
        joined = "\0".join(column)
    if any_needs_guard(joined):
        column = list(map(guarded, column))
    if '"' in joined or "\n" in joined or "\r" in joined:
        return [_quoted(text) for text in column]
    if "," in joined:
        return [f'"{text}"' if "," in text else text for text in column]
    return column


def _quoted(text: str) -> str:
    if '"' in text or "," in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
