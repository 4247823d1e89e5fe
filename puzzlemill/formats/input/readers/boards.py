"""Sliding boards drawn with a row on each line: bare, under their size, or under a count."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, permutations

from puzzlemill.formats.input import pairs
from puzzlemill.formats.input.limits import LINE_TOO_LONG
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.readers import board_styles, puzzle_lines
from puzzlemill.formats.input.readers.board_runs import DrawnBoard, Runs, TileRow
from puzzlemill.formats.input.readers.board_styles import Numbered, Style
from puzzlemill.formats.input.recognition import is_puzzle, is_unusual_pair, unusual_goal
from puzzlemill.formats.input.records import (
    Item,
    Record,
    from_puzzle,
    invalid,
    repaired,
    with_goal,
)
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.literals import Size, plain, quoted, written
from puzzlemill.solvers.sliding import parser
from puzzlemill.solvers.sliding.goals import tiles_of
from puzzlemill.solvers.sliding.kind import Sliding

_FRAME = str.maketrans(dict.fromkeys("[](){},;|│\"'\x1a", " "))
_BORDER = re.compile(r"[-+=─-╿\s]*|```.*")
_LABEL = re.compile(r"[^\d\[]{1,100}[=:(]\s*(?=[\[({])")
_DIGIT_ROW = re.compile(r"[0-9xX_.*]{2,5}")
_WITH_ANY = re.compile(r"(?=.*\?)[0-9xX_.*?]{2,200}")
_SIZE = re.compile(r"(\d+) ?[x*] ?(\d+)", re.I)
_WORD = re.compile(r"[^\W\d_]{3}")
_HEAD_LINES, _HEAD_CHARACTERS = 60, 8000  # in which a style is looked for
_MAX_SLIP = 3  # rows that a broken board may have too many or too few


def detect(source: Source) -> bool:
    shape = source.options.shape
    if source.options.kind not in (None, Sliding.name) or (shape and shape[0] == 1):
        return False
    if _style(head := _head(source), source) or any(_unusual_validity(head, source)):
        return True
    if puzzle_lines.is_mostly_valid(source):
        return False
    rows = list(_head_rows(source))
    if any("/" in word for row in rows for word in row.words):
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
    is_valid = _validity(_head_rows(source), source)[:1] == [True]
    head = _head(source)
    return is_valid or _unusual_validity(head, source)[:1] == [True] or bool(_style(head, source))


def read(source: Source) -> Iterator[Item]:
    source.detected("boards, with a row on each line")
    lines = source.plain_lines()
    numbered = ((lines.number, line) for line in lines.filled(stripped=False))
    return read_lines(numbered, _head(source), source)


def read_lines(lines: Numbered, head: list[tuple[int, str]], origin: Origin) -> Iterator[Record]:
    """`head` is the first of these lines."""
    style, headings = _style(head, origin) or Style(), deque[int]()
    texts = [line.strip() for _, line in head]
    lines, styles = style.rewritten(lines), deque([style])
    if style.cells:
        lines = board_styles.without_later_homes(lines, styles)
    stack = _cutter(lines, head, origin, headings)
    records: Iterator[Record] = (_record(drawn, origin) for drawn in stack)
    if style.blank or style.full_row:
        blank = quoted(style.blank) if style.blank else "a gap"
        origin.remark_once(f"{blank} is read as the blank")
    if style.cells:
        records = (_with_home(record, styles, origin) for record in records)
    if pairs.has_headings(texts):
        records = pairs.under_headings(records, headings, origin)
    first = list(islice(records, 1))  # only then is a count told from a size
    yield from pairs.under_count(chain(first, records), stack.count, origin)
    if headings and not pairs.has_headings(texts) and not origin.options.pairs:
        origin.remark("late goal", pairs.LATE_HEADING, headings[0])


def _cutter(
    lines: Numbered, head: list[tuple[int, str]], origin: Origin, headings: deque[int] | None = None
) -> "_Stack | Runs":
    """What cuts these lines into boards. That depends on whether their goal is an unusual one."""
    if origin.options._is_goal:
        return _runs(lines, head, None, origin, headings)
    if cells := _cells_of_unusual_goal(head, origin):
        shape = origin.options.shape
        return _runs(lines, head, shape[0] * shape[1] if shape else cells, origin, headings)
    digit_rows = _has_digit_rows([line.strip() for _, line in head])
    return _Stack(_rows(lines, digit_rows, origin, headings), origin.options.shape)


def _runs(
    lines: Numbered,
    head: list[tuple[int, str]],
    cells: int | None,
    origin: Origin,
    headings: deque[int] | None = None,
) -> Runs:
    digit_rows = _has_digit_rows([line.strip().replace("?", "1") for _, line in head])
    spaced = ((at, " ".join(line) if _WITH_ANY.fullmatch(line) else line) for at, line in lines)
    return Runs(_rows(spaced, digit_rows, origin, headings), cells)


def _cells_of_unusual_goal(head: list[tuple[int, str]], origin: Origin) -> int:
    """Of the goal that the options give, or that stands beside a board at the top. Otherwise 0."""
    if goal := origin.options.unusual_goal:
        return len(tiles_of(goal))
    has_headings = pairs.has_headings(line.strip() for _, line in head)
    for cells in (None, 0) if has_headings or origin.options.pairs else ():
        shape = origin.options.shape
        cut = shape[0] * shape[1] if shape else cells
        drawn = _runs(Style().rewritten(head), head, cut, origin.muted())
        boards = [board.rows for board in drawn if len(board.rows) > 1]
        beside = list(zip(boards[::2], boards[1::2], strict=False))
        for start, goal_rows in permutations(boards[:8], 2) if has_headings else beside:
            if is_unusual_pair(start, goal_rows):
                return sum(map(len, start))
    return 0


def _unusual_validity(head: list[tuple[int, str]], origin: Origin) -> list[bool]:
    """Which of the first boards have rows and are valid, if they are under an unusual goal."""
    cutter = _cutter(Style().rewritten(head), head, origin.muted())
    if not isinstance(cutter, Runs):
        return []
    goal = origin.options.unusual_goal
    return [
        len(drawn.rows) > 1
        and bool(is_puzzle(drawn.rows, goal) or (not goal and unusual_goal(drawn.rows)))
        for drawn in islice(cutter, 5)
    ]


def _with_home(record: Record, styles: deque[Style], origin: Origin) -> Record:
    """Under the goal of the nearest header above it."""
    while len(styles) > 1 and styles[1].header_end < record.line:
        styles.popleft()
    return with_goal(record, styles[0].goal, origin, "the blank's home that the header gives")


def start_with_board(head: list[tuple[int, str]], origin: Origin) -> bool:
    rows = _rows(Style().rewritten(head), False, origin.muted())
    firsts = _validity(rows, origin)[:1] + _unusual_validity(head, origin)[:1]
    return any(firsts) or bool(_style(head, origin))


def _head(source: Source) -> list[tuple[int, str]]:
    lines = re.split(r"\r\n?|\n", plain(source.head[:_HEAD_CHARACTERS]))
    return [(at, line) for at, line in enumerate(lines, 1) if line.strip()][:_HEAD_LINES]


def _style(head: list[tuple[int, str]], origin: Origin) -> Style | None:
    """The first of the suggested styles under which the file begins with a valid board."""
    for style in () if origin.options._is_goal else board_styles.suggested(head):
        trial = origin.muted()
        drawn = list(islice(_cutter(style.rewritten(head), head, trial), 2))
        if not drawn or not (board := _record(drawn[0], trial).puzzle).valid:
            continue
        if not style.cells:
            if len(drawn[0].rows) > 1:
                return style
        # A count above a size looks like a header with the blank's home, but has more boards.
        elif board.rows * board.cols == style.cells and (style.home != board.rows or not drawn[1:]):
            return style
    return None


def _record(drawn: DrawnBoard, origin: Origin) -> Record:
    text = "/".join(map(" ".join, drawn.rows))
    if LINE_TOO_LONG in text:
        return invalid("", drawn.line, LINE_TOO_LONG, Sliding.name)
    if drawn.fault:
        return invalid(text, drawn.line, drawn.fault, Sliding.name)
    if len(drawn.rows) == 1:
        if is_puzzle(text, origin.options.unusual_goal) and len(drawn.rows[0]) > 8:
            return from_puzzle(text, drawn.line, origin)
        return invalid(text, drawn.line, "a row of tiles stands alone", Sliding.name)
    record = from_puzzle(drawn.rows, drawn.line, origin, {"kind": Sliding.name})
    shape = len(drawn.rows), len(drawn.rows[0])
    if drawn.size and drawn.size != shape and len(set(map(len, drawn.rows))) == 1:
        said = "the lines above call for {}x{}, but the board is {}x{}".format(*drawn.size, *shape)
        if drawn.size != shape[::-1]:
            return invalid(text, drawn.line, said, Sliding.name)
        if record.puzzle.valid:
            return repaired(record, f"{said}, and was read as drawn", origin)
        record = record._replace(pending=None)
    pending = record.pending and record.pending._replace(as_written=written(text))
    if not record.puzzle.valid:
        record = invalid(text, drawn.line, record.message, Sliding.name)
    return record._replace(pending=pending) if pending else record


def _rows(
    lines: Numbered, digit_rows: bool, origin: Origin, goal_headings: deque[int] | None = None
) -> Iterator[TileRow]:
    last, width = -1, 0
    for number, line in lines:
        text, _, comment = line.partition("#")
        if comment:
            origin.add_comment(comment)
        is_goal_heading = pairs.GOAL_HEADING.match(text)
        if is_goal_heading and goal_headings is not None:
            goal_headings.append(number)
        if label := _LABEL.match(text):
            text = text[label.end() :]
        words = text.translate(_FRAME).split(maxsplit=parser.MAX_BOARD_CELLS)
        if not words or _BORDER.fullmatch(" ".join(words)):
            continue
        if digit_rows and len(words) == 1 and _DIGIT_ROW.fullmatch(words[0]):
            words = list(words[0])
        elif len(words) == 1 and (size := _SIZE.fullmatch(words[0])):
            words = list(size.groups())
        row = TileRow(number, words, list(map(parser.tile_or_stray, words)), number > last + 1)
        if -1 in row.tiles and text != LINE_TOO_LONG:
            if 1 < row.tiles.index(-1) == width and _WORD.search(words[width]):
                origin.remark("title", f"skipped the words that end {quoted(line)}", number)
                row = row._replace(words=words[:width], tiles=row.tiles[:width])
            elif _is_title(row, text, width):
                origin.add_comment(text)
                said = f"skipped {quoted(written(line))}, which is no row of tiles"
                if not is_goal_heading:
                    origin.remark("title", said, number)
                continue
        last, width = number, len(row.words)
        yield row


def _is_title(row: TileRow, text: str, width: int) -> bool:
    """Single letters in the place of a row are a damaged row."""
    if 2 * row.tiles.count(-1) < len(row.tiles):
        return False
    if _WORD.search(text, 0, 200):
        return True
    in_place_of_row = len(row.words) == width and not row.after_gap and ":" not in text
    return row.tiles[0] < 0 and not in_place_of_row and any(map(str.isalpha, text[:200]))


def _head_rows(source: Source) -> Iterator[TileRow]:
    lines = source.head_lines
    return _rows(enumerate(lines, 1), _has_digit_rows(lines), source.muted())


def _validity(rows: Iterator[TileRow], origin: Origin) -> list[bool]:
    """Which of the first boards are valid."""
    stack = islice(_Stack(rows, origin.options.shape), 5)
    return [_is_board(drawn.rows) for drawn in stack]


def _is_board(rows: list[list[str]]) -> bool:
    tiles = [parser.tile_or_stray(word) for row in rows for word in row]
    return len(rows) > 1 and len(set(map(len, rows))) == 1 and parser.is_board(tiles)


def _has_digit_rows(lines: list[str]) -> bool:
    """Whether most rows are written without spaces, as in `283`, `104`, `765`."""
    lines = [line for line in lines if not _WORD.search(line, 0, 200)]
    return 2 * sum(bool(_DIGIT_ROW.fullmatch(line)) for line in lines) > len(lines)


class _Stack:
    """Cuts rows of tiles, one under another, into boards.

    Empty lines cannot be trusted, since some files have none and some have one after every row. A
    valid board shows its own end, because the next row repeats a tile. After a broken board,
    reading resumes where a valid one begins. `at` is a place among the rows not yet taken.
    """

    def __init__(self, rows: Iterator[TileRow], shape: Size | None) -> None:
        self.count: int | None = None  # as stated at the top
        self._rows, self._shape = rows, shape
        self._ahead: list[TileRow] = []
        self._has_sizes = True  # until a board has none
        self._last = shape  # of the last valid board

    def __iter__(self) -> Iterator[DrawnBoard]:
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
            yield DrawnBoard(line, size, rows)

    def _top_number(self) -> TileRow | None:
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

    def _is_flat_board(self, row: TileRow) -> bool:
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

    def _row(self, at: int) -> TileRow | None:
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
