"""Grids of mirrors: the fewest that must be turned to lead a beam across."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING

from puzzlemill.solvers.grid_kind import GridKind
from puzzlemill.solvers.kinds import NO_WAY, Replay, WarmUp, Written

if TYPE_CHECKING:
    from puzzlemill.solvers.answers import Answers
    from puzzlemill.solvers.budget import Budget
    from puzzlemill.solvers.columns import Array
    from puzzlemill.solvers.generator.request import Generator
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles
    from puzzlemill.solvers.svg import Figure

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
    generator_options = ("depth", "density")
    reasons = MappingProxyType({NO_WAY: "no mirrors lead the beam from the first row to the last"})

    def is_never_a_path(self, text: str) -> bool:
        return bool(re.fullmatch(r"[.#/\s]+", text))

    def cost(self, puzzles: Puzzles) -> Array:
        return SECONDS_A_PUZZLE + SECONDS_A_CELL * puzzles.rows * puzzles.cols

    def solve(self, puzzles: Puzzles, budget: Budget) -> Answers:
        from puzzlemill.solvers.mirrors.solve import solve

        return solve(puzzles, budget)

    def preload(self) -> None:
        import_module("puzzlemill.solvers.mirrors.solve")
        import_module("puzzlemill.solvers.jit")

    def warm_ups(self) -> Sequence[WarmUp]:
        return [WarmUp("mirrors", "grids", lambda: self.solve_sample("#./#."))]

    def replay(self, puzzle: Puzzle, solution: str) -> Replay:
        from puzzlemill.solvers.mirrors.replay import replay

        return replay(puzzle, solution)

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
        return [self.replay(puzzles[row], _unquoted(one)) for row, one in enumerate(solutions)]

    def legal_part(self, puzzle: Puzzle, written: Written) -> str:
        from puzzlemill.solvers.mirrors.replay import trace

        return " ".join(f"{row},{col}" for row, col in trace(puzzle, _unquoted(written)).mirrors)

    def draw(self, puzzle: Puzzle, solution: str | None) -> Iterator[str]:
        from puzzlemill.solvers.mirrors.draw import draw

        return draw(puzzle, solution)

    def figure(self, puzzle: Puzzle, solution: str | None, animate: bool) -> Figure:
        from puzzlemill.solvers.mirrors.draw import figure

        return figure(puzzle, solution, animate)

    def generator(self) -> Generator:
        from puzzlemill.solvers.mirrors import generate

        return generate

    def judge_text(self, text: str, rows: int, cols: int, rules: str) -> str:
        lines = text.removesuffix("/").replace("/", "\n")
        return f"{rows} {cols}\n{lines}\n"
