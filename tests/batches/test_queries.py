"""Filters, orders and plain SQL, each against the same thing done in Python."""

import json
import re

import psycopg
import pytest
from sqlalchemy import event, text

import puzzlemill
from puzzlemill.models.results.fields import FIELDS
from tests.batches.samples import MIXED, endless, small_boards
from tests.support import ROOT

FILTERS = [
    ({"status": "invalid"}, lambda r: r.status == "invalid"),
    ({"status": ["invalid", "unsolvable"]}, lambda r: r.status in ("invalid", "unsolvable")),
    ({"kind": "maze"}, lambda r: r.kind == "maze"),
    ({"id": "a"}, lambda r: r.id == "a"),
    ({"id": "x" * 5000}, lambda r: r.position == 8),
    ({"min_answer": 5, "max_answer": 9}, lambda r: 5 <= (r.answer or 0) <= 9),
    ({"max_answer": 0}, lambda r: r.answer == 0),
    ({"unproven": True}, lambda r: r.optimal is False),
    ({"puzzle": "[[1, 5, 2], [4, 3, 0]]"}, lambda r: r.puzzle == "1 5 2/4 3 0"),
    ({"puzzle": "S..X/.X../...D"}, lambda r: r.time == 9),
]


@pytest.fixture
def batch(mill):
    batch = mill.submit([*MIXED, endless(), *small_boards(50)], time_limit=0)
    batch.wait()
    return batch


def test_filters(batch):
    everything = list(batch.results())
    for filters, wanted in FILTERS:
        expected = list(filter(wanted, everything))
        assert expected, filters
        assert list(batch.results(**filters)) == expected
        assert list(batch.results(**filters, descending=True, limit=3)) == expected[::-1][:3]
    for id in ("x" * 4999, "a' OR '1'='1", "%", "\0"):
        assert list(batch.results(id=id)) == []


def test_sorting_puts_nulls_last_and_ties_in_input_order(batch):
    everything = list(batch.results())
    for field in FIELDS:
        assert len(list(batch.results(sort=field))) == len(everything)
    for field in ("answer", "status", "optimal", "time"):
        known = [result for result in everything if getattr(result, field) is not None]
        unknown = [result for result in everything if result not in known]
        for descending in (False, True):
            expected = sorted(known, key=lambda r: getattr(r, field), reverse=descending) + unknown
            assert list(batch.results(sort=field, descending=descending)) == expected


def test_the_view_holds_what_the_api_gives(mill, batch):
    with mill._database.read() as connection:
        rows = connection.execute(text(f"SELECT {','.join(FIELDS)} FROM results ORDER BY position"))
        seen = [{**row, "extra": json.loads(row["extra"])} for row in rows.mappings()]
    assert seen == [result.to_dict() for result in batch.results()]


def test_every_batch_at_once(mill, batch):
    other = mill.submit(MIXED[:2], name="other")
    other.wait()
    found = [(result.batch, result.position) for result in mill.results(id="a")]
    assert found == [(batch.id, 1), (batch.id, 3), (other.id, 1)]
    assert mill.batch().id == mill.batch("other").id == mill.batch(str(other.id)).id == other.id


def test_an_id_is_found_in_any_block_of_positions(mill):
    batch = mill.submit({"id": n % 70_000, "board": "1 2/0 3"} for n in range(70_002))
    batch.wait()
    assert [result.position for result in batch.results(id=1)] == [2, 70_002]


def test_sqlite_finds_an_id_without_a_scan(tmp_path):
    thousands_of_steps = []

    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: thousands_of_steps.append(1), 1000)

    with puzzlemill.connect(f"sqlite:///{tmp_path}/ids.db") as mill:
        batch = mill.submit({"id": n, "board": "1 2/0 3"} for n in range(20_000))
        batch.wait()
        event.listen(mill._database._engine, "checkout", count_steps)
        assert [result.position for result in batch.results(id=19_999)] == [20_000]
    assert len(thousands_of_steps) < 10


@pytest.mark.parametrize(
    "filters", [{"status": "won"}, {"sort": "1; --"}, {"limit": -1}, {"min_answer": 2**70}]
)
def test_a_bad_filter_is_refused(filters):
    with puzzlemill.connect() as mill, pytest.raises(puzzlemill.InputError, match="--"):
        mill.results(**filters)


def test_what_is_not_there(mill, batch):
    for find in (lambda: mill.batch(99), lambda: mill.batch("9" * 40), lambda: batch.result(99)):
        with pytest.raises(puzzlemill.NotFound):
            find()


def test_the_manuals_way_to_a_users_field_takes_any_text(postgres_url, tmp_path):
    levels = ["a\0b", "\\u0000", "\\\0", "\U0001f600"]
    lines = [json.dumps({"board": "1 2/0 3", "level": x, "y": "\udc00\ud800"}) for x in levels]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    [query] = re.findall(r"```postgresql\n(.*?)```", (ROOT / "docs/schema.md").read_text(), re.S)
    with puzzlemill.connect() as mill, psycopg.connect(postgres_url) as connection:
        mill.submit(tmp_path / "in.jsonl").wait()
        found = [level for _, level in sorted(connection.execute(query))]
    assert found == [level.replace("\0", "\ufffd") for level in levels]
