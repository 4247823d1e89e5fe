"""A part never passes for the whole, in an export, a check or an exit status."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest

import puzzlemill
from puzzlemill.errors import InputError, NotFound
from puzzlemill.models import deletion
from puzzlemill.models.results import exports
from tests.check.running import FIVE, ONE, check, run, write
from tests.support import COMMAND


@pytest.fixture
def mill(database_url, monkeypatch):
    """Its batch 1 is done, and takes many pages."""
    monkeypatch.setattr(exports, "PAGE_ROWS", 4)
    with puzzlemill.connect() as mill:
        mill.submit([{"board": FIVE, "cost": 5}] * 60).wait()
        yield mill


def delete_after_one_page(mill, monkeypatch, name):
    real = getattr(exports, name)

    def interrupted(*arguments):
        pages = real(*arguments)
        yield next(pages)
        mill.batch(1).delete()
        yield from pages

    monkeypatch.setattr(exports, name, interrupted)


@pytest.mark.parametrize("output", ["-o a.csv", "-o a.parquet", "-o a.json --all", "--out-dir a"])
def test_an_export_of_a_vanishing_batch_leaves_no_file(mill, monkeypatch, output):
    delete_after_one_page(mill, monkeypatch, "pages")
    with pytest.raises(NotFound, match="batch 1 was deleted"):
        run(f"results {output}")
    assert [p for p in Path().rglob("*") if p.is_file() and ".db" not in p.name] == []


@pytest.mark.parametrize("filters", [{}, {"sort": "answer"}, {"limit": 50}])
@pytest.mark.parametrize("already_read", [0, 1])
def test_an_iterator_over_a_vanishing_batch_raises(mill, filters, already_read):
    iterators = [mill.batch(1).results(**filters), mill.results(**filters)]
    for results in iterators * already_read:
        next(results)
    mill.batch(1).delete()
    for results in iterators:
        with pytest.raises(NotFound, match="batch 1 was deleted"):
            list(results)


def test_a_hidden_batch_gives_no_row_without_its_source(mill):
    results = mill.batch(1).results(limit=5)
    deletion.hide(mill._database, 1)
    with pytest.raises(NotFound):
        next(results)


def test_a_vanishing_batch_is_not_graded_in_part(mill, monkeypatch):
    delete_after_one_page(mill, monkeypatch, "stored_rows")
    with pytest.raises(NotFound, match="batch 1 was deleted"):
        run("check --batch 1 --answer-column cost")
    assert mill.batches() == []


def test_a_surplus_of_answers_is_remembered(database_url):
    write("a.in", FIVE)
    write("a.out", "5\n6\n7\n")
    run("check a.in --answers a.out --no-wait --key k")
    later = run("check --batch 1")
    assert (later.status, later.stdout.splitlines()[-1]) == (3, "1/1 right; 2 more than asked for")
    assert run("wait 1").status == 3
    assert json.loads(run("stats 1 --to json").stdout)["surplus"] == 2
    write("a.out", "5\n")
    with pytest.raises(InputError, match="another number of answers"):
        run("check a.in --answers a.out --key k")


@pytest.mark.parametrize(("cost", "status", "score"), [(5, 0, "1/1 right"), (7, 3, "0/1 right")])
def test_wait_exits_as_check_would(cost, status, score):
    write("a.csv", f"board,cost\n{FIVE},{cost}\n")
    run("check a.csv --answer-column cost --no-wait")
    waited = run("wait")
    assert (waited.status, waited.stdout) == (status, "")
    assert score in waited.stderr


def test_a_check_that_is_still_loading_is_waited_for(monkeypatch):
    """It must not be taken for a plain batch, in which there is nothing to get wrong."""
    from sqlalchemy import null, update

    from puzzlemill.cli import check as command
    from puzzlemill.models.schema import batches

    write("a.csv", f"board,cost\n{FIVE},7\n")
    run("check a.csv --answer-column cost --no-wait")
    with puzzlemill.connect() as mill:
        outline, wait_for = mill.backend.row(1).outline, command.wait_for

        def change(**values):
            with mill._database.write() as connection:
                connection.execute(update(batches).where(batches.c.state != "done").values(values))

        def load_and_wait(*arguments):
            change(state="queued", outline=outline)
            return wait_for(*arguments)

        change(state="loading", outline=null())
        monkeypatch.setattr(command, "wait_for", load_and_wait)
        assert run("check --batch 1 --to jsonl").verdicts == ["wrong"]


def test_a_board_too_long_to_list_is_still_solvable():
    tiles = [*range(17_999, 0, -1), 0]
    tiles[:2] = tiles[1], tiles[0]  # an even number of inversions
    board = [tiles[:9000], tiles[9000:]]
    write("a.jsonl", "".join(json.dumps({"board": board, "cost": c}) + "\n" for c in (-1, True)))
    rows = check("a.jsonl --answer-column cost").rows
    assert [row["status"] for row in rows] == ["undecided"] * 2
    assert [row["verdict"] for row in rows] == ["wrong", "right"]


def test_a_short_write_is_an_error():
    """Without a buffer, Python's standard output takes what fits and says nothing."""
    write("a.txt", f"{ONE}\n" * 200)
    run("submit a.txt")
    most = 1 << 20
    write("full", b"\n" * (most - 100))
    with open("full", "ab") as file:
        done = subprocess.run(
            [*COMMAND, "results", "--to", "judge"],
            stdout=file,
            stderr=subprocess.PIPE,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
        )
    assert done.returncode == 1
    assert b"cannot write standard output" in done.stderr
