"""Mirrors and mazes without headers, with an empty line between them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from puzzlemill.formats.reading import grids
from puzzlemill.formats.reading.limits import (
    LINE_TOO_LONG,
    Fault,
    Unreadable,
)
from puzzlemill.formats.reading.recognising import kind_of
from puzzlemill.formats.reading.record import Record, grid, invalid
from puzzlemill.formats.reading.source import Source
from puzzlemill.solvers.kinds import MAX_GRID_CELLS

# A line of numbers begins a grid. A row with a stray digit in it is still a row.
NUMBERS = re.compile(r"[-+]?\d+(\.0)?([\s,;]++[-+]?\w[\w.+]*+){0,999}+[\s,;]*+", re.A)
ROW = re.compile(r"[.#SDXsdx\s,]+")
_GAP = re.compile(r"\n[ \t]*\n")


def is_bare(source: Source) -> bool:
    lines = source.head_lines
    if source.options.kind == "sliding" or not lines or any("/" in line for line in lines):
        return False
    rows = sum(bool(ROW.fullmatch(line) and line.strip(",")) for line in lines)
    return 2 * rows > len(lines) and not any(NUMBERS.fullmatch(line) for line in lines)


def read_bare(source: Source) -> Iterator[Record]:
    paragraphs = _GAP.split(source.head.replace("\r\n", "\n").replace("\r", "\n").strip())
    double_spaced = all("\n" not in paragraph.strip() for paragraph in paragraphs)
    if double_spaced and len(paragraphs) > 1:
        source.remark_once("every row stands alone, so all are read as one grid")
    lines = source.plain_lines()
    for first in lines.filled():
        number, rows, size = lines.number, [grids.from_lines(first)], len(first)
        for line in lines.filled() if double_spaced else takewhile(str.strip, lines):
            rows.append(grids.from_lines(line))
            if (size := size + len(rows[-1])) > MAX_GRID_CELLS:
                raise Unreadable(grids.TOO_BIG, number)
        drawing = "/".join(filter(None, rows))
        del rows
        kind = source.options.kind or kind_of_grid(drawing)
        try:
            yield grid(kind, drawing, number, source, {})
        except Fault as fault:
            yield invalid(first if first == LINE_TOO_LONG else drawing, number, fault, kind)


def kind_of_grid(drawing: str) -> str:
    return "maze" if kind_of(drawing) == "maze" else "mirrors"
