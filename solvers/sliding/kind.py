"""Sliding-tile boards: the fewest moves that bring the tiles to a goal."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from puzzlemill.solvers import lazy
from puzzlemill.solvers.grid_kind import GRID_CHARACTERS, count_among
from puzzlemill.solvers.kinds import (
    NO_WAY,
    PARITY,
    JudgeLayout,
    Kind,
    WarmUp,
    Wording,
)
from puzzlemill.solvers.literals import whole_number
from puzzlemill.solvers.rules import Rule
from puzzlemill.solvers.sliding import notation, parser, tile_counts
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, is_ordinary, tiles_of
from puzzlemill.solvers.sliding.metrics import METRIC_NAMES, MULTI, SINGLE, first_move, parse_metric

if TYPE_CHECKING:
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles
    from puzzlemill.solvers.sliding import (
        bulk_parser,
        draw,
        generate,
        hints,
        optimal_moves,
        replay,
        search,
        solve,
        symmetry,
        warm_ups,
    )
else:
    lazy.modules(globals(), "bulk_parser draw generate hints optimal_moves")
    lazy.modules(globals(), "replay search solve symmetry warm_ups")

_MAX_HINTED_CELLS = 1000
_WORDS_FOR_A_BOARD = ("state", "board", "grid", "puzzle", "tiles", "config", "configuration")


GOAL = Rule(
    "goal",
    str,
    DEFAULT_GOAL,
    "Where a board's tiles end: blank-last (the default), blank-first, snail, or a board. "
    "There a repeated number means tiles that are alike, and ? means any tile.",
    describe="goal {}".format,
    in_every_result=True,
    parse=parser.parse_goal,
    fit=parser.goal_for,
    fit_like=lambda *arguments: bulk_parser.goals_like(*arguments),
    aliases=tuple(first + second for first in ("goal", "target") for second in _WORDS_FOR_A_BOARD),
    lookalikes=("target", "final", "final_state", "final_board", "end_state", "solved_state"),
)
METRIC = Rule(
    "metric",
    str,
    SINGLE,
    "What counts as one move on a board: single (the default), or multi, which slides any number "
    "of tiles in the blank's row or column.",
    metavar="[single|multi]",
    choices=tuple(METRIC_NAMES),
    describe="{}-tile moves".format,
    shares_field=True,
    parse=parse_metric,
)


def _in_rows(text: str, *_: object) -> str:
    return text.rstrip("/").replace("/", "\n") + "\n"


def _as_drawn(text: str, rows: int, cols: int, _: str) -> str:
    # Without its slashes, a single row or column would be read as a flat list of tiles.
    return text + "\n" if min(rows, cols) == 1 else _in_rows(text)


def _on_a_line(text: str, *_: object) -> str:
    tiles = text.replace("/", " ").split()
    return " ".join("x" if tile == "0" else tile for tile in tiles) + "\n"


class Sliding(Kind):
    name = "sliding"
    noun = "a board"
    rules = (GOAL, METRIC)
    goal_rule = GOAL
    most_cells = parser.MAX_BOARD_CELLS
    undecided_is_solvable = True  # a board is searched only if its parity allows a solution
    counts_solutions = True
    example = '{"id": "a1", "board": [[4, 1, 2], [5, 0, 3]]}'
    default_shape = 3, 3
    generator_options = ("depth", "one_solution")
    notations = notation.NOTATIONS
    numeric_notations = ("numbers",)
    wordings = MappingProxyType(
        {
            "poj1077": Wording("{lower_moves}", "unsolvable"),
            "uva652": Wording("{lower_moves}", "unsolvable", between="\n"),
            "uva10181": Wording("{moves}", "This puzzle is not solvable."),
            "princeton": Wording("Minimum number of moves = {answer}", "No solution possible"),
        }
    )
    judge_layout = JudgeLayout(_as_drawn, gap="\n")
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

    parse = staticmethod(parser.parse_board)
    is_usual_goal = staticmethod(functools.lru_cache(maxsize=256)(is_ordinary))
    check_against = staticmethod(parser.check_board)
    in_notation = staticmethod(notation.from_blank)
    next_moves_in_notation = staticmethod(notation.choices_from_blank)
    parse_like = lazy.Method(lambda: bulk_parser.boards_like)
    hint = lazy.Method(lambda: hints.goal_hint)
    cost = lazy.Method(lambda: solve.cost)
    solve = lazy.Method(lambda: solve.solve)
    add_fields = lazy.Method(lambda: optimal_moves.add_fields)
    searcher = lazy.Method(lambda: search.searcher_of)
    replay = lazy.Method(lambda: replay.replay)
    replay_written = lazy.Method(lambda: replay.replay_written)
    legal_part = lazy.Method(lambda: replay.legal_part)
    first_wasted_move = lazy.Method(lambda: replay.first_wasted_move)
    symmetry_keys = lazy.Method(lambda: symmetry.symmetry_keys)
    draw = lazy.Method(lambda: draw.draw)
    figure = lazy.Method(lambda: draw.figure)
    generator = lazy.Method(lambda: generate)

    def recognises(self, value: object, characters: bytes) -> bool:
        digits = count_among(characters, b"0123456789")
        grid_cells = count_among(characters, GRID_CHARACTERS)
        return digits > 0 and digits >= grid_cells and 3 * digits >= len(characters)

    def is_puzzle(self, value: object) -> bool:
        """Its shape need not be known. A number such as 120 is too short to be sure of."""
        tiles = parser.tiles_if_any(value)
        return parser.is_board(tiles) and (len(tiles) > 3 or not str(value).isdigit())

    def is_whole(self, value: object, goal: str | None) -> bool:
        tiles = parser.tiles_if_any(value, loosely=bool(goal))
        if goal:  # a short number is more likely one tile
            is_tile = (number := whole_number(value)) is not None and number <= tile_counts.MAX_TILE
            return not is_tile and len(tiles) == len(tiles_of(goal))
        # A row of a bigger board nearly always has a tile too high for its own length.
        return len(tiles) > 3 and len(tiles) - 1 <= max(tiles) <= len(tiles)

    def is_puzzle_for(self, value: object, goal: str) -> bool:
        tiles = parser.tiles_if_any(value, loosely=True)
        return len(tiles) == len(tiles_of(goal)) and not tile_counts.fault_of_board(tiles, goal)

    def is_never_a_path(self, text: str) -> bool:
        return False  # files are often named by numbers

    def may_need_hint(self, puzzle: Puzzle, options: Mapping[str, Any]) -> bool:
        if GOAL.name in options or puzzle.rows * puzzle.cols > _MAX_HINTED_CELLS:
            return False
        return min(puzzle.rows, puzzle.cols) > 1 and GOAL.of(puzzle.rules) == DEFAULT_GOAL

    def shape(self, text: str) -> tuple[int, int]:
        return text.rstrip("/").count("/") + 1, text.count(" ", 0, text.index("/")) + 1

    def why_unsolvable(self, puzzles: Puzzles) -> list[str]:
        are_lines = (puzzles.rows == 1) | (puzzles.cols == 1)
        return [NO_WAY if is_line else PARITY for is_line in are_lines.tolist()]

    def warm_ups(self) -> Sequence[WarmUp]:
        return warm_ups.WARM_UPS

    def lengths_share_parity(self, rules: str) -> bool:
        """On a chessboard, each single step takes the blank to a square of the other colour."""
        goal = GOAL.of(rules)
        return METRIC.of(rules) == SINGLE and ("?" not in goal or 0 in tiles_of(goal))

    def counts_runs(self, rules: str) -> bool:
        return METRIC.of(rules) == MULTI

    def after_first_move(self, puzzle: Puzzle, solution: str) -> tuple[Puzzle, str]:
        move = first_move(solution, METRIC.of(puzzle.rules))
        return puzzle._replace(text=notation.after_steps(move, puzzle.text)), solution[len(move) :]
