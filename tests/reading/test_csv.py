import pytest

from puzzlemill.errors import InputError
from puzzlemill.solvers.maze.kind import TIME
from puzzlemill.solvers.sliding.kind import GOAL
from tests.reading.support import BIG, INVALID, SMALL, A, B, C, flat, nested, read

CLEAN = f"id,board,level\na,{A},007\nb,{B},x y\n"
TILES = ",".join(f"t{place}" for place in range(9))
ROW_A, ROW_B = flat(A, ","), flat(B, ",")


@pytest.mark.parametrize("name", ["levels.csv", "stdin"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\r\n,,\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,board", "ID, Board "),
        CLEAN.replace("board", "scramble"),
        CLEAN.replace(A, f'"{nested(A)}"').replace(B, "867254301.0"),
        CLEAN.replace(A, str(nested(A))),
        CLEAN.replace(A, '"1 2 3\n4 0 5\n7 8 6"'),
        f"```csv\n{CLEAN}```\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Levels, as of May\n\n" + CLEAN,
        "Puzzle,,\n" + CLEAN,
        "# exported\n" + CLEAN.replace("board", "scramble"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_an_ordinary_file_reads_as_a_clean_one(text, name):
    got = read(text, name)
    assert got.puzzles == [A, B]
    assert got.column("id") == ["a", "b"]
    assert got.column("extra") == [{"level": "007"}, {"level": "x y"}]


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        (f"{TILES},cost\n{ROW_A},9\n{ROW_B},9\n", {"cost": "9"}),
        (f"0,1,2,3,4,5,6,7,8,cost\n{ROW_A},9\n{ROW_B},9\n", {"cost": "9"}),
        (f",0,1,2,3,4,5,6,7,8\n9,{ROW_A}\n10,{ROW_B}\n", {"column_1": "9"}),
        (f"1,2,3,4,5,6,7,8,9\n{ROW_A}\n{ROW_B}\n", {}),
        (f"a,b,c,d,e,f,g,h,i,cost\n{ROW_A},2\n{ROW_B},31\n", {"cost": "2"}),
        (f"{TILES}\n{ROW_A.replace('0', '')}\n{ROW_B.replace(',', '.0,')}\n", {}),
        (f"{ROW_A},22\n{ROW_B},31\n", {"column_10": "22"}),
        (f"{A},2\n{B},31\n", {"column_2": "2"}),
        (f"board\n{A}\n{B}\n", {}),
        (f"board\n{nested(A)}\n{nested(B)}\n", {}),
    ],
)
def test_layouts(text, extra):
    got = read(text, "set.csv")
    assert (got.puzzles, got.rows[0].extra) == ([A, B], extra)


def test_a_first_row_that_may_be_a_header_or_a_board_is_kept_and_named():
    text = f"0,1,2,3,4,5,6,7,8\n{ROW_A}\n"
    got = read(text, "set.csv")
    assert got.puzzles == ["0 1 2/3 4 5/6 7 8", A]
    assert "--format csv" in got.said
    assert read(text, format="csv").puzzles == [A]


def test_tile_columns_are_taken_in_the_order_of_their_numbers():
    cells = sorted({f"t{at}": tile for at, tile in enumerate(flat(BIG).split())}.items())
    names, row = zip(*cells[:3], ("note", "x"), *cells[3:], strict=True)
    got = read(f"{','.join(names)}\n{','.join(row)}\n")
    assert (got.puzzles, got.rows[0].extra) == ([BIG], {"note": "x"})


@pytest.mark.parametrize("header", [TILES.removesuffix(",t8") + "\n", "a,b,c,d,e,f,g,h\n", ""])
def test_a_part_of_a_board_is_not_a_smaller_board(header):
    assert set(read(header + "1,2,3,4,0,5,7,8\n" * 2, "set.csv").puzzles) == {INVALID}


def test_a_time_with_thousands():
    got = read("grid;time\nSD/;1,200\nSD/;1 200\nSD/;12.0\nSD/;1.000\nSD/;1.23457E+17\n")
    assert [TIME.stated_in(row.puzzle.rules) for row in got.rows] == [1200, 1200, 12, None, None]


def test_a_dropped_leading_zero_is_restored():
    got = read("state,n\n13425786,1\n123405786,2\n")
    assert got.puzzles == [C, A]
    assert "leading 0" in got.said


def test_kinds_and_rules_in_columns():
    got = read(f"board,grid,goal,time\n{A},,snail,\n,SD/,,3\n,.#/#.,,\n")
    assert got.puzzles == [A, "SD/", ".#/#."]
    assert (GOAL.stated_in(got.rows[0].puzzle.rules), TIME.stated_in(got.rows[1].puzzle.rules)) == (
        "snail",
        3,
    )


def test_a_date_under_a_usual_name_is_not_the_puzzle():
    got = read(f"start,level\n2024-01-30,{A}\n2024-01-31,{B}\n")
    assert (got.puzzles, got.rows[0].extra) == ([A, B], {"start": "2024-01-30"})


def test_two_columns_of_boards_need_column():
    text = f"before,after\n{A},{B}\n"
    with pytest.raises(InputError, match=r"'before' and 'after'.*--column"):
        read(text, "pairs.csv")
    assert read(text, column="After").puzzles == [B]
    with pytest.raises(InputError, match="no column 'other', only before, after"):
        read(text, column="other")


def test_a_goal_may_have_a_tile_in_each_column():
    got = read(f"{TILES.replace('t', 'goal_')},{TILES}\n{ROW_B},{ROW_A}\n")
    assert got.puzzles == [A]
    assert GOAL.of(got.rows[0].puzzle.rules) == B
    assert "the goal is taken from the fields" in got.said


@pytest.mark.parametrize("bad", ['x,"1 2 3,1', "x,,1", "x", f"x,{SMALL},1,surplus", "x,1 2 2/0,1"])
def test_a_bad_row_costs_one_record(bad):
    got = read(f'id,board,n\n{bad}\nb,{A},1\n{bad}\nc,"{B}",1\n')
    assert got.puzzles == [INVALID, A, INVALID, B]
    assert got.column("line") == [2, 3, 4, 5]


def test_a_bad_first_row_is_not_taken_for_a_header():
    assert read(f"1 2 3/4 4 5,7\n{A},2\n{B},31\n", "set.csv").puzzles == [INVALID, A, B]


def test_columns_of_one_name_are_all_kept():
    assert read(f"board,n,n\n{A},1,2\n").rows[0].extra == {"n": "1", "n_3": "2"}


def test_only_our_own_exports_lose_an_apostrophe():
    assert read(f"board,note\n{A},'=1\n").rows[0].extra == {"note": "'=1"}


def test_digits_that_were_marked_as_text_for_a_spreadsheet():
    assert read('state,n\n\'013425786,1\n="013425786",2\n').puzzles == [C, C]
