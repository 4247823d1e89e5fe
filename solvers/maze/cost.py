"""How long mazes are likely to take, reading and storing included."""

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.maze.notation import LONGEST_PLAIN_WALK
from puzzlemill.solvers.puzzles import Puzzles

SECONDS_A_PUZZLE = 1e-6
SECONDS_A_CELL = 2e-8
SECONDS_A_LETTER = 5e-8  # a small maze can have a long walk, and a chunk must hold them all
SECONDS_A_STATE = 1e-9  # without revisits; most mazes never need the exact method
LONGEST_SEARCH = 0.25  # a chunk that turns out slower hands the rest back


def cost(puzzles: Puzzles) -> NDArray[np.float64]:
    cells = puzzles.rows.astype(np.float64) * puzzles.cols
    time, revisit = puzzles.rule(TIME), puzzles.rule(REVISIT)
    has_letters = time <= np.where(revisit, LONGEST_PLAIN_WALK, cells)
    letters = np.where(has_letters, time, 0)
    states = cells * 3.0 ** np.minimum(puzzles.rows, puzzles.cols).clip(max=20)
    search = np.where(revisit, 0, np.minimum(SECONDS_A_STATE * states, LONGEST_SEARCH))
    return SECONDS_A_PUZZLE + SECONDS_A_CELL * cells + SECONDS_A_LETTER * letters + search
