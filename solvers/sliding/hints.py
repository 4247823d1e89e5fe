"""Notices that a file of boards was probably made for another goal than the default."""

import re
from collections.abc import Sequence

from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, goal_tiles, tiles_of

_TELLING_RUN = 5  # this many unsolvable boards in a row are unlikely to be chance
_WORDS = {
    "snail": re.compile(r"snail|spiral|escargot|luogu|p1379|goal\W+1\W*2\W*3\W*8", re.I),
    "blank-first": re.compile(r"blank[\s_-]*first|korf|goal\W+0\W*1\W*2", re.I),
}
_CLAIM = re.compile(r"\b(?:puzzle|board) is (un|not )?solvable", re.I)


def goal_hint(sample: Sequence[Puzzle], name: str, comments: str) -> str | None:
    stuck = [board for board in sample if not _reaches(board, DEFAULT_GOAL)]
    claim = _CLAIM.search(comments) if len(sample) == 1 else None
    if claim and claim[1] and not stuck and not _reaches(sample[0], "snail"):
        return "a comment calls the board unsolvable, which holds for --goal snail, not the default"
    if not stuck:
        return None
    lead = f"{'a' if len(sample) > 1 else 'the'} board is unsolvable for the default goal"
    for goal, words in _WORDS.items():
        if words.search(f"{name}\n{comments}"):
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
