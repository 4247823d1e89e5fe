"""The user's numbers and names come out as they went in."""

import csv
import io
import json
from dataclasses import replace
from decimal import Decimal

import pyarrow.parquet as pq
import pytest

from puzzlemill.api.result import results_in
from puzzlemill.formats.claims.columns import ClaimColumns
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.formats.input import ReadOptions, read_objects
from puzzlemill.formats.output import Layout, WriteOptions, render
from tests.check.running import FIVE, run, write
from tests.writing.pages import BOARD, pages_of

LONG = "0.12345678901234567890123"
VALUES = [LONG, "999999999999999999.0", "1e999", "1e-999", f'[{LONG},{2**70},{{"é":1.5}}]']


def exactly(text):
    return json.loads(text, parse_float=Decimal)


def page_with(*values):
    [page] = pages_of([BOARD] * len(values))
    page.extra = [f'{{"x":{value}}}' for value in values]
    return page


def export(page, to):
    return b"".join(render([page], WriteOptions(to), Layout({"x": set()}), print))


@pytest.mark.parametrize("value", VALUES)
def test_no_writer_rounds(value):
    page = page_with("0.5", value)
    rows = csv.DictReader(io.StringIO(export(page, "csv").decode()))
    assert [row["x"] for row in rows] == ["0.5", value]
    assert exactly(export(page, "json"))[1]["extra"]["x"] == exactly(value)
    cells = pq.read_table(io.BytesIO(export(page, "parquet")))["x"].to_pylist()
    assert list(map(exactly, cells)) == [0.5, exactly(value)]


def test_a_result_has_floats_that_print_every_digit():
    results = list(results_in(page_with("0.1", "1.10", LONG, 2**70), Layout()))
    found = [result.to_dict()["extra"]["x"] for result in results]
    assert found == [0.1, 1.1, float(LONG), 2**70]
    assert (str(found[2]), repr(found[2])) == (LONG, LONG)
    assert json.loads(json.dumps(results[2].to_dict()))["extra"] == {"x": float(LONG)}


@pytest.mark.parametrize(
    ("cell", "claimed"),
    [
        ("5.0", 5),
        ("5.00000000000000000001", str),
        ("1.2345678901234568e17", str),
        ("1e18", 10**18),
        ('"\N{MINUS SIGN}1"', -1),
    ],
)
def test_a_claim_is_read_exactly_or_not_at_all(cell, claimed):
    [records] = read_objects([FIVE], ReadOptions(), print)
    columns = ClaimColumns(CheckOptions("x"), ["x"])
    [claim] = columns.claims(replace(records, extra=[f'{{"x":{cell}}}']))
    assert claimed in (claim["answer"], type(claim["answer"]))


def test_a_lone_surrogate_in_a_name(database_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fields = {"\ud800": 1, "\\ud800": 2, "in": {"\udc00": "\udc00"}}
    write("a.jsonl", json.dumps({"board": FIVE, **fields}))
    assert run("solve a.jsonl --to jsonl").rows[0]["extra"] == fields
    run("results -o a.parquet")
    expected = [("\\ud800_", "1"), ("\\ud800", "2"), ("in", '{"\\udc00":"\\udc00"}')]
    [typed] = pq.read_table("a.parquet").to_pylist()
    [texts] = csv.DictReader(io.StringIO(run("results --to csv").stdout))
    for row in (typed, texts):
        assert [(name, str(cell)) for name, cell in row.items()][-3:] == expected
