"""Grids of mirrors: the fewest that must be turned to lead a beam across."""

from __future__ import annotations

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from puzzlemill.solvers import lazy
from puzzlemill.solvers.grid_kind import GridKind, under_header
from puzzlemill.solvers.kinds import NO_WAY, JudgeLayout, Replay, WarmUp, Written

if TYPE_CHECKING:
    from puzzlemill.solvers.columns import Array
    from puzzlemill.solvers.mirrors import generate, replay, solve
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles
else:
    lazy.modules(globals(), "generate replay solve")

# Reading and storing are included.
SECONDS_A_PUZZLE = 1e-6
SECONDS_A_CELL = 1e-8


def _unquoted(written: Written) -> str:
    return written.text.replace('"', " ").replace("'", " ")


class Mirrors(GridKind):
    name = "mirrors"
    noun = "a grid of mirrors"
    cells, cells_in_words = ".#", ". and #"
    hash_sign = "cell"
    example = '{"kind": "mirrors", "grid": [".#.", "...", ".#."]}'
    unit = "mirror"
    judge_layout = JudgeLayout(lambda text, rows, cols, _: under_header(text, rows, cols))
    generator_options = ("depth", "density")
    reasons = MappingProxyType({NO_WAY: "no mirrors lead the beam from the first row to the last"})

    solve = lazy.Method(lambda: solve.solve)
    replay = lazy.Method(lambda: replay.replay)
    draw = lazy.Method(lambda: replay.draw)
    figure = lazy.Method(lambda: replay.figure)
    generator = lazy.Method(lambda: generate)

    def is_never_a_path(self, text: str) -> bool:
        return bool(re.fullmatch(r"[.#/\s]+", text))

    def cost(self, puzzles: Puzzles) -> Array:
        return SECONDS_A_PUZZLE + SECONDS_A_CELL * puzzles.rows * puzzles.cols

    def warm_ups(self) -> Sequence[WarmUp]:
        return [WarmUp("mirrors", "grids", lambda: self.solve_sample("#./#."))]

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
        return [self.replay(puzzles[row], _unquoted(one)) for row, one in enumerate(solutions)]

    def legal_part(self, puzzle: Puzzle, written: Written) -> str:
        return " ".join(
            f"{row},{col}" for row, col in replay.trace(puzzle, _unquoted(written)).mirrors
        )
