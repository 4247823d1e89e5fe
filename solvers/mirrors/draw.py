"""A mirror grid with the beam drawn on it."""

from collections.abc import Iterator

from puzzlemill.solvers.mirrors.replay import LightPath, trace
from puzzlemill.solvers.pictures import Picture, first_steps
from puzzlemill.solvers.puzzles import Puzzle

ALONG, ACROSS, USED = b"-|@"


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


def _steps(beam: LightPath) -> Iterator[str]:
    for number, (start, (row, col)) in enumerate(beam.segments[: len(beam.mirrors)], 1):
        line = f"row {row}" if start[0] == row else f"column {col}"
        yield f"{number}. along {line} to the mirror at {row},{col}"
