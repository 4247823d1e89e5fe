"""Which boards can reach a goal."""

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.interpreter import quickest
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.sliding import lines

INTERPRETED_SECONDS_A_CELL = 1e-6


def solvable(boards: Array, goal: Array) -> NDArray[np.bool_]:
    """For well-formed boards (n, rows, cols) and a goal (rows, cols)."""
    rows, cols = goal.shape
    if min(rows, cols) == 1:
        return np.asarray(lines.ends(boards, goal).any(axis=1))
    flat = np.require(boards, np.uint16, ["C", "W"]).reshape(len(boards), rows * cols)
    verdicts = np.empty(len(boards), np.bool_)
    compare = quickest(_compare_parities, INTERPRETED_SECONDS_A_CELL * flat.size)
    compare(flat, np.argsort(goal.ravel()), cols, np.empty(goal.size, np.int64), verdicts)
    return verdicts


@kernel
def _compare_parities(boards: Array, home: Array, cols: int, left: Array, verdicts: Array) -> None:
    """Count the swaps that would sort a board, and the steps from the blank to its home.

    A move changes each count by one, so a board is solvable if their sum is even.
    """
    for index in range(len(boards)):
        count = home[0] // cols + home[0] % cols
        for cell in range(len(home)):
            left[cell] = home[boards[index, cell]]
            if boards[index, cell] == 0:
                count += cell // cols + cell % cols
        for cell in range(len(home)):
            while left[cell] != cell and left[left[cell]] != left[cell]:
                other = left[cell]
                left[cell], left[other] = left[other], other
                count += 1
        verdicts[index] = count % 2 == 0
