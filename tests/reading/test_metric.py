"""A record's field `metric`, which is a rule with some values and the user's own with any."""

import json

import pytest

from puzzlemill.solvers.sliding.kind import METRIC
from tests.reading.both_paths import both_ways
from tests.reading.support import A, read, read_python


def metrics(reading):
    return [METRIC.of(row.puzzle.rules) for row in reading.rows]


@pytest.mark.parametrize(
    ("value", "metric"),
    [("multi", "multi"), ("MTM", "multi"), ("single", "single"), ("stm", "single")],
)
def test_a_metric_is_used_and_stays_the_users(value, metric):
    reading = read_python([{"board": A, "metric": value}])
    assert (metrics(reading), reading.column("extra")) == ([metric], [{"metric": value}])
    assert "the metric is taken from the field `metric`" in reading.said


@pytest.mark.parametrize("value", ["manhattan", 0.5, "", None, ["multi"], True])
def test_any_other_value_is_only_the_users(value):
    reading = read_python([{"board": A, "metric": value}])
    assert (metrics(reading), reading.column("extra")) == (["single"], [{"metric": value}])
    assert not reading.notes


@pytest.mark.parametrize(("field", "option"), [("multi", "single"), ("stm", "multi")])
def test_an_option_wins(field, option):
    reading = read_python([{"board": A, "metric": field}], metric=option)
    assert (metrics(reading), reading.column("extra")) == ([option], [{"metric": field}])
    assert "--metric is used in place of the field" in reading.said


def test_on_a_grid_it_is_only_the_users():
    reading = read_python([{"grid": "#./..", "metric": "multi"}])
    assert (reading.rows[0].puzzle.rules, reading.rows[0].extra) == ("", {"metric": "multi"})
    assert not reading.notes


@pytest.mark.parametrize(
    ("value", "metric", "extra"),
    [("mtm", "multi", {"metric": "mtm"}), ("single", "single", {}), ("accuracy", "single", {})],
)
def test_it_may_stand_at_the_top_of_a_document(value, metric, extra):
    reading = read(json.dumps({"metric": value, "levels": [A]}))
    assert (metrics(reading), reading.column("extra")) == ([metric], [extra])


def test_many_records_are_read_at_once_each_with_its_own():
    values = ["multi", "stm", "cost", ""] * 50
    content = "board,metric\n" + "".join(f"{A},{value}\n" for value in values)
    reading, at_once = both_ways(lambda: read(content))
    assert at_once == 200
    assert metrics(reading) == ["multi", "single", "single", "single"] * 50
    assert [extra["metric"] for extra in reading.column("extra")] == values


def test_lengths_under_multi_hint_at_no_goal():
    record = {"board": "1 0 2/3 4 5/6 7 8", "depth": 1}
    assert "the numbers in 'depth' fit" in read_python([record]).said
    assert "the numbers in" not in read_python([record], metric="multi").said
