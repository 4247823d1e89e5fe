"""The whole search, with every rule that prunes, on shapes whose every answer is known."""

import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.patterns import heuristic
from puzzlemill.solvers.sliding.patterns.ida import SOLVED, Ida
from puzzlemill.solvers.sliding.patterns.plans import plan_of
from puzzlemill.solvers.sliding.symmetry import MOVES, Frame, orientation_of
from tests.patterns.boards import grid, long, random_boards
from tests.sliding.reference import after, breadth_first
from tests.support import ROOT


def goal_of(drawing):
    marks = drawing.replace("/", "")
    return tuple((cell - marks.index(".")) % len(marks) for cell in range(len(marks)))


def solutions(drawings, boards, pruning_depth):
    goal, cols = goal_of(drawings[0]), drawings[0].index("/")
    orientation = orientation_of(grid(goal, cols))
    assert orientation.frame == Frame(len(goal) // cols, cols, goal.index(0))
    tables = heuristic.build_in_memory(plan_of(orientation.frame, drawings, pruning_depth))
    search = Ida(tables, orientation.enter(grid(boards, cols), grid(goal, cols)))
    search.advance(1 << 60, len(boards))
    assert (search.results.states == SOLVED).all()
    return [orientation.spell(search.solution(board)) for board in range(len(boards))]


def first_solutions(goal, cols):
    """For every board, the shortest solution that comes first in the order of MOVES."""
    lengths, first = breadth_first(goal, cols), {goal: ""}
    offsets = dict(zip(MOVES, (-cols, -1, 1, cols), strict=True))
    for board in list(lengths)[1:]:
        blank = board.index(0)
        for letter, offset in offsets.items():
            cell = blank + offset
            if 0 <= cell < len(board) and abs(cell % cols - blank % cols) <= 1:
                moved = after(board, cols, letter)
                if lengths[moved] < lengths[board]:
                    first[board] = letter + first[moved]
                    break
    return first


@pytest.mark.parametrize(
    "drawings",
    [
        [".aa/aab/bbb", ".ab/ccb/aab"],
        pytest.param(["a.a/aab/bbb"], marks=long),
        pytest.param(["aab/a.b/abb"], marks=long),
    ],
)
def test_every_3x3_board_gets_its_first_optimal_solution(drawings):
    expected = first_solutions(goal_of(drawings[0]), 3)
    assert solutions(drawings, list(expected), 12) == list(expected.values())


@pytest.mark.parametrize(
    "drawing",
    [
        ".a/aa/ab/bb/bb",
        pytest.param(".aa/aab/bbb/bbb", marks=long),
        pytest.param("a.a/aaa/bbb/bbb", marks=long),
        pytest.param("aaa/a.a/bbb/bbb", marks=long),
    ],
)
def test_ten_and_twelve_cells_match_the_complete_table(drawing):
    goal, cols = goal_of(drawing), drawing.index("/")
    boards = random_boards(goal, cols, 10_000, Random(1))
    found = solutions([drawing], boards, 14)
    assert np.array_equal(list(map(len, found)), distances(grid(boards, cols), grid(goal, cols), 1))
    assert all(
        after(board, cols, moves) == goal for board, moves in zip(boards, found, strict=True)
    )


@pytest.mark.parametrize(
    "cpu",
    [
        pytest.param({"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}, marks=long),
        pytest.param({"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "+avx,+avx2"}, marks=long),
        pytest.param({"NUMBA_ENABLE_AVX": "0"}, marks=long),
    ],
)
def test_processors_with_narrower_vectors(cpu, tmp_path):
    test = f"{__file__}::{test_every_3x3_board_gets_its_first_optimal_solution.__name__}[drawings0]"
    env = {**os.environ, **cpu, "NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.run([sys.executable, "-m", "pytest", test], env=env, cwd=ROOT).returncode == 0


def test_vectors_use_only_the_instructions_that_numba_allows():
    program = """
from puzzlemill.solvers.kernels import kernel
from puzzlemill.solvers.sliding.patterns.lanes import bits_of, every_lane, lane_numbers, pick
print(kernel(lambda lane: bits_of(pick(lane_numbers(), every_lane(lane)) == lane))(3))
"""
    env = {**os.environ, "NUMBA_ENABLE_AVX": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=env).strip() == b"255"
