"""Following a list of mirrors, to check it and to find where the beam goes."""

import re
from typing import NamedTuple

from puzzlemill.solvers.kinds import Replay
from puzzlemill.solvers.puzzles import Puzzle

Place = tuple[int, int]  # row and column, from 1

_PLACE = re.compile(r"([0-9]{1,18})\s*,\s*([0-9]{1,18})(?![0-9])|[^\s,;()\[\]]{1,20}")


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
