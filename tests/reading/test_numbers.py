"""A number is read exactly or refused."""

import json
from decimal import Decimal

import numpy as np
import pytest

from puzzlemill.solvers.maze.kind import TIME
from tests.reading.both_paths import both_ways
from tests.reading.files import edited, npy, parquet, xlsx
from tests.reading.support import INVALID, A, nested, read, read_python

LONG = ["0.1234567890123456789012", "9007199254740993.0", "1e999", "1e-999", str(10**40 + 1)]
FORMS = {
    "lines": lambda records: "\n".join([*records, ""]),
    "array": lambda records: f"[{','.join(records)}]",
    "wrapper": lambda records: f'{{"levels": [{",".join(records)}]}}',
}


def among_others(form, record, other):
    """The one record, read in bulk and one by one, among 99 like the other."""
    text = FORMS[form]([other] * 20 + [record] + [other] * 79)
    got, in_bulk = both_ways(lambda: read(text, "set.json" if form != "lines" else "set"))
    assert in_bulk >= 99
    return got


def exact_extras(reading):
    extras = [extra for block in reading.blocks for extra in block.extra]
    return [json.loads(extra, parse_float=Decimal) for extra in extras]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("999999999999999999.0", 10**18 - 1),
        ("9007199254740993.0", 2**53 + 1),
        ("1e18", 10**18),
        ("3.0000000000000000001", None),
        ("1000000000000000001.0", None),
        ("9.99999999999999999e17", None),
        ("1e-999", None),
        ("1e999", None),
        ("Infinity", None),
    ],
)
def test_a_time(form, written, time):
    text = FORMS[form]([f'{{"grid": "S.D/", "time": {written}}}'])
    for got in (read(text, time=2), read(f"grid,time\nS.D/,{written}", time=2)):
        puzzle = got.rows[0].puzzle
        assert (TIME.of(puzzle.rules) if puzzle.valid else None) == time


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("written", ["1.10", "1e3", "1.5", "100.0", *LONG])
def test_an_id_keeps_its_spelling(form, written):
    record = f'{{"id": %s, "board": "{A}", "x": null}}'
    assert among_others(form, record % written, record % 7).rows[20].id == written


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("written", LONG)
def test_a_field_keeps_its_value(form, written):
    record = f'{{"board": "{A}", "x": [%s, 1.50], "y": %s}}'
    text = FORMS[form]([record % (0.1 + 0.2, 1)] * 99 + [record % (written, 10**30)])
    got, _ = both_ways(lambda: read(text, "set.json" if form != "lines" else "set"))
    assert exact_extras(got)[99] == {"x": [Decimal(written), 1.5], "y": 10**30}
    assert exact_extras(got)[0]["x"][0] == Decimal("0.30000000000000004")


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("tile", ["1e-999", "0.00000000000000000001", "Infinity"])
def test_what_is_nearly_a_tile_is_none(form, tile):
    record = '{"board": [[1.0, 2.0], [3.0, %s]], "x": null}'
    other = '{"board": [[1, 2], [3, 0]], "x": null}'
    assert among_others(form, record % tile, other).puzzles[20] == INVALID
    assert read("[[1.00000000000000001, 2], [3, 0]]").puzzles == [INVALID]


@pytest.mark.parametrize("time", [2.0**53, float(2**53 + 2), 123456789012345678.0, float("inf")])
def test_a_float_that_may_have_lost_digits_is_no_time(time):
    assert read_python([{"grid": "S.D/", "time": time}], time=2).puzzles == [INVALID]
    assert read(parquet(grid=["S.D/"], time=[time]), time=2).puzzles == [INVALID]


def test_decimals_and_long_doubles():
    assert read(parquet(board=[A], id=[Decimal("1.10")])).column("id") == ["1.10"]
    assert read_python([{"board": A, "id": Decimal("1.10")}]).column("id") == ["1.10"]
    assert read(npy(np.array(nested(A), np.longdouble))).puzzles == [A]


def test_a_long_number_in_a_workbook():
    book = xlsx(sheet=[["grid", "time", "x", "y"], ["S.D/", 111, 222, 333]])
    stored = {">111<": "999999999999999999.0", ">222<": LONG[0], ">333<": "1.1000000000000001"}
    got = read(edited(book, *((old, f">{new}<") for old, new in stored.items())))
    assert TIME.of(got.rows[0].puzzle.rules) == 10**18 - 1
    assert exact_extras(got) == [{"x": Decimal(LONG[0]), "y": Decimal("1.1")}]
