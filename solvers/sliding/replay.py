"""Following a solution on a board, and counting its moves in the board's metric."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.directions import (
    DIRECTION,
    SEPARATORS,
    letters_of,
    spelled_out,
    without_prose,
)
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.kinds import KINDS, Replay, Written
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding import notation
from puzzlemill.solvers.sliding.goals import goal_tiles, is_reached, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL, METRIC
from puzzlemill.solvers.sliding.metrics import MULTI, move_count, moves_in

UP, DOWN, LEFT, RIGHT = b"UDLR"
EDGES = {"U": "top row", "D": "bottom row", "L": "first column", "R": "last column"}
# From these sizes on, loading a kernel costs less than it saves.
WORTH_COMPILING = 200_000  # moves of one solution
WORTH_A_KERNEL = 2000  # boards
WASTED_MOVE_SECONDS = 0.5  # for each board that is tried; someone is waiting

_PLAIN_GAPS = str.maketrans(dict.fromkeys(SEPARATORS + "()", " "))
_STARTS_WITH_A_TILE = re.compile(f"[{re.escape(SEPARATORS)}(]*[0-9]")
_COUNT_FIRST = re.compile(rf"(?<![0-9])([0-9]+) *({DIRECTION})", re.IGNORECASE)
_OTHER_SIDE = {"blank": "tile", "tile": "blank"}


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
    quick: list[Replay | None] = [None] * len(plain)
    if len(plain) >= WORTH_A_KERNEL:
        from puzzlemill.solvers.sliding.replay_many import legal_replays

        quick = legal_replays(boards, plain)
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
