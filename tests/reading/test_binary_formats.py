"""Parquet, xlsx and npy."""

import datetime
import io
import re
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pytest

from puzzlemill.errors import InputError
from puzzlemill.solvers.sliding.kind import GOAL
from tests.reading.files import edited, npy, parquet, with_shared_strings, xlsx
from tests.reading.support import BIG, INVALID, SMALL, A, B, C, nested, read, tiles
from tests.support import ROOT


@pytest.mark.parametrize(
    "columns",
    [
        {"board": [A, C]},
        {"state": [tiles(A), tiles(C)]},
        {"tiles": [nested(A), nested(C)]},
        {"init": [123405786, 13425786]},
        {"start": pa.array([tiles(A), tiles(C)], pa.list_(pa.float32(), 9))},
        {"level": pa.array([A, C]).dictionary_encode()},
        {f"t{at}": [tiles(A)[at], tiles(C)[at]] for at in range(9)},
    ],
)
def test_parquet(columns):
    got = read(parquet(id=[7, None], **columns))
    assert (got.puzzles, got.column("id"), got.column("line")) == ([A, C], ["7", None], [1, 2])


def test_parquet_types_become_json():
    data = parquet(
        board=[A],
        day=[datetime.date(2024, 2, 29)],
        moment=pa.array([1], pa.timestamp("ns")),
        score=[float("nan")],
        meta=[{"moves": [1, 2]}],
    )
    assert read(data).rows[0].extra == {
        "day": "2024-02-29",
        "moment": "1970-01-01 00:00:00.000000001",
        "score": None,
        "meta": {"moves": [1, 2]},
    }


def test_xlsx_as_people_lay_it_out():
    rows = [
        ["My levels"],
        [],
        [None, "ID", "Board", "par"],
        [None, 1, A, 2.5],
        [],
        [None, 2, 13425786],
    ]
    got = read(xlsx(notes=[["Read me"], ["first"]], easy=rows, hard=[["board"], [BIG]]), "a.xlsx")
    assert got.puzzles == [A, C, BIG]
    assert [row[1:5] for row in got.rows] == [
        ("a.xlsx", 4, "1", {"par": 2.5}),
        ("a.xlsx", 6, "2", {"par": None}),
        ("a.xlsx/hard", 2, None, {}),
    ]
    assert "skipped the sheet 'notes'" in got.said


@pytest.mark.parametrize(
    "rows",
    [
        [[A], [B]],
        [tiles(A), tiles(B)],
        [[f"t{at}" for at in range(9)], tiles(A), tiles(B)],
        [*nested(A), [], *nested(B)],
    ],
)
def test_xlsx_layouts(rows):
    assert read(xlsx(sheet=rows)).puzzles == [A, B]


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (np.array([nested(A), nested(B)], np.uint8), [A, B]),
        (np.asfortranarray([nested(A), nested(B)]), [A, B]),
        (np.array([tiles(A), tiles(B)], ">i2"), [A, B]),
        (np.array([tiles(A), tiles(B)], float), [A, B]),
        (np.array([tiles(A)]), [A]),
        (np.array(nested(BIG)), [BIG]),
        (np.array(nested(SMALL)), [SMALL]),
        (np.array(tiles(A)), [A]),
        (np.array([A, B]), [A, B]),
        (np.array([A, B], "S"), [A, B]),
        (np.array([123405786, 13425786]), [A, C]),
        (np.array([(1, tiles(A))], [("id", int), ("board", int, 9)]), [A]),
        (np.array([nested(A), np.ones((3, 3))]), [A, INVALID]),
    ],
)
def test_npy(array, expected):
    assert read(npy(array)).puzzles == expected


def test_a_pickle_is_never_opened():
    with pytest.raises(InputError, match="pickled"):
        read(npy(np.array([A, None], object)))


@pytest.mark.parametrize(
    "make",
    [lambda: parquet(board=[A]), lambda: xlsx(sheet=[[A]]), lambda: npy(np.array([tiles(A)]))],
)
def test_a_file_that_is_cut_short_says_so(make):
    with pytest.raises(InputError, match=r"damaged|cut short"):
        read(make()[:-20])


def test_a_missing_extra_is_named(monkeypatch):
    files = {"parquet": parquet(board=[A]), "xlsx": xlsx(sheet=[[A]])}
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    for extra, data in files.items():
        with pytest.raises(InputError, match=rf"puzzlemill\[{extra}\]"):
            read(data)


@pytest.mark.parametrize(
    "columns",
    [
        {"board": A, "goal": "=Z1"},
        {"board": "=Z1"},
        {"board": "4 1 2 5 0 3", "size": "=Z1"},
        {"board": A, "kind": "=Z1"},
        {"grid": "S.D/", "time": "=Z1"},
        {"grid": "S.D/", "revisit": "=Z1"},
        {f"t{at}": tile or "=Z1" for at, tile in enumerate(tiles(A))},
    ],
)
@pytest.mark.parametrize("stored", ["", "<v></v>", "<v>0</v>"])
def test_a_formula_without_a_value_is_no_empty_cell(columns, stored):
    book = xlsx(sheet=[["id", *columns], ["a", *columns.values()]])
    (row,) = read(edited(book, (_formula(), f"<f>Z1</f>{stored}")), time=2).rows
    assert (row.puzzle.valid, row.id) == (False, "a")
    assert "the formula '=Z1'" in row.message


def test_a_formula_with_a_value_or_in_a_field_of_the_users():
    book = xlsx(sheet=[["board", "goal", "time"], [A, "=Z1", "=Z2"]])
    saved_by_excel = ('fullCalcOnLoad="1"', ""), ('r="B2"', 'r="B2" t="str"')
    for stored, goal in [("snail", "snail"), ("", "blank-last")]:
        got = read(edited(book, (_formula(), f"<f>Z1</f><v>{stored}</v>"), *saved_by_excel))
        assert (GOAL.of(got.rows[0].puzzle.rules), got.rows[0].extra) == (goal, {"time": None})
        assert "never calculated" in got.said


def _formula():
    """As openpyxl writes it, which depends on the XML library that it finds."""
    with zipfile.ZipFile(io.BytesIO(xlsx(sheet=[["=Z1"]]))) as book:
        return re.search("<f>.*(?=</c>)", book.read("xl/worksheets/sheet1.xml").decode())[0]


@pytest.mark.parametrize("shared", [False, True])
def test_escaped_characters_in_a_workbook(shared):
    note = "a_x000D_b _x005F_x000D_ x005F_ _xD83D__xDE00_"
    rows = [["board", "note"], [A.replace("/", "_x000D_\n"), note]]
    book = xlsx(sheet=rows)
    (row,) = read(with_shared_strings(book) if shared else book).rows
    assert (row.puzzle.text, row.extra) == (A, {"note": "a\rb _x000D_ x005F_ \U0001f600"})


def test_strict_ooxml():
    book = xlsx(sheet=[["board", "day"], [A, datetime.datetime(2024, 2, 29)]])
    strict = [
        (f"http://schemas.openxmlformats.org/{part}/2006/", f"http://purl.oclc.org/ooxml/{part}/")
        for part in ("spreadsheetml", "officeDocument")
    ]
    (row,) = read(edited(with_shared_strings(book), *strict)).rows
    assert (row.puzzle.text, row.extra) == (A, {"day": "2024-02-29T00:00:00"})


def test_nanoseconds_at_any_depth():
    moment, text = pa.timestamp("ns"), "1970-01-01 00:00:00.000000001"
    data = parquet(
        board=[A],
        listed=pa.array([[[1]]], pa.list_(pa.list_(moment, 1))),
        named=pa.array([{"at": 1, "n": 2}], pa.struct([("at", moment), ("n", pa.int8())])),
        mapped=pa.array([[("a", 1)]], pa.map_(pa.string(), moment)),
        spans=pa.array([[1]], pa.list_(pa.duration("ns"))),
    )
    assert read(data).rows[0].extra == {
        "listed": [[text]],
        "named": {"at": text, "n": 2},
        "mapped": [["a", text]],
        "spans": ["1"],
    }


@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
def test_field_names_in_a_version_3_npy_header():
    array = np.array([(A, 1)], [("board", "U20"), ("难度é", int)])
    assert read(npy(array)).rows[0].extra == {"难度é": 1}


def test_parquet_is_read_without_pandas():
    data = parquet(
        board=[A],
        moment=pa.array([1000], pa.timestamp("ns")),
        span=pa.array([10**9], pa.duration("ns")),
        note=["x"],
    )
    extra = {"moment": "1970-01-01T00:00:00.000001", "span": "0:00:01", "note": "x"}
    assert read(data).rows[0].extra == extra
    code = """
import sys
from tests.reading.support import read
assert read(sys.stdin.buffer.read()).rows and "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], input=data, cwd=ROOT, check=True)
