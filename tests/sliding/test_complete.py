import os
import subprocess
import sys
from collections import Counter
from itertools import permutations
from random import Random

import numpy as np
import pytest

from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding import catalog, shallow
from puzzlemill.solvers.sliding.complete import solve as small
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.complete.index import indexer_of
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.symmetry import orientation_for
from puzzlemill.solvers.tables import folder
from tests.sliding.reference import breadth_first, ordered, shuffled, solve
from tests.support import CASES, needs_cases

long = pytest.mark.skipif(not os.environ.get("PUZZLEMILL_LONG_TESTS"), reason="a long test")


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (1, 5), (4, 1), (2, 2), (2, 3), (3, 2)])
def test_every_tiny_board_agrees_with_breadth_first_search(shape):
    rows, cols = shape
    boards = list(permutations(range(rows * cols)))
    goals = {goal.index(0): goal for goal in Random(1).sample(boards, len(boards))}
    for goal in [ordered(rows, cols), *goals.values()]:
        lengths = breadth_first(goal, cols)
        for board, answer in zip(boards, solve([(b, goal, cols) for b in boards]), strict=True):
            assert answer.answer == answer.lower_bound == lengths.get(board, -1)
            assert answer.status == (Status.SOLVED if board in lengths else Status.UNSOLVABLE)


@pytest.mark.parametrize(("goal", "cols"), [((1, 2, 3, 8, 0, 4, 7, 6, 5), 3), (ordered(2, 4), 4)])
def test_random_boards_agree_with_breadth_first_search(goal, cols):
    random, lengths = Random(2), breadth_first(goal, cols)
    boards = [shuffled(len(goal) // cols, cols, random) for _ in range(2000)]
    answers = solve([(board, goal, cols) for board in boards])
    assert [answer.answer for answer in answers] == [lengths.get(board, -1) for board in boards]


def test_a_board_gets_the_same_solution_alone_as_in_a_mix_of_shapes_and_goals():
    random = Random(3)
    shapes = random.choices([(3, 3), (3, 3), (2, 3), (4, 2), (2, 5), (1, 3)], k=4000)
    cases = [(shuffled(*shape, random), shuffled(*shape, random), shape[1]) for shape in shapes]
    together = solve(cases)
    assert {answer.status for answer in together} == {Status.SOLVED, Status.UNSOLVABLE}
    assert together[:300] == [solve([case])[0] for case in cases[:300]]


@needs_cases
@pytest.mark.parametrize(
    "size",
    ["2x2", "3x2", "4x2", "3x3", "5x2", *(pytest.param(s, marks=long) for s in ("4x3", "6x2"))],
)
def test_the_boards_at_each_depth_are_as_many_as_published(size):
    lines = (CASES / "truth" / "depth_counts.tsv").read_text().splitlines()
    published = {int(f[1]): int(f[2]) for f in map(str.split, lines) if f[0] == size}
    orientation = orientation_for(*map(int, size.split("x")), 0)
    entries, indexer, counts = table.load(orientation, Budget()), indexer_of(orientation), Counter()
    for blank, colour in enumerate(indexer.colour):
        for half, count in enumerate(np.bincount(entries[blank :: indexer.cells] >> 2)):
            counts[2 * half + colour] += count
    assert +counts == published


def test_one_small_board_is_solved_and_drawn_without_numba():
    catalog.build(2, 3, "blank-last", Budget())
    script = """
import sys
from puzzlemill.solvers import budget, kinds, puzzles
puzzle = puzzles.Puzzle("sliding", "4 1 2/5 0 3", 2, 3)
kinds.cost(puzzles.Puzzles.of([puzzle]))
solution = kinds.solve(puzzles.Puzzles.of([puzzle]), budget.Budget())[0].solution
list(kinds.draw(puzzle, solution))
print(solution, kinds.replay(puzzle, solution).arrived, "numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["LURRD", "True", "False"]


@pytest.mark.parametrize("shape", [(1, 9), (6, 6)])
def test_a_size_without_tables_is_refused(shape):
    with pytest.raises(ValueError, match="has no tables"):
        catalog.build(*shape, "blank-last", Budget())


def test_a_few_boards_of_twelve_cells_do_not_wait_for_their_table(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    goal = ordered(3, 4)
    lengths = breadth_first(goal, 4, 14)
    boards = [*Random(4).sample(sorted(lengths), 20), (2, 1, *goal[2:])]
    expected = [lengths.get(board, -1) for board in boards]
    assert [answer.answer for answer in solve([(board, goal, 4) for board in boards])] == expected
    assert distances(np.reshape(boards, (-1, 3, 4))).tolist() == expected
    assert folder.listing() == []


@pytest.mark.parametrize("slices", [1000, 20])
def test_the_search_gives_the_tables_own_solutions_until_it_gives_way(
    slices, tmp_path, monkeypatch
):
    random = Random(5)
    cases = [(shuffled(3, 3, random), shuffled(3, 3, random), 3) for _ in range(150)]
    from_tables = solve(cases)
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    monkeypatch.setattr(small, "MAX_CELLS", 9)
    monkeypatch.setattr(small, "SEARCH_WORK", slices * shallow.WORK_A_SLICE)
    assert [answer[:4] for answer in solve(cases)] == [answer[:4] for answer in from_tables]
    assert bool(folder.listing()) == (slices == 20)
