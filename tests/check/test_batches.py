"""A check is a batch like any other."""

import csv
import json

import pytest

from puzzlemill.errors import PuzzlemillError
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Answers, Status
from tests.check.running import FIVE, ONE, UNSOLVABLE, check, run, write, write_records

LABELLED = [
    {"id": "a", "board": FIVE, "cost": 5, "moves": "LUU"},
    {"id": "b", "board": ONE, "cost": 2, "moves": "R"},
    {"id": "c", "board": FIVE, "cost": 5, "moves": "LURRD"},
]


def test_it_is_queued_resumed_and_exported():
    write_records("a.jsonl", LABELLED)
    assert run("check a.jsonl --answer-column cost --no-wait").stdout == "1\n"
    assert json.loads(run("status 1 --to json").stdout)["done"] == 0
    resumed = run("check --batch 1")
    assert resumed.status == 3
    assert resumed.stdout.endswith("2/3 right; 1 wrong; 1 duplicate\n")
    run("results 1 -o all.csv")
    with open("all.csv", newline="") as file:
        rows = [(r["id"], r["verdict"], r["duplicate_of"], r["cost"]) for r in csv.DictReader(file)]
    assert rows == [("a", "right", "", "5"), ("b", "wrong", "", "2"), ("c", "right", "1", "5")]


def test_through_a_real_worker(postgres_url, start_worker):
    start_worker()
    write_records("a.jsonl", [*LABELLED, {"board": ONE, "cost": "\\N\t\0", "moves": "R"}])
    ran = run("check a.jsonl --answer-column cost --solution-column moves --to jsonl")
    assert ran.verdicts == ["illegal", "wrong", "right", "wrong"]
    assert [row["duplicate_of"] for row in ran.rows] == [None, None, 1, 2]
    assert "no broker" not in ran.stderr


def test_a_stored_batch_is_graded_like_its_file():
    write_records("a.jsonl", [*LABELLED, {"board": "1 1/2 0"}, {"grid": "SD/", "time": 3}])
    run("submit a.jsonl --name mine --no-wait")
    stored = run("check --batch mine --solution-column moves --to jsonl")
    direct = check("a.jsonl --solution-column moves")
    assert stored.verdicts == ["illegal", "right", "right", "unknown", "incomplete"]
    assert [{**row, "batch": None} for row in stored.rows] == direct.rows
    assert "verdict" not in run("results mine --to jsonl").rows[0]


def test_a_cancelled_batch_is_not_graded_in_part():
    write_records("a.jsonl", LABELLED)
    run("submit a.jsonl --no-wait")
    run("cancel 1")
    with pytest.raises(PuzzlemillError, match="cancelled"):
        run("check --batch 1 --answer-column cost")


def test_a_retry_grades_again(monkeypatch):
    write_records("a.jsonl", LABELLED)
    with monkeypatch.context() as out_of_time:
        out_of_time.setattr(
            kinds, "solve", lambda puzzles, _: Answers.all(Status.UNDECIDED, len(puzzles), "slow")
        )
        first = run("check a.jsonl --answer-column cost --workers 1 --to jsonl")
    assert (first.verdicts, first.status) == (["unknown"] * 3, 3)
    run("retry 1 --time-limit 20")
    again = run("check --batch 1 --to jsonl")
    assert again.verdicts == ["right", "wrong", "right"]
    assert [row["message"] for row in again.rows] == [None, "expected 2, but the answer is 1", None]
    assert "2/3 right; 1 wrong; 1 duplicate" in again.stderr


def test_the_same_key_gives_the_same_batches():
    write("a.in", FIVE)
    write("one.out", "5")
    write("two.out", "7")
    command = "check a.in --answers one.out --answers two.out --key week"
    first, again = run(command), run(command)
    assert first.stdout == again.stdout
    assert [line.split()[:3] for line in first.stdout.splitlines()[1:]] == [
        ["one.out", "1/1", "1"],
        ["two.out", "0/1", "2"],
    ]


@pytest.mark.parametrize(
    ("required", "verdicts"),
    [
        ("", "right right right right"),
        ("--require solvable", "right wrong right right"),
        ("--require unique", "right right wrong right"),
        ("--require solvable,unique", "right wrong wrong right"),
    ],
)
def test_requirements(required, verdicts):
    other_goal = {"board": FIVE, "goal": ONE}
    write_records("a.jsonl", [{"board": b} for b in (FIVE, UNSOLVABLE, FIVE)] + [other_goal])
    ran = check(f"a.jsonl {required}")
    assert ran.verdicts == verdicts.split()
    assert [row["duplicate_of"] for row in ran.rows] == [None, None, 1, None]
    assert ran.status == (3 if required else 0)


@pytest.mark.parametrize("store", ["", "--no-store"])
def test_a_table_of_many_shows_the_faults(store):
    write("a.csv", "board,cost\n" + f"{FIVE},5\n" * 60 + f"{ONE},3\n")
    _, fault, score = run(f"check a.csv --answer-column cost {store}").stdout.splitlines()
    assert fault.startswith("61 ")
    assert score == "60/61 right; 1 wrong; 59 duplicates"


@pytest.mark.parametrize("retried", [False, True])
def test_steps_and_excess_are_summed_by_depth(database_url, monkeypatch, retried):
    given = [(FIVE, "LURRD"), (FIVE, "LRLURRD"), (FIVE, "LUU"), (ONE, "R"), (UNSOLVABLE, "-1")]
    write_records("a.jsonl", [{"board": board, "moves": moves} for board, moves in given])
    with monkeypatch.context() as out_of_time:
        if retried:
            undecided = lambda puzzles, _: Answers.all(Status.UNDECIDED, len(puzzles))  # noqa: E731
            out_of_time.setattr(kinds, "solve", undecided)
        run("check a.jsonl --solution-column moves --with steps,excess")
    run("retry 1")
    found = [(row["steps"], row["excess"]) for row in run("results --to jsonl").rows]
    assert found == [(5, 0), (7, 2), (2, None), (1, 0), (None, None)]
    stats = json.loads(run("stats --to json").stdout)
    assert stats["steps"] == {"count": 4, "sum": 15, "mean": 3.75}
    assert list(stats["by_depth"]["sliding"]) == ["1", "5"]
    assert stats["by_depth"]["sliding"]["5"] == {
        "total": 3,
        "verdicts": {"right": 1, "longer": 1, "illegal": 1},
        "steps": {"count": 3, "sum": 14, "mean": 14 / 3},
        "excess": {"count": 2, "sum": 2, "mean": 1},
    }
    assert "5      1/3    4.67        1.00" in run("stats").stdout


def test_steps_need_a_check():
    with pytest.raises(PuzzlemillError, match="needs a check"):
        run(f"submit '{ONE}' --with steps")
