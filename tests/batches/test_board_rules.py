"""The metric and unusual goals, on their way through the database and out again."""

import csv

import pyarrow as pa
import pytest

from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.worker.first_format import proof_key
from tests.check.running import run, write_records
from tests.faults.workload import sql
from tests.reading.files import xlsx
from tests.reading.support import SMALL, read, read_paths, read_python

ALIKE, ROWS, TOP = "2 1 1/2 0 1", "1 1 1/2 2 0", "1 ? ?/? ? ?"
GRID = {"grid": "#./#."}
VARIED = [
    {"board": ALIKE, "goal": ROWS},
    {"board": ALIKE, "goal": TOP},
    {"board": ALIKE, "goal": TOP, "metric": "mtm"},
    {"board": SMALL},
    {"board": SMALL, "metric": "multi"},
]
# Records, the option, and whether the batch has our column
BATCHES = {
    "varied": ([*VARIED, GRID | {"metric": "multi"}, {"board": ALIKE}], "", True),
    "option": ([GRID, {"board": SMALL}], "--metric multi", True),
    "both": ([{"board": SMALL, "metric": "cost"}], "--metric multi", True),
    "overruled": ([{"board": SMALL, "metric": "multi"}], "--metric single", True),
    "in capitals": ([{"board": SMALL, "Metric": "multi"}], "--metric single", True),
    "theirs": ([{"board": SMALL, "metric": "cost"}, GRID | {"metric": 3}], "", False),
    "the default": ([{"board": SMALL, "metric": "single"}], "", False),
}


@pytest.fixture(autouse=True)
def asked(monkeypatch, tmp_path):
    """The puzzles that reach a solver. None answers, since only the rules matter here."""
    seen = []

    def solve(puzzles, budget):
        seen.extend(puzzles[row] for row in range(len(puzzles)))
        return Answers.of(
            [Answer(Status.UNDECIDED if v else Status.INVALID) for v in puzzles.valid]
        )

    monkeypatch.setattr(kinds, "solve", solve)
    monkeypatch.chdir(tmp_path)
    return seen


def essence(reading):
    return [(row.puzzle, row.extra) for row in reading.rows]


@pytest.mark.parametrize("name", BATCHES)
def test_every_export_reads_back_with_its_rules_and_the_users_field(mill, name):
    records, option, has_column = BATCHES[name]
    write_records("in.jsonl", records)
    given = read_paths("in.jsonl", metric=option.removeprefix("--metric ") or None)
    first = run("solve in.jsonl --to jsonl " + option).rows
    assert ("metric" in first[0]) == has_column
    for to in ("jsonl", "json", "csv", "parquet"):
        run(f"results 1 -o out.{to}")
        assert essence(read_paths(f"out.{to}")) == essence(given), to
    with open("out.csv", newline="") as file:
        sheet = list(csv.reader(file))
    assert essence(read(xlsx(sheet=sheet))) == essence(given)
    theirs = any("metric" in record for record in records)
    assert ("extra.metric" in sheet[0]) == (has_column and theirs)
    assert pa.table(mill.batch(1)).column_names == sheet[0]
    in_view = sql(mill._database, "SELECT metric FROM results ORDER BY position")
    assert [value for (value,) in in_view] == [result.get("metric") for result in first]
    assert ("multi-tile" in run("results 1").stdout) == any(
        value == "multi" for (value,) in in_view
    )


def test_a_retry_and_a_check_of_a_batch_keep_its_rules(mill, asked):
    given = [row.puzzle for row in read_python(VARIED).rows]
    batch = mill.submit(VARIED)
    batch.wait()
    assert batch.retry(time_limit=5) == len(VARIED)
    batch.wait()
    mill.check(batch).wait()
    assert sorted(asked) == sorted(given * 3)


def test_proofs_and_duplicates_tell_metrics_and_goals_apart():
    assert len({proof_key(row.puzzle) for row in read_python(VARIED).rows}) == len(VARIED)
    write_records("in.jsonl", [*VARIED, {"board": ALIKE, "goal": "1??/???", "metric": "multi"}])
    checked = run("check in.jsonl --no-store --to jsonl").rows
    assert [result["duplicate_of"] for result in checked] == [None] * len(VARIED) + [3]


def test_generated_records_name_a_metric_that_is_not_the_default():
    command = "generate sliding --size 2x3 --count 1 --seed 1 --to jsonl"
    assert run(f"{command} --metric multi").rows[0]["metric"] == "multi"
    assert "metric" not in run(f"{command} --metric single").rows[0]
