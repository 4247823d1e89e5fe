"""One sliding board, however it is written."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlemill.formats.reading import lists
from puzzlemill.formats.reading.limits import Fault
from puzzlemill.formats.reading.spelling import Size, plain, quoted, whole_number
from puzzlemill.solvers.sliding.kind import MAX_BOARD_CELLS

BLANKS = ("x", "X", "_", ".", "*", "")
ZERO_RESTORED = "put back the leading 0 that a spreadsheet drops from a string of digits"
SIX_CELLS = "six cells in a flat list are read as 2x3; --size 3x2 gives the other shape"

_MAX_TEXT = 16 * MAX_BOARD_CELLS
_TOO_BIG = f"the board is over the limit of {MAX_BOARD_CELLS:,} cells"
_MAX_DIGITS = 10
_DIGITS = re.compile(r"[0-9xX_.*]+")
_KEPT_AS_TEXT = re.compile(r"'(\d+)|=\"(\d+)\"")  # so that a spreadsheet keeps a leading 0
_COMMON: dict[str, int] = {str(tile): tile for tile in range(256)} | dict.fromkeys(BLANKS, 0)


class Drawing(NamedTuple):
    tiles: list[int]
    shape: Size | None  # None for a flat list
    remark: str = ""


def drawing_of(value: object, cells: int | None = None) -> Drawing:
    """The tiles as written, unchecked. `cells` is their number, if the user has said it."""
    if isinstance(value, str):
        if len(value) > _MAX_TEXT:
            raise Fault(_TOO_BIG)
        value = plain(value).strip()
        if value.startswith(lists.OPENERS):
            value = lists.unwrap(value)
    if isinstance(value, str):
        return _from_text(value, cells)
    if isinstance(value, list | tuple):
        return _from_list(value)
    if (number := whole_number(value)) is not None and 0 <= number < 10**_MAX_DIGITS:
        return _from_text(str(number), cells)
    raise Fault(f"{quoted(value)} is not a board")


def shape_of_flat(cells: int, size: Size | None) -> Size:
    if size is not None:
        if size[0] * size[1] != cells:
            raise Fault(f"the board has {cells} cells, but --size is {size[0]}x{size[1]}")
        return size
    side = math.isqrt(cells)
    if side * side == cells and side > 1:
        return side, side
    if cells == 6:
        return 2, 3
    raise Fault(f"{cells} cells make no square; if none is missing or extra, give --size ROWSxCOLS")


def checked(tiles: list[int]) -> tuple[list[int], bool]:
    """The tiles with 0 for the blank, and whether the highest number stood for it."""
    count = len(tiles)
    if count > MAX_BOARD_CELLS:
        raise Fault(_TOO_BIG)
    if not count:
        raise Fault("the board is empty")
    if len(set(tiles)) == count:
        low, high = min(tiles), max(tiles)
        if low == 0 and high == count - 1:
            return tiles, False
        if low == 1 and high == count > 1:
            return [tile % count for tile in tiles], True
    raise Fault(_wrong_tiles(tiles))


def is_board(tiles: list[int]) -> bool:
    count = len(tiles)
    return len(set(tiles)) == count > 1 and min(tiles) in (0, 1) and _span(tiles) == count


def words_of(row: str) -> list[str]:
    return row.replace(",", " ").replace(";", " ").replace("|", " ").split()


def tile_of(cell: object) -> int:
    if isinstance(cell, str):
        cell = plain(cell).strip()
        if cell in _COMMON:
            return _COMMON[cell]
    tile = 0 if cell is None else whole_number(cell)
    if tile is None or abs(tile) > 10**18:
        raise Fault(f"{quoted(cell)} is not a tile")
    return tile


def tile_or_stray(word: str) -> int:
    """-1 for what is no tile."""
    if word in _COMMON:
        return _COMMON[word]
    tile = whole_number(word)
    return -1 if tile is None or tile < 0 else tile


def are_rows_of_board(rows: list[list[str]]) -> bool:
    even = len(set(map(len, rows))) == 1
    return even and is_board([tile_or_stray(word) for row in rows for word in row])


def tiles_in(cells: Sequence[Any]) -> list[int]:
    return [
        _COMMON[cell]
        if type(cell) is str and cell in _COMMON
        else cell
        if type(cell) is int and 0 <= cell < MAX_BOARD_CELLS
        else tile_of(cell)
        for cell in cells
    ]


def from_rows(rows: Sequence[Sequence[object]]) -> Drawing:
    width = len(rows[0])
    if len(rows) * width > MAX_BOARD_CELLS:
        raise Fault(_TOO_BIG)
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise Fault(f"row {number} has {len(row)} cells, but row 1 has {width}")
    return Drawing(tiles_in([cell for row in rows for cell in row]), (len(rows), width))


def _from_text(text: str, cells: int | None) -> Drawing:
    text = text.strip(",;| \t")
    for mark in "/\n;|":
        if mark in text:
            rows = [words_of(row) for row in text.removesuffix(mark).split(mark)]
            if mark == "\n":
                rows = [row for row in rows if row]
            if mark == "/" or any(len(row) > 1 for row in rows) or _are_digit_rows(rows):
                return _from_words(rows)
    words = words_of(text)
    if len(words) == 1:
        return _from_digits(words[0], cells)
    return Drawing(tiles_in(words), None)


def _from_words(rows: list[list[str]]) -> Drawing:
    return from_rows([row[0] for row in rows] if _are_digit_rows(rows) else rows)


def _are_digit_rows(rows: list[list[str]]) -> bool:
    """As in 283/104/765."""
    short = all(len(row) == 1 and len(row[0]) > 1 and _DIGITS.fullmatch(row[0]) for row in rows)
    if not short or any(row[0].endswith(".0") for row in rows):
        return False
    return sum(len(row[0]) for row in rows) <= _MAX_DIGITS


def _from_digits(word: str, cells: int | None) -> Drawing:
    kept = _KEPT_AS_TEXT.fullmatch(word)
    word = (kept[1] or kept[2]) if kept else word.removesuffix(".0")
    if not _DIGITS.fullmatch(word):
        raise Fault(f"{quoted(word)} is not a board")
    if len(word) > _MAX_DIGITS:
        raise Fault(f"a board of over {_MAX_DIGITS} cells needs spaces between its tiles")
    tiles = tiles_in(word)
    if len(tiles) + 1 in ((cells,) if cells else (6, 9)) and is_board([0, *tiles]):
        return Drawing([0, *tiles], None, ZERO_RESTORED)
    return Drawing(tiles, None)


def _from_list(items: Sequence[Any]) -> Drawing:
    if len(items) > MAX_BOARD_CELLS:
        raise Fault(_TOO_BIG)
    if items and all(isinstance(item, list | tuple) for item in items):
        return from_rows(items)
    if items and all(isinstance(item, str) for item in items):
        if sum(map(len, items)) > _MAX_TEXT:
            raise Fault(_TOO_BIG)
        rows = [words_of(plain(item)) for item in items]
        if any(len(row) > 1 for row in rows) or _are_digit_rows(rows):
            return _from_words(rows)
    return Drawing(tiles_in(items), None)


def _span(tiles: list[int]) -> int:
    return max(tiles) - min(tiles) + 1


def _wrong_tiles(tiles: list[int]) -> str:
    count, seen = len(tiles), Counter(tiles)
    missing = next(tile for tile in range(count + 1) if tile not in seen)
    lack = f"tile {missing} is missing" if missing else "there is no blank"
    for tile, times in seen.items():
        if times > 1:
            return f"{f'tile {tile}' if tile else 'the blank'} is repeated, and {lack}"
    stray = next(tile for tile in tiles if not 0 <= tile < count)
    return f"tile {stray} is out of range for {count} cells, and {lack}"
