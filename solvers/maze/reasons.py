"""Why a maze is unsolvable."""

from dataclasses import replace

import numpy as np

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.kinds import DISTANCE, NO_WAY, PARITY, SEARCH
from puzzlemill.solvers.maze.bfs import solve_with_revisits
from puzzlemill.solvers.maze.kind import TIME
from puzzlemill.solvers.puzzles import Puzzles


def reasons(mazes: Puzzles) -> Array:
    """For each maze, the first reason that holds. Any other maze gets SEARCH, even if solvable."""
    untimed = replace(mazes, rules=Labels.repeat("", len(mazes)))
    shortest, time = solve_with_revisits(untimed).answer, mazes.rule(TIME)
    holds = [shortest == NONE, shortest > time, (time - shortest) % 2 == 1]
    return np.select(holds, [NO_WAY, DISTANCE, PARITY], SEARCH)
