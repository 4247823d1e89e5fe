"""Sliding-tile boards: the fewest moves that bring the tiles to a goal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from puzzlemill.solvers.grid_kind import GRID_CHARACTERS, count_among
from puzzlemill.solvers.kinds import (
    NO_WAY,
    PARITY,
    JudgeLayout,
    Kind,
    ParseContext,
    Parsed,
    Replay,
    Sample,
    WarmUp,
    Wording,
    Written,
)
from puzzlemill.solvers.rules import Rule
from puzzlemill.solvers.sliding import parser
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL
from puzzlemill.solvers.sliding.notation import NOTATIONS, after_first_move, from_blank

if TYPE_CHECKING:
    from puzzlemill.solvers.answers import Answers
    from puzzlemill.solvers.budget import Budget
    from puzzlemill.solvers.columns import Array
    from puzzlemill.solvers.generator.request import Generator
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles
    from puzzlemill.solvers.search import Searcher
    from puzzlemill.solvers.svg import Figure

_MAX_HINTED_CELLS = 1000
_WORDS_FOR_A_BOARD = ("state", "board", "grid", "puzzle", "tiles", "config", "configuration")


def _goals_like(*arguments: Any) -> dict[bytes, str]:
    from puzzlemill.solvers.sliding.bulk_parser import goals_like

    return goals_like(*arguments)


GOAL = Rule(
    "goal",
    str,
    DEFAULT_GOAL,
    "Where a board's tiles end: blank-last (the default), blank-first, snail, or a board.",
    describe="goal {}".format,
    in_every_result=True,
    parse=parser.parse_goal,
    fit=parser.goal_for,
    fit_like=_goals_like,
    aliases=tuple(first + second for first in ("goal", "target") for second in _WORDS_FOR_A_BOARD),
    lookalikes=("target", "final", "final_state", "final_board", "end_state", "solved_state"),
)


def _in_rows(text: str, *_: object) -> str:
    return text.rstrip("/").replace("/", "\n") + "\n"


def _on_a_line(text: str, *_: object) -> str:
    tiles = text.replace("/", " ").split()
    return " ".join("x" if tile == "0" else tile for tile in tiles) + "\n"


class Sliding(Kind):
    name = "sliding"
    noun = "a board"
    rules = (GOAL,)
    goal_rule = GOAL
    most_cells = parser.MAX_BOARD_CELLS
    undecided_is_solvable = True  # a board is searched only if its parity allows a solution
    example = '{"id": "a1", "board": [[4, 1, 2], [5, 0, 3]]}'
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
    judge_layouts = MappingProxyType(
        {
            "poj1077": JudgeLayout(_on_a_line, square=(3, 3)),
            "uva652": JudgeLayout(_on_a_line, "{count}\n\n", "\n", square=(3, 3)),
            "uva10181": JudgeLayout(_in_rows, "{count}\n", square=(4, 4)),
            "princeton": JudgeLayout(
                lambda text, rows, *_: f"{rows}\n{_in_rows(text)}", gap="\n", square=(3, 3)
            ),
        }
    )
    reasons = MappingProxyType(
        {
            PARITY: "moves reach only half of all boards; swap two tiles to get one of those",
            NO_WAY: "in a single row or column, tiles cannot pass each other",
        }
    )

    def recognises(self, value: object, characters: bytes) -> bool:
        digits = count_among(characters, b"0123456789")
        grid_cells = count_among(characters, GRID_CHARACTERS)
        return digits > 0 and digits >= grid_cells and 3 * digits >= len(characters)

    def parse(self, value: object, context: ParseContext) -> Parsed:
        return parser.parse_board(value, context)

    def is_puzzle(self, value: object) -> bool:
        """Its shape need not be known. A number such as 120 is too short to be sure of."""
        tiles = parser.tiles_if_any(value)
        return parser.is_board(tiles) and (len(tiles) > 3 or not str(value).isdigit())

    def is_whole(self, value: object) -> bool:
        """A row of a bigger board nearly always has a tile too high for its own length."""
        tiles = parser.tiles_if_any(value)
        return len(tiles) > 3 and len(tiles) - 1 <= max(tiles) <= len(tiles)

    def is_never_a_path(self, text: str) -> bool:
        return False  # files are often named by numbers

    def parse_like(
        self, model: Puzzle, row: int, written: bytes | Array
    ) -> tuple[Array, Array] | None:
        from puzzlemill.solvers.sliding.bulk_parser import boards_like

        return boards_like(model, row, written)

    def may_need_hint(self, puzzle: Puzzle, options: Mapping[str, Any]) -> bool:
        if GOAL.name in options or puzzle.rows * puzzle.cols > _MAX_HINTED_CELLS:
            return False
        return min(puzzle.rows, puzzle.cols) > 1 and GOAL.of(puzzle.rules) == DEFAULT_GOAL

    def hint(self, sample: Sample) -> str | None:
        from puzzlemill.solvers.sliding.hints import goal_hint

        return goal_hint(sample)

    def shape(self, text: str) -> tuple[int, int]:
        return text.rstrip("/").count("/") + 1, text.count(" ", 0, text.index("/")) + 1

    def cost(self, puzzles: Puzzles) -> Array:
        from puzzlemill.solvers.sliding.cost import cost

        return cost(puzzles)

    def solve(self, puzzles: Puzzles, budget: Budget) -> Answers:
        from puzzlemill.solvers.sliding.solve import solve

        return solve(puzzles, budget)

    def why_unsolvable(self, puzzles: Puzzles) -> list[str]:
        are_lines = (puzzles.rows == 1) | (puzzles.cols == 1)
        return [NO_WAY if is_line else PARITY for is_line in are_lines.tolist()]

    def searcher(self, puzzle: Puzzle) -> Searcher:
        from puzzlemill.solvers.sliding.searcher import searcher_of

        return searcher_of(puzzle)

    def preload(self) -> None:
        import_module("puzzlemill.solvers.sliding.solve")

    def warm_ups(self) -> Sequence[WarmUp]:
        from puzzlemill.solvers.sliding.warm_ups import WARM_UPS

        return WARM_UPS

    def replay(self, puzzle: Puzzle, solution: str) -> Replay:
        from puzzlemill.solvers.sliding.replay import replay

        return replay(puzzle, solution)

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
        from puzzlemill.solvers.sliding.replay import replay_written

        return replay_written(puzzles, solutions)

    def legal_part(self, puzzle: Puzzle, written: Written) -> str:
        from puzzlemill.solvers.sliding.replay import legal_part

        return legal_part(puzzle, written)

    def first_wasted_move(self, puzzle: Puzzle, solution: str, answer: int) -> int | None:
        from puzzlemill.solvers.sliding.solve import first_wasted_move

        return first_wasted_move(puzzle, solution, answer)

    def lengths_share_parity(self, rules: str) -> bool:
        """On a chessboard, each move takes the blank to a square of the other colour."""
        return True

    def after_first_move(self, puzzle: Puzzle, solution: str) -> tuple[Puzzle, str]:
        return puzzle._replace(text=after_first_move(solution, puzzle.text)), solution[1:]

    def symmetry_keys(self, puzzles: Puzzles) -> list[bytes]:
        from puzzlemill.solvers.sliding.twins import symmetry_keys

        return symmetry_keys(puzzles)

    def draw(self, puzzle: Puzzle, solution: str | None) -> Iterator[str]:
        from puzzlemill.solvers.sliding.draw import draw

        return draw(puzzle, solution)

    def figure(self, puzzle: Puzzle, solution: str | None, animate: bool) -> Figure:
        from puzzlemill.solvers.sliding.draw import figure

        return figure(puzzle, solution, animate)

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
