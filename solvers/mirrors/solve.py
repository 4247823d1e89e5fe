"""The fewest mirrors, by a breadth-first search over lines.

A line is a row or a column, and a mirror joins its row to its column, so the answer is the
distance from the last row to the first. Rows are lines 0 to rows - 1, and the columns follow.

Reading down a column of a large grid would miss the cache at every cell. So the grid is first
packed into bands of eight rows: bit `row % 8` of `bands[row // 8 * cols + col]` is a mirror.
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import NEWLINE, Array
from puzzlemill.solvers.grids import (
    Grids,
    grids_of,
    solve_in_slices,
    text_end,
    write_number,
    written,
)
from puzzlemill.solvers.interpreter import quickest
from puzzlemill.solvers.kernels import kernel, lowest_one, step
from puzzlemill.solvers.mirrors.kind import Mirrors
from puzzlemill.solvers.puzzles import Puzzles

MIRROR, COMMA, SPACE = b"#, "
UNSEEN = -1
INTERPRETED_SECONDS_A_CELL = 4e-7


class LineSearch(NamedTuple):
    bands: Array
    onward: Array  # for each line, the next one on a shortest way to the last row
    queue: Array


def solve(puzzles: Puzzles, budget: Budget) -> Answers:
    return solve_in_slices(puzzles, Mirrors().cost(puzzles), budget, _solve_slice)


def _solve_slice(puzzles: Puzzles) -> Answers:
    grids = grids_of(puzzles)
    rows, cols = grids.rows, grids.cols
    line_count = (rows + cols).max()
    search = LineSearch(
        np.empty(((rows + 7) // 8 * cols).max(), np.uint8),
        np.empty(line_count, np.int32),
        np.empty(line_count, np.int32),
    )
    longest_place = len(f"{rows.max()},{cols.max()} ")
    lines = np.empty((2 * np.minimum(rows, cols) * longest_place).sum(), np.uint8)
    answer, offsets = np.empty(len(rows), np.int64), np.zeros(len(rows) + 1, np.int64)
    solve_all = quickest(_solve_all, INTERPRETED_SECONDS_A_CELL * ((rows + 4) * (cols + 4)).sum())
    solve_all(grids, search, answer, lines, offsets)
    return Answers.proven(answer, written(lines, offsets))


@kernel
def _solve_all(
    grids: Grids, search: LineSearch, answer: Array, lines: Array, offsets: Array
) -> None:
    at = 0
    for index in range(len(answer)):
        text = grids.data[grids.offsets[index] : text_end(grids, index)]
        rows, cols = grids.rows[index], grids.cols[index]
        if rows == 1:
            answer[index] = 0
        elif _search(text, rows, cols, search):
            answer[index], at = _write_mirrors(search.onward, rows, lines, at)
        else:
            answer[index] = NONE
        lines[at] = NEWLINE
        at += 1
        offsets[index + 1] = at


@step
def _search(text: Array, rows: int, cols: int, search: LineSearch) -> bool:
    bands, onward, queue = search
    _pack(text, rows, cols, bands)
    for line in range(rows + cols):
        onward[line] = UNSEEN
    onward[rows - 1] = queue[0] = rows - 1
    head, tail = 0, 1
    while head < tail:
        line = queue[head]
        head += 1
        if line < rows:
            for col in range(cols):
                if text[line * (cols + 1) + col] == MIRROR and onward[rows + col] == UNSEEN:
                    onward[rows + col], queue[tail] = line, rows + col
                    tail += 1
                    if text[col] == MIRROR:
                        onward[0] = rows + col
                        return True
            continue
        for band in range((rows + 7) // 8):
            mirrors = bands[band * cols + line - rows] & 255  # as an int64
            while mirrors:
                row = 8 * band + lowest_one(mirrors)
                mirrors &= mirrors - 1
                if onward[row] == UNSEEN:
                    onward[row], queue[tail] = line, row
                    tail += 1
    return False


@step
def _pack(text: Array, rows: int, cols: int, bands: Array) -> None:
    for at in range((rows + 7) // 8 * cols):
        bands[at] = 0
    for row in range(rows):
        cells, band, bit = text[row * (cols + 1) :], bands[row // 8 * cols :], 1 << row % 8
        for col in range(cols):
            band[col] |= bit if cells[col] == MIRROR else 0


@step
def _write_mirrors(onward: Array, rows: int, lines: Array, at: int) -> tuple[int, int]:
    count, line = 0, 0
    while line != rows - 1:
        if count:
            lines[at] = SPACE
            at += 1
        at = write_number(lines, at, min(line, onward[line]) + 1)
        lines[at] = COMMA
        at = write_number(lines, at + 1, max(line, onward[line]) - rows + 1)
        count, line = count + 1, onward[line]
    return count, at
