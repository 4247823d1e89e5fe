"""Following a walk, to check it and to find the cells it passes. No repeat is written out."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import Replay
from puzzlemill.solvers.literals import Fault
from puzzlemill.solvers.maze.kind import MAX_TIME, REVISIT, TIME
from puzzlemill.solvers.maze.notation import DOOR, WALL, runs_of, shifts_of
from puzzlemill.solvers.puzzles import Puzzle

EDGE, VISITED = b"/*"
BLOCKED = frozenset((WALL, EDGE, VISITED))
STEPS_AT_ONCE = 1 << 16


class _Walker:
    def __init__(self, puzzle: Puzzle) -> None:
        self.cols = puzzle.cols
        time = TIME.stated_in(puzzle.rules)
        self.is_timed, self.time = time is not None, MAX_TIME if time is None else time
        self.revisit = REVISIT.of(puzzle.rules)
        self.cells = bytearray(puzzle.text, "ascii")
        self.shifts = shifts_of(puzzle.cols)
        self.at = puzzle.text.index("S")
        self.length = 0

    def take(self, letters: str, times: int) -> None:
        self._walk(letters)
        times -= 1
        if times and self.revisit:
            times -= self._skip(letters, times)
        # Any repeats that are left hit a fault soon, so this loop is short.
        for _ in range(times):
            self._walk(letters)

    def _walk(self, letters: str) -> None:
        cells, time, no_revisit = self.cells, self.time, not self.revisit
        for letter in letters:
            if self.length == time:
                raise Fault(f"the time is up after {time} steps")
            if no_revisit:
                if cells[self.at] == DOOR:
                    raise Fault("without revisits, a walk ends where it reaches D")
                cells[self.at] = VISITED
            onto = self.at + self.shifts[letter]
            if self._is_blocked(onto):
                raise Fault(f"{letter} from {self._place(self.at)} {self._obstacle(onto)}")
            self.at = onto
            self.length += 1

    def _skip(self, letters: str, most: int) -> int:
        """Jump over the legal passes of a run that has just been walked, and count them."""
        most = min(most, (self.time - self.length) // len(letters))
        passed = list(accumulate(self.shifts[letter] for letter in letters))
        drift, known = passed[-1], set(passed)
        # Only these cells of a pass were not in the pass before it. A loop has none.
        fresh = [self.at + shift for shift in known if shift + drift not in known]
        passes = 0 if fresh else most
        while passes < most and not any(self._is_blocked(at + passes * drift) for at in fresh):
            passes += 1
        self.at += passes * drift
        self.length += passes * len(letters)
        return passes

    def _is_blocked(self, at: int) -> bool:
        return not 0 <= at < len(self.cells) or self.cells[at] in BLOCKED

    def _obstacle(self, at: int) -> str:
        if not 0 <= at < len(self.cells) or self.cells[at] == EDGE:
            return "leaves the maze"
        if self.cells[at] == WALL:
            return f"meets the wall at {self._place(at)}"
        return f"enters {self._place(at)} a second time"

    def _place(self, at: int) -> str:
        row, col = divmod(at, self.cols + 1)
        return f"{row + 1},{col + 1}"


def replay(puzzle: Puzzle, solution: str) -> Replay:
    walker = _Walker(puzzle)
    try:
        for letters, times in runs_of(solution):
            walker.take(letters, times)
    except Fault as fault:
        return Replay(walker.length, False, str(fault))
    on_time = walker.length == walker.time or not walker.is_timed
    return Replay(walker.length, on_time and walker.cells[walker.at] == DOOR)


def legal_part(puzzle: Puzzle, solution: str) -> str:
    """A repeat stays one only if it comes back to where it began, as in our own walks."""
    shifts, runs = shifts_of(puzzle.cols), runs_of(solution)
    parts, left = [], replay(puzzle, solution).length
    while left:
        letters, times = next(runs)
        taken = min(left, times * len(letters))
        passes, rest = divmod(taken, len(letters))
        is_loop = passes > 1 and sum(map(shifts.__getitem__, letters)) == 0
        parts += [f"({letters})*{passes}" if is_loop else letters * passes, letters[:rest]]
        left -= taken
    return "".join(parts)


def walk_cells(puzzle: Puzzle, solution: str) -> Iterator[tuple[Array, Array]]:
    """The rows and columns, from 1, of a legal walk. A piece begins where the last one ended.

    A repeat that comes back to where it began is followed once.
    """
    shifts = shifts_of(puzzle.cols)
    shift_of_byte = np.zeros(256, np.int64)
    shift_of_byte[[ord(letter) for letter in shifts]] = list(shifts.values())
    at = puzzle.text.index("S")
    for letters, times in runs_of(solution):
        if times > 1 and sum(map(shifts.__getitem__, letters)) != 0:
            letters *= times
        for first in range(0, len(letters), STEPS_AT_ONCE):
            piece = np.frombuffer(letters[first : first + STEPS_AT_ONCE].encode(), np.uint8)
            places = np.cumsum(np.concatenate([[at], shift_of_byte[piece]]))
            rows, cols = np.divmod(places, puzzle.cols + 1)
            yield rows + 1, cols + 1
            at = places[-1]
