"""JSON Lines, and JSON: an object for each result, on a line of its own."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from puzzlemill.formats.layout import Layout
from puzzlemill.formats.output import Note, WriteOptions
from puzzlemill.formats.output.lines import OUTCOME, Piece, is_constant, join_rows, spelled_once
from puzzlemill.models.results.page import Page


def write(
    pages: Iterable[Page], options: WriteOptions, layout: Layout, note: Note
) -> Iterator[bytes]:
    if options.to == "jsonl":
        for page in pages:
            yield from _objects(page, layout, "", "\n")
        return
    started = False
    for page in pages:
        for text in _objects(page, layout, ",\n", ""):
            yield text if started else b"[" + text.removeprefix(b",")
            started = True
    yield b"\n]\n" if started else b"[]\n"


def _objects(page: Page, layout: Layout, before: str, after: str) -> Iterator[bytes]:
    pieces: list[Piece] = []
    for key in layout.ours:
        if key == OUTCOME[0]:
            pieces.append(spelled_once([page.column(name) for name in OUTCOME], _outcome))
        elif key == "extra":
            pieces += [',"extra":', page.extra[0] if is_constant(page.extra) else page.extra]
        elif key not in OUTCOME:
            pieces += [f',"{key}":' if pieces else f'{{"{key}":', *_values(page.column(key))]
    return map(str.encode, join_rows([before, *pieces, "}" + after], len(page)))


def _outcome(*values: Any) -> str:
    return "," + orjson.dumps(dict(zip(OUTCOME, values, strict=True)))[1:-1].decode()


def _values(column: list[Any]) -> list[Piece]:
    if is_constant(column):
        return [orjson.dumps(column[0]).decode()]
    if _need_only_quotes(column):
        return ['"', column, '"']
    # With indentation each value is on a line of its own, so the text can be split safely.
    return [orjson.dumps(column, option=orjson.OPT_INDENT_2)[4:-2].decode().split(",\n  ")]


def _need_only_quotes(column: list[Any]) -> bool:
    try:
        joined = "".join(column)
    except TypeError:
        return False
    size = len(joined) if joined.isascii() else len(joined.encode())
    return len(orjson.dumps(joined)) == size + len('""')
