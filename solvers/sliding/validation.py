"""Checks on boards and goals that come as arrays or lists, and so have passed no reader."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.literals import Fault
from puzzlemill.solvers.sliding.goals import (
    ANY,
    GOAL_NAMES,
    goal_tiles,
    is_ordinary,
    text_of,
    tiles_of,
)
from puzzlemill.solvers.sliding.parser import (
    MAX_BOARD_CELLS,
    goal_for,
    parse_goal,
)
from puzzlemill.solvers.sliding.tile_counts import MAX_TILE, fault_of_board

TILES_AT_ONCE = 1 << 22


def as_boards(boards: Any) -> Array:
    """An integer array (n, rows, cols). Whether each board holds the right tiles is not checked."""
    try:
        array = np.asarray(boards)
    except ValueError:
        raise _first_misfit(boards) from None
    if array.ndim and not len(array):
        return array
    if array.ndim == 2 and (side := math.isqrt(array.shape[1])) > 1 and side**2 == array.shape[1]:
        array = array.reshape(-1, side, side)
    if array.ndim != 3 or not array.size:
        raise ValueError(f"boards must have the shape (n, rows, cols), not {array.shape}")
    if array[0].size > MAX_BOARD_CELLS:
        raise ValueError(f"a board may have {MAX_BOARD_CELLS:,} cells, not {array[0].size:,}")
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind == "f":
        if ((array < 0) | (array > MAX_TILE) | (array != np.floor(array))).any():
            check_boards(array)
        return array.astype(np.uint16)
    listed = array.tolist() if isinstance(boards, np.ndarray) else boards
    if array.dtype.kind == "O" and (retyped := np.array(listed)).dtype.kind in "iu":
        return retyped
    raise _first_misfit(listed)


def as_goal(goal: Any, rows: int, cols: int) -> Array:
    with suppress(Fault):
        if not is_ordinary(label := goal_for(parse_goal(goal), rows, cols)):
            return np.array(tiles_of(label), np.uint16).reshape(rows, cols)
    try:
        if isinstance(goal, str) and goal in GOAL_NAMES:
            goal = goal_tiles(goal, rows, cols)
        elif isinstance(goal, str):
            lines = [[int(tile) for tile in line.split()] for line in goal.rstrip("/ ").split("/")]
            goal = lines if "/" in goal else lines[0]
        array = np.asarray(goal)
    except ValueError:
        array = np.empty(0)
    if array.shape not in ((rows, cols), (rows * cols,)) or array.dtype.kind not in "iuf":
        raise ValueError(f"the goal must be {', '.join(GOAL_NAMES)} or a {rows}x{cols} board")
    if fault := _fault(array):
        raise ValueError(f"the goal {fault}")
    return array.astype(np.uint16).reshape(rows, cols)


def check_boards(boards: Array, first_index: int = 0) -> None:
    cells = boards[0].size
    size = TILES_AT_ONCE // cells
    for start in range(0, len(boards), size):
        wrong = np.sort(boards[start : start + size].reshape(-1, cells)) != np.arange(cells)
        if wrong.any():
            index = start + int(wrong.any(axis=1).argmax())
            raise malformed(boards[index], first_index + index)


def check_against(boards: Array, goal: Array) -> None:
    """Raises ValueError for the first board whose tiles do not fit the goal, ordinary or not."""
    label, flat = text_of(goal.ravel().tolist(), goal.shape[1]), boards.reshape(len(boards), -1)
    if is_ordinary(label):
        return check_boards(boards)
    wrong = ((flat < 0) | (flat > MAX_TILE)).any(axis=1) | ((flat == 0).sum(axis=1) != 1)
    for tile, times in zip(*np.unique(goal[goal != ANY], return_counts=True), strict=True):
        wrong |= (flat == tile).sum(axis=1) < times
    if wrong.any():
        cause = fault_of_board(flat[index := int(wrong.argmax())].tolist(), label)
        raise ValueError(f"the board at index {index} does not fit the goal: {cause}")
    return None


def malformed(board: Array, index: int) -> ValueError:
    return ValueError(f"the board at index {index} {_fault(board)}")


def _fault(board: Array) -> str:
    seen = set()
    for tile in board.ravel().tolist():
        if tile not in range(board.size):
            return f"holds {tile}, but its tiles are 0 to {board.size - 1}"
        if tile in seen:
            return f"holds {tile} twice"
        seen.add(tile)
    return ""


def _first_misfit(boards: Any) -> ValueError:
    shape = None
    for index, board in enumerate(boards):
        try:
            array = np.asarray(board)
        except ValueError:
            return ValueError(f"the board at index {index} has rows of different lengths")
        if array.dtype.kind not in "iu":
            return ValueError(f"the board at index {index} holds something that is not a tile")
        shape = shape or array.shape
        if array.shape != shape:
            return ValueError(f"the board at index {index} is {array.shape}, not {shape}")
    return ValueError("boards must be integers in the shape (n, rows, cols)")
