"""Each command, as a user runs it."""

import csv
import json
import subprocess
import sys

from puzzlemill.models.results.fields import FIELDS
from tests.batches.samples import EXPECTED, MIXED, endless, small_boards
from tests.check.running import run
from tests.servers import until
from tests.support import cli


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def mixed_file(folder):
    path = folder / "mixed.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in MIXED))
    return path


def test_the_example_has_every_kind_and_is_stored():
    shown = cli("solve", "--example").stdout
    assert all(kind in shown for kind in ("sliding", "mirrors", "maze"))
    assert cli("results").stdout == shown


def test_submit_wait_and_read(tmp_path):
    submitted = cli("submit", mixed_file(tmp_path), "--no-wait", "--name", "first")
    assert submitted.stdout == "1\n"
    assert "puzzlemill.db; no broker" in submitted.stderr
    assert json.loads(cli("status", "first", "--to", "json").stdout)["state"] == "queued"
    assert "puzzlemill wait 1" in cli("status").stdout
    assert cli("wait", expect=3).stdout == ""
    results = records(cli("results", "--to", "jsonl"))
    assert [(result["status"], result["answer"]) for result in results] == EXPECTED
    assert all(tuple(result) == FIELDS for result in results)
    assert results[7]["source"] == f"{tmp_path}/mixed.jsonl:8"
    longest = ("--kind=sliding", "--sort=answer", "--descending", "--limit=1", "--to=judge")
    assert cli("results", "--all", *longest).stdout == "5\n"
    assert "sliding: answers from 0 to 5, mean 3.00" in cli("stats").stdout
    assert "4, proven optimal" in cli("show", "first", 1).stdout
    assert "repeated" in cli("show", 1, 8).stdout


def test_no_store_gives_the_same_and_touches_no_server(tmp_path):
    path = mixed_file(tmp_path)
    nowhere = {"PUZZLEMILL_BROKER_URL": "redis://127.0.0.1:1"}
    cli("solve", path, "--no-store", "-o", tmp_path / "a.csv", expect=3, env=nowhere)
    assert not list(tmp_path.glob("*.db"))
    cli("solve", path, "-o", tmp_path / "b.csv", expect=3)
    with (tmp_path / "a.csv").open(newline="") as a, (tmp_path / "b.csv").open(newline="") as b:
        assert [row[1:] for row in csv.reader(a)] == [row[1:] for row in csv.reader(b)]


def test_a_table_shows_the_first_rows_but_the_exit_status_speaks_for_all():
    lines = "\n".join([*small_boards(60), "1 1 1/2 2 2"])
    for options in ([], ["--no-store"]):
        shown = cli("solve", "-", *options, input=lines, expect=3).stdout.splitlines()
        assert len(shown) == 42
        assert "first 40 of 61" in shown[-1]


def test_steering():
    cli("submit", endless(), "--time-limit=0", "--no-wait")
    assert "paused" in cli("pause", 1).stderr
    assert "paused" in cli("wait", "--timeout=0.2", expect=1).stderr
    assert "queued" in cli("resume", 1).stderr
    cli("cancel", 1)
    assert "cancelled" in cli("wait", expect=3).stderr
    assert "1 not proven optimal" in cli("retry", 1).stderr
    cli("delete", expect=2)
    cli("delete", 1)
    assert "no batch yet" in cli("results", expect=1).stderr


def test_tables(tmp_path):
    env = {"PUZZLEMILL_TABLES": str(tmp_path / "tables")}
    cli("tables", "build", "2x3", "--goal", "1 0 2/3 4 5", env=env)
    assert "2x3" in cli("tables", "list", env=env).stdout
    assert "ok" in cli("tables", "verify", env=env).stdout
    [table] = (tmp_path / "tables").glob("*.pmtable")
    table.write_bytes(table.read_bytes()[:-9])
    assert "damaged" in cli("tables", "verify", env=env, expect=1).stdout
    cli("tables", "clear", env=env)
    assert not table.exists()
    assert "no tables" in cli("tables", "build", "9x9", env=env, expect=1).stderr
    cli("tables", "build", "big", env=env, expect=2)


def test_workers_build_tables_when_asked(start_worker, tmp_path):
    def tables():
        return [w["tables"] for w in json.loads(run("status --to=json").stdout)["workers"]]

    assert "no worker" in cli("tables", "build", "2x3", "--on-workers", expect=1).stderr
    for host in ("a", "b"):
        start_worker(PUZZLEMILL_TABLES=str(tmp_path / host))
    until(lambda: tables() == [[], []], 300)
    cli("tables", "build", "2x3", "--on-workers")
    until(lambda: all(tables()), 300)
    assert all("2x3" in name for [name] in tables())


def test_wait_says_when_no_worker_is_alive(broker):
    assert "broker redis://127.0.0.1" in cli("submit", "1 2/0 3").stderr
    assert "no worker is alive" in cli("wait", "--timeout=0.3", expect=1).stderr


def test_light_commands_load_nothing_heavy():
    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "puzzlemill", *arguments]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        return {line.rpartition("|")[2].strip() for line in lines.splitlines()}

    assert not imported("--help") & {"numba", "numpy", "sqlalchemy", "celery", "fastapi"}
    assert imported("status") & {"numba", "sqlalchemy", "celery"} == {"sqlalchemy"}
    assert "sqlalchemy" not in imported("solve", "--no-store", "1 2/0 3")
