"""One huge row, or a great many fields, cost only themselves."""

import csv
import io
import tracemalloc

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puzzlemill
from puzzlemill.api.selection import Selection
from puzzlemill.errors import InputError
from puzzlemill.formats.output import MOST_FIELDS
from puzzlemill.models import deletion
from puzzlemill.models.results import exports, spans
from puzzlemill.models.results.page import Query
from tests.check.running import FIVE, run, write_records
from tests.writing.pages import BOARD, written

NOTES = [0] * 300 + [200_000] + [0] * 300 + [5_000] * 60 + [0] * 20  # the size of each


@pytest.fixture
def batch(database_url, monkeypatch):
    monkeypatch.setattr(exports, "PAGE_ROWS", 256)
    monkeypatch.setattr(exports, "PAGE_BYTES", 100_000)
    with puzzlemill.connect() as mill:
        batch = mill.submit([{"board": FIVE, "note": "x" * size} for size in NOTES])
        batch.wait()
        yield batch


@pytest.mark.parametrize("query", [Query(), Query(descending=True), Query(limit=1000)])
def test_pages_are_sized_by_what_is_in_them(batch, query):
    pages = list(Selection(batch.backend, [batch.id]).pages(query))
    assert len(pages) < 12
    assert all(len(page) == 1 or sum(map(len, page.extra)) < 110_000 for page in pages)
    found = [pair for page in pages for pair in zip(page.position, page.extra, strict=True)]
    expected = [(at, f'{{"note":"{"x" * size}"}}') for at, size in enumerate(NOTES, 1)]
    assert found == sorted(expected, reverse=query.descending)


def test_so_are_the_records_for_a_check_and_the_slices_of_a_delete(batch, monkeypatch):
    blocks = [len(block) for block in Selection(batch.backend, [batch.id]).records()]
    assert len(blocks) < 12
    assert sum(blocks) == len(NOTES)
    monkeypatch.setattr(deletion, "ROWS_PER_SLICE", 256)
    monkeypatch.setattr(deletion, "BYTES_PER_SLICE", 100_000)
    deletion.hide(batch._database, batch.id)
    assert 6 <= len(list(iter(lambda: deletion.remove_slice(batch._database), False))) < 12
    assert exports.rows_at(batch._database, batch.id, range(len(NOTES) + 1)) == []


@given(st.lists(st.sampled_from([0, 0, 3, 9, 10, 500]), min_size=1, max_size=80))
def test_spans_cover_each_row_once_within_the_budget(sizes):
    wide = [(at, size) for at, size in enumerate(sizes) if size]
    parts = list(spans.split(spans.RowSpan(0, len(sizes) - 1), wide, 160))
    assert [at for a, b, _ in parts for at in range(a, b + 1)] == list(range(len(sizes)))
    assert all(a == b or held == sum(sizes[a : b + 1]) <= 160 for a, b, held in parts)


def with_own_fields(count):
    return [{**BOARD, "extra": {f"f{n}": n if n % 3 else f"t{n}"}} for n in range(count)]


def test_sparse_fields_land_in_their_own_cells():
    results = with_own_fields(700)
    results[650]["extra"]["f1"] = 0.5  # a late change of type
    table = pq.read_table(io.BytesIO(written(results, "parquet", size=300)))
    rows = csv.DictReader(io.StringIO(written(results, "csv", size=300).decode()))
    for result, typed, texts in zip(results, table.to_pylist(), rows, strict=True):
        assert {k: v for k, v in typed.items() if k[0] == "f" and v is not None} == result["extra"]
        filled = {k: v for k, v in texts.items() if k[0] == "f" and v}
        assert filled == {k: str(v) for k, v in result["extra"].items()}


@pytest.mark.parametrize("to", ["csv", "parquet"])
def test_memory_does_not_grow_with_rows_times_fields(to):
    written([BOARD], to)
    results = with_own_fields(2000)
    tracemalloc.start()
    written(results, to, size=2000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2000 * 2000  # a pointer for each cell would be twice this


@pytest.mark.parametrize("to", ["csv", "parquet"])
def test_the_limit_of_columns(to, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert MOST_FIELDS >= 16_384
    assert b"f16383" in written([{**BOARD, "extra": {f"f{n}": 1 for n in range(MOST_FIELDS)}}], to)
    halves = [range(start, MOST_FIELDS + 1, 2) for start in (0, 1)]
    write_records("a.jsonl", [{"board": FIVE, **{f"f{n}": 1 for n in half}} for half in halves])
    for command in ("solve a.jsonl", "solve a.jsonl --no-store", "check a.jsonl"):
        with pytest.raises(InputError, match="at most 16,384 columns"):
            run(f"{command} -o out.{to}")
    assert "No batch yet" in run("status").stdout
    assert len(run("solve a.jsonl --to jsonl").rows) == 2
    with pytest.raises(InputError, match="at most 16,384 columns"):
        run(f"results -o out.{to}")
    assert not (tmp_path / f"out.{to}").exists()
