"""Data frames in and out, with the real libraries."""

import datetime
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import puzzlemill
from tests.check.running import FIVE, ONE, UNSOLVABLE, run

TABLE = pa.table(
    {
        "id": ["a", "b", "c"],
        "board": [FIVE, ONE, UNSOLVABLE],
        "cost": pa.array([5, 2, -1], pa.int16()),
        "weight": pa.array([0.5, None, 0.1], pa.float32()),
        "day": [datetime.date(2024, 2, 29)] * 3,
        "price": [Decimal("1.10"), Decimal("2.25"), None],
        "tags": [["x"], [], None],
    }
)
OWN = TABLE.column_names[2:]


@pytest.fixture
def mill():
    with puzzlemill.connect() as connected:
        yield connected


@pytest.mark.parametrize(
    "frame_of",
    [
        pa.table,
        pa.Table.to_reader,
        pl.DataFrame,
        duckdb.from_arrow,
        lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    ],
    ids=["arrow", "reader", "polars", "duckdb", "pandas"],
)
def test_a_frame_comes_back_with_its_values_and_types(mill, frame_of):
    back = pa.table(mill.check(frame_of(TABLE), answer_column="cost"))
    assert back["verdict"].to_pylist() == ["right", "wrong", "right"]
    assert back["source"].to_pylist() == ["frame:1", "frame:2", "frame:3"]
    assert back.select(["id", *OWN]).to_pydict() == TABLE.select(["id", *OWN]).to_pydict()
    assert back.select(OWN[:-1]).schema.types == TABLE.select(OWN[:-1]).schema.types


def test_each_library_reads_a_batch_as_it_reads_the_export(mill, tmp_path):
    frame = pl.DataFrame(TABLE).with_columns(split=pl.lit("test").cast(pl.Categorical))
    batch = mill.submit(frame)
    assert duckdb.sql("SELECT sum(answer), sum(cost) FROM batch").fetchall() == [(6, 6)]
    run(f"results -o {tmp_path}/a.parquet")
    assert pa.table(batch).to_pydict() == pq.read_table(tmp_path / "a.parquet").to_pydict()
    assert pl.DataFrame(batch).select(*OWN, "split").schema == frame.select(*OWN, "split").schema
    assert pa.table(batch).to_pandas()["cost"].dtype == np.int16


def test_pandas_may_hold_what_arrow_cannot(mill):
    boards = [np.array([[4, 1, 2], [5, 0, 3]]), np.array([[1, 2, 3], [4, 0, 5]])]
    for source in (
        pd.DataFrame({"board": boards, "note": [1, "two"]}),
        pd.DataFrame({"board": [board.tolist() for board in boards]}),
        pd.Series([FIVE, ONE]),
        pl.Series([FIVE, ONE]),
    ):
        assert pa.table(mill.submit(source))["answer"].to_pylist() == [5, 1]


@pytest.mark.parametrize(
    "frame", [TABLE.slice(0, 0), TABLE.select(["cost"]), pl.DataFrame(TABLE).lazy()]
)
def test_a_frame_without_puzzles_is_refused(mill, frame):
    with pytest.raises(puzzlemill.InputError):
        mill.submit(frame)
    assert mill.batches() == []


def test_a_part_never_passes_for_the_whole(mill):
    batch = mill.submit(TABLE)
    batch.cancel()
    with pytest.raises(puzzlemill.PuzzlemillError, match="would lack rows"):
        pa.table(batch)
