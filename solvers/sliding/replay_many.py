"""Following a solution on each of many boards. `replay` is the one that explains a fault."""

from collections.abc import Sequence

import numpy as np

from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.kinds import Replay
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.kind import METRIC
from puzzlemill.solvers.sliding.metrics import MULTI
from puzzlemill.solvers.sliding.notation import NOTATIONS

UP, DOWN, LEFT, RIGHT, SPACE, ZERO, NINE = b"UDLR 09"
TILE, NUMBERS = NOTATIONS.index("tile"), NOTATIONS.index("numbers")
ILLEGAL = -1


def legal_replays(boards: Puzzles, solutions: Sequence[tuple[str, str]]) -> list[Replay | None]:
    """For solutions on one line, each with its notation. None where a move is in doubt."""
    texts = Texts.of([text for text, _ in solutions])
    notations = np.array([NOTATIONS.index(name) for _, name in solutions], np.int64)
    is_multi = np.array([METRIC.of(rules) == MULTI for rules in boards.rules.names])
    outcomes = np.empty(len(boards), np.int64)
    for places, rows, cols in by_shape(boards):
        goals, goal_of = goals_at(boards, places, rows, cols)
        tiles = boards_of(boards.text.take(places), rows, cols).reshape(len(places), -1)
        starts, ends = texts.offsets[places], texts.offsets[places + 1] - 1
        lengths = np.zeros(len(places), np.int64)
        multi = is_multi[boards.rules.codes[places]]
        _follow_all(tiles, cols, texts.data, starts, ends, notations[places], multi, lengths)
        wanted = goals.reshape(len(goals), -1)[goal_of]
        arrived = ((tiles == wanted) | (wanted == ANY)).all(axis=1)
        outcomes[places] = np.where(lengths == ILLEGAL, ILLEGAL, 2 * lengths + arrived)
    distinct = np.unique(outcomes[outcomes != ILLEGAL]).tolist()
    replay_of = {outcome: Replay(outcome // 2, bool(outcome % 2)) for outcome in distinct}
    return list(map(replay_of.get, outcomes.tolist()))


@kernel
def _follow_all(
    boards: Array,
    cols: int,
    text: Array,
    starts: Array,
    ends: Array,
    notations: Array,
    multi: Array,
    lengths: Array,
) -> None:
    """Make the moves in place, and count them."""
    for index in range(len(boards)):
        tiles, at, end = boards[index], starts[index], ends[index]
        blank, last_shift = 0, 0
        while tiles[blank]:
            blank += 1
        while at < end:
            letter = text[at]
            at += 1
            if notations[index] != NUMBERS:
                target = _towards(letter, notations[index] == TILE, blank, cols, len(tiles))
            elif letter == SPACE:
                continue
            else:
                tile, at = _number(text, at - 1)
                target = _holding(tile, tiles, blank, cols, len(tiles) if multi[index] else 1)
            if target == ILLEGAL:
                lengths[index] = ILLEGAL
                break
            shift = 1 if abs(target - blank) < cols else cols
            shift = shift if target > blank else -shift
            while blank != target:
                tiles[blank], tiles[blank + shift] = tiles[blank + shift], 0
                blank += shift
            if shift != last_shift or not multi[index]:
                lengths[index] += 1
            last_shift = shift


@step
def _towards(letter: int, backwards: bool, blank: int, cols: int, cells: int) -> int:
    if letter == (DOWN if backwards else UP) and blank >= cols:
        return blank - cols
    if letter == (UP if backwards else DOWN) and blank + cols < cells:
        return blank + cols
    if letter == (RIGHT if backwards else LEFT) and blank % cols > 0:
        return blank - 1
    if letter == (LEFT if backwards else RIGHT) and blank % cols < cols - 1:
        return blank + 1
    return ILLEGAL


@step
def _number(text: Array, at: int) -> tuple[int, int]:
    """The number here, or one that is no tile, and where it ends."""
    number = 0
    while ZERO <= text[at] <= NINE and number < ANY:
        number = 10 * number + text[at] - ZERO
        at += 1
    return number, at


@step
def _holding(tile: int, tiles: Array, blank: int, cols: int, reach: int) -> int:
    """The cell of the only such tile within so many steps of the blank, in a straight line."""
    found = ILLEGAL
    for letter in (UP, DOWN, LEFT, RIGHT):
        cell = blank
        for _ in range(reach):
            cell = _towards(letter, False, cell, cols, len(tiles))
            if cell == ILLEGAL:
                break
            if tiles[cell] == tile:
                if found != ILLEGAL:
                    return ILLEGAL
                found = cell
    return found
