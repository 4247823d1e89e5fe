"""Which tiles a goal that is not ordinary may have, and which it asks of a board."""

import functools
from collections import Counter
from collections.abc import Sequence

from puzzlemill.solvers.sliding.goals import ANY, tiles_of

MAX_TILE = 40_000


def fault_of_goal(tiles: Sequence[int]) -> str:
    """Empty if these tiles may be such a goal."""
    if tiles.count(0) > 1:
        return "the blank is repeated"
    if 0 not in tiles and ANY not in tiles:
        return "there is no blank"
    return _out_of_range([tile for tile in tiles if tile != ANY])


def fault_of_board(tiles: Sequence[int], goal: str) -> str:
    """Empty if the board is valid under this goal, which has as many cells."""
    if ANY in tiles:
        return "a `?` may stand in a goal, but not on a board"
    if tiles.count(0) != 1:
        return "the blank is repeated" if 0 in tiles else "there is no blank"
    if stray := _out_of_range(tiles):
        return stray
    held, wanted = Counter(tiles), named_tiles(goal)
    for tile, times in wanted.items():
        if held[tile] < times:
            lack = f"only {held[tile]}" if held[tile] else "none"
            cause = f"the goal has {times} of tile {tile}, but the board has {lack}"
            if "?" in goal:
                return cause
            spare = next(other for other in held if other and held[other] > wanted.get(other, 0))
            return f"{cause}, and too many of tile {spare}"
    return ""


@functools.lru_cache(maxsize=256)
def named_tiles(goal: str) -> dict[int, int]:
    """How often the goal has each tile, leaving out the blank."""
    return dict(Counter(tile for tile in tiles_of(goal) if tile not in (0, ANY)))


def _out_of_range(tiles: Sequence[int]) -> str:
    stray = next((tile for tile in tiles if not 0 <= tile <= MAX_TILE), 0)
    return f"tile {stray} is out of range: tiles are from 1 to {MAX_TILE:,}" if stray else ""
