"""CSV and TSV, with the puzzle in one column or a tile in each."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from puzzlemill.formats.input import bulk
from puzzlemill.formats.input.limits import LINE_TOO_LONG, MAX_LINE_BYTES, Unreadable
from puzzlemill.formats.input.pairs import has_headings
from puzzlemill.formats.input.readers import boards, puzzle_lines
from puzzlemill.formats.input.recognition import is_puzzle
from puzzlemill.formats.input.records import Item, invalid
from puzzlemill.formats.input.sheets import header, rows
from puzzlemill.formats.input.sheets.header import Header
from puzzlemill.formats.input.text import LineReader, Source, TextBlock, once_a_source
from puzzlemill.solvers.literals import MAX_PARTS, written

_DELIMITERS = ",\t;|，；"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]', re.I)  # Excel's way to name the delimiter
_MAX_STRAY_QUOTES = 20  # each costs a search for its end


class _Dialect(NamedTuple):
    delimiter: str
    padded: bool = False  # a space follows each delimiter

    def parse(self, lines: Iterator[str] | list[str], strict: bool = True) -> Iterator[list[str]]:
        if csv.field_size_limit() < MAX_LINE_BYTES:
            csv.field_size_limit(MAX_LINE_BYTES)
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.padded, strict=strict
        )


class _DelimitedSheet(NamedTuple):
    dialect: _Dialect
    header_place: int  # among the first rows, or -1 if the file has none
    header: Header


def detect(source: Source) -> bool:
    is_named = source.suffix in (".csv", ".tsv") or source.options.column is not None
    if not is_named and not any(mark in source.head for mark in _DELIMITERS):
        lines = source.head_lines
        return len(lines) > 1 and header.is_usual_name(lines[0]) and not has_headings(lines)
    if _is_numbered_header(source):
        return True
    if puzzle_lines.starts_with_puzzles(source) or boards.starts_with_puzzles(source):
        return False
    sheet = _detect_sheet(source)
    if sheet is None:
        return is_named and not puzzle_lines.detect(source) and not boards.detect(source)
    if sheet.header_place >= 0:
        return len(sheet.header.names) > 1 or is_named or not sheet.header.column
    return len(sheet.header.names) > 1 and not puzzle_lines.is_mostly_valid(source)


def read(source: Source) -> Iterator[Item]:
    sheet = _detect_sheet(source)
    if sheet is None:
        sample = max((_sample(source, dialect) for dialect in _dialects(source)), key=_width)
        if not sample:
            return
        raise header.not_found(max(sample, key=len), source)
    name = "TSV" if sheet.dialect.delimiter == "\t" else "CSV"
    headless = " without a header" * (sheet.header_place < 0)
    source.detected(f"{name}{headless}{sheet.header.description}")
    splitter = _Splitter(source, source.lines(), sheet.dialect)
    rows.remark_on_titles(list(islice(splitter, sheet.header_place + 1))[:-1], source)
    lines = splitter.lines
    while splitter.ahead or lines.fill():
        block = lines.next_block()
        if not splitter.ahead and (columns := _columns_of(block, sheet)):
            lines.skip(block)
            yield from rows.read_columns(columns, block.lines, sheet.header, source, _is_empty_row)
            continue
        for line, cells in splitter:
            if isinstance(cells, _Broken):
                yield invalid(cells[0], line, cells.cause)
            else:
                yield rows.record_of(cells, line, sheet.header, source)
            if line >= block.last_line:
                break


def _is_numbered_header(source: Source) -> bool:
    """Whether the first line is column numbers, as pandas writes them, and not a board."""
    first, second = (re.split("[,;\t]", line) for line in [*source.head.splitlines(), "", ""][:2])
    numbers = [str(number) for number in range(len(first) + 1)]
    if len(first) < 4 or len(second) != len(first):
        return False
    goal = source.options.unusual_goal
    is_board_below = set(second) == set(numbers[:-1]) or bool(goal and is_puzzle(second, goal))
    if first == numbers[1:]:
        return is_board_below
    if first == numbers[:-1] and is_board_below:
        if goal and len(set(second)) < len(second):
            return True
        source.remark_once(
            "the first line is read as a board; if it is a header, give --format csv"
        )
    return first == ["", *numbers[:-2]] and bool(second[0])


@once_a_source
def _detect_sheet(source: Source) -> _DelimitedSheet | None:
    """The delimiter and header under which most of the first rows are valid records."""
    sheets: list[tuple[tuple[int, bool, int], _DelimitedSheet]] = []
    refusal = None
    for dialect in _dialects(source):
        sample = _sample(source, dialect)
        try:
            found = header.find(sample, source)
        except Unreadable as error:
            refusal = error
            continue
        if found:
            place, columns = found
            trial = source.muted()
            records = [rows.record_of(cells, 0, columns, trial) for cells in sample[place + 1 :]]
            score = sum(record.puzzle.valid for record in records), place >= 0, len(columns.names)
            sheets.append((score, _DelimitedSheet(dialect, place, columns)))
    if refusal and not any(score[0] for score, _ in sheets):
        raise refusal
    return max(sheets, key=lambda pair: pair[0])[1] if sheets else None


def _dialects(source: Source) -> list[_Dialect]:
    if stated := _SEPARATOR_LINE.match(source.head):
        marks = [mark for mark in stated[1] if mark not in '"\r ']
    elif source.options.format == "tsv":
        marks = ["\t"]
    else:
        marks = [mark for mark in _DELIMITERS if mark in source.head]
    top = source.head[:2000]
    return [_Dialect(mark, 0 < top.count(mark) == top.count(mark + " ")) for mark in marks or ","]


def _sample(source: Source, dialect: _Dialect) -> list[list[str]]:
    splitter = _Splitter(source, LineReader([source.head.encode()]), dialect)
    sample = [cells for _, cells in islice(splitter, header.SAMPLE_ROWS + 1)]
    return sample if source.is_whole or len(sample) < 3 else sample[:-1]


def _width(sample: list[list[str]]) -> int:
    return Counter(map(len, sample)).most_common(1)[0][0] if sample else 0


class _Broken(list[str]):
    """Stands for a line that cannot be split."""

    def __init__(self, line: str, cause: str) -> None:
        super().__init__([written(line)])
        self.cause = cause


class _Splitter:
    """Yields each row that is not empty, with the line on which it starts.

    A quote that is never closed costs only its own row, where `csv.reader` would swallow the rest.
    """

    def __init__(self, source: Source, lines: LineReader, dialect: _Dialect) -> None:
        if _SEPARATOR_LINE.match(source.head):
            next(lines)
        self.lines, self.dialect = lines, dialect
        self.ahead: deque[str] = deque()  # lines read in search of a closing quote, and put back
        self._stray_quotes = 0

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        return self

    def __next__(self) -> tuple[int, list[str]]:
        while True:
            line = self.ahead.popleft() if self.ahead else next(self.lines)
            number = self.lines.number - len(self.ahead)
            cells = self._cells(line)
            if not _is_empty_row(cells):
                return number, cells
            if not self.ahead:
                self.lines.skip_empty()

    def _cells(self, line: str) -> list[str]:
        if line.startswith(LINE_TOO_LONG):
            return _Broken("", LINE_TOO_LONG)
        if len(line) > MAX_PARTS and line.count(self.dialect.delimiter) > MAX_PARTS:
            return _Broken(line, f"the row is over the limit of {MAX_PARTS:,} cells")
        if '"' not in line and not self.dialect.padded:
            return line.rstrip("\r\n").split(self.dialect.delimiter)
        taken: list[str] = []
        try:
            return next(self.dialect.parse(self._from(line, taken)), [])
        except csv.Error:
            self.ahead.extendleft(reversed(taken))
        if not taken and line.count('"') % 2 == 0:
            # Something follows a closing quote, as a rule a space.
            return next(self.dialect.parse([line.rstrip("\r\n")], strict=False), [])
        self._stray_quotes += 1
        return _Broken(line, "a quote is never closed")

    def _from(self, line: str, taken: list[str]) -> Iterator[str]:
        yield line
        size = len(line)
        while size < MAX_LINE_BYTES // 2 and self._stray_quotes < _MAX_STRAY_QUOTES:
            following = self.ahead.popleft() if self.ahead else next(self.lines, None)
            if following is None:
                return
            taken.append(following)
            size += len(following) + 16
            yield following


def _columns_of(block: TextBlock, sheet: _DelimitedSheet) -> list[list[str]] | None:
    """The block's cells by column, or None unless each line is a whole row."""
    dialect, width = sheet.dialect, len(sheet.header.names)
    count, mark = len(block.lines), dialect.delimiter
    if count < bulk.MIN_RECORDS or len(block.text) > MAX_PARTS:
        return None
    if b'"' not in block.text and not dialect.padded and mark.isascii():
        others = bytes(set(range(256)) - {ord(mark), ord("\n")})
        if block.text.translate(None, others) != f"{mark * (width - 1)}\n".encode() * count:
            return None
        cells = block.text[:-1].decode().replace("\n", mark).split(mark)
    else:
        cells = []
        try:
            for row in dialect.parse(block.text[:-1].decode().split("\n")):
                if len(row) != width:
                    return None
                cells += row
        except csv.Error:
            return None
    return [cells[at::width] for at in range(width)] if len(cells) == count * width else None


def _is_empty_row(cells: list[str]) -> bool:
    if len(cells) == 1 and cells[0].startswith("```"):  # pasted from a chat or a README
        return True
    return not isinstance(cells, _Broken) and not "".join(cells).strip(" \t\x1a")
