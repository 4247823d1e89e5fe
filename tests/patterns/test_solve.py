"""Boards of 13 to 16 cells: published answers, the choice of tables, and the budget."""

import math
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from puzzlemill import waits
from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding import catalog
from puzzlemill.solvers.sliding.patterns import catalog as patterns_catalog
from puzzlemill.solvers.sliding.patterns import solve
from puzzlemill.solvers.tables import folder
from tests.patterns.boards import long, published, random_boards, solved
from tests.sliding import reference
from tests.sliding.reference import breadth_first, ordered, scrambled, shuffled
from tests.support import needs_cases

GOAL = ordered(4, 4)
HARD = GOAL[::-1]  # far beyond a slice on the small tables


@pytest.fixture
def full_tables():
    catalog.build(4, 4, "blank-last", Budget())


def forget_tables(monkeypatch, tmp_path, patience=math.inf):
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    monkeypatch.setattr(patterns_catalog, "PATIENCE_SECONDS", patience)
    monkeypatch.setattr(patterns_catalog, "_seconds_searched", defaultdict(float))


@pytest.fixture
def new_machine(monkeypatch, tmp_path):
    forget_tables(monkeypatch, tmp_path)


@needs_cases
@pytest.mark.parametrize(
    ("name", "goal"), [("korf100.tsv", tuple(range(16))), ("antipodes_4x4.tsv", GOAL)]
)
def test_published_4x4_boards(name, goal, full_tables):
    _, boards, lengths = zip(*published(name), strict=True)
    assert tuple(answer.answer for answer in solved(boards, goal, 4)) == lengths


@needs_cases
@pytest.mark.parametrize("size", ["7x2", "5x3", pytest.param("8x2", marks=long)])
def test_the_deepest_boards_of_other_shapes(size):
    cols, rows = map(int, size.split("x"))
    catalog.build(rows, cols, "blank-last", Budget())
    [(board, length)] = [row[1:] for row in published("antipodes_small.tsv") if row[0] == size]
    assert solved([board], ordered(rows, cols), cols)[0].answer == length


@pytest.mark.parametrize(("rows", "cols"), [(4, 4), (3, 5), (5, 3), (2, 7), (7, 2), (2, 8), (8, 2)])
def test_any_goal_on_a_new_machine_writes_no_table(rows, cols, new_machine):
    random = Random(rows)
    for _ in range(4):
        goal = shuffled(rows, cols, random)
        lengths = breadth_first(goal, cols, 11)
        near = [goal, *random.sample(list(lengths), 30)]
        assert [answer.answer for answer in solved(near, goal, cols)] == [lengths[b] for b in near]
        far = [scrambled(goal, cols, 40, random) for _ in range(5)]
        assert all(answer.answer in range(0, 41, 2) for answer in solved(far, goal, cols))
    assert not folder.listing()


def test_solutions_depend_on_no_table_chunk_or_thread(full_tables, monkeypatch, tmp_path):
    boards = random_boards(GOAL, 4, 24, Random(2))
    together = [answer.solution for answer in solved(boards, GOAL, 4)]
    with ThreadPoolExecutor(3) as pool:
        alone = pool.map(lambda board: solved([board], GOAL, 4)[0].solution, boards)
        assert list(alone) == together
    forget_tables(monkeypatch, tmp_path)
    assert [answer.solution for answer in solved(boards, GOAL, 4)] == together


def test_tables_are_built_once_the_work_repays_them(monkeypatch, tmp_path):
    goal = ordered(2, 7)
    boards = random_boards(goal, 7, 60, Random(3))
    forget_tables(monkeypatch, tmp_path)
    expected = [answer.solution for answer in solved(boards, goal, 7)]
    forget_tables(monkeypatch, tmp_path, patience=0)
    assert [answer.solution for answer in solved(boards, goal, 7)] == expected
    assert folder.listing()


def test_a_cancel_during_a_build_keeps_what_was_proven(monkeypatch, tmp_path):
    forget_tables(monkeypatch, tmp_path, patience=0)
    budget = Budget(math.inf)
    monkeypatch.setattr(waits, "_build_listener", lambda *_: budget.cancel())
    answers = solved([GOAL, HARD], GOAL, 4, budget)
    assert [answer.status for answer in answers] == [Status.SOLVED, Status.PENDING]


def test_a_board_out_of_time_has_a_true_bound(full_tables, monkeypatch, tmp_path):
    length = solved([HARD], GOAL, 4)[0].answer
    forget_tables(monkeypatch, tmp_path)
    late, easy = solved([HARD, scrambled(GOAL, 4, 9, Random(4))], GOAL, 4, Budget(0.02))
    assert late.status == Status.SOLVED
    assert late.lower_bound < late.answer
    assert late.lower_bound in range(length, 50, -2)
    assert late.seconds >= 0.02
    assert easy.status == Status.SOLVED


def test_a_cancel_leaves_the_search_pending(new_machine):
    budget = Budget(math.inf)
    solved([GOAL], GOAL, 4)
    threading.Timer(0.05, budget.cancel).start()
    assert solved([HARD] * 50, GOAL, 4, budget)[-1].status == Status.PENDING


def test_the_end_of_a_turn_hands_back_the_last_boards(full_tables):
    answers = solved(random_boards(GOAL, 4, 1000, Random(5)), GOAL, 4, Budget(turn=0))
    statuses = [answer.status for answer in answers]
    done = statuses.index(Status.PENDING)
    assert done > 0
    assert statuses == [Status.SOLVED] * done + [Status.PENDING] * (1000 - done)


@pytest.mark.parametrize(("rows", "cols"), [(1, 16), (5, 6)])
def test_sizes_without_pattern_tables_are_refused(rows, cols):
    with pytest.raises(ValueError, match=f"{rows}x{cols} has no tables"):
        catalog.build(rows, cols, "blank-last", Budget())


def test_boards_with_a_goal_each_are_searched_once_for_each_cell_of_the_blank(monkeypatch):
    random, calls, search = Random(6), [], solve.solve
    monkeypatch.setattr(solve, "solve", lambda *given: calls.append(1) or search(*given))
    goals = [shuffled(4, 4, random) for _ in range(200)]
    cases = [(scrambled(goal, 4, 12, random), goal, 4) for goal in goals]
    together = reference.solve(cases)
    assert len(calls) == 16
    assert [answer.solution for answer in together] == [
        reference.solve([case])[0].solution for case in cases
    ]
