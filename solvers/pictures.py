"""A grid of characters with marks on it, scaled down if it is too large to show."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzle

MOST_SHOWN = 50  # rows or columns, in a terminal
MOST_STEPS = 60


class Picture:
    """A character stands for a block of cells, which is one cell where the grid fits."""

    def __init__(self, puzzle: Puzzle, most: int = MOST_SHOWN) -> None:
        rows, cols = puzzle.rows, puzzle.cols
        self._height, self._width = -(-rows // most), -(-cols // most)
        starts = range(0, rows * (cols + 1), self._height * (cols + 1))
        corners = [puzzle.text[at : at + cols : self._width].encode() for at in starts]
        self.characters = np.array([list(row) for row in corners], np.uint8)

    @property
    def scale(self) -> str:
        """Such as `3x3 cells`. Empty if the grid is not scaled down."""
        return f"{self._height}x{self._width} cells" if self._height * self._width > 1 else ""

    @property
    def remark(self) -> str:
        return self.scale and f"scaled down: a square stands for {self.scale}"

    def blocks_of(self, rows: Array | int, cols: Array | int) -> tuple[Array, Array]:
        """Cells count from 1, and blocks from 0."""
        return np.asarray((rows - 1) // self._height), np.asarray((cols - 1) // self._width)

    def mark(self, rows: Array | int, cols: Array | int, character: Array | int) -> None:
        """Rows and columns count from 1. A later mark covers an earlier one."""
        self.characters[self.blocks_of(rows, cols)] = character

    def mark_line(self, start: tuple[int, int], end: tuple[int, int], character: int) -> None:
        top, bottom = sorted((row - 1) // self._height for row, _ in (start, end))
        left, right = sorted((col - 1) // self._width for _, col in (start, end))
        self.characters[top : bottom + 1, left : right + 1] = character

    def lines(self) -> Iterator[str]:
        for row in self.characters:
            yield " ".join(row.tobytes().decode())
        if self.scale:
            yield (
                f"Scaled down: a character stands for {self.scale}, "
                "and shows a mark on any of them, or else the first."
            )


def first_steps(steps: Iterable[str]) -> Iterator[str]:
    rest = iter(steps)
    yield from islice(rest, MOST_STEPS)
    if next(rest, None) is not None:
        yield "... and so on: the result holds the whole solution."
