"""Excel workbooks: every visible sheet that holds puzzles."""

import warnings
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from puzzlemill.formats.input import records
from puzzlemill.formats.input.limits import Unreadable
from puzzlemill.formats.input.readers import boards
from puzzlemill.formats.input.records import Item, Record
from puzzlemill.formats.input.roles import roles_of
from puzzlemill.formats.input.sheets import header, rows
from puzzlemill.formats.input.sheets.header import Header
from puzzlemill.formats.input.sheets.rows import Row
from puzzlemill.formats.input.text import Source
from puzzlemill.formats.input.values import Formula
from puzzlemill.solvers.kinds import shared_rules
from puzzlemill.solvers.literals import plain, quoted, storable, written

_Value = TypeVar("_Value")
_REMEDY = "open the workbook in a spreadsheet program and save it"


def detect(source: Source) -> bool:
    return source.magic.startswith(b"PK\3\4")  # any other zip has been unpacked by now


def read(source: Source) -> Iterator[Item]:
    try:
        import openpyxl  # noqa: F401
    except ImportError:
        raise Unreadable("xlsx needs an extra: pip install 'puzzlemill[xlsx]'") from None
    from puzzlemill.formats.input.readers.workbook import sheets_of

    with source.seekable() as file:
        sheets_read, refusal = 0, None
        for sheet in _guarded(lambda: sheets_of(file)):
            try:
                read_here = _sheet(sheet, source)
            except Unreadable as error:
                source.remark("sheet", f"skipped the sheet {quoted(sheet.title)}: {error}")
                refusal = refusal or error
                continue
            if read_here:
                part = f"/{storable(sheet.title)}" if sheets_read else ""
                yield from (record._replace(part=part) for record in read_here)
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
    if boards.start_with_board(head := list(map(_as_text, sample)), source):
        source.detected(f"{name}, with boards drawn in its cells")
        return boards.read_lines(map(_as_text, chain(sample, below)), head, source)
    found = header.find([cells for _, cells in sample], source)
    if found is None:
        raise header.not_found(max((cells for _, cells in sample), key=len), source)
    place, columns = found
    source.detected(f"{name}{columns.description}")
    rows.remark_on_titles(sample[: max(place, 0)], source)
    data = chain(sample[place + 1 :], below)
    padded = ((line, [*cells, *[None] * (len(columns.names) - len(cells))]) for line, cells in data)
    return (_record(cells, line, columns, source) for line, cells in padded)


def _record(cells: list[Any], line: int, columns: Header, source: Source) -> Record:
    """A formula without a value is empty in a field of the user's, and a fault anywhere else."""
    formulas = {
        name: cell
        for name, cell in zip(columns.names, cells, strict=False)
        if isinstance(cell, Formula)
    }
    if not formulas:
        return rows.record_of(cells, line, columns, source)
    emptied = [
        None if isinstance(cell, Formula) and at < len(columns.names) else cell
        for at, cell in enumerate(cells)
    ]
    record = rows.record_of(emptied, line, columns, source)
    roles = roles_of(columns.names, columns.column, source.options.goal_column)
    needed = {*roles.puzzles, *roles.goal, *(columns.names[at] for at in columns.tiles)}
    theirs = (record.extra or {}) if record.puzzle.valid else {}
    needed |= {name for rule, name in roles.stated.items() if name not in theirs or rule == "size"}
    needed -= {roles.stated.get(rule.name) for rule in shared_rules()}
    for name, formula in formulas.items():
        if name in needed:
            cause = f"the formula {quoted(formula)} under {quoted(name)} has no value; {_REMEDY}"
            return records.refused(record, cause)
    return record


def _rows(sheet: Any, source: Source) -> Iterator[Row]:
    filled = (row for row in sheet.rows if any(map(header.is_filled, row[1])))
    while row := _guarded(lambda: next(filled, None)):
        if Formula in map(type, row[1]):
            source.remark_once(f"it has formulas that were never calculated; {_REMEDY}")
        yield row


def _as_text(row: Row) -> tuple[int, str]:
    return row[0], plain("\t".join(map(written, row[1])))


def _guarded(step: Callable[[], _Value]) -> _Value:
    """Runs a step of openpyxl, which may raise any error on damage, and warns of much else."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return step()
    except Exception as error:
        raise Unreadable(f"it is not xlsx, or is damaged: {written(error, 100)}") from None
