"""A maze with the walk drawn on it."""

import re
from collections.abc import Iterator

import numpy as np

from puzzlemill.solvers import svg
from puzzlemill.solvers.maze.notation import WALL, runs_of, shifts_of
from puzzlemill.solvers.maze.replay import walk_cells
from puzzlemill.solvers.pictures import Picture, first_steps
from puzzlemill.solvers.puzzles import Puzzle

ARROWS = np.frombuffer(b"^< >v", np.uint8)  # by 2 * rows moved + columns moved + 2
WORDS = {"U": "up", "D": "down", "L": "left", "R": "right"}
SQUARE = "m-20-20h40v40h-40z"


def draw(puzzle: Puzzle, solution: str | None) -> Iterator[str]:
    picture = Picture(puzzle)
    yield from _with_ends(picture, puzzle)
    if solution is None:
        return
    for rows, cols in walk_cells(puzzle, solution):
        picture.mark(rows[:-1], cols[:-1], ARROWS[2 * np.diff(rows) + np.diff(cols) + 2])
    yield ""
    yield "The walk (an arrow shows the way out of a cell):"
    yield from _with_ends(picture, puzzle)
    yield ""
    yield from first_steps(_steps(puzzle, solution))


def figure(puzzle: Puzzle, solution: str | None, animate: bool) -> svg.Figure:
    picture = Picture(puzzle, svg.MOST_BLOCKS)
    rows, cols = picture.characters.shape
    weight, walls = svg.weight_for(rows, cols), np.nonzero(picture.characters == WALL)
    elements = [*svg.floor(rows, cols), svg.shapes(walls[0], walls[1], SQUARE, svg.SOLID)]
    if solution:
        pieces = [np.array(picture.blocks_of(*p), np.int16) for p in walk_cells(puzzle, solution)]
        walk = np.concatenate(pieces, axis=1)
        walk = walk[:, np.append(True, np.diff(walk).any(axis=0))]
        timeline = svg.Timeline(walk.shape[1]) if animate else None
        elements += svg.route(walk[0], walk[1], weight, timeline)
    for letter in "SD":
        row, col = map(int, picture.blocks_of(*_place_of(letter, puzzle)))
        elements += [
            f'<circle cx="{svg.middle(col)}" cy="{svg.middle(row)}" r="{12 * weight:g}" '
            f'fill="{svg.ACCENT}"/>',
            svg.label(row, col, letter, 15 * weight, svg.FLOOR),
        ]
    return svg.Figure(rows, cols, elements, picture.remark)


def _place_of(letter: str, puzzle: Puzzle) -> tuple[int, int]:
    row, col = divmod(puzzle.text.index(letter), puzzle.cols + 1)
    return row + 1, col + 1


def _with_ends(picture: Picture, puzzle: Puzzle) -> Iterator[str]:
    for letter in "SD":
        picture.mark(*_place_of(letter, puzzle), ord(letter))
    return picture.lines()


def _steps(puzzle: Puzzle, solution: str) -> Iterator[str]:
    shifts, at, done = shifts_of(puzzle.cols), puzzle.text.index("S"), 0
    for letters, times in _legs(solution):
        at += times * sum(shifts[letter] for letter in letters)
        first, done = done + 1, done + times * len(letters)
        row, col = divmod(at, puzzle.cols + 1)
        span = str(done) if first == done else f"{first}-{done}"
        way = " and ".join(WORDS[letter] for letter in letters)
        repeat = f", {times} times," if len(letters) > 1 else ""
        yield f"{span}. {way}{repeat} to {row + 1},{col + 1}"


def _legs(solution: str) -> Iterator[tuple[str, int]]:
    """Straight stretches, and stretches of pacing to and fro."""
    for letters, times in runs_of(solution):
        if times > 1:
            yield letters, times
            continue
        for match in re.finditer(
            "((?:UD){2,}+|(?:DU){2,}+|(?:LR){2,}+|(?:RL){2,}+)|U+|D+|L+|R+", letters
        ):
            width = 2 if match[1] else 1
            yield match[0][:width], len(match[0]) // width
