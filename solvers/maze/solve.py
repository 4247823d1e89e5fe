"""Mazes under either rule."""

import numpy as np

from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.grids import solve_in_slices
from puzzlemill.solvers.maze.cost import cost
from puzzlemill.solvers.maze.kind import REVISIT
from puzzlemill.solvers.maze.once.solve import solve_without_revisits
from puzzlemill.solvers.maze.shortest import solve_with_revisits
from puzzlemill.solvers.puzzles import Puzzles


def solve(puzzles: Puzzles, budget: Budget) -> Answers:
    parts: list[tuple[Array, Answers]] = []
    revisit = puzzles.rule(REVISIT)
    if len(rows := np.flatnonzero(revisit)):
        mazes = puzzles.take(rows)
        parts.append((rows, solve_in_slices(mazes, cost(mazes), budget, solve_with_revisits)))
    if len(rows := np.flatnonzero(~revisit)) and not (parts and budget.turn_is_over):
        parts.append((rows, solve_without_revisits(puzzles.take(rows), budget)))
    return Answers.gather(len(puzzles), parts)
