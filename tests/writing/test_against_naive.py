"""The writers work by columns. They must agree with ones that take a value at a time."""

import csv
import io
import json
import re

import pyarrow.parquet as pq
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from puzzlemill.formats.output.comma_separated import guarded, unguarded
from puzzlemill.models.results.fields import CHECK_FIELDS, FIELDS
from tests.writing.pages import BOARD, written

unshrunk = settings(phases=[Phase.generate])  # shrinking a batch takes minutes

AWKWARD = [*"=+-@'\",\n\r\t\\ 1e.é盤＝\x1b", "null", '",\n  "', "{}", "%s"]
texts = st.lists(st.sampled_from(AWKWARD), max_size=4).map("".join)
numbers = st.integers(0, 10**18)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from([-1.5, 2.0]) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
names = st.sampled_from(["a", "=b", "c,d", "status", "extra.status", "extra", "verdict", ""])
FIELD_VALUES = {
    **{key: st.none() | texts for key in BOARD},
    **{key: st.none() | numbers for key in ["batch", "time", "answer", "lower_bound"]},
    **{key: st.none() | st.booleans() for key in ["revisit", "optimal"]},
    "position": numbers,
    "duplicate_of": st.none() | numbers,
    "extra": st.dictionaries(names, values, max_size=3),
}


@st.composite
def batches(draw):
    """A few columns vary, and the rest are constant."""
    varying = draw(st.sets(st.sampled_from([*BOARD, *["extra"] * 8]), max_size=5))
    first = draw(st.fixed_dictionaries(FIELD_VALUES))
    changes = st.fixed_dictionaries({key: FIELD_VALUES[key] for key in sorted(varying)})
    return [{**first, **change} for change in draw(st.lists(changes, max_size=7))]


def keys(checked):
    return FIELDS + CHECK_FIELDS if checked else FIELDS


def flattened(results, checked):
    ours = [key for key in keys(checked) if key != "extra"]
    users = list(dict.fromkeys(name for result in results for name in result["extra"]))
    clashing = [*keys(checked), "extra.status"]
    header = ours + [f"extra.{name}" if name in clashing else name for name in users]
    rows = [[r[key] for key in ours] + [r["extra"].get(name) for name in users] for r in results]
    return header, rows


def naive_cell(value):
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    is_number = re.fullmatch(r"[-+]?(1+\.?1*|\.1+)(e[-+]?1+)?", value)
    bare = value.lstrip("'")
    is_formula = bare.startswith(("\t", "\r")) or bare.lstrip().startswith(tuple("=+-@＝"))
    return f"'{value}" if is_formula and not is_number else value


@unshrunk
@given(batches(), st.integers(1, 8), st.booleans())
def test_json(results, size, checked):
    expected = [{key: result[key] for key in keys(checked)} for result in results]
    lines = written(results, "jsonl", size=size, checked=checked).split(b"\n")
    assert lines.pop() == b""
    assert json.dumps(list(map(json.loads, lines))) == json.dumps(expected)
    array = json.loads(written(results, "json", size=size, checked=checked))
    assert json.dumps(array) == json.dumps(expected)


@unshrunk
@given(batches(), st.integers(1, 8), st.booleans())
def test_csv(results, size, checked):
    header, rows = flattened(results, checked)
    data = written(results, "csv", size=size, checked=checked)
    cells = list(csv.reader(io.StringIO(data.decode(), newline=""), strict=True))
    assert cells == [list(map(naive_cell, row)) for row in [header, *rows]]
    assert data == written(results, "csv", checked=checked), "pages must not show"


@unshrunk
@given(batches(), st.integers(1, 8), st.booleans())
def test_parquet(results, size, checked):
    header, rows = flattened(results, checked)
    table = pq.read_table(io.BytesIO(written(results, "parquet", size=size, checked=checked)))
    assert table.column_names == header
    for index, field in enumerate(table.schema):
        column = table.column(index).to_pylist()
        if field.metadata:
            column = [text and json.loads(text) for text in column]
        assert column == [row[index] for row in rows]


@pytest.mark.parametrize("odd_one", [0, 1, 517, 999])
def test_one_odd_row_in_a_long_page(odd_one):
    results = [{**BOARD, "id": "plain"} for _ in range(1000)]
    results[odd_one]["id"] = '="odd"'
    ids = [json.loads(line)["id"] for line in written(results, "jsonl").splitlines()]
    assert ids == [result["id"] for result in results]
    rows = csv.DictReader(io.StringIO(written(results, "csv").decode()))
    assert [row["id"] for row in rows] == [naive_cell(result["id"]) for result in results]


@given(texts)
def test_the_guard_against_formulas_can_be_undone(text):
    assert unguarded(guarded(text)) == text
