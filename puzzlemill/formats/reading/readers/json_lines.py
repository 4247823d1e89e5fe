"""JSON Lines: a record, or a bare puzzle, on each line."""

from collections.abc import Iterator
from itertools import compress
from operator import ne
from typing import Any

import orjson

from puzzlemill.formats.reading import values
from puzzlemill.formats.reading.bulk import objects, plain_json, runs, text
from puzzlemill.formats.reading.limits import MAX_PARTS, Fault
from puzzlemill.formats.reading.one_line import is_comment, record_of_line
from puzzlemill.formats.reading.record import Item, Record
from puzzlemill.formats.reading.source import Source

_NUMBER_SHAPES = bytes.maketrans(b"123456789.E", b"0000000000e")
_BEYOND_A_FLOAT = (b"0" * 16, b"0e-000")  # orjson itself refuses a number that is too big
_NOT_IN_NUMBERS = bytes(set(range(256)) - set(b"0123456789.eE+-,:\n"))


def detect(source: Source) -> bool:
    return any(line[0] == "{" and line[1:].lstrip()[:1] in "\"'" for line in source.head_lines)


def read(source: Source) -> Iterator[Item]:
    def record(line: str, number: int) -> Record | None:
        line = line.lstrip("\ufeff").strip()
        if is_comment(line):
            source.add_comment(line)
            return None
        return record_of_line(line.removesuffix(","), number, source)

    source.detected("JSON Lines")
    for block in text.blocks_of(source.lines()):
        careful = block.careful(record)
        if len(block.lines) < runs.MIN_RECORDS or len(block.text) > MAX_PARTS:
            yield from runs.one_by_one(careful, len(block.lines))
        elif columns := _plain_columns(block, source):
            yield from runs.read(columns, careful, source)
        else:
            yield from objects.read(_values(block.text, source), block.lines, careful, source)


def _plain_columns(block: text.TextBlock, source: Source) -> runs.Block | None:
    model = _value(block.text[: block.text.index(b"\n")], exact=True)
    roles = objects.roles_of(model, source) if isinstance(model, dict) else None
    if roles and (columns := plain_json.columns_of(block.text, model, roles)):
        return objects.block_of(columns, roles, block.lines)
    return None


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
    shapes = block.translate(_NUMBER_SHAPES)
    if any(shape in shapes for shape in _BEYOND_A_FLOAT):
        return True
    model = items[len(items) // 2]
    roles = objects.roles_of(model, source) if isinstance(model, dict) else None
    if roles is None or roles.id is None:
        return False
    return any(type(item.get(roles.id)) is float for item in items if type(item) is dict)


def _value(line: bytes, exact: bool) -> Any:
    try:
        return values.load(line.decode()) if exact else orjson.loads(line)
    except (Fault, orjson.JSONDecodeError):
        return None
