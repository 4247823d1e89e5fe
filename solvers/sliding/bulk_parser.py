"""Reads many boards or goals of one shape at once, as a matrix with a row of tiles for each.

`parser.py` has read one of them, the model. Only lines that differ from it in nothing but their
numbers are taken here, so the two cannot disagree on what a line means.
"""

import re

import numpy as np

from puzzlemill.solvers.columns import NEWLINE, Array
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.sliding.goals import GOAL_NAMES, goal_tiles, is_ordinary, text_of, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.solvers.sliding.tile_counts import named_tiles

_MAX_CELLS = 1000  # so that a tile has three digits at most

_ZERO = ord("0")
_ONE_DIGIT_CELLS = 10
_NUMBER_BASE = 256  # the code of a number is this plus its value, to tell it from a byte
_BLANK = re.compile(rb"[xX_.*]")


def boards_like(model: Puzzle, row: int, written: bytes | Array) -> tuple[Array, Array] | None:
    """See `Kind.parse_like`."""
    tiles, goal = tiles_of(model.text), GOAL.of(model.rules)
    if max(len(tiles) - 1, *tiles) >= _MAX_CELLS:
        return None
    if isinstance(written, bytes):
        ends = np.flatnonzero(np.frombuffer(written, np.uint8) == NEWLINE)
        line = written[ends[row - 1] + 1 if row else 0 : ends[row]]
        # Under a goal that is not ordinary, the size of a board does not bound its numbers.
        has_digit_rows = max(tiles) < 10 and re.search(rb"\d\d", line) is not None
        one_digit = len(tiles) <= _ONE_DIGIT_CELLS if is_ordinary(goal) else has_digit_rows
        found = _written_like(written, line, tiles, one_digit)
    else:
        is_model = tuple(written[row].tolist()) == tiles
        found = (np.arange(len(written)), written) if is_model else None
    if found is None:
        return None
    if is_ordinary(goal):
        rows, boards = _only_boards(*found)
        return rows, _one_line_forms(boards, model.cols)
    highest = 9 if isinstance(written, bytes) and one_digit else _MAX_CELLS - 1
    rows, boards = _only_boards_for(goal, highest, *found)
    return rows, _padded_forms(boards, model.cols, int(boards.max(initial=0)))


def goals_like(
    model: bytes, goal: str, lines: list[bytes], rows: int, cols: int
) -> dict[bytes, str]:
    """See `Rule.fit_like`."""
    if goal in GOAL_NAMES or rows * cols > _MAX_CELLS or not is_ordinary(goal):
        return {}
    tiles = tiles_of(goal)
    found = _written_like(b"\n".join([*lines, b""]), model, tiles, len(tiles) <= _ONE_DIGIT_CELLS)
    if found is None:
        return {}
    places, goals = _only_boards(*found)
    texts = _one_line_forms(goals, cols).tobytes().decode().splitlines()
    for name in reversed(GOAL_NAMES):
        for at in np.flatnonzero((goals == goal_tiles(name, rows, cols)).all(axis=1)):
            texts[at] = name
    return dict(zip(map(lines.__getitem__, places.tolist()), texts, strict=True))


def _written_like(
    text: bytes, model: bytes, tiles: tuple[int, ...], one_digit: bool
) -> tuple[Array, Array] | None:
    """The lines that differ from the model in their numbers only, and those numbers.

    None unless the numbers in the model are just these tiles. With `one_digit`, each digit is one.
    """
    if not re.search(rb"(?<![1-9])0" if not one_digit else b"0", model):
        blank = _BLANK.search(model)
        if not blank or (not one_digit and re.search(rb"[xX_.*](\d|[xX_.*]|(?<=\d.))", text)):
            return None
        text, model = text.replace(blank[0], b"0"), model.replace(blank[0], b"0")
    codes, pattern = (np.frombuffer(part, np.uint8) for part in (text, model + b"\n"))
    base, top = _ZERO, _ZERO + 9
    if not one_digit:
        codes, pattern = _numbers_joined(codes), _numbers_joined(pattern)
        base, top = _NUMBER_BASE, _NUMBER_BASE + _MAX_CELLS
    is_tile = (pattern >= base) & (pattern <= top)
    if tuple((pattern[is_tile] - base).tolist()) != tiles:
        return None
    lines, matrix = _lines_of_length(codes, len(pattern))
    columns = np.ascontiguousarray(matrix.T)
    alike = (columns[~is_tile] == pattern[~is_tile, None]).all(axis=0)
    numbers = (columns[is_tile] - base).T  # any other byte wraps round, and is out of range
    return (lines, numbers) if alike.all() else (lines[alike], numbers[alike])


def _only_boards(rows: Array, tiles: Array) -> tuple[Array, Array]:
    cells = tiles.shape[1]
    if cells > 32:
        valid = (np.sort(tiles, axis=1) == np.arange(cells)).all(axis=1)
    else:
        in_range = (tiles.T.min(axis=0) >= 0) & (tiles.T.max(axis=0) < cells)
        bits = np.left_shift(1, tiles.T.astype(np.uint16 if cells <= 16 else np.uint32))
        valid = in_range & (np.bitwise_or.reduce(bits, axis=0) == (1 << cells) - 1)
    return (rows, tiles) if valid.all() else (rows[valid], tiles[valid])


def _only_boards_for(goal: str, highest: int, rows: Array, tiles: Array) -> tuple[Array, Array]:
    """Those that `tile_counts.fault_of_board` passes, and that have no tile above `highest`."""
    cells = np.ascontiguousarray(tiles.T)
    valid = (cells.min(axis=0) >= 0) & (cells.max(axis=0) <= highest)
    valid &= (cells == 0).sum(axis=0, dtype=np.uint16) == 1
    for tile, times in named_tiles(goal).items():
        valid &= (cells == tile).sum(axis=0, dtype=np.uint16) >= times
    return (rows, tiles) if valid.all() else (rows[valid], tiles[valid])


def _one_line_forms(tiles: Array, cols: int) -> Array:
    """A row of bytes for each ordinary board, newline included. They are all of one length."""
    count, cells = tiles.shape
    text = _padded_forms(tiles, cols, cells - 1)
    return text if cells <= _ONE_DIGIT_CELLS else np.asarray(text[text != 0].reshape(count, -1))


def _padded_forms(tiles: Array, cols: int, highest: int) -> Array:
    """A row of bytes for each board, with NUL before a tile that is shorter than `highest`."""
    count, cells = tiles.shape
    digits = len(str(highest))
    spaced = text_of([10 ** (digits - 1)] * cells, cols).encode() + b"\n"
    text = np.tile(np.frombuffer(spaced, np.uint8), (count, 1))
    if digits == 1:
        text[:, : 2 * cells : 2] = tiles + _ZERO
        return text
    spelled = "".join(str(tile).rjust(digits, "\0") for tile in range(highest + 1)).encode()
    for place, digit_of in enumerate(np.frombuffer(spelled, np.uint8).reshape(-1, digits).T):
        text[:, place : (digits + 1) * cells : digits + 1] = digit_of[tiles]
    return text


def _numbers_joined(data: Array) -> Array:
    """The bytes as 16-bit codes, with each run of digits joined into the code of its number."""
    digits = np.concatenate([np.full(3, NEWLINE, np.uint8), data]) - np.uint8(_ZERO)
    in_run = digits[3:] < 10
    is_last = np.append(~(in_run[:-1] & in_run[1:]), True)
    codes = data + in_run * np.uint16(_NUMBER_BASE - _ZERO)
    for back in (1, 2, 3):
        earlier = digits[3 - back : -back]
        in_run &= earlier < 10
        codes += in_run * (earlier * np.uint16(10**back) if back < 3 else np.uint16(_MAX_CELLS))
        if not in_run.any():
            break
    # A number with a leading 0 stays in two pieces, so that its line differs from the model.
    is_last[:-1] |= (digits[3:-1] == 0) & (digits[2:-2] > 9)
    return np.compress(is_last, codes)


def _lines_of_length(codes: Array, length: int) -> tuple[Array, Array]:
    is_end = codes == NEWLINE
    count = int(np.count_nonzero(is_end))
    if count * length == len(codes) and is_end[length - 1 :: length].all():
        return np.arange(count), codes.reshape(count, length)
    lengths = np.diff(np.flatnonzero(is_end), prepend=-1)
    fits = lengths == length
    return np.flatnonzero(fits), codes[np.repeat(fits, lengths)].reshape(-1, length)
