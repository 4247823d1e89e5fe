"""CSV, with an apostrophe before any text that a spreadsheet would run as a formula."""

import re
from collections.abc import Iterable, Iterator
from types import NoneType
from typing import Any

import orjson

from puzzlemill.formats.exact_json import json_texts, parse_objects
from puzzlemill.formats.layout import (
    Layout,
    user_columns,
)
from puzzlemill.formats.output import Note, WriteOptions
from puzzlemill.formats.output.lines import (
    OUTCOME,
    Piece,
    is_constant,
    join_rows,
    scalar_texts,
    spelled_once,
)
from puzzlemill.models.results.fields import Field
from puzzlemill.models.results.page import Page

_SIGNS = "=+-@＝＋－＠"
_LEADS = "\t\r"
# Spaces before the sign count, since some programs trim a cell. A formula that already follows
# apostrophes gets one more, so that removing one on reading always restores the cell.
_FORMULA = re.compile(rf"'*(?:[{_LEADS}]|\s*[{re.escape(_SIGNS)}])")
_FORMULA_AFTER_NUL = re.compile(rf"\x00{_FORMULA.pattern}")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def write(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    ours = layout.our_columns
    yield _encode(",".join(_text_cells([f.name for f in ours] + layout.user_headings)) + "\n")
    for page in layout.shortened(pages):
        columns = [_our_cells(page, field) for field in ours if field.name not in OUTCOME[1:]]
        # As a fragment, a number is written just as it was stored.
        users = user_columns(parse_objects(page.extra, orjson.Fragment)) if layout.fields else {}
        columns += [_user_cells(users[name]) if name in users else "" for name in layout.fields]
        pieces: list[Piece] = [piece for cells in columns for piece in (cells, ",")]
        pieces[-1] = "\n"
        yield from map(_encode, join_rows(pieces, len(page)))


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a user's field may hold a lone surrogate


def _our_cells(page: Page, field: Field) -> Piece:
    if field.name == OUTCOME[0]:
        return spelled_once([page.column(name) for name in OUTCOME], _outcome)
    column = page.column(field.name)
    constant = is_constant(column)
    distinct = column[:1] if constant else column
    cells = _text_cells(distinct) if field.type is str else scalar_texts(distinct, "")
    return cells[0] if constant else cells


def _outcome(status: str, *scalars: Any) -> str:
    return ",".join(_text_cells([status]) + scalar_texts(list(scalars), ""))


def _user_cells(values: list[Any]) -> Piece:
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
    if _any_needs_guard(joined):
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


def _any_needs_guard(joined: str) -> bool:
    """For cells joined by NUL. False is certain; True may be a false alarm."""
    has_sign = any(sign in joined for sign in _SIGNS + _LEADS)
    return has_sign and bool(_FORMULA.match(joined) or _FORMULA_AFTER_NUL.search(joined))


def guarded(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: Any) -> Any:
    is_guarded = isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell)
    return cell[1:] if is_guarded else cell
