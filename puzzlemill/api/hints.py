"""Solving for a game that plays only the first move of each answer, and then asks again.

A solution that is not proven optimal may begin with a step back, so such a game could go in a
circle. Here the rest of each solution is remembered for the puzzle that its first move leads to,
and no later answer for that puzzle is longer. Every move then brings the goal nearer.
"""

import threading
from collections import OrderedDict
from dataclasses import replace

from puzzlemill.api.result import Result
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.worker.retry import puzzle_of

MOST_BYTES = 64 << 20
BYTES_AN_ENTRY = 400  # besides its texts


class Hints:
    """Threads may share one. The oldest solutions are forgotten first."""

    def __init__(self) -> None:
        self._solutions: OrderedDict[Puzzle, str] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def shortest(self, result: Result) -> Result:
        """This result, or the same with a shorter solution that is left from the move before."""
        if not result.solution or result.answer is None:
            return result
        puzzle = puzzle_of(result)
        kind, solution = KINDS[puzzle.kind], result.solution
        if result.optimal is False and (known := self._solutions.get(puzzle)) is not None:
            replay = kind.replay(puzzle, known)
            if replay.arrived and replay.length < result.answer:
                solution, optimal = known, replay.length == result.lower_bound
                message = None if optimal else result.message
                result = replace(
                    result, answer=replay.length, solution=known, optimal=optimal, message=message
                )
        if after := kind.after_first_move(puzzle, solution):
            self._remember(*after)
        return result

    def _remember(self, puzzle: Puzzle, solution: str) -> None:
        with self._lock:
            if (older := self._solutions.pop(puzzle, None)) is not None:
                self._bytes -= _size(puzzle, older)
                solution = min(older, solution, key=len)
            self._solutions[puzzle] = solution
            self._bytes += _size(puzzle, solution)
            while self._bytes > MOST_BYTES:
                self._bytes -= _size(*self._solutions.popitem(last=False))


def _size(puzzle: Puzzle, solution: str) -> int:
    return BYTES_AN_ENTRY + len(puzzle.text) + len(puzzle.rules) + len(solution)
