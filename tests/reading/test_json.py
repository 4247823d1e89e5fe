import json

import numpy as np
import pytest

from puzzlemill.solvers.sliding.kind import GOAL
from tests.reading.support import INVALID, SMALL, A, B, nested, read, read_python, tiles

RECORDS = [
    {"id": "a1", "board": nested(SMALL)},
    {"board": "1 3 4/8 0 2/7 6 5", "goal": "snail", "level": 7},
    {"kind": "mirrors", "grid": [".#.", "...", ".#."], "time": "noon"},
    {"id": 4, "puzzle": "S../.X./..D", "time": 12, "revisit": False, "tags": [{"a": None}]},
]
FORMS = {
    "lines": lambda records: "\n".join(map(json.dumps, records)),
    "array": json.dumps,
    "indented array": lambda records: json.dumps(records, indent=2),
    "indented objects": lambda records: "\n".join(json.dumps(r, indent=2) for r in records),
    "trailing commas": lambda records: f"[\n{''.join(json.dumps(r) + ',' for r in records)}]",
    "wrapper": lambda records: json.dumps({"version": 2, "levels": records}),
}


def record(**fields):
    (row,) = read(json.dumps(fields)).rows
    return row


@pytest.mark.parametrize("form", [*FORMS, "python"])
def test_records_of_every_kind(form):
    got = read_python(RECORDS) if form == "python" else read(FORMS[form](RECORDS))
    assert [row.puzzle[:5] for row in got.rows] == [
        ("sliding", SMALL, 2, 3, ""),
        ("sliding", "1 3 4/8 0 2/7 6 5", 3, 3, "goal=snail"),
        ("mirrors", ".#./.../.#.", 3, 3, ""),
        ("maze", "S../.X./..D", 3, 3, "revisit=false;time=12"),
    ]
    assert got.column("id") == ["a1", None, None, "4"]
    assert got.column("extra") == [{}, {"level": 7}, {"time": "noon"}, {"tags": [{"a": None}]}]
    assert got.fields == {"level": {"int"}, "time": {"str"}, "tags": {"list"}}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (nested(A), [A]),
        (tiles(A), [A]),
        (A.split("/"), [A]),
        ([[1, 2, 3, 0], [4, 5, 6, 7]], ["1 2 3 0/4 5 6 7"]),
        ([".#", "#."], [".#/#."]),
        ([[".", "#"], ["#", "."]], [".#/#."]),
        ([nested(A)], [A]),
        ([nested(A), nested(B)], [A, B]),
        ([tiles(A), tiles(B)], [A, B]),
        ([A, "what?", B], [A, INVALID, B]),
        (["123405786", 867254301], [A, B]),
        ([[".#", "#."], ["##", ".."]], [".#/#.", "##/.."]),
    ],
)
def test_an_array_is_one_puzzle_or_many(value, indent, expected):
    assert read(json.dumps(value, indent=indent)).puzzles == expected


@pytest.mark.parametrize("name", ["board", "Grid", "PUZZLE", "state", "tiles", "init", "start"])
def test_the_usual_names(name):
    assert record(**{name: tiles(A)}).puzzle.text == A


def test_an_unusual_name_needs_column():
    assert "--column 'scramble'" in record(scramble=A).message
    assert read(json.dumps({"scramble": A, "board": B}), column="scramble").rows[0][::4] == (
        record(board=A).puzzle,
        {"board": B},
    )
    assert "--column" in record(state=A, start=B).message
    assert record(puzzle="Level one", state=A).extra == {"puzzle": "Level one"}
    assert not record(board="1 2 3/4 4 5", state=A).puzzle.valid


def test_a_records_own_rules_win():
    line = {"board": [1, 2, 3, 4, 5, 0], "size": "3x2", "goal": [0, 1, 2, 3, 4, 5]}
    (row,) = read(json.dumps(line), size="2x3", goal="snail").rows
    assert (row.puzzle.text, GOAL.of(row.puzzle.rules), row.extra) == (
        "1 2/3 4/5 0",
        "blank-first",
        {},
    )
    wrapped = read(
        json.dumps({"goal": "snail", "levels": [A, {"board": B, "goal": "blank-first"}]})
    )
    assert [GOAL.of(row.puzzle.rules) for row in wrapped.rows] == ["snail", "blank-first"]


def test_what_is_no_rule_is_the_users():
    theirs = {"size": "large", "time": 1.5, "revisit": "often"}
    assert record(board=A, **theirs).extra == theirs
    assert record(board=A, size=4).extra == {"size": 4}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"board": A, "goal": SMALL}, "the goal is 2x3, but the board is 3x3"),
        ({"board": A, "goal": "win"}, "the goal 'win'"),
        ({"board": A, "kind": "chess"}, "the kind is one of"),
        ({"board": [[True, 2], [3, 0]]}, "is not a tile"),
        ({"board": None}, "empty"),
        ({"grid": "SD/", "time": 1.5}, "the time is a whole number"),
        ({"grid": "SD/", "time": 1, "revisit": "maybe"}, "true or false"),
    ],
)
def test_an_invalid_record_keeps_its_id_and_fields(fields, cause):
    row = record(id="r", note="kept", **fields)
    assert (row.puzzle.valid, row.id, row.extra["note"]) == (False, "r", "kept")
    assert cause in row.message


def test_the_users_values_come_back_unchanged():
    theirs = {"big": 2**80, "text": "é\0\ud800", "small": 1e-300, "": [[], {}]}
    row = record(id="a\0\udc00", board=A, **theirs)
    assert (row.id, row.extra) == ("a\ufffd\ufffd", theirs)


def test_broken_json_costs_one_record():
    good = json.dumps({"board": A})
    lines = read(f'{{"board": [1, 2\n{good}\n{{oops}}\n{good}\n')
    assert lines.puzzles == [INVALID, A, INVALID, A]
    array = read(f'[{good},\n{{"board": oops, "x": "]"}},\n{good},\n{good[:9]}')
    assert array.puzzles == [A, INVALID, A, INVALID]
    assert array.column("line") == [1, 2, 3, 4]


def test_a_long_array_is_read_whole():
    records = [{"id": at, "board": A, "pad": "é" * (at % 500)} for at in range(3000)]
    got = read(json.dumps(records, ensure_ascii=False))
    assert got.column("id") == [str(at) for at in range(3000)]
    assert set(got.puzzles) == {A}


def test_python_objects():
    def reused():
        board = tiles(A)
        yield board
        board[:] = tiles(B)
        yield board

    assert read_python(reused()).puzzles == [A, B]
    odd = [np.array(nested(A)), tuple(tiles(B)), {"board": A, "n": np.int8(3)}, object(), None]
    got = read_python(odd)
    assert got.puzzles == [A, B, A, INVALID, INVALID]
    assert got.rows[2].extra == {"n": 3}
