"""Boards of 17 to 25 cells, on their tables."""

import math
from random import Random

import pytest

from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.sliding import catalog
from puzzlemill.solvers.sliding.patterns import large
from tests.patterns.boards import grid, long, published, random_boards
from tests.sliding.reference import after, breadth_first, ordered, scrambled
from tests.support import needs_cases

GOAL = ordered(3, 6)


@pytest.fixture
def goal():
    catalog.build(3, 6, "blank-last", Budget())
    return grid(GOAL, 6)


def test_tables_are_available_only_once_built(goal, monkeypatch, tmp_path):
    assert large.available(goal)
    assert large.available(goal.T[::-1])
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    assert not large.available(goal)
    assert not large.available(grid(ordered(6, 6), 6))
    assert not (tmp_path / "tables").exists()


def test_advice_names_the_command_and_its_cost():
    assert "tables build 5x5" in large.advice(5, 5)
    assert " MB " in large.advice(5, 5)
    assert large.advice(4, 4) is large.advice(6, 6) is large.advice(1, 20) is None


def test_boards_near_the_goal(goal):
    lengths = breadth_first(GOAL, 6, 13)
    for board in [GOAL, *list(lengths)[1:3], *Random(1).sample(list(lengths), 20)]:
        bound, moves = large.prove(grid(board, 6), goal, 99, Budget(), math.inf)
        short = large.shorten(grid(board, 6), goal, Budget(), 5)
        assert bound == len(moves) == len(short) == lengths[board]
        assert after(board, 6, moves) == after(board, 6, short) == GOAL


def test_a_beam_comes_near_the_optimum_and_never_below(goal):
    random = Random(2)
    for board in [scrambled(GOAL, 6, 90, random) for _ in range(4)]:
        short = large.shorten(grid(board, 6), goal, Budget(), 1)
        bound, moves = large.prove(grid(board, 6), goal, len(short), Budget(), math.inf)
        assert after(board, 6, short) == after(board, 6, moves) == GOAL
        assert len(short) - bound in range(0, 13, 2)
        early, _ = large.prove(grid(board, 6), goal, len(short), Budget(), 0)
        assert bound - early in range(0, bound // 2, 2)


def test_a_cancel_interrupts(goal):
    board, budget = grid(random_boards(GOAL, 6, 1, Random(3))[0], 6), Budget()
    budget.cancel()
    with pytest.raises(Interrupted):
        large.shorten(board, goal, budget, math.inf)
    with pytest.raises(Interrupted):
        large.prove(board, goal, 200, budget, math.inf)


@long
@needs_cases
def test_korf_and_felners_boards():
    tiles = tuple(range(25))
    goal = grid(tiles, 5)
    catalog.build(5, 5, "blank-first", Budget())
    for number, board, length in published("korf_felner50.tsv"):
        seconds = math.inf if number in ("25", "38", "40", "44") else 0
        bound, moves = large.prove(grid(board, 5), goal, 250, Budget(), seconds)
        assert length - bound in range(0, 24, 2)
        assert not seconds or (len(moves), after(board, 5, moves)) == (length, tiles)
        assert after(board, 5, large.shorten(grid(board, 5), goal, Budget(), 0.5)) == tiles
