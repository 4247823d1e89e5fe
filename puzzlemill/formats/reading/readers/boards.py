"""Sliding boards drawn with a row on each line: bare, under their size, or under a count."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from puzzlemill.formats.reading.limits import LINE_TOO_LONG
from puzzlemill.formats.reading.origin import Origin
from puzzlemill.formats.reading.readers import puzzle_lines
from puzzlemill.formats.reading.recognition import is_puzzle
from puzzlemill.formats.reading.records import Item, Record, from_puzzle, invalid, repaired
from puzzlemill.formats.reading.text import Source
from puzzlemill.solvers.literals import Size, quoted
from puzzlemill.solvers.sliding import parser
from puzzlemill.solvers.sliding.kind import Sliding

Numbered = Iterable[tuple[int, str]]

_FRAME = str.maketrans(dict.fromkeys("[](){},;|│\"'\x1a", " "))
_BORDER = re.compile(r"[-+=─-╿\s]*|```.*")
_LABEL = re.compile(r"[^\d\[]{1,100}[=:(]\s*(?=[\[({])")
_DIGIT_ROW = re.compile(r"[0-9xX_.*]{2,5}")
_SIZE = re.compile(r"(\d+) ?[x*] ?(\d+)", re.I)
_MAX_SLIP = 3  # rows that a broken board may have too many or too few


class _TileRow(NamedTuple):
    line: int
    words: list[str]
    tiles: list[int]  # -1 for a word that is no tile
    after_gap: bool  # whether an empty line is above it


class _DrawnBoard(NamedTuple):
    line: int
    size: Size | None  # as stated, or as the board just above has it
    rows: list[list[str]]


def detect(source: Source) -> bool:
    if source.options.kind not in (None, Sliding.name) or _is_one_row(source):
        return False
    rows = list(_head_rows(source))
    if any("/" in word for row in rows for word in row.words):
        return False
    if puzzle_lines.is_mostly_valid(source):
        return False
    if any(_validity(iter(rows), source)):
        return True
    # No board is valid. Lines are still rows if they are short, or have tiles too high for a
    # board of their own length.
    rows = [row for row in rows if len(row.tiles) > 1]
    if any(line.count("[") > 2 or "],[" in line.replace(" ", "") for line in source.head_lines):
        return False
    partial = sum(len(row.tiles) < 4 or max(row.tiles) > len(row.tiles) + 1 for row in rows)
    return len(rows) > 1 and 2 * partial > len(rows)


def starts_with_puzzles(source: Source) -> bool:
    return _validity(_head_rows(source), source)[:1] == [True]


def read(source: Source) -> Iterator[Item]:
    source.detected("boards, with a row on each line")
    lines = source.plain_lines()
    numbered = ((lines.number, line) for line in lines.filled())
    return read_lines(numbered, source, _has_digit_rows(source))


def read_lines(lines: Numbered, origin: Origin, digit_rows: bool = False) -> Iterator[Record]:
    stack, found = _Stack(_rows(lines, digit_rows, origin), origin.options.shape), 0
    for drawn in stack:
        found += 1
        yield _record(drawn, origin)
    origin.compare_count(stack.count, found)


def start_with_board(lines: Numbered, origin: Origin) -> bool:
    return _validity(_rows(lines, False, origin.muted()), origin)[:1] == [True]


def _record(drawn: _DrawnBoard, origin: Origin) -> Record:
    text = "/".join(map(" ".join, drawn.rows))
    if LINE_TOO_LONG in text:
        return invalid("", drawn.line, LINE_TOO_LONG, Sliding.name)
    if len(drawn.rows) == 1:
        if is_puzzle(text) and len(drawn.rows[0]) > 8:
            return from_puzzle(text, drawn.line, origin)
        return invalid(text, drawn.line, "a row of tiles stands alone", Sliding.name)
    record = from_puzzle(drawn.rows, drawn.line, origin, {"kind": Sliding.name})
    shape = len(drawn.rows), len(drawn.rows[0])
    if drawn.size not in (None, shape) and len(set(map(len, drawn.rows))) == 1:
        assert drawn.size
        said = "the lines above call for {}x{}, but the board is {}x{}".format(*drawn.size, *shape)
        if drawn.size != shape[::-1]:
            return invalid(text, drawn.line, said, Sliding.name)
        if record.puzzle.valid:
            return repaired(record, f"{said}, and was read as drawn", origin)
    return (
        record if record.puzzle.valid else invalid(text, drawn.line, record.message, Sliding.name)
    )


def _rows(lines: Numbered, digit_rows: bool, origin: Origin) -> Iterator[_TileRow]:
    last, width = -1, 0
    for number, line in lines:
        text, _, comment = line.partition("#")
        if comment:
            origin.add_comment(comment)
        if label := _LABEL.match(text):
            text = text[label.end() :]
        words = text.translate(_FRAME).split(maxsplit=parser.MAX_BOARD_CELLS)
        if not words or _BORDER.fullmatch(" ".join(words)):
            continue
        if digit_rows and len(words) == 1 and _DIGIT_ROW.fullmatch(words[0]):
            words = list(words[0])
        elif len(words) == 1 and (size := _SIZE.fullmatch(words[0])):
            words = list(size.groups())
        row = _TileRow(number, words, list(map(parser.tile_or_stray, words)), number > last + 1)
        in_place_of_row = len(words) == width and not row.after_gap and ":" not in text
        if _is_title(row, text) and not in_place_of_row:
            origin.add_comment(text)
            origin.remark("title", f"skipped {quoted(line)}, which is no row of tiles", number)
        else:
            last, width = number, len(words)
            yield row


def _is_title(row: _TileRow, text: str) -> bool:
    if text == LINE_TOO_LONG or row.tiles[0] >= 0:
        return False
    return 2 * row.tiles.count(-1) >= len(row.tiles) and any(map(str.isalpha, text[:200]))


def _head_rows(source: Source) -> Iterator[_TileRow]:
    return _rows(enumerate(source.head_lines, 1), _has_digit_rows(source), source.muted())


def _validity(rows: Iterator[_TileRow], origin: Origin) -> list[bool]:
    """Which of the first boards are valid."""
    stack = islice(_Stack(rows, origin.options.shape), 5)
    return [len(drawn.rows) > 1 and _is_board(drawn.rows) for drawn in stack]


def _has_digit_rows(source: Source) -> bool:
    """Whether most rows are written without spaces, as in `283`, `104`, `765`."""
    lines = source.head_lines
    return 2 * sum(bool(_DIGIT_ROW.fullmatch(line)) for line in lines) > len(lines)


def _is_one_row(source: Source) -> bool:
    return source.options.shape is not None and source.options.shape[0] == 1


def _is_board(rows: list[list[str]]) -> bool:
    even = len(set(map(len, rows))) == 1
    return even and parser.is_board([parser.tile_or_stray(word) for row in rows for word in row])


class _Stack:
    """Cuts rows of tiles, one under another, into boards.

    Empty lines cannot be trusted, since some files have none and some have one after every row. A
    valid board shows its own end, because the next row repeats a tile. After a broken board,
    reading resumes where a valid one begins. `at` is a place among the rows not yet taken.
    """

    def __init__(self, rows: Iterator[_TileRow], shape: Size | None) -> None:
        self.count: int | None = None  # as stated at the top
        self._rows, self._shape = rows, shape
        self._ahead: list[_TileRow] = []
        self._has_sizes = True  # until a board has none
        self._last = shape  # of the last valid board

    def __iter__(self) -> Iterator[_DrawnBoard]:
        lone = self._top_number()
        while first := self._row(0):
            if first.words == ["0"] and not self._row(1):
                return  # an end mark
            size = self._size_at(0)
            self._has_sizes = size is not None
            del self._ahead[: size is not None]
            last, line = self._last, first.line
            rows = self._take(self._height(size))
            if last and not (size or first.after_gap) and len(rows) != len(rows[0]) == last[1]:
                size = last  # with nothing between them, a change of height is a lost row
            if lone and not self._row(0) and lone.tiles != [1] and not (size or self._shape):
                self.count, size, line = None, (lone.tiles[0],) * 2, lone.line
            lone = None
            yield _DrawnBoard(line, size, rows)

    def _top_number(self) -> _TileRow | None:
        """Takes a lone number at the top: the count, or the size if only one board follows."""
        first = self._row(0)
        if not first or len(first.tiles) != 1 or first.tiles[0] < 0 or not self._row(1):
            return None
        if self._shape and self._shape[1] == 1:
            return None
        side = self._size_at(0)
        if side and self._size_at(1 + side[0]):
            return None  # each board has its size
        self.count = first.tiles[0]
        self._ahead[1] = self._ahead[1]._replace(after_gap=True)
        return self._ahead.pop(0)

    def _size_at(self, at: int) -> Size | None:
        """The size that this row states, if it is a line of one or two numbers above a board."""
        row, below = self._row(at), self._row(at + 1)
        if not row or not below or len(row.tiles) > 2 or min(row.tiles) < 2:
            return None
        rows, cols, width = row.tiles[0], row.tiles[-1], len(below.tiles)
        valid = self._board_at(at + 1)
        if len(row.tiles) == 2 == width and self._board_at(at):
            fits = False
        elif valid and sorted((valid, width)) == sorted((rows, cols)):
            fits = True
        elif not self._has_sizes:  # more likely a row that has lost tiles
            fits = False
        elif len(row.tiles) == 1:
            fits = width > 1 and (abs(width - cols) < 2 or valid > 0)
        else:
            fits = (
                width > 2 and width in (rows, cols) and (at == 0 or row.after_gap or rows == cols)
            )
        return (rows, cols) if fits else None

    def _height(self, size: Size | None) -> int:
        """How many rows belong to the board that comes next, be it valid or broken."""
        first = self._ahead[0]
        width, valid = len(first.tiles), self._board_at(0)
        if not valid and self._is_flat_board(first):
            return 1
        known = size or self._last
        usual = known[0] if known and (size or abs(known[1] - width) < 2) else max(width, 2)
        if size and size[1] != width == size[0]:
            usual = size[1]
        if valid and (valid == usual or self._is_start(valid, valid) or self._is_gap(valid)):
            if valid > 2 and self._is_stray(valid):
                return valid + 1
            if self._borrows_a_row(valid):
                return valid - 1
            self._last = self._shape or (valid, width)
            return valid
        usual = min(usual, parser.MAX_BOARD_CELLS // width + 1)
        slips = sorted(range(-_MAX_SLIP, _MAX_SLIP + 1), key=abs)
        heights = [usual + slip for slip in slips if 0 < usual + slip < 2 * usual]
        heights = [height for height in heights if self._row(height - 1)]
        starts = [height for height in heights if self._is_start(height, usual)]
        gaps = [height for height in heights if self._is_gap(height)]
        if gaps and min(gaps) in starts:
            return min(gaps)
        if usual in starts:
            # Rows of two boards may make one by chance, but then no board follows it.
            confirmed = (height for height in starts if self._is_start(height + usual, usual))
            return next(confirmed, usual)
        squares = (at for at in range(1, usual - _MAX_SLIP) if self._is_start(at, 0))
        return next(chain(squares, gaps, starts), usual)

    def _borrows_a_row(self, height: int) -> bool:
        """A board that has lost a row may, by chance, be made whole by the next board's first."""
        apart = height > 2 and self._is_gap(height - 1) and not self._is_start(height, height)
        return apart and self._board_at(height - 1) == height

    def _is_flat_board(self, row: _TileRow) -> bool:
        below = self._row(1)
        is_long = below is None or len(row.tiles) > 2 * len(below.tiles)
        return is_long and len(row.tiles) > 8 and parser.is_board(row.tiles)

    def _is_stray(self, at: int) -> bool:
        """Whether this row is one too many for the board above, which stands apart."""
        row = self._row(at)
        if not row or row.after_gap or len(row.tiles) < 2 or not self._ahead[0].after_gap:
            return False
        return not self._is_start(at, at) and (not self._row(at + 1) or self._is_gap(at + 1))

    def _is_start(self, at: int, height: int) -> bool:
        """Whether the file ends here, or a board begins that is square or of this height."""
        if not self._row(at) or self._size_at(at):
            return True
        valid = self._board_at(at)
        return valid > 0 and valid in (height, len(self._ahead[at].tiles))

    def _is_gap(self, at: int) -> bool:
        """Whether an empty line is above this row, but not above the row before as well."""
        row = self._row(at)
        return row is not None and row.after_gap and not (at > 1 and self._ahead[at - 1].after_gap)

    def _board_at(self, at: int) -> int:
        """The height of the valid board that starts here, or 0."""
        seen: set[int] = set()
        height = valid = high = 0
        while (row := self._row(at + height)) and len(seen) < parser.MAX_BOARD_CELLS:
            width = len(self._ahead[at].tiles)
            seen.update(row.tiles)
            height += 1
            if len(row.tiles) != width or len(seen) != height * width or -1 in seen:
                break
            high = max(high, *row.tiles)
            if height > 1 and high == len(seen) - (0 in seen):
                valid = height
        return valid

    def _row(self, at: int) -> _TileRow | None:
        while at >= len(self._ahead):
            row = next(self._rows, None)
            if row is None:
                return None
            self._ahead.append(row)
        return self._ahead[at]

    def _take(self, height: int) -> list[list[str]]:
        self._row(height - 1)
        rows = [row.words for row in self._ahead[:height]]
        del self._ahead[:height]
        return rows
