import csv
import io
import itertools
import json
import subprocess
import sys
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from puzzlemill.formats.output import FORMATS, Layout, WriteOptions, render
from tests.writing.pages import BOARD, NO_ANSWER, UNSOLVABLE, pages_of, written

MIRRORS = {**BOARD, "kind": "mirrors", "puzzle": ".#/.#", "answer": 2, "solution": "1,2 2,2"}
MAZE = {**BOARD, "kind": "maze", "puzzle": "SD/", "time": 1, "revisit": True, "solution": "R"}
UNPROVEN = {**BOARD, "optimal": False, "lower_bound": 3, "source": "hard.txt:7"}


def with_values(values):
    return [{**BOARD, "extra": {"mine": value}} for value in values]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-1+cmd|' /C calc'!A0", "'-1+cmd|' /C calc'!A0"),
        ("\t=1", "'\t=1"),
        (" =1", "' =1"),
        ("'=1", "''=1"),
        ("'tis", "'tis"),
        ("-1\n", "'-1\n"),
        ("-1", "-1"),
        ("+2.5e-3", "+2.5e-3"),
        (-1, "-1"),
        (2**70, str(2**70)),
        ("\ud800", "\\ud800"),
    ],
)
def test_csv_text_never_runs(value, cell):
    text = written(with_values([value]), "csv").decode()
    assert next(csv.DictReader(io.StringIO(text, newline="")))["mine"] == cell


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([None, 1], pa.int64()),
        ([1, 2.5], pa.float64()),
        ([1, 2**64 - 1], pa.uint64()),
        ([True, None], pa.bool_()),
        (["007", None], pa.string()),
        ([[], [3, 6], None], pa.list_(pa.int64())),
        ([[[1, 2]], [[3, 4], []]], pa.list_(pa.list_(pa.int64()))),
        ([["up"], []], pa.list_(pa.string())),
    ],
)
def test_parquet_types_hold_whichever_page_settles_them(values, expected):
    column = pq.read_table(io.BytesIO(written(with_values(values), "parquet", size=1)))["mine"]
    assert (column.type, column.to_pylist()) == (expected, values)


@pytest.mark.parametrize(
    "values", [[1, "1"], [True, 1], [[1], ["a"]], [{"a": 1}], [2**70], [0.5, 2**60 + 1]]
)
def test_parquet_keeps_irregular_values_as_json(values):
    column = pq.read_table(io.BytesIO(written(with_values(values), "parquet", size=1)))["mine"]
    assert column.to_pylist() == [json.dumps(value, separators=(",", ":")) for value in values]


def test_parquet_of_many_row_groups_keeps_its_order():
    results = [{**BOARD, "position": n, "solution": "LR" * 50_000} for n in range(300)]
    file = pq.ParquetFile(io.BytesIO(written(results, "parquet", size=10)))
    assert file.num_row_groups > 2
    assert file.read()["position"].to_pylist() == list(range(300))


def test_judge_lines_of_every_kind_and_status():
    failures = [{**result, **NO_ANSWER, "status": "unsolvable"} for result in (MIRRORS, MAZE)]
    results = [BOARD, UNSOLVABLE, MIRRORS, MAZE, *failures]
    results += [{**MAZE, "revisit": False}, {**failures[1], "revisit": False}]
    results += [{**UNSOLVABLE, "status": status} for status in ("invalid", "undecided", "failed")]
    assert written(results, "judge").decode().splitlines() == [
        *["5", "-1", "2", "Get it!", "-1", "Change it!", "YES", "NO"],
        *["invalid", "undecided", "failed"],
    ]


@pytest.mark.parametrize("size", [1, 10])
@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        ("poj1077", "lurrd\nunsolvable\n"),
        ("uva652", "lurrd\n\nunsolvable\n"),
        ("uva10181", "LURRD\nThis puzzle is not solvable.\n"),
        ("princeton", "Minimum number of moves = 5\nNo solution possible\n"),
    ],
)
def test_wordings(wording, expected, size):
    assert written([BOARD, UNSOLVABLE], "judge", wording=wording, size=size).decode() == expected


def test_judge_warns_once_of_unproven_answers():
    notes = []
    written([BOARD, UNSOLVABLE], "judge", notes=notes)
    assert notes == []
    assert written([BOARD, UNPROVEN, UNPROVEN], "judge", notes=notes, size=1) == b"5\n5\n5\n"
    [note] = notes
    assert "2 answers are not proven optimal" in note
    assert "hard.txt:7" in note


@pytest.mark.parametrize(("moves", "expected"), [("tile", "RDLLU"), ("numbers", "5 4 1 2 3")])
def test_moves_change_boards_alone(moves, expected):
    results = json.loads(written([BOARD, UNSOLVABLE, MIRRORS, MAZE], "json", moves=moves))
    assert [result["solution"] for result in results] == [expected, None, "1,2 2,2", "R"]


def test_table_reads_no_further_than_it_shows():
    endless = itertools.cycle(pages_of([BOARD] * 7))
    layout = Layout(total=1_000_000, more="puzzlemill results 1 -o all.csv")
    lines = b"".join(render(endless, WriteOptions(), layout, print)).decode().splitlines()
    assert len(lines) == 42
    assert "1,000,000" in lines[-1]
    assert lines[-1].endswith(layout.more)


def test_table_tells_proven_from_unproven():
    _, proven, unproven = written([BOARD, UNPROVEN], "table").decode().splitlines()
    assert "not proven" not in proven
    assert "5 (not proven, at least 3)" in unproven


def test_table_shows_control_characters_as_text():
    text = written([{**BOARD, "id": "a\x1b[2J\n\u202eb"}], "table").decode()
    assert "a\\x1b[2J\\n\\u202eb" in text
    assert len(text.splitlines()) == 2


@pytest.mark.parametrize("to", ["jsonl", "csv", "parquet", "table"])
def test_huge_values(to):
    huge = {**MAZE, "puzzle": ("." * 4999 + "/") * 5000, "solution": "RD" * 2_000_000}
    data = written([BOARD, huge], to)
    if to == "table":
        assert len(data) < 1000
    elif to == "parquet":
        assert pq.read_table(io.BytesIO(data))["puzzle"][1].as_py() == huge["puzzle"]
    else:
        assert huge["puzzle"].encode() in data
        assert huge["solution"].encode() in data


@pytest.mark.parametrize("to", ["json", "jsonl", "csv", "judge"])
def test_memory_does_not_grow_with_the_batch(to):
    [page] = pages_of([{**BOARD, "position": n, "extra": {"n": n}} for n in range(300)])

    def peak(pages):
        tracemalloc.start()
        for _ in render([page] * pages, WriteOptions(to), Layout({"n": {"int"}}), print):
            pass
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)
    assert peak(40) < 1.3 * peak(4) + 4096  # Python keeps a few freed objects for reuse


def test_writers_load_nothing_heavy():
    modules = [f"puzzlemill.formats.output.{format.module}" for format in FORMATS.values()]
    script = f"""
import sys, puzzlemill.cli.output
assert not {{"numpy", "pyarrow", "sqlalchemy", "numba"}} & set(sys.modules)
import {", ".join(modules)}
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
