"""The rows of a table, as records."""

from collections.abc import Sequence
from typing import Any

from puzzlemill.formats.reading import fields
from puzzlemill.formats.reading.recognising import is_puzzle
from puzzlemill.formats.reading.record import Record, invalid
from puzzlemill.formats.reading.source import Origin
from puzzlemill.formats.reading.spelling import quoted, written
from puzzlemill.formats.reading.tables import exports
from puzzlemill.formats.reading.tables.header import Layout, is_filled
from puzzlemill.formats.reading.tables.tile_columns import Cells
from puzzlemill.solvers.sliding.kind import MAX_BOARD_CELLS

Row = tuple[int, Cells]  # with its line


def remark_on_titles(rows: Sequence[Row], origin: Origin) -> None:
    for line, cells in rows:
        title = " ".join(map(written, filter(is_filled, cells)))
        origin.add_comment(title)
        origin.remark("title", f"skipped {quoted(title)}, above the header", line)


def record_of(cells: Cells, line: int, layout: Layout, origin: Origin) -> Record:
    names = layout.names
    if any(map(is_filled, cells[len(names) :])):
        mended = _rejoined(cells, layout)
        if mended is None:
            cause = f"the row has {len(cells)} cells, but the header has {len(names)}"
            return invalid(",".join(map(written, cells[:500])), line, cause)
        cells = mended
    row: dict[str, Any] = dict(zip(names, cells, strict=False))
    for name in layout.unnamed:
        if not is_filled(row.get(name)):
            row.pop(name, None)
    if layout.tiles:
        puzzle = [cells[at] if at < len(cells) else None for at in layout.tiles]
        for at in layout.tiles:
            row.pop(names[at], None)
    elif layout.column:
        puzzle = row.pop(layout.column, None)
    elif fields.is_result(row):
        return _without_empty_id(exports.record_of(row, line, origin))
    else:
        return _without_empty_id(fields.from_value(row, line, origin))
    roles = fields.roles_of(tuple(row), layout.column or "")
    return _without_empty_id(fields.from_parts(puzzle, row, roles, line, origin))


def _rejoined(cells: Cells, layout: Layout) -> Cells | None:
    """A board that was written with commas and without quotes has spilt into the next cells."""
    if layout.column is None or len(cells) > len(layout.names) + MAX_BOARD_CELLS:
        return None
    start = layout.names.index(layout.column)
    end = start + 1 + len(cells) - len(layout.names)
    board = ",".join(map(str, cells[start:end]))
    if is_puzzle(cells[start]) or not is_puzzle(board):
        return None
    return [*cells[:start], board, *cells[end:]]


def _without_empty_id(record: Record) -> Record:
    return record._replace(id=None) if record.id == "" else record
