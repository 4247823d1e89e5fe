"""Goals by name, and the one-line form of a board.

An *ordinary* goal has a cell for each of the tiles 1, 2, 3, ... and for the blank. Any other goal
repeats a number, for tiles that are alike, or has a `?`, where any tile may end.
"""

import functools
from collections.abc import Sequence

DEFAULT_GOAL = "blank-last"
GOAL_NAMES = (DEFAULT_GOAL, "blank-first", "snail")
ANY = 0xFFFF  # stands for `?` among tiles, and is higher than any of them


def tiles_of(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.replace("?", str(ANY)).replace("/", " ").split()))


def text_of(tiles: Sequence[int], cols: int) -> str:
    rows = [" ".join(map(str, tiles[at : at + cols])) for at in range(0, len(tiles), cols)]
    return ("/".join(rows) if len(rows) > 1 else rows[0] + "/").replace(str(ANY), "?")


@functools.lru_cache(maxsize=256)
def goal_tiles(goal: str, rows: int, cols: int) -> tuple[int, ...]:
    """The tiles, row by row, of a goal given by name or in the one-line form."""
    if goal == "blank-last":
        return (*range(1, rows * cols), 0)
    if goal == "blank-first":
        return tuple(range(rows * cols))
    return _snail(rows, cols) if goal == "snail" else tiles_of(goal)


def is_ordinary(goal: str) -> bool:
    """For a goal by name or in the one-line form."""
    tiles = goal.replace("/", " ").split()
    return "?" not in tiles and len(set(tiles)) == len(tiles)


def is_reached(tiles: Sequence[int], goal: Sequence[int]) -> bool:
    return all(wanted in (tile, ANY) for tile, wanted in zip(tiles, goal, strict=True))


def goal_label(tiles: Sequence[int], rows: int, cols: int) -> str:
    """How a result names this goal."""
    named = (name for name in GOAL_NAMES if goal_tiles(name, rows, cols) == tuple(tiles))
    return next(named, None) or text_of(tiles, cols)


def _snail(rows: int, cols: int) -> tuple[int, ...]:
    tiles = [0] * (rows * cols)
    row, col, down, right = 0, 0, 0, 1
    for tile in range(1, rows * cols):
        tiles[row * cols + col] = tile
        inside = 0 <= row + down < rows and 0 <= col + right < cols
        if not inside or tiles[(row + down) * cols + col + right]:
            down, right = right, -down
        row, col = row + down, col + right
    return tuple(tiles)
