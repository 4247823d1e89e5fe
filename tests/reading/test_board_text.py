import pytest

from puzzlemill.errors import InputError
from puzzlemill.solvers.sliding.kind import GOAL
from tests.reading.support import BIG, INVALID, SMALL, A, B, C, drawn, flat, read

BROKEN = "1 2 3/4 4 5/7 8 0"
WIDE = "1 2 3 0/4 5 6 7"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{A}\n{SMALL}\n{BIG}\n", [A, SMALL, BIG]),
        ("[[4,1,2],[5,0,3]]", [SMALL]),
        ("[[4,1,2],[5,0,3]],\n[[4,1,2],[5,0,3]],\n", [SMALL, SMALL]),
        ("Input: board = [[4,1,2],[5,0,3]]\n输入：board = [[4,1,2],[5,0,3]]\n", [SMALL, SMALL]),
        ("Пример 1: доска = [[4,1,2],[5,0,3]]", [SMALL]),
        ("((4, 1, 2), (5, 0, 3))\n{{4,1,2},{5,0,3}};\n[[4 1 2] [5 0 3]]\n", [SMALL] * 3),
        ("［［４，１，２］，［５，０，３］］\n４　１　２／５　０　３\n", [SMALL, SMALL]),
        ("4.0 1.0 2.0/5.0 0.0 3.0\n", [SMALL]),
        ("".join(f"4 1 2 5 {blank} 3\n" for blank in "0xX_.*"), [SMALL] * 6),
        ("123405786\n867254301\n13425786\n", [A, B, C]),
        ("1234x5786\n123/405/786\n", [A, A]),
        (f"2\n{flat(A)}\n{flat(B)}\n", [A, B]),
        ("2\n123405786\n867254301\n", [A, B]),
        (f"3\n{flat(A)}\n", [A]),
        (f"# two boards\n{A} # easy\n\n{B}\n", [A, B]),
        (f"{flat(A, ',')}\n{flat(B, ',')},\n,,,\n{flat(C, ';')}\n", [A, B, C]),
        ("1 2 3 0/\n1/0/2\n", ["1 2 3 0/", "1/0/2"]),
        ("1 2 3 0\n0 1 2 3\n", ["1 2/3 0", "0 1/2 3"]),
        (f"{A}\n{BROKEN}\nnonsense\n{B}\n", [A, INVALID, INVALID, B]),
        (f"{flat(A)}\n9 {flat(A)}\n{flat(B)}\n", [A, INVALID, B]),
        ("1 2 3 4 5 6 7 0\n", [INVALID]),
        ("1,123405786\n2,13425786\n", [A, C]),
        ("123405786,2\n13425786,4\n", [A, C]),
        (f"9 {flat(A)}\n", [INVALID]),
        (f"My levels\n\n{A}\n{B}\n", [A, B]),
        (f"Sample input\n1\n{flat(A)}\n", [A]),
        (f"no board\n{A}\n{B}\n", [INVALID, A, B]),
        (f"{flat(BROKEN)}\n{flat(BROKEN)}\n", [INVALID, INVALID]),
        ("[[1,2,3],[4,0,5]\n[[4,1,2],[5,0,3]]\n", [INVALID, SMALL]),
        ("1 2 3/4 9 5/7 8 6\n8 6 7/2 5 4/3 9 1\n", [A, B]),
        (f"1 2 3/4 9 5/7 8 6\n{B}\n", [INVALID, B]),
        (f"{B}\n1 2 3/4 9 5/7 8 6\n", [B, INVALID]),
    ],
)
def test_a_board_a_line(text, expected):
    assert read(text).puzzles == expected


@pytest.mark.parametrize("form", ["{} {}", "{}: {}", "{}. {}", "{},{}", "  {}\t{}", "{}) {}"])
def test_a_leading_index_is_the_id(form):
    boards = [BIG, BIG.replace("1 2", "2 1"), A]
    got = read("\n".join(form.format(at, flat(board)) for at, board in enumerate(boards, 15)))
    assert (got.puzzles, got.column("id")) == (boards, ["15", "16", "17"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (drawn(A), [A]),
        (drawn(A, B, C), [A, B, C]),
        (f"{flat(A)}\n{drawn(B)}{flat(C)}", [A, B, C]),
        (drawn(SMALL, SMALL), [SMALL, SMALL]),
        (drawn(WIDE), [WIDE]),
        (drawn(WIDE, WIDE), [WIDE, WIDE]),
        (drawn("1 2/3 4/5 0"), ["1 2/3 4/5 0"]),
        (drawn("3 2/1 0", "2 3/1 0"), ["3 2/1 0", "2 3/1 0"]),
        (drawn("1 2 0/3 4 5/6 7 8"), ["1 2 0/3 4 5/6 7 8"]),
        (drawn(A, BIG, SMALL, gap="\n\n"), [A, BIG, SMALL]),
        (drawn(A, B).replace("\n", "\n\n"), [A, B]),
        (drawn(A, B).replace("4 0 5\n", "4 0 5\n\n"), [A, B]),
        (drawn(A, B).replace("8 6 7\n", "8 6 7\n\n"), [A, B]),
        (drawn(A, B).replace(" ", ","), [A, B]),
        (drawn(A, B, gap="\n\n").replace(" ", ""), [A, B]),
        (drawn(A).replace("0", "_"), [A]),
        (drawn(A).replace("0", "9"), [A]),
        ("3\n" + drawn(A), [A]),
        ("1\n" + drawn(BIG), [BIG]),
        ("2\n" + drawn(BIG, BIG), [BIG, BIG]),
        ("3\n" + drawn(A, B, C), [A, B, C]),
        (f"3\n{drawn(A)}4\n{drawn(BIG)}0\n", [A, BIG]),
        (f"2\n3\n{drawn(A)}4\n{drawn(BIG)}", [A, BIG]),
        ("2 3\n" + drawn(SMALL), [SMALL]),
        ("3x3\n" + drawn(A), [A]),
        ("3 2\n" + drawn("1 2/3 4/5 0"), ["1 2/3 4/5 0"]),
        ("2 2\n" + drawn("1 2/3 0"), ["1 2/3 0"]),
        ("# made by hand\n3 # size\n1 2 3 # top\n#\n4 0 5\n7 8 6\n", [A]),
        ("#####\n3\n" + drawn(A), [A]),
        (f"Case 1:\n{drawn(A)}Case 2:\n{drawn(B)}", [A, B]),
        ("[[1 2 3]\n [4 0 5]\n [7 8 6]]\n", [A]),
        ("[1, 2, 3]\n[4, 0, 5]\n[7, 8, 6]\n", [A]),
        ("board = [[1, 2, 3],\n         [4, 0, 5],\n         [7, 8, 6]]\n", [A]),
        ("+---+---+\n| 1 | 2 |\n+---+---+\n| 3 | _ |\n+---+---+\n", ["1 2/3 0"]),
        ("4\n" + drawn(A), [INVALID]),
        ("3\n" + drawn(SMALL), [INVALID]),
        ("3\n" + drawn(A + "/9 10 11"), [INVALID]),
        ("3\n" + drawn(A + "/1 2 3"), [INVALID]),
        ("3\n1 2 3\n4\n7 8 6\n", [INVALID]),
        ("3\n1 2 3\n", [INVALID]),
        (drawn("1 2 0/3 4 5/6 7 7"), [INVALID]),
        (drawn("1 2 3/4 5 0/7 8"), [INVALID]),
        (drawn("1 2 3/4 5 0/a b c"), [INVALID]),
        (drawn("1 2 3/a b c/7 8 0"), [INVALID]),
        (drawn(A, "3 7/1 0 4/6 2 8", B, C), [A, INVALID, B, C]),
        (drawn("3 7/1 0 4/6 2 8", B, C), [INVALID, B, C]),
        (drawn(A, "1 4 2/0 3 5", gap="\n\n"), [A, "1 4 2/0 3 5"]),
        (drawn(A, "4 0 5/7 8 6", A, C, gap="\n\n"), [A, INVALID, A, C]),
        (drawn(A, BROKEN, B), [A, INVALID, B]),
        (drawn(BROKEN, BROKEN, B), [INVALID, INVALID, B]),
        (drawn(A, "1 2 3/7 8 6", B, C), [A, INVALID, B, C]),
        (drawn(A, "1 2 3/4 0/7 8 6", B), [A, INVALID, B]),
        (drawn(A, "1 2 3/4/7 8 6", B), [A, INVALID, B]),
        (drawn(A, "1 2 3/4 0 5"), [A, INVALID]),
        (drawn(A, "1 2 3/7 8 6", BROKEN, B, gap="\n\n"), [A, INVALID, INVALID, B]),
    ],
)
def test_a_row_a_line(text, expected):
    assert read(text).puzzles == expected


def test_a_board_has_the_line_on_which_it_starts():
    assert read(f"2\n\n{drawn(A)}\n{drawn(B)}").column("line") == [3, 7]


@pytest.mark.parametrize("text", [f"5\n{drawn(A, B)}", f"5\n{A}\n{B}\n"])
def test_a_wrong_count_is_reported(text):
    got = read(text)
    assert got.puzzles == [A, B]
    assert "count at the top is 5, but the file has 2" in got.said
    assert "count" not in read(text.replace("5", "2", 1)).said


def test_a_flat_board_takes_its_shape_from_size():
    assert "--size 3x2" in read("4 1 2 5 0 3").said
    assert read("4 1 2 5 0 3", size="3x2").puzzles == ["4 1/2 5/0 3"]
    assert read("1 2 3 0\n", size="1x4").puzzles == ["1 2 3 0/"]
    assert "--size" in read("1 2 3 4 5 6 7 0").rows[0].message


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (BROKEN, "tile 4 is repeated, and tile 6 is missing"),
        ("1 2/0 0", "the blank is repeated"),
        ("1 2/7 0", "tile 7 is out of range"),
        ("1 2/-3 0", "tile -3 is out of range"),
        ("1 2/3.5 0", "'3.5' is not a tile"),
        ("1 2 3/4 0", "row 2 has 2 cells, but row 1 has 3"),
    ],
)
def test_the_cause_is_named(board, cause):
    row = read(f"{A}\n{board}\n", "set.txt").rows[1]
    assert (row.file, row.line, row.puzzle.valid) == ("set.txt", 2, False)
    assert cause in row.message


@pytest.mark.parametrize(
    "text", ["", "\n \n", "# only a comment\n", "Dear reader,\nhello.\n", "\0\1"]
)
def test_input_without_a_puzzle_is_an_error(text):
    with pytest.raises(InputError, match=r"notes\.txt"):
        read(text, "notes.txt")


def test_another_goal_is_hinted_at_but_never_assumed():
    for_snail = "# This puzzle is solvable\n3\n" + drawn("1 3 4/8 0 2/7 6 5")
    got = read(for_snail)
    assert GOAL.of(got.rows[0].puzzle.rules) == "blank-last"
    assert "--goal snail" in got.said
    assert "--goal" not in read(for_snail, goal="snail").said
    assert "--goal" not in read("# This puzzle is solvable\n3\n" + drawn(A)).said
    assert "--goal blank-first" in read("1 0 2 3/4 5 6 7/8 9 10 11/12 13 14 15\n" * 100).said


def test_an_answer_after_each_board_is_not_taken_for_its_last_tile():
    # Without its first number, the first line is another board.
    assert read(f"{flat(A)} 1\n{flat(B)} 31\n").puzzles == [INVALID, INVALID]
