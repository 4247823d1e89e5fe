"""Views chosen for a board, and searches from the goal, on 3x3 split into groups of four."""

import math
from random import Random

import pytest

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.search import END, Outcome, Part, Search
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding import search as searchers
from puzzlemill.solvers.sliding.patterns import catalog, heuristic, plans, selection
from puzzlemill.solvers.sliding.patterns.ida import Ida, TableProver
from puzzlemill.solvers.sliding.symmetry import MOVES, Frame, orientation_of
from tests.patterns.boards import grid, random_boards
from tests.patterns.test_against_complete import first_solutions
from tests.sliding import reference
from tests.sliding.reference import after, ordered

FRAME, GOAL = Frame(3, 3, 0), tuple(range(9))


@pytest.fixture(autouse=True)
def tilings_of_3x3(monkeypatch):
    monkeypatch.setattr(plans, "TILING_TILES", 4)
    monkeypatch.setattr(plans, "LARGE_PRUNING", 8)
    monkeypatch.setattr(selection, "FEWEST_NODES", 20)
    monkeypatch.setattr(selection, "VIEWS", 2)
    monkeypatch.setattr(catalog, "_has_tilings", lambda _: True)
    monkeypatch.setattr(catalog, "_is_built_on_request", lambda _: True)
    catalog.build(FRAME, catalog.LARGE, Budget())


def test_all_tilings_at_once_give_every_board_its_first_optimal_solution():
    views = plans.tilings(FRAME)
    tables = heuristic.with_views(heuristic.load(plans.tiling_plan(FRAME), Budget()), views)
    assert any(first.image != second.image for first, second in views)
    expected, orientation = first_solutions(GOAL, 3), orientation_of(grid(GOAL, 3))
    ida = Ida(tables, orientation.enter(grid(list(expected), 3), grid(GOAL, 3)))
    ida.advance(1 << 60, len(expected))
    found = [orientation.spell(ida.solution(board)) for board in range(len(expected))]
    assert found == list(expected.values())


def test_a_view_scores_the_end_of_a_path_as_it_would_that_board():
    tables = heuristic.load(plans.tiling_plan(FRAME), Budget())
    for board in random_boards(GOAL, 3, 10, Random(1)):
        moves = reference.solve([(board, GOAL, 3)])[0].solution[:-3]
        path = "".join(str(MOVES.index(move)) for move in moves)
        scores = selection._scores(tables, FRAME, grid(board, 3).ravel().astype("u1"), [path, ""])
        for view, pair in zip(plans.tilings(FRAME), scores.tolist(), strict=True):
            alone = heuristic.with_views(tables, [view])
            ends = after(board, 3, moves), board
            assert pair == [TableProver(alone, grid(end, 3).ravel()).estimate for end in ends]


def test_searches_in_either_direction_match_the_complete_table(monkeypatch):
    monkeypatch.setattr(provers, "NODES_A_SLICE", 50)
    monkeypatch.setattr(searchers.schedule, "parts", lambda search, _: search.ranges())
    goal, directions = ordered(3, 3), set()
    for board in random_boards(goal, 3, 40, Random(2)):
        length = reference.solve([(board, goal, 3)])[0].answer
        searcher = searchers.BoardSearcher(grid(board, 3), grid(goal, 3))
        search = Search(length % 2 + 2, math.inf)
        while parts := searcher.parts(search):
            outcome = searcher.work(search, parts[-1], Budget(), 0)
            search = search.fold(searcher.split(search, outcome, 3, Budget()))
        assert (search.answer, search.table_tier) == (length, catalog.LARGE)
        assert after(board, 3, search.solution) == goal
        directions.add(search.backward)
    assert directions == {False, True}


def test_ranges_of_the_two_directions_never_add_up_to_a_proof():
    search = Search(10, math.inf).fold(Outcome(Part(10), "2", 0))
    assert search.fold(Outcome(Part(10, "2"), END, 0, backward=True)) == search
    assert search.fold(Outcome(Part(10, "2"), END, 0)).bound == 12
