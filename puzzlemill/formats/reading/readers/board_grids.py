"""Boards drawn a row a line: bare, under their size, or under a count."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from puzzlemill.formats.reading import boards, stacks
from puzzlemill.formats.reading.limits import LINE_TOO_LONG
from puzzlemill.formats.reading.readers import puzzle_lines
from puzzlemill.formats.reading.recognising import is_puzzle
from puzzlemill.formats.reading.record import Item, Record, build, invalid, repaired
from puzzlemill.formats.reading.source import Origin, Source
from puzzlemill.formats.reading.spelling import quoted
from puzzlemill.solvers.sliding.kind import MAX_BOARD_CELLS

Numbered = Iterable[tuple[int, str]]

_FRAME = str.maketrans(dict.fromkeys("[](){},;|│\"'\x1a", " "))
_RULE = re.compile(r"[-+=─-╿\s]*|```.*")
_LABEL = re.compile(r"[^\d\[]{1,100}[=:(]\s*(?=[\[({])")
_DIGIT_ROW = re.compile(r"[0-9xX_.*]{2,5}")
_SIZE = re.compile(r"(\d+) ?[x*] ?(\d+)", re.I)


def detect(source: Source) -> bool:
    if source.options.kind not in (None, "sliding") or _is_one_row(source):
        return False
    rows = list(_head_rows(source))
    if any("/" in word for row in rows for word in row.words):
        return False
    if puzzle_lines.is_mostly_sound(source):
        return False
    if any(_soundness(iter(rows), source)):
        return True
    # Nothing is sound. A row of a grid is short, or has tiles too high for a board of its own.
    rows = [row for row in rows if len(row.tiles) > 1]
    if any(line.count("[") > 2 or "],[" in line.replace(" ", "") for line in source.head_lines):
        return False
    partial = sum(len(row.tiles) < 4 or max(row.tiles) > len(row.tiles) + 1 for row in rows)
    return len(rows) > 1 and 2 * partial > len(rows)


def starts_soundly(source: Source) -> bool:
    return _soundness(_head_rows(source), source)[:1] == [True]


def read(source: Source) -> Iterator[Item]:
    source.detected("boards, with a row on each line")
    lines = source.plain_lines()
    numbered = ((lines.number, line) for line in lines.filled())
    return records(numbered, source, _has_digit_rows(source))


def records(lines: Numbered, origin: Origin, digit_rows: bool = False) -> Iterator[Record]:
    stack, found = stacks.Stack(_rows(lines, digit_rows, origin), origin.options.shape), 0
    for drawn in stack:
        found += 1
        yield _record(drawn, origin)
    origin.compare_count(stack.count, found)


def start_with_board(lines: Numbered, origin: Origin) -> bool:
    return _soundness(_rows(lines, False, origin.muted()), origin)[:1] == [True]


def _record(drawn: stacks.Drawn, origin: Origin) -> Record:
    text = "/".join(map(" ".join, drawn.rows))
    if LINE_TOO_LONG in text:
        return invalid("", drawn.line, LINE_TOO_LONG, "sliding")
    if len(drawn.rows) == 1:
        if is_puzzle(text) and len(drawn.rows[0]) > 8:
            return build(text, drawn.line, origin)
        return invalid(text, drawn.line, "a row of tiles stands alone", "sliding")
    record = build(drawn.rows, drawn.line, origin, {"kind": "sliding"})
    shape = len(drawn.rows), len(drawn.rows[0])
    if drawn.size not in (None, shape) and len(set(map(len, drawn.rows))) == 1:
        assert drawn.size
        said = "the lines above call for {}x{}, but the board is {}x{}".format(*drawn.size, *shape)
        if drawn.size != shape[::-1]:
            return invalid(text, drawn.line, said, "sliding")
        if record.puzzle.valid:
            return repaired(record, f"{said}, and was read as drawn", origin)
    return record if record.puzzle.valid else invalid(text, drawn.line, record.message, "sliding")


def _rows(lines: Numbered, digit_rows: bool, origin: Origin) -> Iterator[stacks.Row]:
    last, width = -1, 0
    for number, line in lines:
        text, _, comment = line.partition("#")
        if comment:
            origin.add_comment(comment)
        if label := _LABEL.match(text):
            text = text[label.end() :]
        words = text.translate(_FRAME).split(maxsplit=MAX_BOARD_CELLS)
        if not words or _RULE.fullmatch(" ".join(words)):
            continue
        if digit_rows and len(words) == 1 and _DIGIT_ROW.fullmatch(words[0]):
            words = list(words[0])
        elif len(words) == 1 and (size := _SIZE.fullmatch(words[0])):
            words = list(size.groups())
        row = stacks.row_of(number, words, number > last + 1)
        in_place_of_row = len(words) == width and not row.after_gap and ":" not in text
        if _is_title(row, text) and not in_place_of_row:
            origin.add_comment(text)
            origin.remark("title", f"skipped {quoted(line)}, which is no row of tiles", number)
        else:
            last, width = number, len(words)
            yield row


def _is_title(row: stacks.Row, text: str) -> bool:
    if text == LINE_TOO_LONG or row.tiles[0] >= 0:
        return False
    return 2 * row.tiles.count(-1) >= len(row.tiles) and any(map(str.isalpha, text[:200]))


def _head_rows(source: Source) -> Iterator[stacks.Row]:
    return _rows(enumerate(source.head_lines, 1), _has_digit_rows(source), source.muted())


def _soundness(rows: Iterator[stacks.Row], origin: Origin) -> list[bool]:
    """Which of the first boards are sound."""
    stack = islice(stacks.Stack(rows, origin.options.shape), 5)
    return [len(drawn.rows) > 1 and boards.are_rows_of_board(drawn.rows) for drawn in stack]


def _has_digit_rows(source: Source) -> bool:
    """As in `283`, `104`, `765`."""
    lines = source.head_lines
    return 2 * sum(bool(_DIGIT_ROW.fullmatch(line)) for line in lines) > len(lines)


def _is_one_row(source: Source) -> bool:
    return source.options.shape is not None and source.options.shape[0] == 1
