"""Boards of 17 to 25 cells, on their tables."""

import math
from random import Random

import pytest

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding import catalog, provers
from puzzlemill.solvers.sliding.patterns.catalog import advice
from puzzlemill.solvers.sliding.search import BoardSearcher
from tests.patterns.boards import grid, long, published, solved
from tests.sliding.reference import after, breadth_first, ordered, scrambled
from tests.support import needs_cases

GOAL = ordered(3, 6)


@pytest.fixture
def goal():
    catalog.build(3, 6, "blank-last", Budget())
    return grid(GOAL, 6)


def test_tables_are_available_only_once_built(goal, monkeypatch, tmp_path):
    def tier(goal):
        return BoardSearcher(goal, goal).table_tier()

    assert tier(goal) == tier(goal.T[::-1]) == 1
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    assert tier(goal) == tier(grid(ordered(6, 6), 6)) == 0
    assert not (tmp_path / "tables").exists()


def test_advice_names_the_command_and_its_cost():
    assert "tables build 5x5 --small" in advice(5, 5)
    assert "tables build 4x5`" in advice(4, 5)
    assert " MB " in advice(5, 5)
    assert advice(4, 4) == advice(6, 6) == advice(1, 20) == ""


def test_a_build_says_what_it_costs_and_what_the_small_tables_would(monkeypatch):
    def said(rows, cols, small=False):
        costs = []
        catalog.build(rows, cols, "snail", Budget(), small, on_cost=costs.append)
        return costs

    monkeypatch.setattr("puzzlemill.solvers.sliding.patterns.catalog.build", lambda *_: None)
    [large], [small], [narrow] = said(5, 5), said(5, 5, small=True), said(3, 6)
    assert large.endswith(f"; with --small, {small}")
    assert "--small" not in narrow
    assert said(3, 3) == []


def test_boards_near_the_goal(goal, monkeypatch):
    monkeypatch.setattr(provers, "GLANCE", 0)
    monkeypatch.setattr(provers, "SECOND_LOOK", 0)
    lengths = breadth_first(GOAL, 6, 13)
    boards = [GOAL, *list(lengths)[1:3], *Random(1).sample(list(lengths), 20)]
    for board, answer in zip(boards, solved(boards, GOAL, 6), strict=True):
        assert answer.answer == answer.lower_bound == lengths[board]


def test_a_beam_comes_near_the_optimum_and_never_below(goal):
    random = Random(2)
    for board in [scrambled(GOAL, 6, 90, random) for _ in range(4)]:
        searcher = BoardSearcher(grid(board, 6), goal)
        short = searcher.work(Search(30, 0.2), Part(attempt=1), Budget(), 0).solution
        [answer] = solved([board], GOAL, 6)
        assert after(board, 6, short) == GOAL
        assert len(short) - answer.lower_bound in range(0, 13, 2)


@long
@needs_cases
def test_korf_and_felners_boards():
    catalog.build(5, 5, "blank-first", Budget())
    for number, board, length in published("korf_felner50.tsv"):
        seconds = math.inf if number in ("25", "38", "40", "44") else 0.5
        [answer] = solved([board], tuple(range(25)), 5, Budget(seconds))
        assert length - answer.lower_bound in range(0, 24 if seconds < 1 else 1, 2)
        assert answer.answer - length in range(0, 30 if seconds < 1 else 1, 2)
