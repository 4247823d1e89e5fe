"""Mazes with revisits, by a breadth-first search from D.

A grid has no odd cycle, so every walk from S to D has the parity of the shortest. Any longer
time of that parity is filled by stepping off D and back. A time of NULL asks for the shortest.

The search's wave crosses every row, so in a large maze each of its cells would be in another
cache line. A tall maze is therefore cut into bands of eight rows, each stored column by column:
a cache line is then a square of cells. Any other maze has bands of one row, the one-line form.
"""

from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers
from puzzlemill.solvers.columns import NEWLINE, Array
from puzzlemill.solvers.grids import Grids, grids_of, text_end, write_number, written
from puzzlemill.solvers.interpreter import quickest
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.maze.kind import MAX_TIME, TIME
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.rules import NULL

FLOOR, WALL, START, DOOR = b".XSD"
LETTERS = "UDLR"  # a direction is its index here, so `direction ^ 1` is the way back
LONGEST_PLAIN_WALK = 10_000  # a longer time is filled with a repeat, such as (LR)*500000
BAND_ROWS, TALL_ROWS = 8, 64

LETTER_BYTES = tuple(LETTERS.encode())
INTERPRETED_SECONDS_A_CELL = 3e-6
OPEN, CLOSE, TIMES = b"()*"
LONGEST_REPEAT = len(f"(LR)*{MAX_TIME}")


class Bands(NamedTuple):
    height: int  # a power of two
    stride: int  # of the one-line form


def padded(size: int) -> int:
    """Room for any maze up to this size, with its last band filled up."""
    return size + size * BAND_ROWS // TALL_ROWS


@step
def bands_for(rows: int, stride: int) -> Bands:
    return Bands(BAND_ROWS if rows >= TALL_ROWS else 1, stride)


@step
def lay_out_bands(text: Array, bands: Bands, cells: Array) -> int:
    """Copy the maze into `cells`, and return how many of them it takes."""
    height, stride = bands
    if height == 1:
        for cell in range(len(text)):
            cells[cell] = text[cell]
        return len(text)
    size = -(-len(text) // (BAND_ROWS * stride)) * BAND_ROWS * stride
    for cell in range(size - BAND_ROWS * stride, size):
        cells[cell] = WALL
    for first in range(0, len(text), stride):
        row, band = text[first:], cells[place_of(first, bands) :]
        for col in range(stride):
            band[BAND_ROWS * col] = row[col]
    return size


@step
def place_of(cell: int, bands: Bands) -> int:
    """From its place in the one-line form."""
    row, col = divmod(cell, bands.stride)
    return (row // bands.height * bands.stride + col) * bands.height + row % bands.height


@step
def beside(place: int, direction: int, bands: Bands) -> int:
    height, stride = bands
    distance = height
    if direction < 2:
        leaves_band = (place + direction) & (height - 1) == 0
        distance = 1 + height * (stride - 1) * leaves_band
    return place + distance if direction & 1 else place - distance


def solve_with_revisits(puzzles: Puzzles) -> Answers:
    grids = grids_of(puzzles, puzzles.rule(TIME))
    sizes, time = grids.rows * (grids.cols + 1), grids.time
    letters = np.where(time <= LONGEST_PLAIN_WALK, time, np.minimum(time, sizes) + LONGEST_REPEAT)
    letters = np.where(time == NULL, sizes, letters)
    lines = np.empty((letters + 1).sum(), np.uint8)
    ways, levels = np.empty(padded(sizes.max()), np.uint8), np.empty(sizes.max(), np.int32)
    answer, offsets = np.empty(len(time), np.int64), np.zeros(len(time) + 1, np.int64)
    solve_all = quickest(_solve_all, INTERPRETED_SECONDS_A_CELL * (sizes + letters // 16 + 4).sum())
    solve_all(grids, ways, levels, answer, lines, offsets)
    answers = Answers.proven(answer, written(lines, offsets))
    answers.lower_bound[time != NULL] = NONE
    return answers


@kernel
def _solve_all(
    grids: Grids, ways: Array, levels: Array, answer: Array, lines: Array, offsets: Array
) -> None:
    at = 0
    for index in range(len(answer)):
        text = grids.data[grids.offsets[index] : text_end(grids, index)]
        stride, time = grids.cols[index] + 1, grids.time[index]
        start, door = find_ends(text)
        answer[index] = NONE
        if time == NULL or parity_allows(start, door, stride, time):
            bands = bands_for(grids.rows[index], stride)
            cells = ways[: lay_out_bands(text, bands, ways)]
            start, door = place_of(start, bands), place_of(door, bands)
            cells[start] = FLOOR
            distance = _search(
                cells, bands, start, door, MAX_TIME if time == NULL else time, levels
            )
            if distance != NONE:
                time = distance if time == NULL else time
                answer[index] = time
                at = _write_walk(cells, bands, start, distance, time, lines, at)
        lines[at] = NEWLINE
        at += 1
        offsets[index + 1] = at


@step
def find_ends(text: Array) -> tuple[int, int]:
    start = door = 0
    for cell in range(len(text)):
        start += cell if text[cell] == START else 0
        door += cell if text[cell] == DOOR else 0
    return start, door


@step
def parity_allows(start: int, door: int, stride: int, time: int) -> bool:
    return (start // stride + start % stride + door // stride + door % stride + time) % 2 == 0


@step
def shift_of(direction: int, stride: int) -> int:
    distance = stride if direction < 2 else 1
    return distance if direction & 1 else -distance


@step
def _search(ways: Array, bands: Bands, start: int, door: int, time: int, levels: Array) -> int:
    """Overwrite each floor cell reached with its direction towards D. Return S's distance.

    The level in hand and the next fill `levels` from opposite ends, so little of it is touched.
    """
    first, forward, count = 0, 1, 1
    levels[0] = door
    for distance in range(1, min(time, len(ways)) + 1):
        other, found = len(levels) - 1 - first, 0
        for place in range(count):
            cell = levels[first + forward * place]
            for direction in range(4):
                near = beside(cell, direction ^ 1, bands)
                if 0 <= near < len(ways) and ways[near] == FLOOR:
                    ways[near] = direction
                    levels[other - forward * found] = near
                    found += 1
        if ways[start] != FLOOR:
            return distance
        if not found:
            break
        first, forward, count = other, -forward, found
    return NONE


@step
def _write_walk(
    ways: Array, bands: Bands, cell: int, distance: int, time: int, lines: Array, at: int
) -> int:
    direction = 0
    for _ in range(distance):
        direction = ways[cell]
        lines[at] = LETTER_BYTES[direction]
        at, cell = at + 1, beside(cell, direction, bands)
    away, back, paces = LETTER_BYTES[direction ^ 1], LETTER_BYTES[direction], (time - distance) // 2
    if paces and time > LONGEST_PLAIN_WALK:
        lines[at], lines[at + 1], lines[at + 2] = OPEN, away, back
        lines[at + 3], lines[at + 4] = CLOSE, TIMES
        return write_number(lines, at + 5, paces)
    for _ in range(paces):
        lines[at], lines[at + 1] = away, back
        at += 2
    return at
