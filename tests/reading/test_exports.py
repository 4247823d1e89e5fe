"""An export, submitted again, is the same puzzles, rules, ids and fields."""

import json

import pytest

from puzzlemill.errors import InputError
from puzzlemill.formats.input import exports
from puzzlemill.formats.input.limits import MAX_LINE_BYTES, MEGABYTE
from puzzlemill.solvers.kinds import KINDS, MAX_GRID_CELLS
from tests.reading.support import SMALL, A, read
from tests.reading.test_limits import Stream, watched
from tests.writing.pages import BOARD, written

RECORDS = [
    {"id": "=a", "board": A, "goal": "1 2 3/4 5 6/0 7 8", "answer": 9, "extra.answer": "'=x"},
    {"id": "007", "board": SMALL, "=sum": "@me", "moves": [1, 2], "time": 1.5, "verdict": "ok"},
    {"grid": "S../.X./..D", "time": 10**18, "revisit": False, "moves": {"a": True}, "n": -1},
    {"grid": ".#./", "size": "large", "note": 'a,"b"\r\nc', "extra": "-", "board_no": "007"},
    {"board": "1 2 3/4 4 5", "goal": "snail"},
    {"id": "none"},
]
INPUTS = {
    "set.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "set.csv": f"id,board,status,n,empty\n1,{A},+x,7,\n,{SMALL},,[1],\n",
}


def essence(reading):
    return [(row.puzzle, row.id, row.extra, row.message) for row in reading.rows]


@pytest.mark.parametrize("to", ["jsonl", "json", "csv", "parquet"])
@pytest.mark.parametrize("name", INPUTS)
def test_an_export_reads_back(name, to):
    first = read(INPUTS[name], name)
    results = [as_result(row, place) for place, row in enumerate(first.rows, 1)]
    assert essence(read(written(results, to))) == essence(first)


@pytest.mark.parametrize("to", ["jsonl", "csv", "parquet"])
def test_a_verdict_is_ours_and_not_the_users(to):
    result = {**BOARD, "verdict": "right", "extra": {"verdict": "theirs"}}
    assert read(written([result], to, checked=True)).rows[0].extra == {"verdict": "theirs"}


def as_result(row, position):
    puzzle = row.puzzle
    return BOARD | {
        "position": position,
        "id": row.id,
        "source": f"{row.file}:{row.line}",
        "extra": row.extra,
        "kind": puzzle.kind or None,
        "puzzle": puzzle.text or None,
        **dict.fromkeys(["goal", "time", "revisit"]),
        **(KINDS[puzzle.kind].rule_values(puzzle.rules) if puzzle.valid else {}),
        "status": "solved" if puzzle.valid else "invalid",
        "message": row.message,
    }


@pytest.mark.parametrize("to", ["jsonl", "json", "csv", "parquet"])
@pytest.mark.parametrize("move", ["U", "12345,6 "])
def test_an_export_with_a_solution_longer_than_any_line_reads_back(to, move):
    moves = (MAX_LINE_BYTES + 2 * MEGABYTE) // len(move)
    long = BOARD | {"answer": moves, "solution": move * moves, "extra": {"after": "it"}}
    got = read(written([BOARD | {"extra": {"after": "none"}}, long, long], to))
    assert got.puzzles == [BOARD["puzzle"]] * 3
    assert got.column("extra") == [{"after": "none"}, {"after": "it"}, {"after": "it"}]


@pytest.mark.parametrize("to", ["jsonl", "json", "csv"])
def test_the_export_of_the_tallest_maze_reads_back(to):
    steps = MAX_GRID_CELLS - 1
    maze = {"kind": "maze", "puzzle": "S/" + "./" * (steps - 1) + "D", "goal": None, "time": steps}
    outcome = {"answer": steps, "optimal": None, "lower_bound": None, "solution": "D" * steps}
    (row,) = read(written([BOARD | maze | outcome | {"revisit": True}], to)).rows
    assert (row.puzzle.valid, row.puzzle.rows, row.puzzle.cols) == (True, MAX_GRID_CELLS, 1)


def test_a_solution_that_is_to_be_graded_is_kept_whole():
    solution = "UD" * 2 * MEGABYTE
    export = written([BOARD | {"answer": len(solution), "solution": solution}], "jsonl")
    assert read(export, _graded=("solution",)).rows[0].extra["exported_solution"] == solution


@pytest.mark.parametrize("to", ["jsonl", "csv"])
def test_a_solution_too_long_to_grade_is_refused_and_not_scored(to, monkeypatch):
    monkeypatch.setattr(exports, "MAX_LINE_BYTES", MEGABYTE)
    export = written([BOARD | {"solution": "UD" * MEGABYTE}], to)
    with pytest.raises(InputError, match="--to parquet"):
        read(export, _graded=("solution",))


@pytest.mark.parametrize("to", ["jsonl", "csv"])
def test_a_solution_without_end_is_refused_in_bounded_memory(to):
    start = written([BOARD | {"solution": "UUUU"}], to).decode().partition("UUUU")[0]
    _, message, peak = watched(Stream(start, "U" * MEGABYTE))
    assert "limit" in message
    assert peak < 16 * MEGABYTE
