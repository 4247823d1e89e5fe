"""Following a solution on a board, and counting its moves in the board's metric."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.directions import (
    DIRECTION,
    SEPARATORS,
    letters_of,
    spelled_out,
    without_prose,
)
from puzzlemill.solvers.kernels import kernel, step
from puzzlemill.solvers.kinds import KINDS, Replay, Written
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding import notation
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at
from puzzlemill.solvers.sliding.goals import ANY, goal_tiles, is_reached, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL, METRIC
from puzzlemill.solvers.sliding.metrics import MULTI, move_count, moves_in

EDGES = {"U": "top row", "D": "bottom row", "L": "first column", "R": "last column"}
# From these sizes on, loading a kernel costs less than it saves.
WORTH_COMPILING = 200_000  # moves of one solution
WORTH_A_KERNEL = 2000  # boards
WASTED_MOVE_SECONDS = 0.5  # for each board that is tried; someone is waiting

_PLAIN_GAPS = str.maketrans(dict.fromkeys(SEPARATORS + "()", " "))
_STARTS_WITH_A_TILE = re.compile(f"[{re.escape(SEPARATORS)}(]*[0-9]")
_COUNT_FIRST = re.compile(rf"(?<![0-9])([0-9]+) *({DIRECTION})", re.IGNORECASE)
_OTHER_SIDE = {"blank": "tile", "tile": "blank"}

UP, DOWN, LEFT, RIGHT, SPACE, ZERO, NINE = b"UDLR 09"
TILE, NUMBERS = map(notation.NOTATIONS.index, ("tile", "numbers"))
ILLEGAL = -1


def replay(puzzle: Puzzle, solution: str) -> Replay:
    return _followed(puzzle, solution)[1]


def _followed(puzzle: Puzzle, solution: str) -> tuple[str, Replay]:
    """The steps of the legal moves, and what came of them."""
    tiles, metric = list(tiles_of(puzzle.text)), METRIC.of(puzzle.rules)
    taken = follow(tiles, puzzle.cols, solution)
    if taken == len(solution):
        goal = goal_tiles(GOAL.of(puzzle.rules), puzzle.rows, puzzle.cols)
        arrived = tuple(tiles) == goal or is_reached(tiles, goal)
        return solution, Replay(move_count(solution, metric), arrived)
    legal, letter = solution[:taken], solution[taken]
    if metric == MULTI:
        legal = legal.rstrip(letter)  # a slide that goes too far is illegal as a whole
    if letter in EDGES:
        fault = f"{letter} takes the blank off the {EDGES[letter]}"
    else:
        fault = f"{letter!r} is not one of U, D, L and R"
    return legal, Replay(move_count(legal, metric), False, fault)


def replay_written(boards: Puzzles, solutions: Sequence[Written]) -> list[Replay]:
    """A kernel follows the legal solutions of a big batch. The rest are explained one by one."""
    sides = np.maximum(boards.rows, boards.cols).tolist()
    plain = list(map(_plain, solutions, sides))
    quick = legal_replays(boards, plain) if len(plain) >= WORTH_A_KERNEL else [None] * len(plain)
    return [found or _explained(boards[row], solutions[row])[1] for row, found in enumerate(quick)]


def legal_part(board: Puzzle, written: Written) -> str:
    return _explained(board, written)[0]


def first_wasted_move(puzzle: Puzzle, solution: str, answer: int) -> int | None:
    """For a solution that arrives. A wasted move is never made good, so halving finds the first."""
    moves = moves_in(solution, METRIC.of(puzzle.rules))
    if replay(puzzle, solution).fault or len(moves) <= answer:
        return None
    good, bad = 0, answer + 1
    while bad - good > 1:
        made = (good + bad) // 2
        board = puzzle._replace(text=notation.after_steps("".join(moves[:made]), puzzle.text))
        rest = KINDS[puzzle.kind].solve(Puzzles.of([board]), Budget(WASTED_MOVE_SECONDS))[0]
        if made + rest.lower_bound > answer:
            bad = made
        elif rest.answer == answer - made:
            good = made
        else:
            return None
    return bad


def _plain(written: Written, side: int) -> tuple[str, str]:
    """The solution as we would write it, and its notation. Numbers cannot be taken for letters."""
    solution, moves = written.text, "tile" if written.notation == "compact" else written.notation
    if not solution.strip("UDLR") and moves != "numbers":
        return solution, moves
    solution = without_prose(solution)
    if moves == "numbers" or _STARTS_WITH_A_TILE.match(solution):
        return solution.translate(_PLAIN_GAPS), "numbers"
    return spelled_out(letters_of(solution), side), moves


def _explained(board: Puzzle, written: Written) -> tuple[str, Replay]:
    """The blank's directions as far as they are legal, and what came of them."""
    may_be_boards, metric = written.text.strip("UDLR"), METRIC.of(board.rules)
    if may_be_boards and (read := notation.from_boards(written.text, board.text, metric)):
        return _as_far_as(board, *read)
    solution, moves = _plain(written, max(board.rows, board.cols))
    if moves != "numbers":
        return _by_directions(board, solution, moves)
    found = _as_far_as(board, *notation.from_numbers(solution, board.text, metric))
    if found[1].fault and written.notation != "numbers" and _COUNT_FIRST.match(solution):
        # 3U2L looks like tiles with their directions, and may be directions with their counts.
        counted = _explained(board, written._replace(text=_COUNT_FIRST.sub(r"\2\1 ", solution)))
        return counted if counted[1].arrived else found
    return found


def _as_far_as(board: Puzzle, letters: str, fault: str) -> tuple[str, Replay]:
    if not fault:
        return _followed(board, letters)
    return letters, Replay(move_count(letters, METRIC.of(board.rules)), False, fault)


def _by_directions(board: Puzzle, solution: str, moves: str) -> tuple[str, Replay]:
    reversed_letters = notation.opposite(solution)
    meant, other = (reversed_letters, solution) if moves == "tile" else (solution, reversed_letters)
    legal, found = _followed(board, meant)
    if not found.fault:
        return legal, found
    fault, letter = found.fault, solution[len(legal)]
    if moves == "tile" and letter in "UDLR":
        is_too_far = not replay(board, meant[: len(legal) + 1]).fault
        fault = f"{'too few tiles' if is_too_far else 'no tile'} can move {letter}"
    if replay(board, other).arrived:
        fault += f" (the moves solve it with --moves {_OTHER_SIDE[moves]})"
    return legal, found._replace(fault=fault)


def follow(tiles: list[int], cols: int, solution: str) -> int:
    """Make the steps in place, up to the first illegal one. Returns how many were made."""
    letters, blank = solution.encode("ascii", "replace"), tiles.index(0)
    if len(letters) < WORTH_COMPILING:
        return _slide(tiles, blank, cols, letters)
    board = np.array(tiles, np.int64)
    taken = _compiled_slide(board, blank, cols, np.frombuffer(letters, np.uint8))
    tiles[:] = board.tolist()
    return taken


def _slide(tiles: Any, blank: int, cols: int, letters: Any) -> int:
    col, taken = blank % cols, 0
    for letter in letters:
        if letter == UP and blank >= cols:
            target = blank - cols
        elif letter == DOWN and blank + cols < len(tiles):
            target = blank + cols
        elif letter == LEFT and col > 0:
            target, col = blank - 1, col - 1
        elif letter == RIGHT and col < cols - 1:
            target, col = blank + 1, col + 1
        else:
            break
        tiles[blank] = tiles[target]
        blank = target
        taken += 1
    tiles[blank] = 0
    return taken


_compiled_slide = kernel(_slide)


def legal_replays(boards: Puzzles, solutions: Sequence[tuple[str, str]]) -> list[Replay | None]:
    """For solutions on one line, each with its notation. None for those that need `_explained`."""
    texts = Texts.of([text for text, _ in solutions])
    notations = np.array([notation.NOTATIONS.index(name) for _, name in solutions], np.int64)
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
