"""What the kernels for mirrors and mazes share.

The one-line form is itself the grid: every row is followed by one byte, `/` or the newline,
so cell (row, col) is byte `row * (cols + 1) + col`, and a step off either side meets no floor.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.kernels import read_only, step
from puzzlemill.solvers.puzzles import Puzzles

ZERO = ord("0")
SLICE_SECONDS = 0.1


class Grids(NamedTuple):
    """The columns of `Puzzles` that a kernel reads."""

    data: Array
    offsets: Array
    rows: Array
    cols: Array
    time: Array  # empty for mirrors


def grids_of(puzzles: Puzzles, time: ArrayLike = ()) -> Grids:
    """Always with the same types, wherever the puzzles came from, so that kernels compile once."""
    columns = (puzzles.text.offsets, puzzles.rows, puzzles.cols, time)
    return Grids(read_only(puzzles.text.data), *(np.array(column, np.int64) for column in columns))


def solve_in_slices(
    puzzles: Puzzles, seconds: Array, budget: Budget, solve: Callable[[Puzzles], Answers]
) -> Answers:
    """Look at the budget between slices, each too short to be worth interrupting."""
    ends = np.flatnonzero(np.diff(np.cumsum(seconds) // SLICE_SECONDS)) + 1
    parts: list[tuple[Array, Answers]] = []
    for rows in np.split(np.arange(len(puzzles)), ends):
        if budget.turn_is_over if parts else budget.cancelled:
            break
        parts.append((rows, solve(puzzles.take(rows))))
    return Answers.gather(len(puzzles), parts)


def written(lines: Array, offsets: Array) -> Texts:
    """The solutions that a kernel wrote into `lines`, whose unused end is freed."""
    lines.resize(offsets[-1], refcheck=False)
    return Texts(lines, offsets)


@step
def text_end(grids: Grids, index: int) -> int:
    """Where a grid's last row ends in `data`, with the byte that follows it."""
    return int(grids.offsets[index] + grids.rows[index] * (grids.cols[index] + 1))


@step
def write_number(lines: Array, at: int, number: int) -> int:
    end, rest = at + 1, number
    while rest >= 10:
        end, rest = end + 1, rest // 10
    for place in range(end - 1, at - 1, -1):
        lines[place] = ZERO + number % 10
        number //= 10
    return end
