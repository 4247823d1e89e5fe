"""Fitting a beam's width to the time that it has."""

import math
import time
from typing import Any

BOARD_SECONDS = 3e-7  # a guess at the time to go on from one board
GUESS_BOARDS = 3000  # the guess counts as much as so many boards that were timed
LAST_STRETCH = 1.0  # seconds. A beam with no more than this left does not pause.

Saved = dict[str, Any]  # a paused beam: arrays and numbers, by name


class Pace:
    """A beam adds to `boards` as it goes, and asks how wide it may be at that speed."""

    def __init__(
        self, seconds: float, turn: float = math.inf, spent: float = 0.0, boards: int = 0
    ) -> None:
        """It pauses after `turn` seconds. One that goes on has `spent` some on so many `boards`."""
        self._start, self._seconds = time.monotonic() - spent, seconds
        self._pause_at = spent + turn
        self.boards = boards

    @property
    def must_pause(self) -> bool:
        return self.seconds_spent >= self._pause_at and self.seconds_left > LAST_STRETCH

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self._start

    @property
    def seconds_left(self) -> float:
        return self._seconds - self.seconds_spent

    def width(self, moves: float) -> int:
        """The width at which so many more moves would take all the time that is left."""
        each = (self.seconds_spent + GUESS_BOARDS * BOARD_SECONDS) / (self.boards + GUESS_BOARDS)
        return int(min(1e9, self.seconds_left / each / moves))


def moves_to_go(distance: int, cells: int) -> int:
    """About how many moves a beam takes, given the tiles' total distance from home."""
    return 3 * distance // 2 + 3 * min(cells, 2 * distance) + 30
