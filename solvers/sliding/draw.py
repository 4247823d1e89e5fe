"""A board and its solution, drawn for a terminal or in SVG."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from puzzlemill.solvers import svg
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.sliding.goals import goal_tiles, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.solvers.sliding.replay import follow

WIDTH = 100
GAP = "    "
BLANK = "_"
MOST_SHOWN = 20  # rows or columns; of a larger board, those around the blank are drawn
STEP_LINES = 250  # about as many lines as the steps may take

MOST_PLAYED = 2_000  # moves
MOST_NUMBERED = 2_500  # tiles; on a larger board the numbers would be too small to read
# A tile's colour is a blend of these four, by where its home lies between the board's corners.
CORNER_COLOURS = np.array([[[10, 150, 128], [22, 128, 214]], [[72, 70, 190], [200, 60, 140]]])


def draw(puzzle: Puzzle, solution: str | None) -> Iterator[str]:
    tiles = list(tiles_of(puzzle.text))
    start = _picture(tiles, puzzle.cols)
    yield from start
    if not solution:
        return
    width = max(*map(len, start), len(_title(len(solution), "U", len(tiles))))
    abreast = max(1, (WIDTH + len(GAP)) // (width + len(GAP)))
    half = abreast * max(1, STEP_LINES // (len(start) + 2) // 2)
    if len(solution) <= 2 * half:
        yield from _steps(tiles, puzzle.cols, solution, range(len(solution)), abreast)
        return
    resume = len(solution) - half
    yield from _steps(tiles, puzzle.cols, solution, range(half), abreast)
    yield ""
    yield f"... moves {half + 1:,} to {resume:,} are not drawn ..."
    follow(tiles, puzzle.cols, solution[half:resume])
    yield from _steps(tiles, puzzle.cols, solution, range(resume, len(solution)), abreast)


def figure(puzzle: Puzzle, solution: str | None, animate: bool) -> svg.Figure:
    """The board as it starts. Each tile is drawn at the top left, and shifted to its cell."""
    tiles, cols = tiles_of(puzzle.text), puzzle.cols
    moves = (solution or "")[:MOST_PLAYED] if animate else ""
    journeys, timeline = _journeys(tiles, cols, moves), svg.Timeline(len(moves))
    goal = goal_tiles(GOAL.of(puzzle.rules), puzzle.rows, cols)
    colour_of = dict(zip(goal, _colours(puzzle.rows, cols), strict=True))
    font = min(17, 44 / len(str(max(tiles))))

    def shift(cell: int) -> str:
        return f"{cell % cols * svg.CELL} {cell // cols * svg.CELL}"

    elements = []
    for cell, tile in enumerate(tiles):
        if not tile:
            continue
        colour = colour_of.get(tile, svg.SOLID)
        parts = [f'<rect x="1.5" y="1.5" width="37" height="37" rx="5" fill="{colour}"/>']
        if len(tiles) <= MOST_NUMBERED:
            parts.append(svg.label(0, 0, tile, font, svg.FLOOR))
        if stops := journeys.get(cell):
            steps, cells = zip(*stops, strict=True)
            parts.append(
                '<animateTransform attributeName="transform" type="translate" '
                f'values="{";".join(map(shift, [cell, *cells, cells[-1]]))}" '
                f"{timeline.through(steps)}/>"
            )
        elements.append(f'<g transform="translate({shift(cell)})">{"".join(parts)}</g>')
    is_cut = animate and len(solution or "") > MOST_PLAYED
    remark = f"the first {MOST_PLAYED:,} moves are played" if is_cut else ""
    return svg.Figure(puzzle.rows, cols, elements, remark)


def _journeys(tiles: tuple[int, ...], cols: int, moves: str) -> dict[int, list[tuple[int, int]]]:
    """By the cell where a tile starts: the step and the cell before and after each of its moves."""
    shifts, blank = {"U": -cols, "D": cols, "L": -1, "R": 1}, tiles.index(0)
    started_in = list(range(len(tiles)))
    journeys: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for step, move in enumerate(moves):
        cell = blank + shifts[move]
        journeys[started_in[cell]] += [(step, cell), (step + 1, blank)]
        started_in[blank], blank = started_in[cell], cell
    return journeys


def _colours(rows: int, cols: int) -> list[str]:
    down, across = (np.linspace([1, 0], [0, 1], side) for side in (rows, cols))
    blends = np.einsum("ri,cj,ijk->rck", down, across, CORNER_COLOURS).astype(np.uint8)
    return [f"#{blend.tobytes().hex()}" for blend in blends.reshape(-1, 3)]


def _steps(tiles: list[int], cols: int, solution: str, steps: range, abreast: int) -> Iterator[str]:
    frames = []
    for step in steps:
        blank = tiles.index(0)
        follow(tiles, cols, solution[step])
        frames.append([_title(step + 1, solution[step], tiles[blank]), *_picture(tiles, cols)])
    width = max(len(line) for frame in frames for line in frame)
    for first in range(0, len(frames), abreast):
        yield ""
        for lines in zip_longest(*frames[first : first + abreast], fillvalue=""):
            yield GAP.join(line.ljust(width) for line in lines).rstrip()


def _title(number: int, letter: str, tile: int) -> str:
    return f"{number:,}. {letter} (tile {tile})"


def _picture(tiles: list[int], cols: int) -> list[str]:
    rows, digits = len(tiles) // cols, len(str(len(tiles) - 1))
    blank_row, blank_col = divmod(tiles.index(0), cols)
    shown_rows = _around(blank_row, rows, MOST_SHOWN)
    shown_cols = _around(blank_col, cols, min(MOST_SHOWN, (WIDTH + 1) // (digits + 1)))
    lines = [
        " ".join(f"{tiles[row * cols + col] or BLANK:>{digits}}" for col in shown_cols)
        for row in shown_rows
    ]
    if len(shown_rows) * len(shown_cols) < len(tiles):
        lines.append(
            f"(rows {shown_rows.start + 1} to {shown_rows.stop} of {rows}, "
            f"columns {shown_cols.start + 1} to {shown_cols.stop} of {cols})"
        )
    return lines


def _around(middle: int, size: int, most: int) -> range:
    first = max(0, min(middle - most // 2, size - most))
    return range(first, min(size, first + most))
