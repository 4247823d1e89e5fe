"""Following the beam through a list of mirrors, to check the list and to draw the beam."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers import svg
from puzzlemill.solvers.kinds import Replay
from puzzlemill.solvers.pictures import Picture, first_steps
from puzzlemill.solvers.puzzles import Puzzle

Place = tuple[int, int]  # row and column, from 1

_PLACE = re.compile(r"([0-9]{1,18})\s*,\s*([0-9]{1,18})(?![0-9])|[^\s,;()\[\]]{1,20}")

ALONG, ACROSS, USED = b"-|@"
MIRROR = ord("#")


class LightPath(NamedTuple):
    """The legal part of a solution."""

    mirrors: list[Place]
    segments: list[tuple[Place, Place]]  # the way to each mirror, then out along the last row
    arrived: bool
    fault: str


def replay(puzzle: Puzzle, solution: str) -> Replay:
    beam = trace(puzzle, solution)
    return Replay(len(beam.mirrors), beam.arrived, beam.fault)


def trace(puzzle: Puzzle, solution: str) -> LightPath:
    row_lit_from: dict[int, Place] = {1: (1, 1)}
    col_lit_from: dict[int, Place] = {}
    source_of: dict[Place, Place] = {}
    fault = ""
    for match in _PLACE.finditer(solution):
        if not match[1]:
            fault = f"{match[0]!r} is not a place such as 1,2"
            break
        row, col = place = int(match[1]), int(match[2])
        if not (1 <= row <= puzzle.rows and 1 <= col <= puzzle.cols):
            fault = f"{row},{col} is outside the grid"
        elif puzzle.text[(row - 1) * (puzzle.cols + 1) + col - 1] != "#":
            fault = f"there is no mirror at {row},{col}"
        elif place in source_of:
            fault = f"the mirror at {row},{col} is already in use"
        elif row not in row_lit_from and col not in col_lit_from:
            fault = f"no beam has reached the mirror at {row},{col}"
        if fault:
            break
        source_of[place] = row_lit_from.get(row) or col_lit_from[col]
        row_lit_from.setdefault(row, place)
        col_lit_from.setdefault(col, place)
    segments = [(source, place) for place, source in source_of.items()]
    if puzzle.rows in row_lit_from:
        segments.append((row_lit_from[puzzle.rows], (puzzle.rows, puzzle.cols)))
    return LightPath(list(source_of), segments, puzzle.rows in row_lit_from and not fault, fault)


def draw(puzzle: Puzzle, solution: str | None) -> Iterator[str]:
    picture = Picture(puzzle)
    yield from picture.lines()
    if solution is None:
        return
    beam = trace(puzzle, solution)
    for start, end in beam.segments:
        picture.mark_line(start, end, ALONG if start[0] == end[0] else ACROSS)
    for row, col in beam.mirrors:
        picture.mark(row, col, USED)
    yield ""
    yield "The beam (@ is a mirror in use):"
    yield from picture.lines()
    yield ""
    yield from first_steps(_steps(beam))
    if beam.arrived:
        yield f"The beam travels along the last row, row {puzzle.rows}."


def figure(puzzle: Puzzle, solution: str | None, animate: bool) -> svg.Figure:
    picture = Picture(puzzle, svg.MOST_BLOCKS)
    rows, cols = picture.characters.shape
    weight, mirrors = svg.weight_for(rows, cols), np.nonzero(picture.characters == MIRROR)
    elements = [*svg.floor(rows, cols), svg.shapes(mirrors[0], mirrors[1], _diamond(11), svg.SOLID)]
    if solution is not None:
        places = np.array(trace(puzzle, solution).mirrors, np.int64).reshape(-1, 2)
        used_rows, used_cols = picture.blocks_of(*places.T)
        # The beam enters and leaves at the edges, half a cell beyond the outer cells' middles.
        beam = np.r_[0, used_rows, rows - 1], np.r_[-0.5, used_cols, cols - 0.5]
        elements.append(svg.shapes(used_rows, used_cols, _diamond(round(18 * weight)), svg.ACCENT))
        elements += svg.route(*beam, weight, svg.Timeline(2 * len(places) + 2) if animate else None)
    return svg.Figure(rows, cols, elements, picture.remark)


def _diamond(radius: int) -> str:
    return f"m0-{radius}l{radius} {radius}-{radius} {radius}-{radius}-{radius}z"


def _steps(beam: LightPath) -> Iterator[str]:
    for number, (start, (row, col)) in enumerate(beam.segments[: len(beam.mirrors)], 1):
        line = f"row {row}" if start[0] == row else f"column {col}"
        yield f"{number}. along {line} to the mirror at {row},{col}"
