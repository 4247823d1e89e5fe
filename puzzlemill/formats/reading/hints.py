"""Notices a file that was made for another goal than the default."""

import re
from collections.abc import Iterator

from puzzlemill.formats.reading.record import Item, Record
from puzzlemill.formats.reading.source import Origin
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, goal_tiles, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL

_SAMPLE = 20
_TELLING_RUN = 5  # so many boards, all unsolvable, are seldom chance
_MAX_CELLS = 1000
_WORDS = {
    "snail": re.compile(r"snail|spiral|escargot|luogu|p1379|goal\W+1\W*2\W*3\W*8", re.I),
    "blank-first": re.compile(r"blank[\s_-]*first|korf|goal\W+0\W*1\W*2", re.I),
}
_CLAIM = re.compile(r"\b(?:puzzle|board) is (un|not )?solvable", re.I)


def watch(items: Iterator[Item], origin: Origin) -> Iterator[Item]:
    if origin.options.goal is not None:
        yield from items
        return
    sample: list[Puzzle] = []
    for item in items:
        if isinstance(item, Record):
            puzzles = [item.puzzle]
        else:
            puzzles = [item.puzzles[row] for row in range(min(len(item), _SAMPLE))]
        sample += filter(_is_of_interest, puzzles)
        yield item
        if len(sample) >= _SAMPLE:
            break
    if sample and (hint := _hint(sample, origin)):
        origin.remark("goal", hint)
    yield from items


def _is_of_interest(puzzle: Puzzle) -> bool:
    small = puzzle.rows * puzzle.cols <= _MAX_CELLS
    return (
        puzzle.kind == "sliding"
        and GOAL.of(puzzle.rules) == DEFAULT_GOAL
        and min(puzzle.rows, puzzle.cols) > 1
        and small
    )


def _hint(sample: list[Puzzle], origin: Origin) -> str | None:
    stuck = [board for board in sample if not _reaches(board, DEFAULT_GOAL)]
    claim = _CLAIM.search(origin.comments) if len(sample) == 1 else None
    if claim and claim[1] and not stuck and not _reaches(sample[0], "snail"):
        return "a comment calls the board unsolvable, which holds for --goal snail, not the default"
    if not stuck:
        return None
    lead = f"{'a' if len(sample) > 1 else 'the'} board is unsolvable for the default goal"
    for goal, words in _WORDS.items():
        if words.search(f"{origin.name}\n{origin.comments}"):
            return f"{lead}, and the file's name or comments hint at --goal {goal}"
    others = " or ".join(
        f"--goal {goal}" for goal in _WORDS if all(_reaches(board, goal) for board in sample)
    )
    if others and claim and not claim[1]:
        return f"{lead}, though a comment calls it solvable; try {others}"
    if others and len(stuck) == len(sample) >= _TELLING_RUN:
        return f"the first {len(sample)} boards are unsolvable for the default goal; try {others}"
    return None


def _reaches(board: Puzzle, goal: str) -> bool:
    wanted = goal_tiles(goal, board.rows, board.cols)
    return _parity(tiles_of(board.text), board.cols) == _parity(wanted, board.cols)


def _parity(tiles: tuple[int, ...], cols: int) -> int:
    """A move swaps two cells and shifts the blank by one, so it keeps the parity of the sum."""
    order, swaps = list(tiles), 0
    for place in range(len(order)):
        while (tile := order[place]) != place:
            order[place], order[tile] = order[tile], tile
            swaps += 1
    return (swaps + sum(divmod(tiles.index(0), cols))) % 2
