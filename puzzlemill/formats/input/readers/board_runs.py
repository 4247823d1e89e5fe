"""Cuts rows of tiles into boards where a goal has alike tiles or `?`.

Such a board does not show its own end, and the rows of two may well pass for one. So boards are
cut by the goal's size alone, and a *run*, the rows between two empty lines or headers, is refused
as a whole unless it divides evenly.
"""

from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

from puzzlemill.solvers.literals import Size

_SPACING_SAMPLE = 8
_CELLS_AHEAD = 200_000  # twice this much of a run is looked at before its first board is taken
_FAULTY_SHARE = 0.1  # of boards with no blank or two; any more, and the cuts have slipped


class TileRow(NamedTuple):
    line: int
    words: list[str]
    tiles: list[int]  # -1 for a word that is no tile
    after_gap: bool  # whether an empty line is above it


class DrawnBoard(NamedTuple):
    line: int
    size: Size | None  # as stated, or as the board just above has it
    rows: list[list[str]]
    fault: str = ""  # if these rows may not belong together


class Runs:
    """`cells` is the number in a board. If it is 0 boards are square, and if None each is a run."""

    def __init__(self, rows: Iterator[TileRow], cells: int | None) -> None:
        self.count: int | None = None  # as stated at the top
        self._rows, self._cells = rows, cells

    def __iter__(self) -> Iterator[DrawnBoard]:
        run: list[TileRow] = []
        header, most = None, 0
        for row, below in pairwise(chain(self._below_count(), [None])):
            assert row
            is_header = below is not None and _is_header(row, below)
            is_end_mark = below is None and row.words == ["0"] and (not run or run[0].words[1:])
            if run and (row.after_gap or is_header or is_end_mark):
                yield from self._boards(run, header)
                run, header = [], None
            if is_header:
                header = row
            elif not is_end_mark:
                run.append(row)
                most = 2 * self._rows_ahead(run[0]) if len(run) == 1 else most
            if len(run) == most > 0:
                yield from self._first_half(run, header)
                run, header = run[most // 2 :], None
        if run:
            yield from self._boards(run, header)

    def _below_count(self) -> Iterator[TileRow]:
        """The rows without the count, and without gaps if every row has one."""
        top = list(islice(self._rows, _SPACING_SAMPLE))
        is_double_spaced = all(row.after_gap for row in top[1:])
        if top[1:] and len(top[0].tiles) == 1 < max(len(row.tiles) for row in top[:3]):
            number = top[0].tiles[0]
            if number >= 0 and number != len(top[1].tiles):
                self.count, top = number, top[1:]
            elif number >= 0:  # the count, or else the size that each board has above it
                top += islice(self._rows, min(number, 1000))
                if not any(len(row.tiles) == 1 for row in top[number + 1 : number + 2]):
                    self.count, top = number, top[1:]
        for row in chain(top, self._rows):
            yield row._replace(after_gap=False) if is_double_spaced else row

    def _boards(self, run: list[TileRow], header: TileRow | None) -> Iterator[DrawnBoard]:
        height = self._height(run, header)
        if not header and (sized := self._under_narrow_headers(run)):
            yield from sized
        elif len(run) < 2 * height:
            yield from _cut(run, len(run), header)
        elif len(run) % height:
            yield from _cut(run, height, header, _uneven(run, height))
        else:
            yield from _cut(run, height, header)

    def _first_half(self, run: list[TileRow], header: TileRow | None) -> Iterator[DrawnBoard]:
        """Of a run whose end is too far off to wait for."""
        height, half = self._height(run, None), len(run) // 2
        if sized := self._under_narrow_headers(run):
            return iter(sized[: len(sized) // 2])
        blanks = [_blanks(run[at : at + height]) for at in range(half, len(run), height)]
        has_slipped = len(blanks) - blanks.count(1) > _FAULTY_SHARE * len(blanks)
        return _cut(run[:half], height, header, _uneven(run, height) if has_slipped else "")

    def _under_narrow_headers(self, run: list[TileRow]) -> list[DrawnBoard]:
        """In two columns a size such as `3 2` looks like a row, but then a blank is missing."""
        rows, *rest = run[0].tiles
        if rest != [2] or rows < 2 or (self._cells and self._cells != 2 * rows):
            return []
        starts = range(0, len(run), rows + 1)
        if len(run) % (rows + 1) or any(run[at].tiles != [rows, 2] for at in starts):
            return []
        if _blanks(run) > len(starts):
            return []
        return [next(_cut(run[at + 1 : at + 1 + rows], rows, run[at])) for at in starts]

    def _rows_ahead(self, first: TileRow) -> int:
        """A whole number of boards, with or without a header on each."""
        width = len(first.tiles)
        height = min(self._height([first] * width, None), 1 + _CELLS_AHEAD // width)
        both = height * (height + 1) if width == 2 and height < 100 else height
        return both * (1 + _CELLS_AHEAD // (both * width))

    def _height(self, run: list[TileRow], header: TileRow | None) -> int:
        width = len(run[0].tiles)
        if header:
            rows, cols = header.tiles[0], header.tiles[-1]
            return rows if cols == width else cols
        if self._cells and self._cells % width == 0:
            return self._cells // width
        return width if self._cells is not None and len(run) % width == 0 else len(run)


def _is_header(row: TileRow, below: TileRow) -> bool:
    width = len(below.tiles)
    return len(row.tiles) < min(width, 3) and width in row.tiles and min(row.tiles) > 0


def _cut(
    run: list[TileRow], height: int, header: TileRow | None, fault: str = ""
) -> Iterator[DrawnBoard]:
    for at in range(0, len(run), height):
        rows = [row.words for row in run[at : at + height]]
        size = (header.tiles[0], header.tiles[-1]) if header else None
        yield DrawnBoard((header if header and not at else run[at]).line, size, rows, fault)


def _blanks(rows: list[TileRow]) -> int:
    return sum(row.tiles.count(0) for row in rows)


def _uneven(run: list[TileRow], height: int) -> str:
    return (
        f"lines {run[0].line} to {run[-1].line} do not divide into boards of {height} rows; "
        "put an empty line between the boards"
    )
