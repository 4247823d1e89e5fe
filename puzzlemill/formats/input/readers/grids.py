"""Mirrors and mazes as judges write them: a header `n m` or `N M T`, and then the rows.

Grids without headers are read here too. Where a header and its rows disagree, the grid is
repaired with a warning if that loses no cell, and is invalid otherwise.
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import cast

import numpy as np

from puzzlemill.formats.input import bulk
from puzzlemill.formats.input.limits import (
    BLOCK_RECORDS,
    LINE_TOO_LONG,
    MAX_SKIPPED_BYTES,
    MEGABYTE,
    Unreadable,
)
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.recognition import is_puzzle, kind_of
from puzzlemill.formats.input.records import (
    Item,
    Record,
    count_of,
    invalid,
    repaired,
    rule_value,
    with_rules,
)
from puzzlemill.formats.input.text import LineReader, Source
from puzzlemill.solvers import grid_kind
from puzzlemill.solvers.columns import NEWLINE, Array, Labels, Texts
from puzzlemill.solvers.grid_kind import GridKind
from puzzlemill.solvers.kinds import KINDS, MAX_GRID_CELLS
from puzzlemill.solvers.literals import Fault, Size, quoted
from puzzlemill.solvers.maze.kind import TIME, Maze
from puzzlemill.solvers.mirrors.kind import Mirrors
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import parser
from puzzlemill.worker.records import Records

_HEADER = re.compile(r"(-?\d{1,30})[\s,;]+(-?\d{1,30})(?:[\s,;]+(-?\d\S{0,60}?))?[\s,;]*", re.A)
_DIGIT = re.compile(rb"[0-9]")
_FENCE = re.compile("```.*")
_COST_OF_A_RUN = 100  # counted as bytes skipped, so that many short runs reach the limit too
_PLURALS = {Maze.name: "mazes", Mirrors.name: "grids of mirrors"}

# A line of numbers begins a grid. A row with a stray digit in it is still a row.
_NUMBERS = re.compile(r"[-+]?\d+(\.0)?([\s,;]++[-+]?\w[\w.+]*+){0,999}+[\s,;]*+", re.A)
# The second form is for mazes with other letters for the start and the door.
_ROW = re.compile(r"[.#SDXsdx\s,]+|(?=.*[.#]{2}|[A-Z][.#]|[.#][A-Z])[.#X ]*+([A-Z@][.#X ]*+){1,2}")
_GAP = re.compile(r"\n[ \t]*\n")

_SIDE = rb"[1-9][0-9]{0,3}"
_FORMS = {
    Maze.name: (rb"%b %b [0-9]{1,18}" % (_SIDE, _SIDE), rb"[.XSD]"),
    Mirrors.name: (rb"%b %b" % (_SIDE, _SIDE), rb"[.#]"),
}
# A run of grids, each known to be whole since a header follows it.
_RUNS = {
    kind: re.compile(rb"(?:%b\r?\n(?:%b++\r?\n)++(?:\r?\n)*+(?=%b\r?\n))*+" % (head, cell, head))
    for kind, (head, cell) in _FORMS.items()
}
_HEADERS_ONLY = bytes.maketrans(b".#XSD", b"     ")
_SLASH = ord("/")


def detect(source: Source) -> bool:
    lines = source.head_lines
    first = next((at for at, line in enumerate(lines[:12]) if _HEADER.fullmatch(line)), None)
    if first is None:
        return _is_bare(source)
    rows = list(takewhile(lambda line: not _NUMBERS.fullmatch(line), lines[first + 1 :]))
    sides = _HEADER.fullmatch(lines[first])
    assert sides
    if any(_NUMBERS.fullmatch(line) and not line.isdigit() for line in lines[:first]):
        return False
    if source.options.kind is not None:
        return source.options.kind in _PLURALS
    if not rows:
        huge = int(sides[1]) * int(sides[2]) > parser.MAX_BOARD_CELLS and len(lines) == 1
        # A board as a string of digits may have a label, or a space for its blank.
        huge = huge and not any(map(is_puzzle, [lines[first], *sides.groups()]))
        has_maze = any(_ROW.fullmatch(line) and ("S" in line or "D" in line) for line in lines)
        return huge or has_maze or lines[first].split() == ["0"] * 3
    # A comment in a file of boards may be a row of #, but not of just the header's length.
    lengths = () if sides[3] else (int(sides[1]), int(sides[2]))
    is_only_grid = len(rows) == len(lines) - first - 1
    return any(
        isinstance(kind_of(row), GridKind)
        and (row[0] != "#" or bool(_ROW.fullmatch(row)))
        and (row.strip("# ") != "" or is_only_grid or len(row.replace(" ", "")) in lengths)
        for row in rows
    )


def read(source: Source) -> Iterator[Item]:
    if _is_bare(source):
        source.detected("bare grids, with an empty line between them")
        yield from _read_bare(source)
        return
    lines = source.plain_lines()
    count, header = _preamble(lines, source)
    found = 0
    while header is not None:
        number = lines.number
        if re.fullmatch(r"0([\s,;]+0){1,2}[\s,;]*", header):
            if any(not line.startswith("```") for line in lines.filled()):
                said = f"this follows the end mark {header}, and is not read"
                source.remark("end", said, lines.number)
            break
        drawing, following = _body(lines, header, number)
        found += 1
        yield _record(header, drawing, number, source)
        del drawing
        header = following
        kind = Maze.name if header and header.count(" ") == 2 else Mirrors.name
        if header and source.options.kind in (None, kind) and lines.step_back():
            for item in _read_run(lines, kind, source):
                source.detected(_PLURALS[kind])
                found += count_of(item)
                yield item
            header = next(lines).strip(" \t\r\n\x1a")
    source.compare_count(count, found)


def _preamble(lines: LineReader, source: Source) -> tuple[int | None, str | None]:
    """The count, if there is one, and the first header."""
    count = None
    for line in lines.filled():
        if count is None and line.isascii() and line.isdigit() and len(line) < 13:
            count = int(line)
        elif _NUMBERS.fullmatch(line):
            return count, line
        elif _ROW.fullmatch(line) or line == LINE_TOO_LONG:
            raise Unreadable("the first grid has no header `n m` or `N M T`", lines.number)
        elif not line.startswith("```"):
            source.remark("title", f"skipped the title {quoted(line)}", lines.number)
    return count, None


def _body(lines: LineReader, header: str, number: int) -> tuple[str | Fault, str | None]:
    """The drawing under a header, and the next header. Too big a drawing is not kept."""
    fault, sides = _too_big(header), _HEADER.fullmatch(header)
    # What is kept under a header: its cells, and enough more to name a fault.
    room = MEGABYTE + (2 * abs(int(sides[1]) * int(sides[2])) if sides else 0)
    parts: list[str] = []
    skipped = 0
    for text in _until_header(lines):
        if isinstance(text, str):
            return fault or "/".join(parts), text
        if fault:
            if (skipped := skipped + len(text) + _COST_OF_A_RUN) > MAX_SKIPPED_BYTES // 4:
                raise Unreadable(str(fault), number)
        elif text.startswith(LINE_TOO_LONG.encode()):
            fault = Fault(LINE_TOO_LONG)
        elif part := grid_kind.from_lines(_FENCE.sub("", text.decode())):
            parts.append(part)
            if (room := room - len(part) - 1) < 0:
                fault = Fault(f"the header says {quoted(header)}, but far more cells follow")
    return fault or "/".join(parts), None


def _until_header(lines: LineReader) -> Iterator[bytes | str]:
    """Runs of rows as bytes, and then the next header as text, if there is one."""
    while True:
        yield from lines.until(_DIGIT)
        line = next(lines, None)
        if line is None:
            return
        stripped = line.strip(" \t\r\n\x1a")
        yield stripped if _NUMBERS.fullmatch(stripped) else line.encode()


def _too_big(header: str) -> Fault | None:
    sides = _HEADER.fullmatch(header)
    if sides and int(sides[1]) * int(sides[2]) > MAX_GRID_CELLS:
        return Fault(f"the header says {sides[1]}x{sides[2]}: {grid_kind.TOO_BIG}")
    return None


def _record(header: str, drawing: str | Fault, line: int, source: Origin) -> Record:
    sides = _HEADER.fullmatch(header)
    kind = source.options.kind or (Maze.name if sides and sides[3] else "")
    if isinstance(drawing, Fault):
        return invalid(header, line, drawing, kind or Mirrors.name)
    kind = kind or _kind_of_grid(drawing)
    source.detected(_PLURALS.get(kind, "grids"))
    try:
        if sides is None or (sides[3] and kind == Mirrors.name) or kind not in _PLURALS:
            raise Fault(
                f"the header {quoted(header)} is not `n m` for mirrors or `N M T` for a maze"
            )
        fitted, warning = _fitted(kind, drawing, (int(sides[1]), int(sides[2])), source)
        record = _grid(kind, fitted, line, source, sides[3])
    except Fault as fault:
        return invalid(drawing or header, line, fault, kind)
    return repaired(record, warning, source) if warning else record


def _grid(kind: str, drawing: str, line: int, origin: Origin, time: str | None = None) -> Record:
    parsed = cast(GridKind, KINDS[kind]).read(drawing, origin.remark_once)
    return with_rules(KINDS[kind], parsed, line, origin, {TIME.name: time})


def _fitted(kind: str, drawing: str, size: Size, origin: Origin) -> tuple[str, str]:
    """The drawing in the header's shape, and a warning if that took a repair."""
    (rows, cols), shape = size, grid_kind.shape_of(drawing)
    if shape == size:
        return drawing, ""
    said = f"the header says {rows}x{cols}"
    if not drawing:
        raise Fault(f"{said}, but no rows follow")
    grid = cast(GridKind, KINDS[kind])
    drawing = grid.respelled(drawing, origin.remark_once)
    grid.check_cells(drawing)
    if shape == (cols, rows):
        other = f"the other reading re-flows its cells into {rows} rows of {cols}"
        return drawing, f"{said}, but the grid is drawn {cols}x{rows} and was read so; {other}"
    cells = grid_kind.count_cells(drawing)
    if cells == rows * cols and rows > 0:
        warning = f"{said}, but the rows are drawn otherwise; the cells were re-flowed to fit"
        return grid_kind.reflowed(drawing, cols), warning
    drawn = f"the grid is {shape[0]}x{shape[1]}" if shape else grid_kind.uneven_row(drawing)
    raise Fault(f"{said}, but {drawn}")


def _is_bare(source: Source) -> bool:
    """Whether the file is grids without headers, with an empty line between them."""
    lines = source.head_lines
    if source.options.kind not in (None, *_PLURALS) or any("/" in line for line in lines):
        return False
    rows = sum(bool(_ROW.fullmatch(line) and line.strip(",")) for line in lines)
    return 2 * rows > len(lines) and not any(_NUMBERS.fullmatch(line) for line in lines)


def _read_bare(source: Source) -> Iterator[Record]:
    paragraphs = _GAP.split(source.head.replace("\r\n", "\n").replace("\r", "\n").strip())
    double_spaced = all("\n" not in paragraph.strip() for paragraph in paragraphs)
    if double_spaced and len(paragraphs) > 1:
        source.remark_once("every row stands alone, so all are read as one grid")
    lines = source.plain_lines()
    for first in lines.filled():
        number, rows, size = lines.number, [first], len(first)
        for line in lines.filled() if double_spaced else takewhile(str.strip, lines):
            rows.append(line)
            size += len(line.strip()) - line.count(" ") - line.count(",")
            if size > MAX_GRID_CELLS:
                raise Unreadable(grid_kind.TOO_BIG, number)
        drawing = grid_kind.from_lines("\n".join(rows))
        del rows
        kind = source.options.kind or _kind_of_grid(drawing)
        try:
            yield _grid(kind, drawing, number, source)
        except Fault as fault:
            yield invalid(first if first == LINE_TOO_LONG else drawing, number, fault, kind)


def _kind_of_grid(drawing: str) -> str:
    return Maze.name if isinstance(kind_of(drawing), Maze) else Mirrors.name


def _read_run(lines: LineReader, kind: str, origin: Origin) -> Iterator[Item]:
    """Reads at once a run of small grids that are written without a flaw or a stray space.

    A grid that does not fit its header is read on its own.
    """
    if any(rule is not TIME and (rule.fit or rule.default is None) for rule in KINDS[kind].rules):
        return  # such a rule has to be checked for each grid
    run = _RUNS[kind].match(lines.buffer, lines.at)
    if not run or run[0].count(b" ") < bulk.MIN_RECORDS:
        return
    first_line = lines.number + 1
    text = lines.advance(run.end()).replace(b"\r", b"")
    data = np.frombuffer(text, np.uint8)
    lengths = np.diff(np.flatnonzero(data == NEWLINE), prepend=-1)
    starts = np.cumsum(lengths) - lengths
    is_header = data[starts] - np.uint8(ord("1")) < 9
    is_row = ~is_header & (lengths > 1)
    headers, owner = np.flatnonzero(is_header), np.cumsum(is_header) - 1
    numbers = np.fromstring(text.translate(_HEADERS_ONLY), np.int64, sep=" ")
    numbers = numbers.reshape(len(headers), -1)
    rows, fits = numbers[:, 0], is_row & (lengths == numbers[owner, 1] + 1)
    valid = (_count(is_row, headers) == rows) & (_count(fits, headers) == rows)
    for letter in b"SD" * (kind == Maze.name):
        valid &= _count(data == letter, starts[headers]) == 1
    cells = data[np.repeat(is_row & valid[owner], lengths)]
    puzzles = _puzzles(kind, cells, numbers[valid], origin)
    taken = Records(puzzles, Labels.repeat(origin.name, len(puzzles)), headers[valid] + first_line)
    bounds, done = np.append(starts[headers], len(text)), 0
    for faulty, place in enumerate(np.flatnonzero(~valid).tolist()):
        yield from _part(taken, done, done := place - faulty)
        header, _, drawing = text[bounds[place] : bounds[place + 1]].decode().partition("\n")
        body = _too_big(header) or grid_kind.from_lines(drawing)
        yield _record(header, body, first_line + int(headers[place]), origin)
    yield from _part(taken, done, len(taken))


def _part(taken: Records, start: int, stop: int) -> Iterator[Records]:
    for first in range(start, stop, BLOCK_RECORDS):
        yield taken.take(np.arange(first, min(first + BLOCK_RECORDS, stop)))


def _count(flags: Array, starts: Array) -> Array:
    return np.asarray(np.add.reduceat(flags, starts, dtype=np.int32))


def _puzzles(kind: str, cells: Array, numbers: Array, origin: Origin) -> Puzzles:
    count, rows, cols = len(numbers), numbers[:, 0], numbers[:, 1]
    cells[cells == NEWLINE] = _SLASH
    last = np.cumsum(rows * (cols + 1)) - 1
    cells[last] = NEWLINE
    given = origin.options.rules
    rules = Labels.repeat(KINDS[kind].rules_of(given), count)
    if kind == Maze.name and count:
        rule_value(TIME, int(numbers[0, 2]), origin)  # says so if the headers overrule an option
        rules = Labels.of_numbers(
            numbers[:, 2], lambda t: KINDS[kind].rules_of({**given, TIME.name: t})
        )
    return Puzzles(
        Labels.repeat(kind, count),
        Texts.from_lines(np.insert(cells, last[rows == 1], _SLASH)),  # one row ends in `/`
        rows.astype(np.int32),
        cols.astype(np.int32),
        rules,
        np.ones(count, np.bool_),
    )
