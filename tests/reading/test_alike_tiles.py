"""Goals with repeated numbers or `?`, and the boards that they allow."""

import json
import random

import numpy as np
import pytest
from fastapi.testclient import TestClient

import puzzlemill
from puzzlemill.errors import InputError
from puzzlemill.formats.input import with_goal_files
from puzzlemill.formats.input.readers import board_runs
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.web.app import create_app
from puzzlemill.web.settings import Settings
from tests.reading.both_paths import both_ways
from tests.reading.files import npy, parquet, pddl, xlsx
from tests.reading.support import (
    BIG,
    INVALID,
    A,
    B,
    drawn,
    flat,
    nested,
    read,
    read_paths,
    read_python,
    tiles,
)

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


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def cells(board):
    """As nested lists, for a goal too."""
    return [[c if c == "?" else int(c) for c in row.split()] for row in board.split("/")]


def size(board):
    return f"{len(cells(board))} {len(cells(board)[0])}"


def names(board, stem):
    return [f"{stem}{at}" for at in range(len(flat(board).split()))]


def letters(board):
    return list("abcdefghijklmnopq"[: len(tiles(board))])


LAYOUTS = {
    "one-line": lambda *boards: lines(*boards),
    "flat": lambda *boards: lines(*map(flat, boards)),
    "counted lines": lambda *boards: lines(len(boards), *boards),
    "indexed": lambda *boards: lines(*(f"{at} {flat(b)}" for at, b in enumerate(boards, 1))),
    "labelled": lambda *boards: lines(*(json.dumps([nested(b), 7]) for b in boards)),
    "drawn": drawn,
    "drawn apart": lambda *boards: drawn(*boards, gap="\n\n"),
    "double-spaced": lambda *boards: drawn(*boards).replace("\n", "\n\n"),
    "counted": lambda *boards: f"{len(boards)}\n{drawn(*boards)}",
    "sized": lambda *boards: "".join(f"{size(b)}\n{drawn(b)}" for b in boards),
    "counted and sized": lambda *boards: f"{len(boards)}\n{LAYOUTS['sized'](*boards)}0\n",
    "titled": lambda *boards: "".join(f"Next board\n{drawn(b)}" for b in boards),
    "drawn with commas": lambda *boards: drawn(*boards).replace(" ", ","),
    "json": lambda *boards: json.dumps(list(map(nested, boards))),
    "json, flat": lambda *boards: json.dumps(list(map(tiles, boards)), indent=1),
    "json, wrapped": lambda *boards: json.dumps({"levels": list(map(tiles, boards))}),
    "jsonl": lambda *boards: lines(*(json.dumps({"board": nested(b)}) for b in boards)),
    "csv": lambda *boards: lines("n,scramble", *(f"x,{b}" for b in boards)),
    "csv, no header": lambda *boards: lines(*(flat(b, ",") for b in boards)),
    "csv, tiles": lambda *boards: lines(
        ",".join(names(boards[0], "t")), *(flat(b, ",") for b in boards)
    ),
    "csv, letters": lambda *boards: lines(
        ",".join(["name", *letters(boards[0])]), *(f"one,{flat(b, ',')}" for b in boards)
    ),
    "xlsx": lambda *boards: xlsx(sheet=[names(boards[0], "t"), *map(tiles, boards)]),
    "xlsx, drawn": lambda *boards: xlsx(sheet=[row for b in boards for row in [*nested(b), []]]),
    "parquet": lambda *boards: parquet(scramble=list(map(tiles, boards))),
    "npy": lambda *boards: npy(np.array(list(map(nested, boards)))),
    "npy, flat": lambda *boards: npy(np.array(list(map(tiles, boards)))),
}
SETS = {
    "rows alike": (ROWS, ["1 1 1/2 2 2/3 0 3", OTHER, "3 3 0/1 1 1/2 2 2"]),
    "two colours": ("1 1 1/1 0 2/2 2 2", ["0 1 1/1 1 2/2 2 2", "2 2 2/2 0 1/1 1 1"] * 2),
    "top row": (TOP, [A, MIXED, B]),
    "4x4": (FOUR_ROWS, ["1 2 3 0/4 3 2 1/1 3 4 4/3 1 2 2", FOUR_MIXED]),
    "high numbers": ("90 ? ?/? ? ?/? ? ?", ["90 70 70/0 12 13/14 15 16", "5 6 7/90 0 90/1 1 1"]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", SETS)
def test_every_layout_holds_such_boards(layout, name):
    goal, boards = SETS[name]
    assert pairs(read(LAYOUTS[layout](*boards), goal=goal)) == [(b, goal) for b in boards]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(nested(FOUR_MIXED)),
        json.dumps(nested(FOUR_MIXED), indent=1),
        npy(np.array(nested(FOUR_MIXED))),
        f"4\n{drawn(FOUR_MIXED)}",
        drawn(FOUR_MIXED).replace(" ", ""),
    ],
    ids=["json", "indented", "npy", "under its side", "digits"],
)
def test_the_rows_of_one_board_are_not_taken_for_boards(content):
    assert read(content, goal=FOUR_ROWS).puzzles == [FOUR_MIXED]


def test_each_board_may_have_its_side_above_it():
    reading = read(f"3\n{drawn(MIXED)}3\n{drawn(OTHER)}", goal=ROWS)
    assert reading.puzzles == [MIXED, OTHER]
    assert "count" not in reading.said


@pytest.mark.parametrize(
    "layout", ["drawn", "drawn apart", "sized", "counted", "counted and sized"]
)
@pytest.mark.parametrize("count", [1, 3, 4])
def test_a_narrow_row_is_told_from_a_size(layout, count):
    boards = ["3 2/3 2/1 0"] * count
    assert read(LAYOUTS[layout](*boards), goal="1 2/2 3/3 0").puzzles == boards


def test_rows_of_two_boards_are_never_joined_after_a_lost_row():
    short = "1 2 3/0 4 5"
    joined = read(drawn(short, B, B), goal=TOP)
    assert joined.puzzles == [INVALID] * 3
    assert "lines 1 to 8 do not divide into boards of 3 rows" in joined.rows[0].message
    assert read(drawn(short, B, B, gap="\n\n"), goal=TOP).puzzles == [INVALID, B, B]


def test_a_run_too_long_to_wait_for_is_refused_from_where_it_slips(monkeypatch):
    monkeypatch.setattr(board_runs, "_CELLS_AHEAD", 180)
    boards = [A, "1 2 3/4 5 6/7 8 0", "0 1 2/3 4 5/6 7 8"] * 60
    assert read(drawn(*boards), goal=TOP).puzzles == boards
    found = read(drawn(*boards[:100], "1 2 3/0 4 5", *boards[100:]), goal=TOP).puzzles
    taken = found.index(INVALID)
    assert 50 < taken <= 100
    assert found[:taken] == boards[:taken]
    assert set(found[taken:]) == {INVALID}


def test_a_number_at_the_end_of_a_line_is_not_taken_for_a_tile():
    assert read(f"{flat(B)} 5\n{flat(B)} 5\n", goal=TOP).puzzles == [INVALID] * 2


@pytest.mark.parametrize("first", [0, 1])
def test_column_numbers_are_no_board(first):
    header = ",".join(map(str, range(first, first + 9)))
    assert read(lines(header, flat(MIXED, ","), flat(OTHER, ",")), goal=TOP).puzzles == [
        MIXED,
        OTHER,
    ]


BESIDE = {
    "field": (lambda b, g: json.dumps({"board": b, "goal": cells(g)}), {}),
    "alias": (lambda b, g: json.dumps({"board": tiles(b), "goalState": g}), {}),
    "top": (lambda b, g: json.dumps({"goal": cells(g), "levels": [tiles(b)]}), {}),
    "alias at the top": (lambda b, g: json.dumps({"goal_state": g, "levels": [nested(b)]}), {}),
    "in a list": (lambda b, g: json.dumps({"levels": [{"board": b, "goal": g}]}), {}),
    "column": (lambda b, g: f"board,aim\n{b},{g}\n", {"goal_column": "aim"}),
    "over the option": (
        lambda b, g: f"board,aim\n{b},{g}\n",
        {"goal_column": "aim", "goal": "snail"},
    ),
    "a column a cell": (
        lambda b, g: lines(",".join(names(b, "t") + names(g, "goal_")), flat(f"{b}/{g}", ",")),
        {},
    ),
    "xlsx": (lambda b, g: xlsx(sheet=[["board", "goal"], [b, g]]), {}),
    "heading": (lambda b, g: f"Start:\n{drawn(b)}Goal:\n{drawn(g)}", {}),
    "heading first": (lambda b, g: f"Goal:\n{drawn(g)}\n{drawn(b)}", {}),
    "heading on a line": (lambda b, g: f"{b}\ngoal = {g}\n", {}),
    "pairs of lines": (lines, {"pairs": True}),
    "flat pairs": (lambda b, g: lines(flat(b), flat(g)), {"pairs": True}),
    "pairs on a line": (lambda b, g: f"{b} -> {g}\n", {"pairs": True}),
    "drawn pairs": (drawn, {"pairs": True}),
    "drawn pairs, apart": (lambda b, g: "1\n" + drawn(b, g, gap="\n\n"), {"pairs": True}),
    "pairs of digit rows": (lambda b, g: drawn(b, g).replace(" ", ""), {"pairs": True}),
    "pairs in json": (lambda b, g: json.dumps([flat(b).split(), flat(g).split()]), {"pairs": True}),
    "pairs in lists": (lambda b, g: json.dumps([[cells(b), cells(g)]]), {"pairs": True}),
}


@pytest.mark.parametrize("place", BESIDE)
@pytest.mark.parametrize(
    ("board", "goal"),
    [(MIXED, ROWS), (MIXED, TOP), (A, TOP), (A, "? ? ?/? 1 ?/? ? ?"), (FOUR_MIXED, FOUR_ROWS)],
)
def test_a_goal_that_the_file_states_admits_its_board(place, board, goal):
    content, options = BESIDE[place]
    assert pairs(read(content(board, goal), **options)) == [(board, goal)]


def test_a_board_is_held_to_its_own_goal_and_not_to_the_option():
    records = [{"board": MIXED, "aim": A}, {"board": A, "aim": B}, {"board": MIXED}]
    reading = read_python(records, goal=ROWS, goal_column="aim")
    assert pairs(reading) == [(INVALID, INVALID), (A, B), (MIXED, ROWS)]
    assert reading.rows[0].message == "tile 2 is repeated, and tile 4 is missing"


def test_a_faulty_goal_of_a_pair_is_named():
    [row] = read(lines(MIXED, "1 2 3/0 0 ?/? ? ?"), pairs=True).rows
    assert row.message.startswith("its goal, on line 2, is not valid")
    assert row.message.endswith("the blank is repeated")


@pytest.mark.parametrize("named", [False, True])
def test_a_planning_problem_may_leave_cells_open(named):
    assert pairs(read(pddl(B, TOP, named))) == [(B, TOP)]


GOAL_FILES = {
    "one-line": lines,
    "drawn": drawn,
    "digits": lambda goal: drawn(goal).replace(" ", ""),
    "headed": lambda goal: f"# the aim\nGoal:\n{size(goal)}\n{drawn(goal)}",
    "csv": lambda goal: drawn(goal).replace(" ", ","),
    "json": lambda goal: json.dumps(cells(goal)),
    "record": lambda goal: json.dumps({"board": cells(goal)}),
    "npy": lambda goal: npy(np.array(cells(goal))),
    "xlsx": lambda goal: xlsx(sheet=cells(goal)),
}


@pytest.mark.parametrize("form", GOAL_FILES)
@pytest.mark.parametrize("goal", [TOP, FOUR_ROWS, "? ?/? 1/? ?", "1 2 0/3 4 5/? ? ?"])
def test_a_goal_may_be_a_file(tmp_path, form, goal):
    content, path = GOAL_FILES[form](goal), tmp_path / "aim"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    assert with_goal_files({"goal": str(path)})["goal"] == goal


def test_a_file_of_two_boards_is_no_goal(tmp_path):
    (tmp_path / "aim").write_text(drawn(A, B))
    with pytest.raises(InputError, match="more than one puzzle"):
        with_goal_files({"goal": tmp_path / "aim"})


def shuffled(board, count, faults):
    """Boards of these tiles. Every 50th has one of the faulty numbers in place of a tile."""
    chance, boards, width = random.Random(1), [], len(cells(board)[0])
    for at in range(count):
        order = chance.sample(tiles(board), len(tiles(board)))
        if at % 50 == 49:
            order[chance.randrange(len(order))] = chance.choice(faults)
        rows = (order[start : start + width] for start in range(0, len(order), width))
        boards.append("/".join(" ".join(map(str, row)) for row in rows))
    return boards


@pytest.mark.parametrize("layout", ["one-line", "flat", "jsonl", "csv, tiles", "npy", "parquet"])
@pytest.mark.parametrize(
    ("board", "goal"),
    [(MIXED, ROWS), (A, TOP), (FOUR_MIXED, FOUR_ROWS), (BIG, "1 2 3 4" + "/? ? ? ?" * 3)],
)
def test_many_boards_are_read_at_once_as_they_are_one_by_one(layout, board, goal):
    content = LAYOUTS[layout](*shuffled(board, 500, [0, 1, 9, 77, 999, 1000, 40001, -1]))
    reading, at_once = both_ways(lambda: read(content, goal=goal))
    assert at_once >= 480
    assert 0 < reading.puzzles.count(INVALID) <= 10


def test_strings_of_digits_are_read_at_once():
    content = lines(*(flat(board, "") for board in shuffled(MIXED, 500, [0, 9])))
    assert both_ways(lambda: read(content, goal=ROWS))[1] >= 480


@pytest.mark.parametrize("field", ["goal", "goal_state"])
@pytest.mark.parametrize(("board", "usual"), [(MIXED, ROWS), (A, TOP), (MIXED, TOP), (A, B)])
def test_at_once_each_board_is_held_to_its_own_goal(field, board, usual):
    others = [ROWS, TOP, "snail", "9 ? ?/? ? ?/? ? ?", "", A]
    records = [
        {"board": text, field: others[at // 20 % 6] if at % 20 == 19 else usual}
        for at, text in enumerate(shuffled(board, 300, [0, 9]))
    ]
    assert both_ways(lambda: read_python(records))[1] > 200


def test_a_partial_goal_that_is_not_used_draws_a_note():
    assert f'--goal "{TOP}"' in read(f"# goal: {TOP}\n{A}\n").said
    assert "'aim' holds a board" in read_python([{"board": A, "aim": TOP}]).said
    assert "--goal" in read(lines(MIXED, OTHER)).said


def test_the_server_takes_such_goals_in_a_query_and_in_a_record():
    with (
        puzzlemill.connect() as mill,
        TestClient(create_app(mill, Settings()), "http://localhost:8000") as client,
    ):
        queried = client.post("/api/solve", params={"goal": "1??/???"}, json={"board": "011/222"})
        record = {"board": "011/222", "goal": cells("1 1 0/? ? ?"), "metric": "mtm"}
        stated = client.post("/api/solve", json=record)
    found = [(result["goal"], result["answer"]) for result in (queried.json(), stated.json())]
    assert found == [("1 ? ?/? ? ?", 1), ("1 1 0/? ? ?", 1)]
