"""Notices that a file of boards was probably made for another goal than the default.

A hint names a goal only on evidence for that goal. Parity alone is none, since half of all goals
share it, so a hint that rests on parity lists every usual goal that fits.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath

from puzzlemill.solvers.kinds import Sample
from puzzlemill.solvers.literals import Fault, folded, quoted, whole_number
from puzzlemill.solvers.sliding import parser, tile_counts
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, goal_label, goal_tiles, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL, METRIC
from puzzlemill.solvers.sliding.metrics import SINGLE

Tiles = tuple[int, ...]

_TELLING_RUN = 5  # this many unsolvable boards in a row are unlikely to be chance
_TELLING_LABELS = 3
_LONGEST_LISTED = 50  # characters of an option; it leaves out drawn goals of over 16 cells
_MOST_SEARCHED_CELLS = 9  # any such board is searched in a few hundredths of a second
_WORDS = {
    "snail": r"snail|spiral|escargot|luogu|p1379",
    "blank-first": r"(blank|zero|empty)\W*(_|tile|cell|is|at|in|the|\W)*(first|top\W*left)|korf",
    "columns": r"column[\s_-]*(major|wise)",
}
_STATED_GOAL = re.compile(r"(?:goal|target)[a-z _]{0,20}\W*((?:[\dx_]+\W*){1,1000})", re.I)
_PARTIAL_GOAL = re.compile(r"(?:goal|target)[a-z _]{0,20}[:= ] ?([\d?][\d? ,/]{3,2000})", re.I)
_GOAL_FILE = re.compile(r"(.*[_.-])?(goal|target)([_.-]?(state|board))?[_.-]?\d*", re.I)
_ON_THE_WAY = re.compile("next|prev|parent|child|move|action", re.I)  # of fields that are no goal
_CLAIM = re.compile(r"\b(?:puzzle|board) is (un|not )?solvable", re.I)
_LABEL = re.compile(r"label|depth|move|length|cost|dist|opt|step|answer|expect|column_", re.I)


def goal_hint(sample: Sample) -> str | None:
    boards = _Boards(sample)
    surest_first = (_by_words, _by_fields, _by_labels, _by_path, _by_nearness, _by_parity)
    other_goal = next(filter(None, (hint(boards) for hint in surest_first)), None)
    return "; also, ".join(filter(None, (_by_pairs(boards), other_goal))) or None


class _Boards:
    """Those of a sample that have the shape of its first, and the goals they might be meant for."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.rows, self.cols = rows, cols = sample.puzzles[0].rows, sample.puzzles[0].cols
        alike = [at for at, p in enumerate(sample.puzzles) if (p.rows, p.cols) == (rows, cols)]
        self.tiles = [tiles_of(sample.puzzles[at].text) for at in alike]
        self.fields = [sample.fields[at] for at in alike]
        self._parities = list(map(self._parity, self.tiles))
        self.default = goal_tiles(DEFAULT_GOAL, rows, cols)
        by_columns = [col * rows + row for row in range(rows) for col in range(cols)]
        self.usual = {
            "snail": goal_tiles("snail", rows, cols),
            "blank-first": goal_tiles("blank-first", rows, cols),
            "columns": tuple(self.default[at] for at in by_columns),
            "columns, blank first": tuple(by_columns),
        }
        others = dict.fromkeys(goal for goal in self.usual.values() if goal != self.default)
        self.candidates = [goal for goal in others if self.reaching(goal) == len(self.tiles)]

    def option(self, goal: Tiles) -> str:
        label = goal_label(goal, self.rows, self.cols)
        return f'--goal "{label}"' if " " in label else f"--goal {label}"

    def is_partial_goal(self, value: object) -> bool:
        """Whether the value is a goal for these boards that names some tiles, and has a `?`."""
        try:
            goal = parser.goal_for(parser.parse_goal(value), self.rows, self.cols)
        except Fault:
            return False
        is_partial = "?" in goal and bool(tile_counts.named_tiles(goal))
        return is_partial and not tile_counts.fault_of_board(self.default, goal)

    def reaching(self, goal: Tiles) -> int:
        return self._parities.count(self._parity(goal))

    def manhattan(self, goal: Tiles, boards: Sequence[Tiles]) -> list[int]:
        """For each board, its tiles' distances from home, added up."""
        places = [divmod(cell, self.cols) for cell in range(len(goal))]
        home = dict(zip(goal, places, strict=True))
        return [
            sum(
                abs(row - home[tile][0]) + abs(col - home[tile][1])
                for tile, (row, col) in zip(board, places, strict=True)
                if tile
            )
            for board in boards
        ]

    def after_a_move(self, board: Tiles) -> list[Tiles]:
        blank, found = board.index(0), []
        col = blank % self.cols
        for step in (-self.cols, self.cols, -(col > 0), col + 1 < self.cols):
            if step and 0 <= blank + step < len(board):
                moved = list(board)
                moved[blank], moved[blank + step] = moved[blank + step], 0
                found.append(tuple(moved))
        return found

    def is_distance(self, board: Tiles, goal: Tiles, moves: int) -> bool:
        """By a breadth-first search from both ends, which must first meet after so many moves."""
        near, far = ({board}, set[Tiles]()), ({goal}, set[Tiles]())
        for _ in range(moves):
            level, previous = near
            if not level or not level.isdisjoint(far[0]):
                return False
            following = {moved for one in level for moved in self.after_a_move(one)} - previous
            near, far = far, (following, level)
        return not near[0].isdisjoint(far[0])

    def _parity(self, tiles: Tiles) -> int:
        """A move swaps two cells and shifts the blank by one, so it keeps the parity of the sum."""
        order, swaps = list(tiles), 0
        for place in range(len(order)):
            while (tile := order[place]) != place:
                order[place], order[tile] = order[tile], tile
                swaps += 1
        return (swaps + sum(divmod(tiles.index(0), self.cols))) % 2


def _by_words(boards: _Boards) -> str | None:
    comments = boards.sample.comments
    for partial in filter(boards.is_partial_goal, _PARTIAL_GOAL.findall(comments)):
        return f'a comment states a goal, which is not used; give --goal "{partial.strip(" ,")}"'
    for stated in _STATED_GOAL.finditer(comments):
        words = re.findall(r"\d+|[x_]", stated[1].lower())
        for cells in (words, list("".join(words))):
            goal = tuple(parser.tile_or_stray(cell) for cell in cells[: len(boards.default)])
            if sorted(goal) == sorted(boards.default):
                option = None if goal == boards.default else boards.option(goal)
                return option and f"a comment states a goal, which is not used; give {option}"
    text = " ".join([*PurePath(boards.sample.file_name).parts[-2:], comments])
    for name, pattern in _WORDS.items():
        goal = boards.usual[name]
        if goal != boards.default and boards.reaching(goal) and re.search(pattern, text, re.I):
            return f"the file's name or comments hint at {boards.option(goal)}, not at the default"
    return None


def _by_pairs(boards: _Boards) -> str | None:
    sample, seconds = boards.sample, boards.tiles[1::2]
    if not sample.is_file or len(boards.tiles) < len(sample.puzzles) or any(boards.fields):
        return None
    if len(boards.tiles) == 1 and _GOAL_FILE.fullmatch(PurePath(sample.file_name).stem):
        return "it is read as a start; if it is the goal of other boards, give it as --goal FILE"
    if len(boards.tiles) == 2 != sample.stated_count and sample.is_whole:
        return "both boards are read as starts; if the second is the first's goal, give --pairs"
    if len(seconds) > 1 and len(set(seconds)) == 1 and seconds[0] not in boards.tiles[::2]:
        return "every second board is the same; if those are goals, give --pairs"
    return None


def _by_fields(boards: _Boards) -> str | None:
    for name, value in boards.fields[0].items():
        other = tuple(parser.tiles_if_any(value))
        is_board = sorted(other) == sorted(boards.default) and other != boards.tiles[0]
        is_board = is_board or boards.is_partial_goal(value)
        if is_board and folded(name) not in GOAL.lookalikes and not _ON_THE_WAY.search(name):
            return f"{quoted(name)} holds a board; if it is the goal, name it with --goal-column"
    return None


def _by_labels(boards: _Boards) -> str | None:
    if any(METRIC.of(puzzle.rules) != SINGLE for puzzle in boards.sample.puzzles):
        return None  # the labels would count other moves than the bounds here do
    for name in filter(_LABEL.search, boards.fields[0]):
        numbers = (whole_number(fields.get(name)) for fields in boards.fields)
        labelled = sorted(
            (number, board)
            for number, board in zip(numbers, boards.tiles, strict=True)
            if number is not None and number >= 0
        )
        for goal in boards.candidates if labelled else ():
            if _fit_only(goal, labelled, boards):
                option = boards.option(goal)
                return f"the numbers in {quoted(name)} fit {option}, not the default goal"
    return None


def _fit_only(goal: Tiles, labelled: list[tuple[int, Tiles]], boards: _Boards) -> bool:
    """Whether the labels may be lengths of solutions for this goal, and not for the default."""

    def are_possible(goal: Tiles) -> bool:
        least = boards.manhattan(goal, [board for _, board in labelled])
        spare = [label - bound for (label, _), bound in zip(labelled, least, strict=True)]
        return boards.reaching(goal) > 0 and all(n >= 0 and n % 2 == 0 for n in spare)

    def are_exact(goal: Tiles) -> bool:
        easiest = labelled[:_TELLING_LABELS]
        return all(boards.is_distance(board, goal, label) for label, board in easiest)

    if not are_possible(goal):
        return False
    if len(goal) <= _MOST_SEARCHED_CELLS:
        return are_exact(goal) and not (are_possible(boards.default) and are_exact(boards.default))
    return len(labelled) >= _TELLING_LABELS and not are_possible(boards.default)


def _by_path(boards: _Boards) -> str | None:
    tiles = boards.tiles
    is_path = len(tiles) > 2 and all(b in boards.after_a_move(a) for a, b in pairwise(tiles))
    if not is_path or boards.default in tiles:
        return None
    lead = "the boards are the steps of one path"
    if boards.sample.is_whole:
        goal = tiles[0] if tiles[0] in boards.candidates else tiles[-1]
        return f"{lead}; if it leads to or from their goal, give {boards.option(goal)}"
    return None if boards.reaching(boards.default) else f"{lead}; give its end as --goal"


def _by_nearness(boards: _Boards) -> str | None:
    if not boards.candidates:
        return None
    sums = {goal: sum(boards.manhattan(goal, boards.tiles)) for goal in boards.candidates}
    goal, *farther = sorted(sums, key=sums.__getitem__)
    count, rival = len(boards.tiles), "the default goal"
    distance = sum(boards.manhattan(boards.default, boards.tiles))
    if farther and not boards.reaching(boards.default):
        distance, rival = sums[farther[0]], "any other usual goal that can be reached"
    # Among few boards, one goal is often somewhat nearer by chance.
    if sums[goal] > distance * (0.7 if count > 4 else 0.4) or distance - sums[goal] < 8:
        return None
    which = "boards lie" if count > 1 else "board lies"
    return f"the {which} far nearer to {boards.option(goal)} than to {rival}"


def _by_parity(boards: _Boards) -> str | None:
    count, is_stuck = len(boards.tiles), not boards.reaching(boards.default)
    claim = _CLAIM.search(boards.sample.comments) if count == 1 else None
    if claim and claim[1] and not is_stuck and not boards.reaching(boards.usual["snail"]):
        return "a comment calls the board unsolvable, which holds for --goal snail, not the default"
    if not is_stuck or not (count >= _TELLING_RUN or (claim and not claim[1])):
        return None
    claimed = "a comment calls the board solvable, but it is"
    lead = f"the first {count} boards are" if count > 1 else claimed
    options = list(map(boards.option, boards.candidates))
    fitting = " or ".join(option for option in options if len(option) < _LONGEST_LISTED)
    advice = f"; parity would allow, among others, {fitting}" if fitting else ""
    return f"{lead} unsolvable for the default goal{advice}"
