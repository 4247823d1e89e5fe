"""The grids that are measured."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.maze.kind import TIME
from puzzlemill.solvers.puzzles import Puzzle

FLOOR, WALL, MIRROR, START, DOOR, SLASH = b".X#SD/"


def puzzle_of(cells: Array, time: int | None = None, revisit: bool = True) -> Puzzle:
    text = np.pad(cells, ((0, 0), (0, 1)), constant_values=SLASH).tobytes()[:-1].decode()
    kind = "mirrors" if time is None else "maze"
    return Puzzle(
        kind, text, *cells.shape, KINDS[kind].rules_of({"time": time, "revisit": revisit})
    )


def scattered(dice: np.random.Generator, rows: int, cols: int, density: float, solid: int) -> Array:
    is_solid = dice.random((rows, cols), np.float32) < density
    return np.where(is_solid, np.uint8(solid), np.uint8(FLOOR))


def random_maze(dice: np.random.Generator, rows: int, cols: int, density: float) -> Array:
    cells = scattered(dice, rows, cols, density, WALL)
    cells.flat[dice.choice(rows * cols, 2, replace=False)] = START, DOOR
    return cells


def write_judge_file(file: Path, puzzles: Iterable[Puzzle]) -> Path:
    with file.open("w") as stream:
        for one in puzzles:
            time = f" {TIME.of(one.rules)}" if one.kind == "maze" else ""
            stream.writelines([f"{one.rows} {one.cols}{time}\n", one.text.replace("/", "\n"), "\n"])
    return file


def _mirrors(side: int, density: float) -> Puzzle:
    return puzzle_of(scattered(np.random.default_rng(1), side, side, density, MIRROR))


def _staircase(side: int) -> Puzzle:
    cells, steps = np.full((side, side), FLOOR, np.uint8), np.arange(side)
    cells[steps, steps] = cells[steps[1:], steps[:-1]] = MIRROR
    return puzzle_of(cells)


def _corner_to_corner(cells: Array) -> Puzzle:
    """The time has the right parity and is ample, so the search is never cut short."""
    cells[0, 0], cells[-1, -1] = START, DOOR
    return puzzle_of(cells, 10**18)


def _maze(side: int, density: float) -> Puzzle:
    return _corner_to_corner(scattered(np.random.default_rng(1), side, side, density, WALL))


def _sealed(side: int) -> Puzzle:
    """The search must visit every cell to learn that S is walled in."""
    cells = np.full((side, side), FLOOR, np.uint8)
    cells[0, 1] = cells[1, 0] = WALL
    return _corner_to_corner(cells)


def _serpentine(side: int) -> Puzzle:
    cells = np.full((side, side), FLOOR, np.uint8)
    cells[1:-1:4, :-1] = cells[3:-1:4, 1:] = WALL
    return _corner_to_corner(cells)


FAMILIES: dict[str, Callable[[int], Puzzle]] = {
    "mirrors, empty": lambda side: _mirrors(side, 0),
    "mirrors, half full": lambda side: _mirrors(side, 0.5),
    "mirrors, full": lambda side: _mirrors(side, 1),
    "mirrors, staircase": _staircase,
    "maze, empty": lambda side: _maze(side, 0),
    "maze, empty but for walls round S": _sealed,
    "maze, half full": lambda side: _maze(side, 0.5),
    "maze, full": lambda side: _maze(side, 1),
    "maze, serpentine": _serpentine,
}
