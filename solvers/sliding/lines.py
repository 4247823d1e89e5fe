"""Boards of one row or column, in which no tile can pass another.

Only the blank's cell can change. So a board is solved by taking the blank to one of its *ends*:
the cells where it leaves the tiles as the goal wants them.
"""

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.sliding.goals import ANY


def ends(boards: Array, goals: Array) -> Array:
    """For boards (n, rows, cols), and one goal or n of them: whether each cell is an end."""
    boards, goals = _flat(boards), _flat(goals)
    tiles = boards[boards != 0].reshape(len(boards), boards.shape[1] - 1)
    is_end = np.broadcast_to((goals == 0) | (goals == ANY), boards.shape).copy()
    # Tiles before the blank stand in the cells of their own rank, and those after it one later.
    before, after = ((cells == tiles) | (cells == ANY) for cells in (goals[:, :-1], goals[:, 1:]))
    is_end[:, 1:] &= np.logical_and.accumulate(before, axis=1)
    is_end[:, :-1] &= np.logical_and.accumulate(after[:, ::-1], axis=1)[:, ::-1]
    return is_end


def best_shifts(boards: Array, goals: Array, is_multi: Array) -> tuple[Array, Array]:
    """[board, cell]: how far the blank goes to that cell, and whether that is optimal."""
    is_end = ends(boards, goals)
    shifts = np.arange(is_end.shape[1]) - _flat(boards).argmin(axis=1)[:, None]
    moves = np.where(is_multi[:, None], shifts != 0, np.abs(shifts))
    return shifts, is_end & (moves == moves.min(axis=1, where=is_end, initial=ANY, keepdims=True))


def solve(boards: Array, goals: Array, is_multi: Array) -> Answers:
    shifts, is_best = best_shifts(boards, goals, is_multi)
    nearest = np.where(is_best, np.abs(shifts), ANY).argmin(axis=1)
    shifts = np.where(can := is_best.any(axis=1), shifts[np.arange(len(shifts)), nearest], 0)
    answers = np.where(can, np.where(is_multi, shifts != 0, np.abs(shifts)), NONE)
    return Answers.proven(answers, Texts.of([steps(boards, shift) for shift in shifts.tolist()]))


def steps(boards: Array, shift: int) -> str:
    back, on = "LR" if boards.shape[1] == 1 else "UD"
    return (back if shift < 0 else on) * abs(shift)


def _flat(boards: Array) -> Array:
    return boards.reshape(-1, boards.shape[-2] * boards.shape[-1])
