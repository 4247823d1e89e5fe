"""What kinds that are drawn with one character for each cell have in common: their parser.

A drawing is its rows joined by `/`. It may have millions of rows, so it is never split into them
except to say which is at fault.
"""

import re
from collections.abc import Callable
from typing import Any

from puzzlemill.solvers.kinds import MAX_GRID_CELLS, Kind, ParseContext, Parsed
from puzzlemill.solvers.literals import (
    Fault,
    Size,
    list_or_text,
    plain,
    quoted,
)

TOO_BIG = f"the grid is over the limit of {MAX_GRID_CELLS:,} cells"

_CLEAN = str.maketrans("sdx\r\n", "SDX//", " \t,\f\v\x1a")
_ROW = re.compile(r"[^/]+")
GRID_CHARACTERS = b".#sdx"


class GridKind(Kind):
    cells: str  # the characters that a cell may be
    cells_in_words: str

    def recognises(self, value: object, characters: bytes) -> bool:
        """Any grid, since a faulty one may hold the other kind's cells. Mazes are asked first."""
        return 2 * count_among(characters, GRID_CHARACTERS) > len(characters)

    def is_puzzle(self, value: object) -> bool:
        try:
            return len(self.read(_drawing_of(value)).text) > 2
        except Fault:
            return False

    def parse(self, value: object, context: ParseContext) -> Parsed:
        return self.read(_in_size(_drawing_of(value), value, context), context.note)

    def read(self, drawing: str, note: Callable[[str], object] = lambda _: None) -> Parsed:
        """As `checked`, but other characters may stand for the cells."""
        try:
            return self.checked(drawing)
        except Fault:
            if (respelled := self.respelled(drawing, note)) is drawing:
                raise
            return self.checked(respelled)

    def respelled(self, drawing: str, note: Callable[[str], object]) -> str:
        """The drawing in this kind's own characters, if it is clear what its others mean."""
        return drawing

    def checked(self, drawing: str) -> Parsed:
        if len(drawing) > MAX_GRID_CELLS and count_cells(drawing) > MAX_GRID_CELLS:
            raise Fault(TOO_BIG)
        self.check_cells(drawing)
        shape = shape_of(drawing)
        if shape is None:
            raise Fault(uneven_row(drawing))
        if not shape[1]:
            raise Fault("the grid is empty")
        return Parsed(drawing if shape[0] > 1 else drawing + "/", *shape)

    def check_cells(self, drawing: str) -> None:
        allowed = self.cells + "/"
        if drawing.encode(errors="replace").translate(None, allowed.encode()):
            stray = len(drawing) - len(drawing.lstrip(allowed))
            row = drawing.count("/", 0, stray) + 1
            holds = f"{self.noun} holds {self.cells_in_words} only"
            raise Fault(f"row {row} has {drawing[stray]!r}, but {holds}")


def under_header(text: str, *header: int) -> str:
    """A grid as a judge's input file holds it."""
    return "\n".join([" ".join(map(str, header)), text.removesuffix("/").replace("/", "\n"), ""])


def count_among(characters: bytes, wanted: bytes) -> int:
    return len(characters) - len(characters.translate(None, wanted))


def from_lines(lines: str) -> str:
    """The drawing in lines of text, without their empty lines and stray spaces."""
    drawing = _cleaned(lines)
    while "//" in drawing:
        drawing = drawing.replace("//", "/")
    return drawing.strip("/")


def _cleaned(text: str) -> str:
    """Spaces are strays, except in a drawing of walls and letters that has no other floor."""
    if "." not in text and " " in text and "#" in text and re.search("[A-Za-z]", text):
        drawn = [row for row in re.split("[/\r\n]", text) if row.strip()]
        for rows in ([row.strip() for row in drawn], drawn):
            if len(set(map(len, rows))) == 1 and any(row[1::2].strip() for row in rows):
                return "/".join(rows).replace(" ", ".").translate(_CLEAN)
    return text.translate(_CLEAN)


def shape_of(drawing: str) -> Size | None:
    """The rows and columns, or None if the rows differ in length."""
    rows = drawing.count("/") + 1
    cols = drawing.find("/") if rows > 1 else len(drawing)
    even = len(drawing) == rows * (cols + 1) - 1
    return (rows, cols) if even and drawing[cols :: cols + 1].count("/") == rows - 1 else None


def count_cells(drawing: str) -> int:
    return len(drawing) - drawing.count("/")


def reflowed(drawing: str, cols: int) -> str:
    """The same cells in rows of this length."""
    import numpy as np

    cells = np.frombuffer(drawing.replace("/", "").encode("ascii", "replace"), np.uint8)
    rows = np.pad(cells.reshape(-1, cols), ((0, 0), (0, 1)), constant_values=ord("/"))
    return str(rows.ravel()[:-1].data, "ascii")


def uneven_row(drawing: str) -> str:
    """Words for the first row that differs in length from row 1."""
    width, start = drawing.find("/"), 0
    for number, row in enumerate(_ROW.finditer(drawing), 1):
        if row.start() != start:
            return f"row {number} is empty"
        if len(row[0]) != width:
            return f"row {number} has {len(row[0])} cells, but row 1 has {width}"
        start = row.end() + 1
    return "the last row is empty"


def _drawing_of(value: object) -> str:
    if isinstance(value, str):
        value = list_or_text(value)
    if isinstance(value, str):
        if "\n" in value or "\r" in value:
            return from_lines(value)
        return _cleaned(value.removesuffix("/"))
    if isinstance(value, (list, tuple)):
        try:
            return _cleaned(plain("/".join(value)))
        except TypeError:  # the rows are not all texts
            return _cleaned(plain("/".join(map(_row_of, value))))
    raise Fault(f"{quoted(value)} is not a grid")


def _row_of(row: Any) -> str:
    if isinstance(row, str):
        return row
    if isinstance(row, list | tuple) and all(type(c) is str and len(c) == 1 for c in row):
        return "".join(row)
    raise Fault(f"{quoted(row)} is not a row of a grid")


def _in_size(drawing: str, value: object, context: ParseContext) -> str:
    """A string without rows, or a list of single cells, takes a size that fits its length."""
    size, option = context.own_size, context.default_size
    if size is None and option is None:
        return drawing
    shape, cells = shape_of(drawing), count_cells(drawing)
    if isinstance(value, str):
        flat = shape == (1, cells) and "/" not in value
    else:
        flat = shape == (cells, 1) and isinstance(value, list) and isinstance(value[0], str)
    if size and (size == shape or (flat and size[0] * size[1] == cells)):
        context.used_own_size = True
        return reflowed(drawing, size[1]) if flat else drawing
    fits = flat and option and option[0] * option[1] == cells
    return reflowed(drawing, option[1]) if option and fits else drawing
