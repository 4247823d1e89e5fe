"""What is known of one board: its shortest solution so far, and its proven bound."""

import functools
import math

import numpy as np

from puzzlemill.solvers.budget import Budget, Flag
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.anytime import placing, shortening
from puzzlemill.solvers.sliding.anytime.cropping import crop
from puzzlemill.solvers.sliding.anytime.geometry import geometry_for
from puzzlemill.solvers.sliding.anytime.ida import Prover
from puzzlemill.solvers.sliding.symmetry import orientation_of


class Attempts:
    def __init__(self, board: Array, goal: Array, budget: Budget, bound: int = 0) -> None:
        self._orientation = orientation = orientation_of(goal)
        self._budget = budget
        self._whole = geometry_for(*orientation.frame)
        self._homes = orientation.enter(board, goal).astype(np.uint16)
        self.prover = Prover(self._whole, self._homes)
        self.bound = max(bound, self.prover.bound)
        self.solution: str | None = None

    @property
    def upper(self) -> float:
        return math.inf if self.solution is None else len(self.solution)

    @property
    def proven(self) -> bool:
        return self.bound == self.upper

    def offer(self, solution: str | None) -> None:
        if solution is not None and len(solution) < self.upper:
            self.solution = solution

    def settle(self, optimal: str | None, bound: int) -> None:
        """Take what a search for a proof has found. Its solution does not depend on the clock."""
        self.bound = max(self.bound, bound)
        if optimal is not None:
            self.solution = optimal

    def prove(self, work: int, stop: Flag, own_solution: bool = False) -> None:
        """With `own_solution` it goes on when the solution in hand is proven, to replace it."""
        moves = self.prover.run(self.upper + own_solution, work, stop)
        self.settle(None if moves is None else self._orientation.spell(moves), self.prover.bound)
        self._budget.raise_if_cancelled()

    def place(self) -> None:
        self.offer(
            self._orientation.spell(placing.solve(*crop(self._whole, self._homes), self._budget))
        )

    def shorten(self, width: int, end: float) -> None:
        part, homes = crop(self._whole, self._homes)
        moves = shortening.shorten(part, homes, int(self.upper), width, end, self._budget)
        self.offer(self._orientation.spell(moves))


@functools.cache
def compile_beam() -> None:
    """So that the compiler's time is not taken from a board's."""
    reversed_board = np.arange(25, dtype=np.uint16)[::-1].copy()
    shortening.shorten(geometry_for(5, 5, 0), reversed_board, 999, 16, math.inf, Budget())
