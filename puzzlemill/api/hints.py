"""Solving for a game that plays only the first move of each answer, and then asks again.

A solution that is not proven optimal may begin with a step back, so such a game could go in a
circle. Here the rest of each solution is remembered for the puzzle that its first move leads to,
and no later answer for that puzzle is longer. Every move then brings the goal nearer.
"""

import threading
from collections import OrderedDict
from dataclasses import replace
from typing import NamedTuple

from puzzlemill.api.result import Result
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.worker.retry import puzzle_of

MOST_BYTES = 64 << 20
BYTES_AN_ENTRY = 400  # besides its texts


class _Rest(NamedTuple):
    length: int  # in moves, which may each take several letters
    solution: str


class Hints:
    """Threads may share one. The oldest solutions are forgotten first."""

    def __init__(self) -> None:
        self._solutions: OrderedDict[Puzzle, _Rest] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def shortest(self, result: Result) -> Result:
        """This result, or the same with a shorter solution that is left from the move before."""
        if not result.solution or result.answer is None:
            return result
        puzzle = puzzle_of(result)
        kind, best = KINDS[puzzle.kind], _Rest(result.answer, result.solution)
        if result.optimal is False and (known := self._solutions.get(puzzle)) is not None:
            replay = kind.replay(puzzle, known.solution)
            if replay.arrived and replay.length < best.length:
                best, optimal = known, known.length == result.lower_bound
                result = replace(
                    result,
                    answer=best.length,
                    solution=best.solution,
                    optimal=optimal,
                    message=None if optimal else result.message,
                )
        if after := kind.after_first_move(puzzle, best.solution):
            self._remember(after[0], _Rest(best.length - 1, after[1]))
        return result

    def _remember(self, puzzle: Puzzle, rest: _Rest) -> None:
        with self._lock:
            if (older := self._solutions.pop(puzzle, None)) is not None:
                self._bytes -= _size(puzzle, older)
                rest = rest if rest.length < older.length else older
            self._solutions[puzzle] = rest
            self._bytes += _size(puzzle, rest)
            while self._bytes > MOST_BYTES:
                self._bytes -= _size(*self._solutions.popitem(last=False))


def _size(puzzle: Puzzle, rest: _Rest) -> int:
    return BYTES_AN_ENTRY + len(puzzle.text) + len(puzzle.rules) + len(rest.solution)
