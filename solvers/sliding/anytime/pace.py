"""Fitting a beam's width to the time that it has."""

import time

BOARD_SECONDS = 3e-7  # a guess at the time to go on from one board
GUESS_BOARDS = 3000  # the guess counts as much as so many boards that were timed


class Pace:
    """A beam adds to `boards` as it goes, and asks how wide it may be at that speed."""

    def __init__(self, seconds: float) -> None:
        self._start, self._seconds = time.monotonic(), seconds
        self.boards = 0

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
