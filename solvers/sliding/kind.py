"""Sliding-tile boards: the fewest moves that bring the tiles to a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING

from puzzlemill.solvers.kinds import Kind, Replay, Wording, Written
from puzzlemill.solvers.rules import Rule
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL
from puzzlemill.solvers.sliding.notation import NOTATIONS, from_blank

if TYPE_CHECKING:
    from puzzlemill.solvers.answers import Answers
    from puzzlemill.solvers.budget import Budget
    from puzzlemill.solvers.columns import Array
    from puzzlemill.solvers.generator.request import Generator
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles

MAX_BOARD_CELLS = 40_000
GOAL = Rule(
    "goal",
    str,
    DEFAULT_GOAL,
    "Where a board's tiles end: blank-last (the default), blank-first, snail, or a board.",
    describe="goal {}".format,
    in_every_result=True,
)


class Sliding(Kind):
    name = "sliding"
    rules = (GOAL,)
    most_cells = MAX_BOARD_CELLS
    default_shape = 3, 3
    generator_options = ("depth",)
    notations = NOTATIONS
    wordings = MappingProxyType(
        {
            "poj1077": Wording("{lower_moves}", "unsolvable"),
            "uva652": Wording("{lower_moves}", "unsolvable", between="\n"),
            "uva10181": Wording("{moves}", "This puzzle is not solvable."),
            "princeton": Wording("Minimum number of moves = {answer}", "No solution possible"),
        }
    )
    judge_gap = "\n"

    def shape(self, text: str) -> tuple[int, int]:
        return text.rstrip("/").count("/") + 1, text.count(" ", 0, text.index("/")) + 1

    def cost(self, puzzles: Puzzles) -> Array:
        from puzzlemill.solvers.sliding.cost import cost

        return cost(puzzles)

    def solve(self, puzzles: Puzzles, budget: Budget) -> Answers:
        from puzzlemill.solvers.sliding.solve import solve

        return solve(puzzles, budget)

    def preload(self) -> None:
        import_module("puzzlemill.solvers.sliding.solve")

    def replay(self, puzzle: Puzzle, solution: str) -> Replay:
        from puzzlemill.solvers.sliding.replay import replay

        return replay(puzzle, solution)

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
        from puzzlemill.solvers.sliding.replay import replay_written

        return replay_written(puzzles, solutions)

    def lengths_share_parity(self, rules: str) -> bool:
        """On a chessboard, each move takes the blank to a square of the other colour."""
        return True

    def draw(self, puzzle: Puzzle, solution: str | None) -> Iterator[str]:
        from puzzlemill.solvers.sliding.draw import draw

        return draw(puzzle, solution)

    def generator(self) -> Generator:
        from puzzlemill.solvers.sliding import generate

        return generate

    def in_notation(self, text: str, solution: str, notation: str) -> str:
        return from_blank(solution, notation, text)

    def lone_number_is_a_move(self, notation: str) -> bool:
        return notation == "numbers"

    def judge_text(self, text: str, rows: int, cols: int, rules: str) -> str:
        # Without its slashes, a single row or column would be read as a flat list of tiles.
        is_line = min(rows, cols) == 1
        return (text if is_line else text.replace("/", "\n")) + "\n"
