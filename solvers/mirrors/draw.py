"""A mirror grid with the beam drawn on it."""

from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers import svg
from puzzlemill.solvers.mirrors.replay import LightPath, trace
from puzzlemill.solvers.pictures import Picture, first_steps
from puzzlemill.solvers.puzzles import Puzzle

ALONG, ACROSS, USED = b"-|@"
MIRROR = ord("#")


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
