"""How long a solver may work, and how it is told to stop."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers import DEFAULT_TIME_LIMIT

Flag = NDArray[np.uint8]  # one byte, which a kernel polls with `kernels.is_raised`


class Interrupted(Exception):
    """The budget was cancelled in the middle of work that has no partial answer."""


class Budget:
    """The time for one call of a solver.

    `time_limit` is the search time of each puzzle. `turn` is the time of the whole call: once
    it is over, a solver finishes the puzzle in hand and leaves the rest pending. Every call
    answers at least one puzzle, unless it is cancelled. A cancelled search is left pending.

    With `hands_back`, a solver that can pause does not finish a long search in hand, but returns
    its state: see `search.py`.
    """

    def __init__(
        self,
        time_limit: float = DEFAULT_TIME_LIMIT,
        turn: float = math.inf,
        hands_back: bool = False,
    ) -> None:
        self.time_limit = time_limit
        self.hands_back = hands_back
        self.cancel_flag: Flag = np.zeros(1, np.uint8)
        self._turn_end = time.monotonic() + turn
        self._alarms: list[Flag] = []
        self._lock = threading.Lock()

    @property
    def cancelled(self) -> bool:
        return bool(self.cancel_flag[0])

    @property
    def turn_is_over(self) -> bool:
        return self.cancelled or time.monotonic() >= self._turn_end

    @property
    def wants_search_back(self) -> bool:
        return self.turn_is_over if self.hands_back else self.cancelled

    def end_turn(self) -> None:
        """Any thread may call this."""
        self._turn_end = -math.inf

    def cancel(self) -> None:
        """Stop the work. Any thread may call this."""
        with self._lock:
            for flag in (self.cancel_flag, *self._alarms):
                flag[0] = 1

    def raise_if_cancelled(self) -> None:
        if self.cancelled:
            raise Interrupted

    @contextmanager
    def alarm(self, seconds: float) -> Iterator[Flag]:
        """A flag that is raised after `seconds`, or on a cancel. It costs a thread."""
        flag: Flag = np.zeros(1, np.uint8)
        with self._lock:
            flag[0] = self.cancelled or seconds <= 0
            self._alarms.append(flag)
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), flag.fill, [1])
        timer.daemon = True
        timer.start()
        try:
            yield flag
        finally:
            timer.cancel()
            with self._lock:
                self._alarms = [other for other in self._alarms if other is not flag]
