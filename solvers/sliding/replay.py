"""Following a solution on a board."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from puzzlemill.solvers.directions import (
    DIRECTION,
    SEPARATORS,
    letters_of,
    spelled_out,
    without_prose,
)
from puzzlemill.solvers.kinds import Replay, Written
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding import notation
from puzzlemill.solvers.sliding.goals import goal_tiles, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL

UP, DOWN, LEFT, RIGHT = b"UDLR"
EDGES = {"U": "top row", "D": "bottom row", "L": "first column", "R": "last column"}
# From these sizes on, loading a kernel costs less than it saves.
WORTH_COMPILING = 200_000  # moves of one solution
WORTH_A_KERNEL = 2000  # boards

_PLAIN_GAPS = str.maketrans(dict.fromkeys(SEPARATORS + "()", " "))
_STARTS_WITH_A_TILE = re.compile(f"[{re.escape(SEPARATORS)}(]*[0-9]")
_COUNT_FIRST = re.compile(rf"(?<![0-9])([0-9]+) *({DIRECTION})", re.IGNORECASE)
_OTHER_SIDE = {"blank": "tile", "tile": "blank"}


def replay(puzzle: Puzzle, solution: str) -> Replay:
    tiles = list(tiles_of(puzzle.text))
    taken = follow(tiles, puzzle.cols, solution)
    if taken == len(solution):
        goal = goal_tiles(GOAL.of(puzzle.rules), puzzle.rows, puzzle.cols)
        return Replay(taken, tuple(tiles) == goal)
    letter = solution[taken]
    if letter in EDGES:
        return Replay(taken, False, f"{letter} takes the blank off the {EDGES[letter]}")
    return Replay(taken, False, f"{letter!r} is not one of U, D, L and R")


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
    letters, _ = _explained(board, written)
    return letters[: follow(list(tiles_of(board.text)), board.cols, letters)]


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
    """The blank's directions as far as they could be read, and what came of them."""
    may_be_boards = written.text.strip("UDLR")
    if may_be_boards and (read := notation.from_boards(written.text, board.text)):
        return _as_far_as(board, *read)
    solution, moves = _plain(written, max(board.rows, board.cols))
    if moves != "numbers":
        return _by_directions(board, solution, moves)
    found = _as_far_as(board, *notation.from_numbers(solution, board.text))
    if found[1].fault and written.notation != "numbers" and _COUNT_FIRST.match(solution):
        # 3U2L looks like tiles with their directions, and may be directions with their counts.
        counted = _explained(board, written._replace(text=_COUNT_FIRST.sub(r"\2\1 ", solution)))
        return counted if counted[1].arrived else found
    return found


def _as_far_as(board: Puzzle, letters: str, fault: str) -> tuple[str, Replay]:
    return letters, Replay(len(letters), False, fault) if fault else replay(board, letters)


def _by_directions(board: Puzzle, solution: str, moves: str) -> tuple[str, Replay]:
    reversed_letters = notation.opposite(solution)
    meant, other = (reversed_letters, solution) if moves == "tile" else (solution, reversed_letters)
    found = replay(board, meant)
    if not found.fault:
        return meant, found
    fault = found.fault
    if moves == "tile" and solution[found.length] in "UDLR":
        fault = f"no tile can move {solution[found.length]}"
    if replay(board, other).arrived:
        fault += f" (the moves solve it with --moves {_OTHER_SIDE[moves]})"
    return meant, found._replace(fault=fault)


def follow(tiles: list[int], cols: int, solution: str) -> int:
    """Make the moves in place, up to the first illegal one. Returns how many were made."""
    letters, blank = solution.encode("ascii", "replace"), tiles.index(0)
    if len(letters) < WORTH_COMPILING:
        return _slide(tiles, blank, cols, letters)
    board = np.array(tiles, np.int64)
    taken = _compiled_slide()(board, blank, cols, np.frombuffer(letters, np.uint8))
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


@functools.cache
def _compiled_slide() -> Callable[[Any, int, int, Any], int]:
    from puzzlemill.solvers.kernels import kernel

    return kernel(_slide)
