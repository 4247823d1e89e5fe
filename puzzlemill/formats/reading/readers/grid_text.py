"""Mirrors and mazes as judges write them: a line `n m` or `N M T`, then the rows."""

import re
from collections.abc import Iterator
from itertools import takewhile

from puzzlemill.formats.reading import grids
from puzzlemill.formats.reading.bulk.grids import take_run
from puzzlemill.formats.reading.limits import (
    LINE_TOO_LONG,
    MAX_SKIPPED_BYTES,
    MEGABYTE,
    Fault,
    Unreadable,
)
from puzzlemill.formats.reading.lines import Lines
from puzzlemill.formats.reading.readers.bare_grids import (
    NUMBERS,
    ROW,
    is_bare,
    kind_of_grid,
    read_bare,
)
from puzzlemill.formats.reading.recognising import is_puzzle, kind_of
from puzzlemill.formats.reading.record import Item, Record, count_of, grid, invalid, repaired
from puzzlemill.formats.reading.source import Source
from puzzlemill.formats.reading.spelling import Size, quoted
from puzzlemill.solvers.kinds import MAX_GRID_CELLS
from puzzlemill.solvers.sliding.kind import MAX_BOARD_CELLS

_HEADER = re.compile(r"(-?\d{1,30})[\s,;]+(-?\d{1,30})(?:[\s,;]+(-?\d\S{0,60}?))?[\s,;]*", re.A)
_DIGIT = re.compile(rb"[0-9]")
_PLURALS = {"maze": "mazes", "mirrors": "grids of mirrors"}
_FENCE = re.compile("```.*")
_COST_OF_A_RUN = 100


def detect(source: Source) -> bool:
    lines = source.head_lines
    first = next((at for at, line in enumerate(lines[:12]) if _HEADER.fullmatch(line)), None)
    if first is None:
        return is_bare(source)
    rows = list(takewhile(lambda line: not NUMBERS.fullmatch(line), lines[first + 1 :]))
    sides = _HEADER.fullmatch(lines[first])
    assert sides
    if any(NUMBERS.fullmatch(line) and not line.isdigit() for line in lines[:first]):
        return False
    if source.options.kind is not None:
        return source.options.kind != "sliding"
    if not rows:
        huge = int(sides[1]) * int(sides[2]) > MAX_BOARD_CELLS and len(lines) == 1
        huge = huge and not any(map(is_puzzle, sides.groups()))  # a board as a string of digits
        return huge or lines[first].split() == ["0"] * 3 or any(map(_has_start_and_door, lines))
    # A comment in a file of boards may be a row of #, but not of just the header's length.
    return any(
        kind_of(row) in ("mirrors", "maze")
        and (row[0] != "#" or bool(ROW.fullmatch(row)))
        and (row.strip("# ") != "" or len(rows) == len(lines) - first - 1 or _fits(row, sides))
        for row in rows
    )


def read(source: Source) -> Iterator[Item]:
    def careful(header: str, rows: str, line: int) -> Record:
        return _record(header, _too_big(header) or grids.from_lines(rows), line, source)

    if is_bare(source):
        source.detected("bare grids, with an empty line between them")
        yield from read_bare(source)
        return
    lines = source.plain_lines()
    count, header = _preamble(lines, source)
    found = 0
    while header is not None:
        number = lines.number
        if re.fullmatch(r"0([\s,;]+0){1,2}[\s,;]*", header):
            if any(not line.startswith("```") for line in lines.filled()):
                source.remark(
                    "end", f"this follows the end mark {header}, and is not read", lines.number
                )
            break
        drawing, following = _body(lines, header, number)
        found += 1
        yield _record(header, drawing, number, source)
        del drawing
        header = following
        kind = "maze" if header and header.count(" ") == 2 else "mirrors"
        if header and source.options.kind in (None, kind) and lines.step_back():
            for item in take_run(lines, kind, careful, source):
                source.detected(_PLURALS[kind])
                found += count_of(item)
                yield item
            header = next(lines).strip(" \t\r\n\x1a")
    source.compare_count(count, found)


def _preamble(lines: Lines, source: Source) -> tuple[int | None, str | None]:
    """The count, if there is one, and the first header."""
    count = None
    for line in lines.filled():
        if count is None and line.isascii() and line.isdigit() and len(line) < 13:
            count = int(line)
        elif NUMBERS.fullmatch(line):
            return count, line
        elif ROW.fullmatch(line) or line == LINE_TOO_LONG:
            raise Unreadable("the first grid has no header `n m` or `N M T`", lines.number)
        elif not line.startswith("```"):
            source.remark("title", f"skipped the title {quoted(line)}", lines.number)
    return count, None


def _body(lines: Lines, header: str, number: int) -> tuple[str | Fault, str | None]:
    """The drawing under a header, and the next header. Too big a drawing is not kept."""
    fault, room = _too_big(header), _room(header)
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
        elif part := grids.from_lines(_FENCE.sub("", text.decode())):
            parts.append(part)
            if (room := room - len(part) - 1) < 0:
                fault = Fault(f"the header says {quoted(header)}, but far more cells follow")
    return fault or "/".join(parts), None


def _until_header(lines: Lines) -> Iterator[bytes | str]:
    """Runs of rows as bytes, and then the next header as text, if there is one."""
    while True:
        yield from lines.until(_DIGIT)
        line = next(lines, None)
        if line is None:
            return
        stripped = line.strip(" \t\r\n\x1a")
        yield stripped if NUMBERS.fullmatch(stripped) else line.encode()


def _room(header: str) -> int:
    """For the cells and a `/` after each, and for enough more to say what is wrong."""
    sides = _HEADER.fullmatch(header)
    return MEGABYTE + (2 * abs(int(sides[1]) * int(sides[2])) if sides else 0)


def _too_big(header: str) -> Fault | None:
    sides = _HEADER.fullmatch(header)
    if sides and int(sides[1]) * int(sides[2]) > MAX_GRID_CELLS:
        return Fault(f"the header says {sides[1]}x{sides[2]}: {grids.TOO_BIG}")
    return None


def _record(header: str, drawing: str | Fault, line: int, source: Source) -> Record:
    sides = _HEADER.fullmatch(header)
    kind = source.options.kind or ("maze" if sides and sides[3] else "")
    if isinstance(drawing, Fault):
        return invalid(header, line, drawing, kind or "mirrors")
    kind = kind or kind_of_grid(drawing)
    source.detected(_PLURALS.get(kind, "grids"))
    try:
        if sides is None or (sides[3] and kind == "mirrors") or kind == "sliding":
            raise Fault(
                f"the header {quoted(header)} is not `n m` for mirrors or `N M T` for a maze"
            )
        fitted, warning = _fitted(kind, drawing, (int(sides[1]), int(sides[2])))
        record = grid(kind, fitted, line, source, {"time": sides[3]})
    except Fault as fault:
        return invalid(drawing or header, line, fault, kind)
    return repaired(record, warning, source) if warning else record


def _fitted(kind: str, drawing: str, size: Size) -> tuple[str, str]:
    """The drawing in the header's shape, and a warning if that took a repair."""
    (rows, cols), shape = size, grids.shape_of(drawing)
    if shape == size:
        return drawing, ""
    said = f"the header says {rows}x{cols}"
    if not drawing:
        raise Fault(f"{said}, but no rows follow")
    grids.check_cells(kind, drawing)
    if shape == (cols, rows):
        other = f"the other reading re-flows its cells into {rows} rows of {cols}"
        return drawing, f"{said}, but the grid is drawn {cols}x{rows} and was read so; {other}"
    cells = grids.count_cells(drawing)
    if cells == rows * cols and rows > 0:
        warning = f"{said}, but the rows are drawn otherwise; the cells were re-flowed to fit"
        return grids.reflowed(drawing, cols), warning
    drawn = f"the grid is {shape[0]}x{shape[1]}" if shape else grids.uneven_row(drawing)
    raise Fault(f"{said}, but {drawn}")


def _fits(row: str, sides: re.Match[str]) -> bool:
    return not sides[3] and len(row.replace(" ", "")) in (int(sides[1]), int(sides[2]))


def _has_start_and_door(line: str) -> bool:
    return bool(ROW.fullmatch(line)) and ("S" in line or "D" in line)
