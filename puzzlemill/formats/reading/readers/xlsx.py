"""Excel workbooks: every visible sheet that holds puzzles."""

import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from puzzlemill.formats.reading import fields
from puzzlemill.formats.reading.limits import Unreadable
from puzzlemill.formats.reading.readers import board_grids
from puzzlemill.formats.reading.record import Item, Record, invalid
from puzzlemill.formats.reading.source import Source
from puzzlemill.formats.reading.spelling import Formula, plain, quoted, storable, written
from puzzlemill.formats.reading.tables import header, rows
from puzzlemill.formats.reading.tables.rows import Row

Result = TypeVar("Result")
_REMEDY = "open the workbook in a spreadsheet program and save it"


def detect(source: Source) -> bool:
    return source.magic.startswith(b"PK\3\4")  # any other zip has been unpacked by now


def read(source: Source) -> Iterator[Item]:
    try:
        import openpyxl  # noqa: F401
    except ImportError:
        raise Unreadable("xlsx needs an extra: pip install 'puzzlemill[xlsx]'") from None
    from puzzlemill.formats.reading.readers.workbook import sheets_of

    with source.seekable() as file:
        sheets_read, refusal = 0, None
        for sheet in _guarded(lambda: sheets_of(file)):
            try:
                records = _sheet(sheet, source)
            except Unreadable as error:
                source.remark("sheet", f"skipped the sheet {quoted(sheet.title)}: {error}")
                refusal = refusal or error
                continue
            if records:
                part = f"/{storable(sheet.title)}" if sheets_read else ""
                yield from (record._replace(part=part) for record in records)
                sheets_read += 1
        if refusal and not sheets_read:
            raise refusal


def _sheet(sheet: Any, source: Source) -> Iterator[Record] | None:
    """None for an empty sheet."""
    below = _rows(sheet, source)
    sample = list(islice(below, header.SAMPLE_ROWS))
    if not sample:
        return None
    if not sheet.is_visible:
        raise Unreadable("it is hidden")
    name = f"xlsx, sheet {quoted(sheet.title)}"
    if board_grids.start_with_board(map(_as_text, sample), source):
        source.detected(f"{name}, with boards drawn in its cells")
        return board_grids.records(map(_as_text, chain(sample, below)), source)
    found = header.find([cells for _, cells in sample], source)
    if found is None:
        raise header.not_found(max((cells for _, cells in sample), key=len), source)
    place, layout = found
    source.detected(f"{name}{layout.description}")
    rows.remark_on_titles(sample[: max(place, 0)], source)
    data = chain(sample[place + 1 :], below)
    padded = ((line, [*cells, *[None] * (len(layout.names) - len(cells))]) for line, cells in data)
    return (_record(cells, line, layout, source) for line, cells in padded)


def _record(cells: list[Any], line: int, layout: header.Layout, source: Source) -> Record:
    """A formula without a value is empty in a field of the user's, and a fault anywhere else."""
    formulas = {
        name: cell
        for name, cell in zip(layout.names, cells, strict=False)
        if isinstance(cell, Formula)
    }
    if not formulas:
        return rows.record_of(cells, line, layout, source)
    emptied = [
        None if isinstance(cell, Formula) and at < len(layout.names) else cell
        for at, cell in enumerate(cells)
    ]
    record = rows.record_of(emptied, line, layout, source)
    roles = fields.roles_of(layout.names, layout.column)
    needed = {*roles.puzzles, *(layout.names[at] for at in layout.tiles)}
    theirs = (record.extra or {}) if record.puzzle.valid else {}
    needed |= {name for rule, name in roles.rules.items() if name not in theirs or rule == "size"}
    for name, formula in formulas.items():
        if name in needed:
            cause = f"the formula {quoted(formula)} under {quoted(name)} has no value; {_REMEDY}"
            refused = invalid(record.puzzle.text, line, cause, record.puzzle.kind)
            return refused._replace(id=record.id, extra=record.extra)
    return record


def _rows(sheet: Any, source: Source) -> Iterator[Row]:
    filled = (row for row in sheet.rows if any(map(header.is_filled, row[1])))
    while row := _guarded(lambda: next(filled, None)):
        if Formula in map(type, row[1]):
            source.remark_once(f"it has formulas that were never calculated; {_REMEDY}")
        yield row


def _as_text(row: Row) -> tuple[int, str]:
    return row[0], plain(" ".join(map(written, row[1])))


def _guarded(step: Callable[[], Result]) -> Result:
    """openpyxl meets damage with errors of any type, and warns of every feature that it lacks."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return step()
    except Exception as error:
        raise Unreadable(f"it is not xlsx, or is damaged: {written(error, 100)}") from None
