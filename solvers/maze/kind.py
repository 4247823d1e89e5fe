"""Exact-time mazes: a walk from S that reaches D after exactly so many steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

from puzzlemill.solvers.directions import letters_of, without_prose
from puzzlemill.solvers.kinds import Kind, Replay, Wording, Written
from puzzlemill.solvers.rules import Rule

if TYPE_CHECKING:
    from puzzlemill.solvers.answers import Answers
    from puzzlemill.solvers.budget import Budget
    from puzzlemill.solvers.columns import Array
    from puzzlemill.solvers.generator.request import Generator
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles

MAX_TIME = 10**18
TIME = Rule(
    "time",
    int,
    None,
    "The steps of a maze's walk, where it states none.",
    metavar="T",
    describe="T={}".format,
    in_every_result=True,
)
REVISIT = Rule(
    "revisit",
    bool,
    True,
    "Whether a maze's walk may enter a cell again.",
    describe=lambda _: "no revisits",
    in_every_result=True,
)


class Maze(Kind):
    name = "maze"
    rules = (TIME, REVISIT)
    minimises = False
    generator_options = ("density",)
    default_wordings = Wording("Get it!", "Change it!"), Wording("YES", "NO")
    judge_end = "0 0 0\n"

    def cost(self, puzzles: Puzzles) -> Array:
        from puzzlemill.solvers.maze.cost import cost

        return cost(puzzles)

    def solve(self, puzzles: Puzzles, budget: Budget) -> Answers:
        from puzzlemill.solvers.maze.solve import solve

        return solve(puzzles, budget)

    def preload(self) -> None:
        import_module("puzzlemill.solvers.maze.solve")

    def replay(self, puzzle: Puzzle, solution: str) -> Replay:
        from puzzlemill.solvers.maze.replay import replay

        return replay(puzzle, solution)

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
        walks = [letters_of(without_prose(text)) for text, _ in solutions]
        return [self.replay(puzzles[row], walk) for row, walk in enumerate(walks)]

    def draw(self, puzzle: Puzzle, solution: str | None) -> Iterator[str]:
        from puzzlemill.solvers.maze.draw import draw

        return draw(puzzle, solution)

    def generator(self) -> Generator:
        from puzzlemill.solvers.maze import generate

        return generate

    def wording(self, rules: Mapping[str, Any]) -> Wording:
        with_revisits, without_revisits = self.default_wordings
        return with_revisits if rules[REVISIT.name] else without_revisits

    def judge_text(self, text: str, rows: int, cols: int, rules: str) -> str:
        lines = text.removesuffix("/").replace("/", "\n")
        return f"{rows} {cols} {TIME.of(rules)}\n{lines}\n"

    def describe_answer(self, answer: int) -> str:
        return f"a walk of {answer} steps exists"
