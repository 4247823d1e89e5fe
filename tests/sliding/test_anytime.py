import math
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.search import END, Outcome, Search
from puzzlemill.solvers.sliding.anytime import attempts, schedule
from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver
from puzzlemill.solvers.sliding.anytime.pace import Pace
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.goals import goal_tiles
from puzzlemill.solvers.sliding.symmetry import Frame, orientation_of
from tests.sliding.reference import (
    after,
    breadth_first,
    is_solvable,
    manhattan,
    ordered,
    scrambled,
    shuffled,
    solvable_board,
    solve,
)

SHAPES = st.one_of(
    st.tuples(st.integers(2, 9), st.integers(2, 9)),
    st.tuples(st.integers(2, 3), st.integers(9, 30)),
    st.tuples(st.integers(9, 30), st.integers(2, 3)),
)
LARGE_SHAPES = SHAPES.filter(lambda shape: shape[0] * shape[1] > 12)
RANDOMS = st.integers(0, 1 << 32).map(Random)


@pytest.fixture
def no_tables(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))


def arrays(cols, *boards):
    return [np.array(board, np.uint16).reshape(-1, cols) for board in boards]


def beam(board, goal, cols, width, upper=10**5, backward=False):
    """An attempt of this width, whatever the clock says, to beat a solution of `upper` moves."""
    with mock.patch.object(Pace, "width", return_value=width):
        boards = arrays(cols, board, goal)
        return attempts.shorten(*boards, "?" * upper, 1000, backward, Budget())[0]


def prover(board, goal, cols):
    board, goal = arrays(cols, board, goal)
    return ManhattanProver(orientation_of(goal).frame, orientation_of(goal).enter(board, goal))


@given(LARGE_SHAPES, RANDOMS)
def test_the_first_solution_of_any_shape_and_goal_replays(shape, random):
    cases = [(shuffled(*shape, random), shuffled(*shape, random), shape[1]) for _ in range(6)]
    for (board, goal, cols), answer in zip(cases, solve(cases, Budget(0)), strict=True):
        if is_solvable(board, goal, cols):
            assert answer.status == Status.SOLVED
            assert answer.lower_bound >= manhattan(board, goal, cols)
        else:
            assert answer.status == Status.UNSOLVABLE


@given(SHAPES, st.sampled_from([1, 30, 200]), st.booleans(), RANDOMS)
def test_a_beam_of_any_width_ends_in_a_solution(shape, width, backward, random):
    cols, goal = shape[1], shuffled(*shape, random)
    board = solvable_board(goal, cols, random)
    assert after(board, cols, beam(board, goal, cols, width, 10**5, backward)) == goal


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (5, 2)])
def test_the_search_without_tables_agrees_with_the_complete_tables(shape):
    random, cols = Random(1), shape[1]
    for _ in range(25):
        goal = shuffled(*shape, random)
        board = solvable_board(goal, cols, random)
        as_arrays = arrays(cols, board, goal)
        [optimum] = distances([as_arrays[0]], as_arrays[1])
        moves = prover(board, goal, cols).deepen(1 << 60)
        assert len(moves) == optimum
        assert after(board, cols, orientation_of(as_arrays[1]).spell(moves)) == goal


@pytest.mark.parametrize("shape", [(5, 5), (2, 10), (9, 3), (7, 8)])
def test_boards_near_the_goal_agree_with_breadth_first_search(shape, no_tables):
    random = Random(2)
    goal = shuffled(*shape, random)
    lengths = breadth_first(goal, shape[1], 9 if min(shape) > 3 else 13)
    boards = [goal, *random.sample(sorted(lengths), 200)]
    for board, answer in zip(boards, solve([(b, goal, shape[1]) for b in boards]), strict=True):
        assert answer.answer == answer.lower_bound == lengths[board]


def test_three_reversed_tiles_count_as_two_conflicts():
    goal = ordered(6, 6)
    board = (3, 2, 1, 4, 6, 5, *goal[6:])
    assert prover(board, goal, 6).estimate == (4 + 2 * 2) + (2 + 2)


@pytest.mark.parametrize("name", ["blank-last", "snail"])
def test_a_huge_board_near_its_goal_is_proven(name):
    goal = goal_tiles(name, 100, 100)
    [answer] = solve([(scrambled(goal, 100, 50, Random(3)), goal, 100)], Budget(math.inf))
    assert answer.lower_bound == answer.answer <= 50


def test_a_proven_answer_is_the_same_on_many_threads(no_tables):
    random, goal = Random(4), ordered(5, 5)
    cases = [(scrambled(goal, 5, 44, random), goal, 5) for _ in range(12)]
    alone = solve(cases, Budget(600))
    with ThreadPoolExecutor(4) as pool:
        together = pool.map(lambda case: solve([case], Budget(600))[0], cases)
    assert all(answer.answer == answer.lower_bound for answer in alone)
    assert [answer[:3] for answer in together] == [answer[:3] for answer in alone]


@pytest.mark.parametrize(
    ("side", "width", "most"), [(6, 256, 215), (10, 128, 1050), (20, 128, 11_000)]
)
def test_a_narrow_beam_is_enough_for_a_short_solution(side, width, most):
    random, goal, lengths = Random(5), ordered(side, side), []
    for _ in range(3):
        lengths.append(len(beam(solvable_board(goal, side, random), goal, side, width)))
    assert np.mean(lengths) <= most


@pytest.mark.parametrize("shape", [(3, 60), (60, 2)])
def test_a_beam_shortens_the_solution_of_a_thin_board(shape):
    goal, cols = ordered(*shape), shape[1]
    board = solvable_board(goal, cols, Random(5))
    first = len(attempts.first_solution(*arrays(cols, board, goal), Budget()))
    assert len(beam(board, goal, cols, 128, first)) < 0.8 * first


@pytest.mark.parametrize("side", [20, 50, 100])
def test_the_first_solution_beats_the_textbook_method(side):
    goal = ordered(side, side)
    [answer] = solve([(solvable_board(goal, side, Random(6)), goal, side)], Budget(0))
    assert 0 < answer.answer < 8 / 3 * side**3


@pytest.mark.parametrize("side", [12, 40])
def test_a_beam_that_runs_out_of_time_still_ends_in_a_solution(side):
    goal = ordered(side, side)
    [answer] = solve([(solvable_board(goal, side, Random(7)), goal, side)], Budget(0.02))
    assert answer.status == Status.SOLVED


def rounds_of(search, frame, cores, gain):
    """Drive a search whose proof is hopeless. Returns each batch of attempts with its seconds."""
    rounds = []
    while parts := [part for part in schedule.parts(search, frame) if part.attempt][:cores]:
        seconds = schedule.seconds_for_attempt(search, frame)
        rounds.append(([part.attempt for part in parts], seconds))
        for part in reversed(parts):
            search = search.fold(Outcome(part, END, seconds, answer=search.answer - gain))
    return rounds


@pytest.mark.parametrize("limit", [1, 10, 144])
def test_attempts_use_up_the_limit_and_two_cores_halve_the_wait(limit):
    search, frame = Search(200, limit, 600, seconds=0.05, proof_seconds=0.05), Frame(7, 7, 0)
    alone, shared = (rounds_of(search, frame, cores, gain=4) for cores in (1, 2))
    spent = sum(seconds for _, seconds in alone)
    assert 0.9 * limit < spent < limit
    assert alone[-1][1] > 0.35 * limit
    assert sum(seconds for _, seconds in shared) == pytest.approx(spent / 2, rel=0.05)
    for numbers, _ in shared:
        assert [schedule.is_backward(number, frame) for number in numbers] == [False, True]


@pytest.mark.parametrize("side", [5, 7, 30])
def test_attempts_that_gain_nothing_end_without_a_limit(side):
    search = Search(side**3, math.inf, 2 * side**3, seconds=0.05, proof_seconds=0.05)
    assert 1 < len(rounds_of(search, Frame(side, side, 0), 1, gain=0)) <= 14


def test_beside_a_proof_no_attempt_is_too_long_to_lose(monkeypatch):
    monkeypatch.setattr(schedule, "_is_in_reach", lambda *_: True)
    search = Search(90, math.inf, 200, seconds=1e5, proof_seconds=1e5)
    assert 1 < max(seconds for _, seconds in rounds_of(search, Frame(5, 5, 0), 1, gain=2)) < 10


def test_it_stops_by_itself_where_a_proof_is_out_of_reach(monkeypatch):
    monkeypatch.setattr(schedule, "IDLE_SECONDS", 0.0)
    monkeypatch.setattr(schedule, "LEAST_GAIN", 0.1)
    goal = ordered(8, 8)
    [answer] = solve([(solvable_board(goal, 8, Random(8)), goal, 8)], Budget(math.inf))
    assert answer.lower_bound < answer.answer


def test_an_unproven_result_names_the_tables_that_would_do_better(no_tables):
    random = Random(9)
    cases = [(solvable_board(ordered(n, n), n, random), ordered(n, n), n) for n in (5, 6)]
    five, six = solve(cases, Budget(0))
    assert "tables build 5x5" in five.message
    assert not six.message


def test_a_small_board_whose_proof_runs_out_of_time_gets_a_solution(no_tables):
    board = (0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1)  # 80 moves from the goal
    [answer] = solve([(board, ordered(4, 4), 4)], Budget(0.001))
    assert answer.status == Status.SOLVED
    assert answer.lower_bound <= 80 <= answer.answer


def test_a_cancelled_board_is_left_pending():
    goal, budget = ordered(30, 30), Budget(math.inf)
    cases = [(goal, goal, 30), (solvable_board(goal, 30, Random(10)), goal, 30)]
    threading.Timer(0.3, budget.cancel).start()
    assert solve(cases, budget)[1].status == Status.PENDING


def test_the_boards_after_the_turn_are_left_pending():
    random, goal = Random(11), ordered(6, 6)
    cases = [(solvable_board(goal, 6, random), goal, 6) for _ in range(3)]
    statuses = [answer.status for answer in solve(cases, Budget(0, turn=0))]
    assert statuses == [Status.SOLVED, Status.PENDING, Status.PENDING]


def test_a_solution_too_long_to_hold_is_refused_with_its_bound():
    goal = ordered(2, 20_000)
    [answer] = solve([(solvable_board(goal, 20_000, Random(12)), goal, 20_000)])
    assert answer.status == Status.UNDECIDED
    assert f"{answer.lower_bound:,} or more moves" in answer.message
