"""Exact-time mazes: a walk from S that reaches D after exactly so many steps, or the fewest."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from puzzlemill.solvers import lazy
from puzzlemill.solvers.directions import letters_of, without_prose
from puzzlemill.solvers.grid_kind import GridKind, count_among, under_header
from puzzlemill.solvers.kinds import (
    DISTANCE,
    NO_WAY,
    NUMBER,
    PARITY,
    SEARCH,
    JudgeLayout,
    Parsed,
    Replay,
    WarmUp,
    Wording,
    Written,
)
from puzzlemill.solvers.literals import Fault, plain, quoted, whole_number
from puzzlemill.solvers.rules import Rule

if TYPE_CHECKING:
    from puzzlemill.solvers.maze import generate, replay, solve
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles
else:
    lazy.modules(globals(), "generate replay solve")

MAX_TIME = 10**18
_LARGE = 100  # with more cells than this, `recognises` may be shown only the first
# Each cell's meaning, and the characters that people use for it. Ours comes first.
_SPELLINGS = {"start": "SAP@", "door": "DEeFfGgTtB$", "wall": "X#*1W█", "floor": ".0_-"}
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,' _]\d{3})+", re.A)
_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+", re.A)


def _parse_time(value: object) -> int:
    if isinstance(value, str) and _POINT_OR_THOUSANDS.fullmatch(value.strip()):
        raise Fault(f"the time {quoted(value)} may mean thousands; write it without the point")
    grouped = isinstance(value, str) and _THOUSANDS.fullmatch(plain(value).strip())
    steps = whole_number(re.sub(r"\D", "", grouped[0]) if grouped else value)
    if steps is None or not 0 <= steps <= MAX_TIME:
        raise Fault(f"the time is a whole number from 0 to 10^18, not {quoted(value)}")
    return steps


TIME = Rule(
    "time",
    int,
    None,
    "The steps of a maze's walk, where it states none; or shortest, for the fewest.",
    metavar="T",
    limits=(0, MAX_TIME),
    null_word="shortest",
    parse=_parse_time,
    describe="T={}".format,
    in_every_result=True,
)
REVISIT = Rule(
    "revisit",
    bool,
    True,
    "Whether a maze's walk may enter a cell again.",
    describe=lambda _: "no revisits",
    lookalikes=("no_revisit", "no_revisits", "revisits", "allow_revisit"),
    in_every_result=True,
)


def _has_ends(value: object) -> bool:
    rows = value if isinstance(value, list | tuple) else [value]
    text = "".join(row if isinstance(row, str) else str(row) for row in rows)
    return all(any(cell in text for cell in _SPELLINGS[end]) for end in ("start", "door"))


class Maze(GridKind):
    name = "maze"
    noun = "a maze"
    cells, cells_in_words = ".XSD", "S, D, . and X"
    field_names = ("maze",)
    hash_sign = "stray"
    rules = (TIME, REVISIT)
    minimises = False
    example = '{"kind": "maze", "grid": "S../.X./..D", "time": 12, "revisit": false}'
    unit = "step"
    generator_options = ("density", "reason")
    reasons = MappingProxyType(
        {
            PARITY: "walks from S to D are all even or all odd, and the time is the other",
            DISTANCE: "even the shortest walk from S to D takes longer than the time",
            NO_WAY: "walls cut S off from D",
            SEARCH: "a finished search found no walk of that time without a revisit",
        }
    )
    default_wordings = Wording("Get it!", "Change it!"), Wording("YES", "NO")
    answer_in_words = "a walk of {} steps exists"
    judge_layout = JudgeLayout(
        lambda text, rows, cols, rules: under_header(text, rows, cols, TIME.of(rules)),
        end="0 0 0\n",
    )

    cost = lazy.Method(lambda: solve.cost)
    solve = lazy.Method(lambda: solve.solve)
    replay = lazy.Method(lambda: replay.replay)
    draw = lazy.Method(lambda: replay.draw)
    figure = lazy.Method(lambda: replay.figure)
    generator = lazy.Method(lambda: generate)

    def recognises(self, value: object, characters: bytes) -> bool:
        others = characters.translate(None, b".#")
        # Walls drawn as `#` look like mirrors, until the start and the door are found.
        may_have_ends = others or len(characters) > _LARGE
        if len(others) < 3 < len(characters) and may_have_ends and _has_ends(value):
            return True
        if not super().recognises(value, characters):
            return False
        mirrors = characters.count(b"#")
        if (b"s" in others and b"d" in others) or count_among(others, b"sdx") > mirrors:
            return True
        # A big maze may begin with nothing but floor, so look further for its start.
        rows = value if isinstance(value, list | tuple) else [value]
        starts = (isinstance(row, str | list) and ("S" in row or "s" in row) for row in rows)
        return not mirrors and any(starts)

    def is_never_a_path(self, text: str) -> bool:
        return bool(re.fullmatch(r"[.SDX/\s]+|(?=.*s)(?=.*d)(?=.*/)[.sdx/\s]+", text, re.S))

    def respelled(self, drawing: str, note: Callable[[str], object]) -> str:
        """It is clear if one character is used for each meaning, and there are no others."""
        used = {
            meaning: [cell for cell in cells if cell in drawing]
            for meaning, cells in _SPELLINGS.items()
        }
        if not (used["start"] and used["door"]) or any(len(cells) > 1 for cells in used.values()):
            return drawing
        ours = {cells[0]: _SPELLINGS[meaning][0] for meaning, cells in used.items() if cells}
        changed = [
            f"{cells[0]!r} as the {meaning}"
            for meaning, cells in used.items()
            if cells and ours[cells[0]] != cells[0]
        ]
        if not changed or drawing.strip("".join(ours) + "/"):
            return drawing
        note(f"in a maze, read {', '.join(changed)}")
        return drawing.translate(str.maketrans(ours))

    def checked(self, drawing: str) -> Parsed:
        parsed = super().checked(drawing)
        for letter in "SD":
            if (count := drawing.count(letter)) != 1:
                raise Fault(f"a maze has one {letter}, but this has {count or 'none'}")
        return parsed

    def why_unsolvable(self, puzzles: Puzzles) -> list[str]:
        return list(map(str, solve.reasons(puzzles)))

    def warm_ups(self) -> Sequence[WarmUp]:
        solve = partial(self.solve_sample, "S./.D", time=2)
        return [
            WarmUp("mazes without revisits", "grids", partial(solve, revisit=False)),
            WarmUp("mazes with revisits", "grids", solve),
        ]

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
        walks = [letters_of(without_prose(text)) for text, _ in solutions]
        return [self.replay(puzzles[row], walk) for row, walk in enumerate(walks)]

    def legal_part(self, puzzle: Puzzle, written: Written) -> str:
        return replay.legal_part(puzzle, letters_of(without_prose(written.text)))

    def wording(self, rules: Mapping[str, Any]) -> Wording:
        if rules[TIME.name] is None:
            return NUMBER
        with_revisits, without_revisits = self.default_wordings
        return with_revisits if rules[REVISIT.name] else without_revisits
