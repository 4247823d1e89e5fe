"""Goals with repeated numbers or `?`, and the boards that they allow."""

import numpy as np
import pytest

from puzzlemill.errors import InputError
from puzzlemill.solvers.sliding.kind import GOAL
from tests.reading.support import INVALID, A, flat, nested, read_paths, read_python

ROWS, TOP = "1 1 1/2 2 2/3 3 0", "1 2 3/? ? ?/? ? ?"
MIXED, OTHER = "2 2 2/1 1 1/3 3 0", "0 1 2/3 1 2/3 1 2"
FOUR_ROWS, FOUR_MIXED = "1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 0", "1 2 3 4/4 3 2 1/1 3 0 4/3 1 2 2"


def goals(reading):
    return [GOAL.of(row.puzzle.rules) if row.puzzle.valid else INVALID for row in reading.rows]


def pairs(reading):
    return list(zip(reading.puzzles, goals(reading), strict=True))


@pytest.mark.parametrize(
    ("written", "goal"),
    [
        (ROWS, ROWS),
        (flat(ROWS), ROWS),
        ("111/222/330", ROWS),
        ("111222330", ROWS),
        (111222330, ROWS),
        (11122233, "0 1 1/1 2 2/2 3 3"),
        ("1,1,1;2,2,2;3,3,x", ROWS),
        (nested(ROWS), ROWS),
        (np.array(nested(ROWS)), ROWS),
        (TOP, TOP),
        (flat(TOP), TOP),
        ("123/???/???", TOP),
        ("123??????", TOP),
        ("1 2 3\n? ? ?\n？ ？ ？", TOP),
        ("[[1, 2, 3], [?, ?, ?], [?, ?, ?]]", TOP),
        ('[[1, 2, 3], ["?", "?", "?"], ["?", "?", "?"]]', TOP),
        ([[1, 2, 3], ["?"] * 3, ["?"] * 3], TOP),
        ([1, 2, 3, *"??????"], TOP),
        (["123", "???", "???"], TOP),
        (["1 2 3", "? ? ?", "? ? ?"], TOP),
        (np.array([list("123"), list("???"), list("???")]), TOP),
        ("???/?0?/???", "? ? ?/? 0 ?/? ? ?"),
        ("?????????", "? ? ?/? ? ?/? ? ?"),
    ],
)
def test_a_goal_keeps_its_numbers_and_marks_however_it_is_written(written, goal):
    assert pairs(read_python([MIXED], goal=written)) == [(MIXED, goal)]
    assert pairs(read_python([{"board": MIXED, "goal": written}])) == [(MIXED, goal)]


@pytest.mark.parametrize(
    ("board", "goal", "stored"),
    [
        ("1234/4321/1304/3122", "1111/2222/3333/4440", (FOUR_MIXED, FOUR_ROWS)),
        ("1234432113043122", "1111222233334440", (FOUR_MIXED, FOUR_ROWS)),
        ("40000 7/0 7", "7 7/40000 0", ("40000 7/0 7", "7 7/40000 0")),
        ("9 50/0 9", "50 ?/? ?", ("9 50/0 9", "50 ?/? ?")),
        ("1 0 1/", "1 ? ?/", ("1 0 1/", "1 ? ?/")),
        ("1/0", "?/?", ("1/0", "?/?")),
        (12312312, ROWS, (OTHER, ROWS)),
    ],
)
def test_tiles_may_have_any_numbers_and_boards_any_shape(board, goal, stored):
    assert pairs(read_python([board], goal=goal)) == [stored]


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("1 1 1/2 2 2/3 3 3", "there is no blank"),
        ("1 1 1/2 2 2/3 0 0", "repeated"),
        ("0 0 ?/? ? ?", "the blank is repeated"),
        ("40001 ?/? ?", "tile 40001 is out of range"),
        ("65535 ?/? ?", "tile 65535 is out of range"),
        ("65535 1/1 0", "repeated"),
        ("-1 -1/1 0", "tile -1 is out of range"),
        ("1? 2/? ?", "'1?' is not a tile"),
        ("123/???/??", "row 3 has 2 cells"),
        ("1 2/9 0", "tile 9 is out of range for 4 cells"),
    ],
)
def test_a_faulty_goal_is_refused(goal, cause):
    with pytest.raises(InputError) as refusal:
        read_python([MIXED], goal=goal)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("board", "goal", "cause"),
    [
        (
            "2 2 2/1 1 3/3 3 0",
            ROWS,
            "the goal has 3 of tile 1, but the board has only 2, and too many of tile 3",
        ),
        ("2 2 2/1 1 1/4 4 0", TOP, "the goal has 1 of tile 3, but the board has none"),
        ("2 2 2/1 1 1/3 0 0", TOP, "the blank is repeated"),
        ("2 2 2/1 1 1/3 3 3", TOP, "there is no blank"),
        ("1 2 3/0 ? ?/? ? ?", TOP, "a `?` may stand in a goal, but not on a board"),
        ("1 2 3/0 4 4/4 4 40001", TOP, "tile 40001 is out of range: tiles are from 1 to 40,000"),
        ("1 1/2 0", ROWS, "the goal is 3x3, but the board is 2x2"),
        (MIXED, "snail", "tile 2 is repeated, and tile 4 is missing"),
        (MIXED, "1 2/3 0", "tile 2 is repeated, and tile 4 is missing"),
    ],
)
def test_a_board_that_does_not_fit_its_goal_is_invalid_as_written(board, goal, cause):
    as_typed = board.replace("/", " / ")
    [row] = read_paths(as_typed, goal=goal).rows
    assert (row.puzzle.valid, row.puzzle.text, row.message) == (False, as_typed, cause)
    [row] = read_python([{"board": board, "end": goal}], goal_column="end").rows
    assert (row.puzzle.valid, row.puzzle.text, row.message) == (False, board, cause)


def test_the_highest_number_is_the_blank_only_where_no_board_has_a_0():
    without = A.replace("0", "9")
    assert read_python([without], goal=TOP).puzzles == [A]
    assert read_python([without, MIXED], goal=TOP).puzzles == [INVALID, MIXED]
