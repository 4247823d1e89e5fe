"""Reads one board or one goal, however it is written.

A board is first read as an ordinary one, with each tile once. If that fails it is read again
*loosely*: with repeats, and with `?` in case it is the goal of another board. Its goal, which may
be found later, then decides whether it is valid.
"""

import functools
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from puzzlemill.solvers.kinds import Assumption, Doubt, GoalFault, ParseContext, Parsed
from puzzlemill.solvers.literals import (
    Fault,
    Size,
    folded,
    list_or_text,
    plain,
    quoted,
    whole_number,
)
from puzzlemill.solvers.sliding.goals import (
    ANY,
    GOAL_NAMES,
    goal_label,
    is_ordinary,
    text_of,
    tiles_of,
)
from puzzlemill.solvers.sliding.tile_counts import fault_of_board, fault_of_goal

MAX_BOARD_CELLS = 40_000

_BLANKS = ("x", "X", "_", ".", "*", "")
_ZERO_RESTORED = "put back the leading 0 that a spreadsheet drops from a string of digits"
_SIX_CELLS = "six cells in a flat list are read as 2x3; --size 3x2 gives the other shape"

_MAX_TEXT = 16 * MAX_BOARD_CELLS
_TOO_BIG = f"the board is over the limit of {MAX_BOARD_CELLS:,} cells"
_MAX_DIGITS = 10
_DIGITS = re.compile(r"[0-9xX_.*]+")
_LOOSE_DIGITS = re.compile(r"[0-9xX_.*?]{2,}(?<!\.0)")
_ROW_END = re.compile(r"[/\n;|]")
_LONE_ANY = re.compile(r"(?<![^\s,;|/])\?(?![^\s,;|/])")
_KEPT_AS_TEXT = re.compile(r"'(\d+)|=\"(\d+)\"")  # so that a spreadsheet keeps a leading 0
_COMMON: dict[str, int] = {str(tile): tile for tile in range(256)} | dict.fromkeys(_BLANKS, 0)


class Drawing(NamedTuple):
    """A board as it is written, before its tiles are checked."""

    tiles: list[int]
    shape: Size | None  # None for a flat list
    remark: str = ""


def parse_board(value: object, context: ParseContext) -> Parsed:
    try:
        return _ordinary_board(value, context)
    except Fault as fault:
        notes: list[str] = []
        aside = ParseContext(context.own_size, context.default_size, notes.append)
        try:
            drawing, rows, cols = _shaped(value, aside, loose_drawing_of)
        except Fault:
            raise fault from None
        doubt = Doubt(str(fault), (*notes, drawing.remark) if drawing.remark else tuple(notes))
        return Parsed(text_of(drawing.tiles, cols), rows, cols, doubt=doubt)


def _shaped(
    value: object, context: ParseContext, read: Callable[[object, int | None], Drawing]
) -> tuple[Drawing, int, int]:
    """A flat list takes its shape from the record's size, else from `--size`, else its length."""
    size, option = context.own_size, context.default_size
    drawing = read(value, _cells(size or option))
    if size and not drawing.shape and _cells(size) != len(drawing.tiles):
        drawing = read(value, _cells(option))
    if size and _cells(size) == len(drawing.tiles) and drawing.shape in (None, size):
        context.used_own_size = True
        rows, cols = size
    elif drawing.shape:
        rows, cols = drawing.shape
        if option and option != drawing.shape:
            context.note("--size is for flat boards; one written in rows keeps its shape")
    else:
        rows, cols = _shape_of_flat(len(drawing.tiles), option)
        if rows != cols and not option:
            context.note(_SIX_CELLS)
    return drawing, rows, cols


def _ordinary_board(value: object, context: ParseContext) -> Parsed:
    drawing, rows, cols = _shaped(value, context, drawing_of)
    tiles = _checked(drawing.tiles)
    if drawing.remark:
        context.note(drawing.remark)
    if 0 in drawing.tiles:
        return Parsed(text_of(tiles, cols), rows, cols)
    highest_is_blank = Assumption(
        "no board has a 0, so the highest number is taken as the blank",
        f"there is no blank: {len(tiles)} is not one, since other boards here have their own",
        text_of(drawing.tiles, cols),
    )
    return Parsed(text_of(tiles, cols), rows, cols, highest_is_blank)


def parse_goal(value: object) -> str:
    """A goal's name or its one-line form. A flat goal stays flat, to take each board's shape."""
    if isinstance(value, str) and (name := folded(value[:40]).replace("_", "-")) in GOAL_NAMES:
        return name
    if hasattr(value, "tolist"):  # a NumPy array
        value = value.tolist()
    try:
        drawing = drawing_of(value)
        tiles = _checked(drawing.tiles)
    except Fault as fault:
        drawing = _loose_goal(value, fault)
        tiles = drawing.tiles
    if drawing.shape:
        return text_of(tiles, drawing.shape[1])
    return text_of(tiles, len(tiles)).removesuffix("/")


def _loose_goal(value: object, as_ordinary: Fault) -> Drawing:
    """A goal with repeats or `?`. One that has neither keeps the fault that it was found with."""
    refusal = f"the goal {quoted(value)} is not {', '.join(GOAL_NAMES)} or a board"
    try:
        drawing = loose_drawing_of(value)
    except Fault as fault:
        if _count_of_any(value):
            raise GoalFault(f"{refusal}: {fault}") from None
        raise Fault(f"{refusal}: {as_ordinary}") from None
    tiles = drawing.tiles
    if ANY not in tiles and len(set(tiles)) == len(tiles):
        raise Fault(f"{refusal}: {as_ordinary}")
    if cause := fault_of_goal(tiles):
        may_be_a_slip = ANY not in tiles and tiles.count(0) != 1
        raise GoalFault(f"{refusal}: {as_ordinary if may_be_a_slip else cause}")
    return drawing


@functools.lru_cache(maxsize=256)
def goal_for(goal: str, rows: int, cols: int) -> str:
    """A parsed goal as results show it, for a board of this shape: by name if it has one."""
    if goal in GOAL_NAMES:
        return goal
    tiles = tiles_of(goal)
    height = goal.rstrip("/").count("/") + 1
    if len(tiles) != rows * cols or ("/" in goal and height != rows):
        shape = f"is {height}x{len(tiles) // height}" if "/" in goal else f"has {len(tiles)} cells"
        fault = Fault if is_ordinary(goal) else GoalFault
        raise fault(f"the goal {shape}, but the board is {rows}x{cols}")
    return goal_label(tiles, rows, cols)


def check_board(text: str, goal: str) -> None:
    """See `Kind.check_against`."""
    if cause := fault_of_board(tiles_of(text), goal):
        raise GoalFault(cause)


def tiles_if_any(value: object, *, loosely: bool = False) -> list[int]:
    """The tiles as written, or none if the value is no drawing of a board."""
    try:
        return (loose_drawing_of if loosely else drawing_of)(value).tiles
    except Fault:
        return []


def drawing_of(value: object, cells: int | None = None) -> Drawing:
    """The tiles as written, unchecked. `cells` is their number, if the user has said it."""
    if isinstance(value, str):
        if len(value) > _MAX_TEXT:
            raise Fault(_TOO_BIG)
        value = list_or_text(value)
    if isinstance(value, str):
        return _from_text(value, cells)
    if isinstance(value, list | tuple):
        return _from_list(value)
    if (number := whole_number(value)) is not None and 0 <= number < 10**_MAX_DIGITS:
        return _from_text(str(number), cells)
    raise Fault(f"{quoted(value)} is not a board")


def loose_drawing_of(value: object, cells: int | None = None) -> Drawing:
    """As `drawing_of`, with `ANY` for `?`, and with guesses that need no tile to be unique."""
    if isinstance(value, str) and len(value) <= _MAX_TEXT:
        value = list_or_text(value)
    if digits := _digit_rows(value):
        drawing = None
        with suppress(Fault):
            drawing = drawing_of(value, cells)
        if drawing is None or (drawing.shape and 0 not in drawing.tiles):
            return _loose_drawing(digits)
    drawing = _loose_drawing(value, cells)
    tiles = drawing.tiles
    is_digits = not isinstance(value, list | tuple) and str(value).removesuffix(".0").isdigit()
    is_one_short = len(tiles) + 1 in ((cells,) if cells else (6, 9))
    if is_digits and is_one_short and 0 not in tiles:
        return Drawing([0, *tiles], None, _ZERO_RESTORED)
    return drawing


def _loose_drawing(value: object, cells: int | None = None) -> Drawing:
    marks = _count_of_any(value)
    drawing = drawing_of(_with_any(value) if marks else value, cells)
    if not drawing.tiles or len(drawing.tiles) > MAX_BOARD_CELLS:
        raise Fault(_TOO_BIG if drawing.tiles else "the board is empty")
    if drawing.tiles.count(ANY) != marks:
        raise Fault(f"tile {ANY} is out of range")
    return drawing


def _digit_rows(value: object) -> list[Any]:
    """The cells, if each is one character: in rows, or flat for one word. Otherwise none."""
    if isinstance(value, str) and len(value) <= _MAX_TEXT:
        if _LOOSE_DIGITS.fullmatch(value):
            return list(value)
        value = [row.strip() for row in _ROW_END.split(value.removesuffix("/"))]
    if isinstance(value, list | tuple) and all(
        isinstance(row, str) and len(row) <= MAX_BOARD_CELLS and _LOOSE_DIGITS.fullmatch(row)
        for row in value
    ):
        return list(map(list, value)) if sum(map(len, value)) <= MAX_BOARD_CELLS else []
    return []


def _count_of_any(value: object, depth: int = 0) -> int:
    if isinstance(value, list | tuple) and depth < 2 and len(value) <= MAX_BOARD_CELLS:
        return sum(_count_of_any(item, depth + 1) for item in value)
    return plain(value).count("?") if isinstance(value, str) and len(value) <= _MAX_TEXT else 0


def _with_any(value: object, depth: int = 0) -> object:
    """The same value with the number `ANY` for each `?` that is a cell of its own."""
    if isinstance(value, list | tuple) and depth < 2:
        return [_with_any(item, depth + 1) for item in value]
    if not isinstance(value, str):
        return value
    # With a sign, the number cannot pass for a row of five digits.
    return _LONE_ANY.sub(f"+{ANY}", plain(value))


def is_board(tiles: list[int]) -> bool:
    """Whether these are the numbers from 0 or from 1 up, each once."""
    count = len(tiles)
    return len(set(tiles)) == count > 1 and min(tiles) in (0, 1) and max(tiles) - min(tiles) < count


def _words_of(row: str) -> list[str]:
    return row.replace(",", " ").replace(";", " ").replace("|", " ").split()


def _tile_of(cell: object) -> int:
    if isinstance(cell, str):
        cell = plain(cell).strip()
        if cell in _COMMON:
            return _COMMON[cell]
    tile = 0 if cell is None else whole_number(cell)
    if tile is None or abs(tile) > 10**18:
        raise Fault(f"{quoted(cell)} is not a tile")
    return tile


def tile_or_stray(word: str) -> int:
    """The tile that a word spells, or -1."""
    if word in _COMMON:
        return _COMMON[word]
    tile = whole_number(word)
    return -1 if tile is None or tile < 0 else tile


def tiles_in(cells: Sequence[Any]) -> list[int]:
    return [
        _COMMON[cell]
        if type(cell) is str and cell in _COMMON
        else cell
        if type(cell) is int and 0 <= cell < MAX_BOARD_CELLS
        else _tile_of(cell)
        for cell in cells
    ]


def _shape_of_flat(cells: int, size: Size | None) -> Size:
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


def _checked(tiles: list[int]) -> list[int]:
    """The tiles with 0 for the blank. On a board without a 0, the blank is the highest number."""
    count = len(tiles)
    if count > MAX_BOARD_CELLS:
        raise Fault(_TOO_BIG)
    if not count:
        raise Fault("the board is empty")
    if is_board(tiles) or tiles == [0]:
        return [tile % count for tile in tiles] if count in tiles else tiles
    raise Fault(_wrong_tiles(tiles))


def _from_rows(rows: Sequence[Sequence[object]]) -> Drawing:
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
            rows = [_words_of(row) for row in text.removesuffix(mark).split(mark)]
            if mark == "\n":
                rows = [row for row in rows if row]
            may_have_gap = text.count(" ") == 1 or len(set(map(len, rows))) > 1
            if may_have_gap and (filled := _with_gap(text, mark)):
                return filled
            if mark == "/" or any(len(row) > 1 for row in rows) or _are_digit_rows(rows):
                return _from_words(rows)
    words = _words_of(text)
    if len(words) == 2 and len(text) == 9 and (filled := _with_gap(text)):
        return filled
    if len(words) == 1:
        return _from_digits(words[0], cells)
    return Drawing(tiles_in(words), None)


def _with_gap(text: str, mark: str = "") -> Drawing | None:
    """The board, if its blank is a space among digits or an empty cell among commas."""
    lines = text.removesuffix(mark).split(mark) if mark else [text]
    rows = [line.split(",") if "," in text else list(line) for line in lines]
    tiles = [tile_or_stray(cell.strip()) for row in rows for cell in row]
    if len(set(map(len, rows))) > 1 or 0 not in tiles or not is_board(tiles):
        return None
    return Drawing(tiles, (len(rows), len(rows[0])) if mark else None)


def _from_words(rows: list[list[str]]) -> Drawing:
    return _from_rows([row[0] for row in rows] if _are_digit_rows(rows) else rows)


def _are_digit_rows(rows: list[list[str]]) -> bool:
    """Whether each row is one word with a digit for each tile, as in 283/104/765."""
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
        return Drawing([0, *tiles], None, _ZERO_RESTORED)
    return Drawing(tiles, None)


def _from_list(items: Sequence[Any]) -> Drawing:
    if len(items) > MAX_BOARD_CELLS:
        raise Fault(_TOO_BIG)
    if items and all(isinstance(item, list | tuple) for item in items):
        return _from_rows(items)
    if items and all(isinstance(item, str) for item in items):
        if sum(map(len, items)) > _MAX_TEXT:
            raise Fault(_TOO_BIG)
        rows = [_words_of(plain(item)) for item in items]
        digits = "".join(items)
        has_gap = len(items) < len(digits) <= _MAX_DIGITS and digits.count(" ") == 1
        if has_gap and (filled := _with_gap("/".join(items), "/")):
            return filled
        if any(len(row) > 1 for row in rows) or _are_digit_rows(rows):
            return _from_words(rows)
    return Drawing(tiles_in(items), None)


def _wrong_tiles(tiles: list[int]) -> str:
    count, seen = len(tiles), Counter(tiles)
    missing = next(tile for tile in range(count + 1) if tile not in seen)
    lack = f"tile {missing} is missing" if missing else "there is no blank"
    for tile, times in seen.items():
        if times > 1:
            return f"{f'tile {tile}' if tile else 'the blank'} is repeated, and {lack}"
    stray = next(tile for tile in tiles if not 0 <= tile < count)
    return f"tile {stray} is out of range for {count} cells, and {lack}"


def _cells(size: Size | None) -> int | None:
    return size[0] * size[1] if size else None
