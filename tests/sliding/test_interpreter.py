"""Small jobs do without the compiler, and get the answers and solutions that it would give."""

import math
import subprocess
import sys
from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest

from puzzlemill.solvers import interpreter, kernel_cache
from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.kernels import Kernel
from puzzlemill.solvers.maze.no_revisit import solve as no_revisit
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import shallow
from puzzlemill.solvers.sliding.solvability import solvable
from tests.grids import naive
from tests.sliding import reference


@pytest.fixture
def both_ways(monkeypatch):
    """Do the work compiled, and then in plain Python with every kernel barred."""

    def compare(work):
        compiled = work()
        with monkeypatch.context() as patch:
            patch.setattr(interpreter, "enabled", True)
            patch.setattr(interpreter, "seconds_left", lambda _: math.inf)
            patch.setattr(shallow, "_nodes", Counter())
            patch.setattr(interpreter, "_spent", defaultdict(float))
            patch.setattr("puzzlemill.solvers.sliding.complete.table.exists", lambda _: False)
            patch.setattr(Kernel, "__call__", lambda *_: pytest.fail("a kernel was called"))
            assert work() == compiled
        return compiled

    return compare


def without_timing(answers):
    return [(one.status, one.answer, one.lower_bound, one.solution) for one in answers]


def random_mazes(random, count, most_side, revisit):
    for _ in range(count):
        rows, cols = random.randint(1, most_side), random.randint(2, most_side)
        text = naive.random_text(random, rows, cols, random.random() * 0.3, "X", "SD")
        yield naive.maze(text, random.randrange(rows * cols + 3), revisit)


def test_grids_get_the_same_solutions(both_ways):
    random = Random(1)
    sizes = [(random.randint(1, 30), random.randint(1, 30)) for _ in range(100)]
    puzzles = [
        *(naive.mirrors(naive.random_text(random, *size, 0.1, "#")) for size in sizes),
        *random_mazes(random, 100, 12, revisit=True),
        *random_mazes(random, 200, 6, revisit=False),
        naive.maze(naive.random_text(random, 70, 9, 0.1, "X", "SD"), 10**18),
        *(naive.maze("S." + "/.." * 70 + "/.D", time) for time in (10**18, 10**18 - 1)),
    ]
    answers = both_ways(lambda: without_timing(naive.solve(puzzles)))
    assert min(Counter(status for status, *_ in answers).values()) > 100


def test_the_exact_method_finds_the_same_walks():
    """The long hall needs counts of more than 64 bits."""
    hall = "S" + "." * 159 + "/" + "." * 159 + "D"
    mazes = [*random_mazes(Random(2), 100, 5, revisit=False), naive.maze(hall, 230, False)]
    effort, flag = no_revisit.Effort(0, math.inf, 0), np.zeros(1, np.uint8)
    compiled, plain = (
        no_revisit.decide_mazes(Puzzles.of(mazes), 4096, 2**22, effort, flag, run)
        for run in (None, interpreter.interpreted(no_revisit.decide_all))
    )
    assert [plain[row] for row in range(101)] == [compiled[row] for row in range(101)]
    assert plain[100].status == Status.SOLVED


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 3), (5, 2), (3, 4), (4, 4), (3, 5), (5, 6)])
def test_boards_get_the_same_solutions(shape, both_ways):
    random, (rows, cols) = Random(3), shape
    goal = reference.shuffled(rows, cols, random)
    boards = [reference.scrambled(goal, cols, moves, random) for moves in range(20)]
    if rows * cols <= 9:
        boards += [reference.shuffled(rows, cols, random) for _ in range(20)]
    both_ways(lambda: without_timing(reference.solve([(board, goal, cols) for board in boards])))


def test_the_hardest_3x3_boards_need_no_compiler(both_ways):
    for board in (8, 6, 7, 2, 5, 4, 3, 0, 1), (6, 4, 7, 8, 5, 0, 3, 2, 1):
        cases = [(board, reference.ordered(3, 3), 3)]
        [(_, length, *_)] = both_ways(lambda cases=cases: without_timing(reference.solve(cases)))
        assert length == 31


@pytest.mark.parametrize("work", [10**8, 1])
def test_a_4x4_gets_the_same_solution_before_the_pattern_search_is_compiled(work, monkeypatch):
    """With so little work allowed, the search without tables gives way."""
    goal = reference.ordered(4, 4)
    cases = [(reference.scrambled(goal, 4, 70, Random(seed)), goal, 4) for seed in range(3)]
    with_patterns = reference.solve(cases)
    monkeypatch.setattr(interpreter, "is_worth_avoiding", lambda _: True)
    monkeypatch.setattr(shallow, "_work", Counter())
    monkeypatch.setattr("puzzlemill.solvers.sliding.solve.FIRST_WORK", work)
    without = reference.solve(cases)
    assert without_timing(without) == without_timing(with_patterns)
    assert 0 < shallow._work.total() <= max(work - 1, shallow.WORK_A_SLICE)


def test_solvability_is_the_same(both_ways):
    boards = np.random.default_rng(4).random((200, 20)).argsort().reshape(-1, 4, 5)
    assert 50 < sum(both_ways(lambda: solvable(boards, boards[0]).tolist())) < 150


def test_a_big_job_is_compiled_from_its_start_and_small_ones_once_they_add_up(monkeypatch):
    monkeypatch.setattr(interpreter, "enabled", True)
    monkeypatch.setattr(kernel_cache, "holds", lambda _: False)
    monkeypatch.setattr(interpreter, "SECONDS_TO_COMPILE", 0.02)
    kernel = Kernel(lambda: sum(range(100_000)))
    assert interpreter.quickest(kernel, 0.03) is kernel
    runs = 0
    while runs < 1000 and (run := interpreter.quickest(kernel, 0.001)) is not kernel:
        runs += run() > 0
    assert 0 < runs < 1000


def test_the_example_is_solved_on_a_new_installation_without_numba(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    command = [sys.executable, "-X", "importtime", "-m", "puzzlemill", "solve", "--example"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "6 solved, 3 unsolvable" in done.stderr and "sqlalchemy" in done.stderr
    assert "numba" not in done.stderr
