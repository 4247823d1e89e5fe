"""Rows of tiles, one under another: where does each board end?

Empty lines cannot be trusted, since some files have none and some have one after every row. A
sound board shows its own end, as the next row repeats a tile. After a broken one, reading takes
up again where a sound one begins.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from puzzlemill.formats.reading import boards
from puzzlemill.formats.reading.spelling import Size
from puzzlemill.solvers.sliding.kind import MAX_BOARD_CELLS

_MAX_SLIP = 3  # rows that a broken board may have too many or too few


class Row(NamedTuple):
    line: int
    words: list[str]
    tiles: list[int]  # -1 for a word that is no tile
    after_gap: bool


class Drawn(NamedTuple):
    line: int
    size: Size | None  # as stated, or as the board just above has it
    rows: list[list[str]]


class Stack:
    def __init__(self, rows: Iterator[Row], shape: Size | None) -> None:
        self.count: int | None = None  # as stated at the top
        self._rows, self._shape = rows, shape
        self._ahead: list[Row] = []
        self._has_sizes = True  # until a board has none
        self._last = shape  # of the last sound board

    def __iter__(self) -> Iterator[Drawn]:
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
            yield Drawn(line, size, rows)

    def _top_number(self) -> Row | None:
        """A count, unless one board follows, whose size it then is."""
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
        row, below = self._row(at), self._row(at + 1)
        if not row or not below or len(row.tiles) > 2 or min(row.tiles) < 2:
            return None
        rows, cols, width = row.tiles[0], row.tiles[-1], len(below.tiles)
        sound = self._board_at(at + 1)
        if len(row.tiles) == 2 == width and self._board_at(at):
            fits = False
        elif sound and sorted((sound, width)) == sorted((rows, cols)):
            fits = True
        elif not self._has_sizes:  # more likely a row that has lost tiles
            fits = False
        elif len(row.tiles) == 1:
            fits = width > 1 and (abs(width - cols) < 2 or sound > 0)
        else:
            fits = (
                width > 2 and width in (rows, cols) and (at == 0 or row.after_gap or rows == cols)
            )
        return (rows, cols) if fits else None

    def _height(self, size: Size | None) -> int:
        first = self._ahead[0]
        width, sound = len(first.tiles), self._board_at(0)
        if not sound and self._is_flat_board(first):
            return 1
        known = size or self._last
        usual = known[0] if known and (size or abs(known[1] - width) < 2) else max(width, 2)
        if size and size[1] != width == size[0]:
            usual = size[1]
        if sound and (sound == usual or self._is_start(sound, sound) or self._is_gap(sound)):
            if sound > 2 and self._is_stray(sound):
                return sound + 1
            if self._borrows_a_row(sound):
                return sound - 1
            self._last = self._shape or (sound, width)
            return sound
        usual = min(usual, MAX_BOARD_CELLS // width + 1)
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

    def _is_flat_board(self, row: Row) -> bool:
        below = self._row(1)
        is_long = below is None or len(row.tiles) > 2 * len(below.tiles)
        return is_long and len(row.tiles) > 8 and boards.is_board(row.tiles)

    def _is_stray(self, at: int) -> bool:
        """Whether this row is one too many for the board above, which stands apart."""
        row = self._row(at)
        if not row or row.after_gap or len(row.tiles) < 2 or not self._ahead[0].after_gap:
            return False
        return not self._is_start(at, at) and (not self._row(at + 1) or self._is_gap(at + 1))

    def _is_start(self, at: int, height: int) -> bool:
        if not self._row(at) or self._size_at(at):
            return True
        sound = self._board_at(at)
        return sound > 0 and sound in (height, len(self._ahead[at].tiles))

    def _is_gap(self, at: int) -> bool:
        """Not so where every row has one."""
        row = self._row(at)
        return row is not None and row.after_gap and not (at > 1 and self._ahead[at - 1].after_gap)

    def _board_at(self, at: int) -> int:
        """The height of the sound board that starts here, or 0."""
        seen: set[int] = set()
        height = sound = high = 0
        while (row := self._row(at + height)) and len(seen) < MAX_BOARD_CELLS:
            width = len(self._ahead[at].tiles)
            seen.update(row.tiles)
            height += 1
            if len(row.tiles) != width or len(seen) != height * width or -1 in seen:
                break
            high = max(high, *row.tiles)
            if height > 1 and high == len(seen) - (0 in seen):
                sound = height
        return sound

    def _row(self, at: int) -> Row | None:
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


def row_of(line: int, words: list[str], after_gap: bool) -> Row:
    return Row(line, words, [boards.tile_or_stray(word) for word in words], after_gap)
