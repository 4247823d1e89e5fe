import pytest

from puzzlemill.solvers.maze.kind import REVISIT, TIME
from tests.reading.support import INVALID, read

MIRRORS, MAZE = ".#./.../.#.", "S../.X./..D"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 3\n.#.\n...\n.#.\n", [MIRRORS]),
        ("2 2\n##\n##\n", ["##/##"]),
        ("3 2\n##\n.#\n##\n", ["##/.#/##"]),
        ("1 3\n#.#", ["#.#/"]),
        ("2 1\n#\n#\n", ["#/#"]),
        ("2\n3 3\n.#.\n...\n.#.\n1 1\n.\n", [MIRRORS, "./"]),
        (" 3 3 \n\n. # .\n\n…\n\n.#.\n", [MIRRORS]),
        ("３　３\n．＃．\n．．．\n．＃．\n", [MIRRORS]),
        ("Sample input\n3 3\n.#.\n...\n.#.\n", [MIRRORS]),
        (".#.\n...\n.#.\n\n#.\n.#\n", [MIRRORS, "#./.#"]),
        (f"{MIRRORS}\n#./.#\n##/##\n", [MIRRORS, "#./.#", "##/##"]),
        (f"{MIRRORS}\n#.#\n###\n", [MIRRORS, "#.#/", "###/"]),
        ("3 3 12\nS..\n.X.\n..D\n1 2 1\nSD\n0 0 0\n", [MAZE, "SD/"]),
        ("3 3 12\ns..\n.x.\n..d\n", [MAZE]),
        ("3 3\n12\nS..\n.X.\n..D\n", [INVALID, INVALID]),
        ("3 3\n.#.\n...\n", [INVALID]),
        ("3 3\n.#.\n...\n.#.\n...\n", [INVALID]),
        ("3 3\n.#.\n.?.\n.#.\n", [INVALID]),
        ("3 3 4\nS..\n.X.\n3 3 12\nS..\n.X.\n..D\n", [INVALID, MAZE]),
        ("2 2 4\nSS\n.D\n2 2 4\nS.\n..\n2 2 -1\nS.\n.D\n2 2 2\nS0\n.D\n", [INVALID] * 4),
        (f"1 2 {10**18}\nSD\n1 2 {10**18 + 1}\nSD\n", ["SD/", INVALID]),
    ],
)
def test_grids(text, expected):
    assert read(text).puzzles == expected


def test_a_maze_keeps_its_own_time_and_takes_revisit_from_the_option():
    (row,) = read("3 3 12\nS..\n.X.\n..D\n", time=5, revisit=False).rows
    assert (row.puzzle.kind, TIME.of(row.puzzle.rules), REVISIT.of(row.puzzle.rules)) == (
        "maze",
        12,
        False,
    )
    assert TIME.of(read("S..\n.X.\n..D\n", time=5).rows[0].puzzle.rules) == 5
    assert "--time" in read("S..\n.X.\n..D\n").rows[0].message


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        ("3 2 4\nS..\n..D\n", "S../..D", "the other reading re-flows its cells into 3 rows of 2"),
        ("2 3 4\nS...\n.D\n", "S../..D", "re-flowed"),
        ("2 3 4\nS....D\n", "S../..D", "re-flowed"),
    ],
)
def test_a_repair_is_a_warning_and_strict_refuses_it(text, expected, warning):
    got = read(text)
    assert got.puzzles == [expected]
    assert warning in got.rows[0].message
    assert warning in got.said
    assert read(text, strict=True).puzzles == [INVALID]


def test_a_grid_after_the_end_mark_is_not_passed_over_in_silence():
    got = read("1 2 1\nSD\n0 0 0\n1 2 3\nDS\n")
    assert got.puzzles == ["SD/"]
    assert "input:4: this follows the end mark" in got.said


def test_a_wrong_count_is_reported():
    assert "count at the top is 3, but the file has 1" in read("3\n1 2 1\nSD\n").said
