"""One grid of mirrors or one maze, however it is written.

A drawing is its rows joined by `/`. It is never split into rows unless it is at fault, since
it may have millions.
"""

import re
from typing import Any

import numpy as np

from puzzlemill.formats.reading import lists
from puzzlemill.formats.reading.limits import Fault
from puzzlemill.formats.reading.spelling import Size, plain, quoted
from puzzlemill.solvers.kinds import MAX_GRID_CELLS

TOO_BIG = f"the grid is over the limit of {MAX_GRID_CELLS:,} cells"

_CLEAN = str.maketrans("sdx\r\n", "SDX//", " \t,\f\v\x1a")
_CELLS = {"mirrors": b"./#", "maze": b"./XSD"}
_CELL_NAMES = {"mirrors": "a grid of mirrors holds . and #", "maze": "a maze holds S, D, . and X"}
_ROW = re.compile(r"[^/]+")


def from_lines(lines: str) -> str:
    """The drawing in lines of text, without their empty lines and stray spaces."""
    drawing = lines.translate(_CLEAN)
    while "//" in drawing:
        drawing = drawing.replace("//", "/")
    return drawing.strip("/")


def drawing_of(value: object) -> str:
    if isinstance(value, str):
        value = plain(value).strip()
        if value.startswith(lists.OPENERS):
            value = lists.unwrap(value)
    if isinstance(value, str):
        if "\n" in value or "\r" in value:
            return from_lines(value)
        return value.removesuffix("/").translate(_CLEAN)
    if isinstance(value, list | tuple):
        return plain("/".join(map(_row_of, value))).translate(_CLEAN)
    raise Fault(f"{quoted(value)} is not a grid")


def shape_of(drawing: str) -> Size | None:
    """None if the rows differ in length."""
    rows = drawing.count("/") + 1
    cols = drawing.find("/") if rows > 1 else len(drawing)
    even = len(drawing) == rows * (cols + 1) - 1
    return (rows, cols) if even and drawing[cols :: cols + 1].count("/") == rows - 1 else None


def count_cells(drawing: str) -> int:
    return len(drawing) - drawing.count("/")


def reflowed(drawing: str, cols: int) -> str:
    cells = np.frombuffer(drawing.replace("/", "").encode("ascii", "replace"), np.uint8)
    rows = np.pad(cells.reshape(-1, cols), ((0, 0), (0, 1)), constant_values=ord("/"))
    return str(rows.ravel()[:-1].data, "ascii")


def checked(kind: str, drawing: str) -> tuple[str, Size]:
    """The one-line form and the shape."""
    if len(drawing) > MAX_GRID_CELLS and count_cells(drawing) > MAX_GRID_CELLS:
        raise Fault(TOO_BIG)
    check_cells(kind, drawing)
    shape = shape_of(drawing)
    if shape is None:
        raise Fault(uneven_row(drawing))
    if not shape[1]:
        raise Fault("the grid is empty")
    if kind == "maze":
        for letter in "SD":
            if (count := drawing.count(letter)) != 1:
                raise Fault(f"a maze has one {letter}, but this has {count or 'none'}")
    return drawing if shape[0] > 1 else drawing + "/", shape


def check_cells(kind: str, drawing: str) -> None:
    if strays := drawing.encode(errors="replace").translate(None, _CELLS[kind]):
        stray = re.search(f"[^{_CELLS[kind].decode()}]", drawing)
        assert stray, strays
        row = drawing.count("/", 0, stray.start()) + 1
        raise Fault(f"row {row} has {stray[0]!r}, but {_CELL_NAMES[kind]} only")


def uneven_row(drawing: str) -> str:
    width, start = drawing.find("/"), 0
    for number, row in enumerate(_ROW.finditer(drawing), 1):
        if row.start() != start:
            return f"row {number} is empty"
        if len(row[0]) != width:
            return f"row {number} has {len(row[0])} cells, but row 1 has {width}"
        start = row.end() + 1
    return "the last row is empty"


def _row_of(row: Any) -> str:
    if isinstance(row, str):
        return row
    if isinstance(row, list | tuple) and all(type(c) is str and len(c) == 1 for c in row):
        return "".join(row)
    raise Fault(f"{quoted(row)} is not a row of a grid")
