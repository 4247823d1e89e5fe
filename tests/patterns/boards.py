"""Boards for these tests, and a replay of every answer."""

import math
import os

import numpy as np
import pytest

from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding.search import solve
from tests.sliding.reference import after, is_solvable, shuffled
from tests.support import CASES

long = pytest.mark.skipif(not os.environ.get("PUZZLEMILL_LONG_TESTS"), reason="a long test")


def published(name):
    """The first column, the board and the optimal length on each line."""
    lines = (CASES / "truth" / name).read_text().splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return [(row[0], tuple(map(int, row[1].split())), int(row[2])) for row in rows]


def random_boards(goal, cols, count, random):
    boards = []
    while len(boards) < count:
        board = shuffled(len(goal) // cols, cols, random)
        boards += [board] * is_solvable(board, goal, cols)
    return boards


def grid(tiles, cols):
    return np.array(tiles, np.uint16).reshape(*np.shape(tiles)[:-1], -1, cols)


def solved(boards, goal, cols, budget=None):
    answers = solve(grid(boards, cols), grid(goal, cols), budget or Budget(math.inf))
    answers = [answers[row] for row in range(len(boards))]
    for board, answer in zip(boards, answers, strict=True):
        if answer.status == Status.SOLVED:
            assert after(board, cols, answer.solution) == goal
            assert answer.lower_bound <= answer.answer == len(answer.solution)
    return answers
