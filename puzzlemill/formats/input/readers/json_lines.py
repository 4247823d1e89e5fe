"""JSON Lines: a record, or a bare puzzle, on each line."""

import json
import re
from collections.abc import Iterator
from itertools import compress
from operator import ne
from typing import Any

import orjson

from puzzlemill.formats.input import bulk
from puzzlemill.formats.input.recognition import is_comment
from puzzlemill.formats.input.records import Item, Record, from_line
from puzzlemill.formats.input.text import Source, TextBlock
from puzzlemill.solvers.literals import MAX_PARTS, Fault, load_json

_RECORD = re.compile(r"""\{\s*(["']|$)|"\{\s*\\["]""")  # the second is encoded twice
_NUMBER_SHAPES = bytes.maketrans(b"123456789.E", b"0000000000e")
_BEYOND_A_FLOAT = (b"0" * 16, b"0e-000")  # orjson itself refuses a number that is too big
_NOT_IN_NUMBERS = bytes(set(range(256)) - set(b"0123456789.eE+-,:\n"))
_TEXT = r'"([^"\\\x00-\x1f]*+)"'
_INTEGER = r"(0|-?[1-9][0-9]{0,17})"
# This also matches some texts that are not JSON. That is safe: the match is never parsed as JSON,
# and is taken in bulk only if it is written like a board that was.
_LIST_OF_NUMBERS = r"(\[[][0-9, ]*\])"


def detect(source: Source) -> bool:
    return any(map(_RECORD.match, source.head_lines))


def read(source: Source) -> Iterator[Item]:
    def record(line: str, number: int) -> Record | None:
        line = line.lstrip("\ufeff").strip()
        if is_comment(line):
            source.add_comment(line)
            return None
        return from_line(line.removesuffix(","), number, source)

    source.detected("JSON Lines")
    for block in source.lines().blocks():
        read_row = block.row_reader(record)
        if len(block.lines) < bulk.MIN_RECORDS or len(block.text) > MAX_PARTS:
            yield from bulk.one_by_one(read_row, len(block.lines))
        elif columns := _plain_columns(block, source):
            yield from bulk.read(columns, read_row, source)
        else:
            yield from bulk.read_values(_values(block.text, source), block.lines, read_row, source)


def _plain_columns(block: TextBlock, source: Source) -> bulk.Block | None:
    """Cuts lines of plain texts and integers with one pattern, which builds no dict for each.

    None unless most lines are written like the first. The others get an empty puzzle.
    """
    model = _value(block.text[: block.text.index(b"\n")], exact=True)
    roles = bulk.clear_roles(model, source) if isinstance(model, dict) else None
    if roles is None:
        return None
    puzzle = roles.puzzles[0]
    as_text = puzzle, roles.id
    values = [_pattern(value, name == puzzle) for name, value in model.items()]
    if None in values:
        return None
    colon, comma = (": ", ", ") if b'": ' in block.text[:1000] else (":", ",")
    keys = [re.escape(json.dumps(name)) for name in model]
    fields = comma.join(f"{key}{colon}{value}" for key, value in zip(keys, values, strict=True))
    parts = re.split(rf"\{{{fields}\}}\n|.*\n", block.text.decode())
    columns = {name: parts[at :: len(model) + 1] for at, name in enumerate(model, 1)}
    count, unlike = len(columns[puzzle]), columns[puzzle].count(None)
    if 4 * unlike > count:
        return None
    for name, value in model.items():
        is_integer = name not in as_text and type(value) is int
        if unlike:
            columns[name] = [cell or ("0" if is_integer else "") for cell in columns[name]]
        if is_integer:
            columns[name] = list(map(int, columns[name]))
    return bulk.block_of(columns, roles, block.lines)


def _pattern(value: object, is_puzzle_field: bool) -> str | None:
    if type(value) is list and is_puzzle_field:
        return _LIST_OF_NUMBERS
    return {str: _TEXT, int: _INTEGER}.get(type(value))


def _values(block: bytes, source: Source) -> list[Any]:
    """None for a line that is not JSON.

    orjson is quick, but rounds long numbers and forgets how a decimal was spelled. A line in
    which that matters is parsed again, exactly.
    """
    lines = block.split(b"\n")[:-1]
    try:
        items = list(map(orjson.loads, lines))
    except orjson.JSONDecodeError:
        items = [_value(line, exact=False) for line in lines]
    if not _may_be_respelled(block, items, source):
        return items
    given = block.translate(None, _NOT_IN_NUMBERS).split(b"\n")
    try:
        parsed = b"\n".join(map(orjson.dumps, items)).translate(None, _NOT_IN_NUMBERS).split(b"\n")
    except TypeError:  # nested too deeply
        parsed = [b"?"] * len(lines)
    for at in compress(range(len(lines)), map(ne, given, parsed)):
        items[at] = _value(lines[at], exact=True)
    return items


def _may_be_respelled(block: bytes, items: list[Any], source: Source) -> bool:
    """Whether the block may have a number that a float cannot hold, or a decimal as an id."""
    shapes = block.translate(_NUMBER_SHAPES)
    if any(shape in shapes for shape in _BEYOND_A_FLOAT):
        return True
    model = items[len(items) // 2]
    roles = bulk.clear_roles(model, source) if isinstance(model, dict) else None
    if roles is None or roles.id is None:
        return False
    return any(type(item.get(roles.id)) is float for item in items if type(item) is dict)


def _value(line: bytes, exact: bool) -> Any:
    try:
        return load_json(line.decode()) if exact else orjson.loads(line)
    except (Fault, orjson.JSONDecodeError):
        return None
