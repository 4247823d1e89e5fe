"""Searches cut into tiny parts, on boards whose every answer is known."""

import math
import subprocess
import sys
import threading
import time
from random import Random

import pytest

import puzzlemill
from puzzlemill.solvers import kinds, pool
from puzzlemill.solvers.answers import NONE, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.search import END, START, Outcome, Part, Search
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding import search as searchers
from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver
from puzzlemill.solvers.sliding.patterns import catalog, heuristic, plans
from puzzlemill.solvers.sliding.patterns import solve as patterns
from puzzlemill.solvers.sliding.patterns.ida import TableProver
from puzzlemill.solvers.sliding.symmetry import orientation_of
from tests.patterns.boards import grid, random_boards, solved
from tests.sliding import reference
from tests.sliding.reference import after, ordered, scrambled, shuffled

GOAL = ordered(4, 4)
HARD = GOAL[::-1]


def on_tables(frame, homes, pruning_depth=8):
    plan = plans.starter_plan(frame)._replace(pruning_depth=pruning_depth)
    return TableProver(heuristic.build_in_memory(plan), homes)


def on_weak_tables(frame, homes):
    plan = plans.plan_of(frame, plans._bands(frame, 2 if frame.cells < 13 else 3), 4)
    return TableProver(heuristic.build_in_memory(plan), homes)


class Searcher(searchers.BoardSearcher):
    """Each turn is worked by one of the given provers."""

    def __init__(self, board, goal, cols, *provers):
        super().__init__(grid(board, cols), grid(goal, cols))
        self.provers, self.random = provers, Random(0)

    def prover(self, search, budget):
        start, goal = (self._goal, self._board) if search.backward else (self._board, self._goal)
        orientation = orientation_of(goal)
        return self.random.choice(self.provers)(orientation.frame, orientation.enter(start, goal))

    def begin(self, **options):
        search = Search(0, math.inf, wants_first=True, insists=True, **options)
        return search._replace(bound=self.prover(search, None).estimate)


def drive(searcher, search, pieces, random):
    """Works the parts in any order, through JSON, and cuts up what each leaves."""
    while parts := searcher.parts(search):
        outcome = searcher.work(search, random.choice(parts), Budget(), 0)
        outcome = searcher.split(search, outcome, pieces, Budget()) if pieces > 1 else outcome
        search = Search.from_json(search.fold(outcome).to_json())
    return search


@pytest.fixture
def tiny_parts(monkeypatch):
    monkeypatch.setattr(provers, "NODES_A_SLICE", 150)


@pytest.fixture
def on_starter(monkeypatch, tmp_path):
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    monkeypatch.setattr(catalog, "PATIENCE_SECONDS", math.inf)


def cases(rows, cols, count):
    random = Random(rows)
    for _ in range(count):
        goal = shuffled(rows, cols, random)
        [board] = random_boards(goal, cols, 1, random)
        yield board, goal, cols


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (5, 2)])
def test_tiny_parts_on_mixed_searchers_give_the_complete_tables_solution(shape, tiny_parts):
    for case in cases(*shape, 6):
        searcher = Searcher(*case, on_tables, on_weak_tables, ManhattanProver)
        found = drive(searcher, searcher.begin(), 3, Random(1)).result()
        assert found[:4] == reference.solve([case])[0][:4]


def test_a_search_from_the_goal_gives_a_solution_from_the_start(tiny_parts):
    for board, goal, cols in cases(2, 4, 10):
        searcher = Searcher(board, goal, cols, on_tables, ManhattanProver)
        found = drive(searcher, searcher.begin(backward=True), 3, Random(1))
        assert found.answer == reference.solve([(board, goal, cols)])[0].answer
        assert after(board, cols, found.solution) == goal


@pytest.mark.parametrize("prover", [on_weak_tables, ManhattanProver])
def test_each_iteration_covers_its_tree_exactly_once(prover, monkeypatch):
    nodes = 0
    for case in cases(2, 4, 20):
        searcher = Searcher(*case, prover)
        monkeypatch.setattr(provers, "NODES_A_SLICE", 1 << 40)
        whole = drive(searcher, searcher.begin(), 1, Random(1))
        nodes += sum(whole.iterations)
        for size, pieces in (150, 1), (300, 5):
            monkeypatch.setattr(provers, "NODES_A_SLICE", size)
            cut = drive(searcher, searcher.begin(), pieces, Random(2))
            assert (cut.iterations, cut.solution) == (whole.iterations, whole.solution)
    assert nodes > 4000


def cut_iteration():
    """A searcher, a state with several ranges open, and the outcome of working each to its end."""
    searcher = Searcher(HARD, GOAL, 4, on_tables)
    search = searcher.begin()
    search = search._replace(bound=search.bound + 8)
    outcome = Outcome(Part(search.bound), START, 0)
    search = search.fold(searcher.split(search, outcome, 6, Budget()))
    return search, [searcher.work(search, part, Budget(), math.inf) for part in search.ranges()]


def test_a_range_is_cut_into_like_pieces():
    _, outcomes = cut_iteration()
    sizes = [outcome.nodes for outcome in outcomes]
    assert len(sizes) == 6
    assert max(sizes) < sum(sizes) / 2


def test_a_lost_part_is_offered_again_and_a_repeated_one_does_not_stand_in_for_it():
    first, outcomes = cut_iteration()
    for lost in outcomes:
        search = first
        for outcome in 2 * [outcome for outcome in outcomes if outcome is not lost]:
            search = search.fold(outcome)
        assert (search.bound, search.ranges()) == (first.bound, [lost.part])
        search = search.fold(lost)
        assert search.bound == first.bound + 2
        assert search.nodes == search.iterations[-1] == sum(one.nodes for one in outcomes)
        assert search.fold(lost) == search


def test_a_part_passed_off_as_done_shows_in_the_count_of_nodes():
    search, (skipped, *outcomes) = cut_iteration()
    whole = Searcher(HARD, GOAL, 4, on_tables).work(search, Part(search.bound), Budget(), math.inf)
    for outcome in [skipped._replace(nodes=0), *outcomes]:
        search = search.fold(outcome)
    assert whole.nodes - search.iterations[-1] == skipped.nodes > 0


def test_a_bound_never_passes_a_known_solution():
    search = Search(10, math.inf, 10, "U" * 10, wants_first=True)
    with pytest.raises(ValueError, match="missed a known solution"):
        search.fold(Outcome(Part(10), END, 0))


def test_above_16_cells_a_solution_that_meets_the_bound_ends_the_search():
    search = Search(10, math.inf, 14, "U" * 14)
    assert search.fold(Outcome(Part(attempt=1), END, 1, 0, 10, "D" * 10)).is_finished
    search = search.fold(Outcome(Part(attempt=1), END, 1, 0, 12, "D" * 12))
    assert not search.is_finished
    assert search.fold(Outcome(Part(10), END, 1)).is_finished


def test_the_estimate_follows_the_growth_of_the_iterations():
    sizes = {"nodes": 43_000, "iterations": (1000, 6000, 36_000), "proof_seconds": 43.0}
    assert Search(80, math.inf, 84, **sizes).seconds_left() == pytest.approx(216 * 7, 0.01)
    assert Search(80, math.inf, 84).seconds_left() is None


def handed_back(board, goal, cols, time_limit):
    puzzle = reference.puzzle(board, goal, cols)
    answer = kinds.solve(Puzzles.of([puzzle]), Budget(time_limit, 0, hands_back=True))[0]
    return answer, kinds.KINDS["sliding"].searcher(puzzle), Search.from_json(answer.search)


def test_a_board_handed_back_by_a_batch_goes_on_without_repeating_a_node(on_starter, monkeypatch):
    monkeypatch.setattr(patterns, "ORDINARY_SECONDS", 0)
    monkeypatch.setattr(patterns, "NODES_A_SLICE", 5000)
    board = random_boards(GOAL, 4, 1, Random(3))[0]
    answer, searcher, search = handed_back(board, GOAL, 4, math.inf)
    assert (answer.status, answer.answer) == (Status.PENDING, NONE)
    resumed = drive(searcher, search, 2, Random(4))
    whole = drive(searcher, Searcher(board, GOAL, 4, on_tables).begin(), 1, Random(4))
    assert resumed.solution == whole.solution == solved([board], GOAL, 4)[0].solution
    assert resumed.iterations == whole.iterations[-len(resumed.iterations) :]
    assert resumed.bound > search.bound


def test_short_runs_prove_what_one_long_run_does(on_starter, monkeypatch):
    monkeypatch.setattr(time, "monotonic", time.thread_time)  # the same on a busy machine
    goal = ordered(5, 5)
    board = scrambled(goal, 5, 66, Random(8))
    answer, searcher, search = handed_back(board, goal, 5, 1e-4)
    assert answer.lower_bound < answer.answer == len(answer.solution)
    long = drive(searcher, search.extended(600), 1, Random(6))
    assert long.is_finished
    for _ in range(40):
        search = drive(searcher, search.extended(long.seconds / 4), 1, Random(6))
    assert (search.answer, search.bound) == (long.answer, long.answer)
    assert search.iterations[:-1] == long.iterations[: len(search.iterations) - 1]
    assert after(board, 5, search.solution) == goal


def test_a_cancel_loses_no_work():
    searcher, budget = Searcher(HARD, GOAL, 4, on_weak_tables), Budget()
    search = searcher.begin()._replace(bound=76)
    threading.Timer(0.05, budget.cancel).start()
    outcome = searcher.work(search, Part(76), budget, math.inf)
    assert START < outcome.reached < END
    again = searcher.work(search, Part(76, end=outcome.reached), Budget(), math.inf)
    assert again.nodes == outcome.nodes


def test_threads_share_one_search_and_its_time_limit():
    threads, states = set(), []

    def watch(search):
        threads.add(threading.get_ident())
        states.append(search)

    searcher = Searcher(HARD, GOAL, 4, ManhattanProver)
    with pool.Pool(3, 0.5, 0) as three:
        search = searcher.begin()._replace(limit=0.5, answer=998)
        search = pool.result(three.search(searcher, search, watch))
    assert len(threads) == 3
    assert search == states[-1]
    assert search.seconds >= 0.5 > states[-4].seconds


def test_solutions_do_not_depend_on_the_cores(on_starter, tiny_parts, monkeypatch):
    boards = [scrambled(GOAL, 4, 60, Random(seed)) for seed in range(3)]
    expected = solved(boards, GOAL, 4)
    monkeypatch.setattr(patterns, "ORDINARY_SECONDS", 0)
    monkeypatch.setattr(patterns, "NODES_A_SLICE", 100)
    monkeypatch.setattr("puzzlemill.worker.turn.TURN_SECONDS", 0)
    monkeypatch.setattr("puzzlemill.solvers.sliding.distances.TURN_SECONDS", 0)
    for board, answer in zip(boards, expected, strict=True):
        assert puzzlemill.solve(grid(board, 4), workers=3).solution == answer.solution
    assert puzzlemill.distances(grid(boards, 4), workers=3).tolist() == [a.answer for a in expected]


def test_an_error_in_a_part_fails_only_its_puzzle(on_starter, monkeypatch):
    monkeypatch.setattr(patterns, "ORDINARY_SECONDS", 0)
    monkeypatch.setattr("puzzlemill.worker.turn.TURN_SECONDS", 0)
    monkeypatch.setattr(searchers.BoardSearcher, "work", lambda *_: 1 / 0)
    result = puzzlemill.solve(grid(HARD, 4), workers=2)
    assert (result.status, "ZeroDivisionError" in result.message) == ("failed", True)


def test_the_interface_is_imported_without_numba():
    program = "import sys, puzzlemill.solvers.pool; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
