from random import Random

import numpy as np
import pytest

from puzzlemill.solvers.sliding import distances as module
from puzzlemill.solvers.sliding.distances import distances
from tests.sliding.reference import breadth_first, ordered, scrambled, shuffled

SOLVED = [[1, 2, 3], [4, 5, 0]]


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (2, 3), (4, 2)])
def test_every_length_agrees_with_breadth_first_search(shape, monkeypatch):
    monkeypatch.setattr(module, "LOOKUPS_AT_ONCE", 64)
    random = Random(1)
    goal = shuffled(*shape, random)
    boards = [shuffled(*shape, random) for _ in range(1000)]
    lengths = breadth_first(goal, shape[1])
    found = distances(np.reshape(boards, (-1, *shape)), np.reshape(goal, shape), workers=3)
    assert found.tolist() == [lengths.get(board, -1) for board in boards]


@pytest.mark.parametrize("shape", [(4, 4), (6, 7)])
def test_larger_boards_are_searched_to_the_optimum(shape):
    goal, random = ordered(*shape), Random(2)
    lengths = breadth_first(goal, shape[1], 10)
    boards = [*(scrambled(goal, shape[1], 10, random) for _ in range(40)), (2, 1, *goal[2:])]
    found = distances(np.reshape(boards, (-1, *shape)))
    assert found.tolist() == [lengths.get(board, -1) for board in boards]


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda boards: np.array(boards, np.uint8),
        lambda boards: np.array(boards, ">i8"),
        lambda boards: np.array(boards, np.float32),
        lambda boards: np.array(boards, object),
        lambda boards: np.asfortranarray(boards, np.uint8),
        lambda boards: np.repeat(np.array(boards, np.uint8), 2, axis=0)[::2],
    ],
)
def test_any_kind_of_array_will_do(convert):
    boards = [[[4, 1, 2], [5, 0, 3]], [[1, 2, 3], [5, 4, 0]], [[3, 2, 4], [1, 5, 0]]]
    assert distances(convert(boards)).tolist() == [5, -1, 14]


@pytest.mark.parametrize("goal", ["snail", "1 2 3/8 0 4/7 6 5", [1, 2, 3, 8, 0, 4, 7, 6, 5]])
def test_a_goal_is_a_name_a_text_or_tiles(goal):
    assert distances([[[1, 3, 4], [8, 0, 2], [7, 6, 5]]], goal).tolist() == [4]


def test_no_boards_have_no_lengths():
    assert distances([]).shape == distances(np.empty((0, 3, 3), np.uint8)).shape == (0,)


@pytest.mark.parametrize("shape", [(3, 3), (1, 9), (6, 6)])
@pytest.mark.parametrize(
    ("tile", "dtype"),
    [(2, np.uint8), (200, np.uint8), (257, np.int64), (-1, np.int8), (1.5, float)],
)
def test_the_first_malformed_board_is_named(shape, tile, dtype, monkeypatch):
    monkeypatch.setattr(module, "LOOKUPS_AT_ONCE", 64)
    boards = np.tile(np.reshape(ordered(*shape), shape), (500, 1, 1)).astype(dtype)
    boards[[321, 499], 0, 0] = tile
    with pytest.raises(ValueError, match=f"index 321 holds {tile}"):
        distances(boards)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((SOLVED,), r"shape \(n, rows, cols\)"),
        (([SOLVED, [[1, 2, 3], [4, 0]]],), "index 1 has rows of different lengths"),
        (([SOLVED, [[1, 2], [3, 0]]],), r"index 1 is \(2, 2\)"),
        (([SOLVED, [[1, 2, 3], [4, 5, None]]],), "index 1 holds something that is not a tile"),
        (([SOLVED], "spiral"), "the goal must be"),
        (([SOLVED], "1 2/3 0"), "the goal must be"),
        (([SOLVED], "1 1 3/4 5 0"), "the goal has 2 of tile 1, but the board has only 1"),
        (([SOLVED], "1 0 3/4 5 0"), "the goal holds 0 twice"),
        (([SOLVED], "snail", 0), "workers must be at least 1"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        distances(*arguments)
