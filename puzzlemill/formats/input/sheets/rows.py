"""The rows of a sheet as records: one at a time, or a block of columns at once."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from puzzlemill.formats.input import bulk, records, values
from puzzlemill.formats.input.exports import is_result
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.recognition import is_puzzle
from puzzlemill.formats.input.records import Item, Record, invalid
from puzzlemill.formats.input.roles import RESULT_FIELDS, result_fields, roles_of
from puzzlemill.formats.input.sheets.header import Cells, Header, is_filled
from puzzlemill.formats.input.values import Column
from puzzlemill.formats.layout import PREFIX, unprefixed
from puzzlemill.formats.output.comma_separated import unguarded
from puzzlemill.models.results.fields import FIELDS
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.literals import Fault, load_json, quoted, written

Row = tuple[int, Cells]  # with its line

_MAX_SPILT_CELLS = 40_000
_FROM_TEXT = re.compile(r"\.[ct]sv(\.gz)?:\d+$", re.I)
_FROM_TYPED_SHEET = re.compile(r"\.(parquet|xlsx):\d+$", re.I)


def record_of(cells: Cells, line: int, header: Header, origin: Origin) -> Record:
    names = header.names
    if any(map(is_filled, cells[len(names) :])):
        mended = _rejoined(cells, header, origin.options.unusual_goal)
        if mended is None:
            cause = f"the row has {len(cells)} cells, but the header has {len(names)}"
            return invalid(",".join(map(written, cells[:500])), line, cause)
        cells = mended
    row: dict[str, Any] = dict(zip(names, cells, strict=False))
    for name in header.unnamed:
        if not is_filled(row.get(name)):
            row.pop(name, None)
    if header.tiles or header.column:
        tiles = [cells[at] if at < len(cells) else None for at in header.tiles]
        for at in header.tiles:
            row.pop(names[at], None)
        puzzle = tiles or row.pop(header.column or "", None)
        roles = roles_of(tuple(row), header.column or "", origin.options.goal_column)
        record = records.from_fields(puzzle, row, roles, line, origin)
    elif is_result(row):
        record = _from_export(row, line, header, origin)
    else:
        record = records.from_value(row, line, origin)
    return record._replace(id=None) if record.id == "" else record


def read_columns(
    columns: list[Column],
    lines: Array,
    header: Header,
    origin: Origin,
    is_skipped: Callable[[list[Any]], bool] = lambda _: False,
) -> Iterator[Item]:
    def read_row(row: int) -> Record | None:
        cells = [column[row] for column in columns]
        return None if is_skipped(cells) else record_of(cells, int(lines[row]), header, origin)

    block = _block(dict(zip(header.names, columns, strict=True)), lines, header)
    return bulk.read(block, read_row, origin) if block else bulk.one_by_one(read_row, len(lines))


def remark_on_titles(rows: Sequence[Row], origin: Origin) -> None:
    for line, cells in rows:
        title = " ".join(map(written, filter(is_filled, cells)))
        origin.add_comment(title)
        origin.remark("title", f"skipped {quoted(title)}, above the header", line)


def _rejoined(cells: Cells, header: Header, goal: str | None) -> Cells | None:
    """Mends a row whose puzzle has commas and no quotes, and so spilt into the next cells."""
    if header.column is None or len(cells) > len(header.names) + _MAX_SPILT_CELLS:
        return None
    start = header.names.index(header.column)
    end = start + 1 + len(cells) - len(header.names)
    puzzle = ",".join(map(str, cells[start:end]))
    if is_puzzle(cells[start], goal) or not is_puzzle(puzzle, goal):
        return None
    return [*cells[:start], puzzle, *cells[end:]]


def _block(columns: dict[str, Column], lines: Array, header: Header) -> bulk.Block | None:
    if header.tiles:
        puzzles = _joined([columns.pop(header.names[at]) for at in header.tiles])
    elif header.column:
        puzzles = values.lines_of(columns.pop(header.column))
    else:
        return None
    for name in header.unnamed & columns.keys():
        filled = sum(map(is_filled, columns[name]))
        if 0 < filled < len(lines):
            return None
        if not filled:
            del columns[name]
    roles = roles_of(tuple(columns), "")
    ids = None if roles.id is None else columns.pop(roles.id)
    if ids and "" in ids:
        ids = [None if cell == "" else cell for cell in ids]
    return bulk.Block(puzzles, lines, ids, columns)


def _joined(columns: list[Column]) -> bytes | Array:
    kinds = set().union(*map(map, repeat(type), columns))
    if kinds == {int}:
        with contextlib.suppress(OverflowError):
            return np.array(columns, np.int64).T
    if kinds != {str}:
        columns = list(map(values.json_texts, columns))
    # A cell that itself holds a NUL looks like two, so its row is left to be read on its own.
    return values.lines_of(list(map("\0".join, zip(*columns, strict=True))))


def _from_export(row: dict[str, Any], line: int, header: Header, origin: Origin) -> Record:
    """From a row of our own export, in which each of the user's fields has a column."""
    is_checked = "verdict" in row and "duplicate_of" in row  # one of them alone is the user's
    ours = result_fields(row, header.rules.union(RESULT_FIELDS if is_checked else FIELDS))
    is_text = isinstance(row["position"], str)
    if is_text:
        row = {unguarded(name): unguarded(cell) for name, cell in row.items()}
    extra = {
        name.removeprefix(PREFIX) if unprefixed(name) in ours else name: cell
        for name, cell in row.items()
        if name not in ours
    }
    # A sheet cannot tell an empty field from a missing one, and CSV has no types. What the
    # record had is inferred from the format of the file that it first came from.
    source = str(row["source"])
    if not _FROM_TEXT.search(source):
        if is_text:
            extra = {name: _typed(cell) for name, cell in extra.items()}
        if not _FROM_TYPED_SHEET.search(source):
            extra = {name: cell for name, cell in extra.items() if cell is not None}
    return records.from_result(row, extra, line, origin)


def _typed(cell: Any) -> Any:
    """The number, truth, list or object that would be written as just this text."""
    if not isinstance(cell, str) or not cell:
        return cell or None
    try:
        value = values.simple(load_json(cell))
    except Fault:
        return cell
    return value if not isinstance(value, str | None) and values.dump(value) == cell else cell
