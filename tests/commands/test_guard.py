"""No output replaces a file that the command reads, and no reader opens the database."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import pytest

import puzzlemill
from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.models.urls import database_url
from tests.check.running import FIVE, ONE, run, write
from tests.support import COMMAND, cli

DATABASE_FILES = [f"puzzlemill.db{end}" for end in ("", "-wal", "-shm", "-journal", "-turn")]


@pytest.fixture(autouse=True)
def cases(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("c/1.in", f"{FIVE}\n")
    write("c/1.out", "77\n")
    write("c/deep/a.csv", f"board\n{ONE}\n")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(command):
    """And before any work: not even a database is made."""
    before = everything()
    with pytest.raises(click.UsageError, match="would write over"):
        run(command)
    assert everything() == before


@pytest.mark.parametrize("name", DATABASE_FILES)
@pytest.mark.parametrize(
    "command", ["results", "solve c", "solve c --no-store", "check c", "generate sliding"]
)
def test_no_output_takes_the_place_of_a_file_of_the_database(command, name):
    refused(f"{command} --to jsonl -o c/../{name}")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_hides_nothing(link, tmp_path):
    run("submit c --no-wait --db sqlite:///x.db")
    link(tmp_path / "x.db", "db.csv")
    link(tmp_path / "x.db", "c/7.in")
    link(tmp_path / "c/deep/a.csv", "input.csv")
    refused("results --db sqlite:///x.db -o db.csv")
    refused("--db sqlite:///x.db generate sliding --count 7 --out-dir c")
    refused("solve c -o input.csv")


def test_side_files_lie_beside_the_target_of_a_linked_database():
    os.symlink("c/real.db", "link.db")
    os.symlink("c/real.db-journal", "dangling.csv")
    refused("results --db sqlite:///link.db --to csv -o c/real.db-wal")
    refused("results --db sqlite:///link.db -o dangling.csv")


@pytest.mark.parametrize("url", ["", "sqlite:///a.db?x=1", "sqlite+pysqlite:///~/a%20b.db"])
def test_the_guard_finds_the_file_that_would_be_opened(url, monkeypatch, tmp_path):
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PUZZLEMILL_DATABASE_URL", url)
    write(file := database_url(None).database, "")
    assert Guard().is_database(file)
    assert not Guard().is_database(f"{file}.csv")


@pytest.mark.parametrize(
    "command",
    [
        "solve c -o c/deep/a.csv --to judge",
        "solve c --no-store -o c/deep/a.csv",
        "check c -o c/deep/a.csv",
        "check c/1.in --answers c/1.out -o c/1.out",
        "check c/1.in --answers c --no-store -o c/1.out",
        "check c/1.in --answers c/1.out --no-store --out-dir c",
        "check c --answers c --no-store --out-dir c",
    ],
)
def test_no_output_replaces_an_input_or_an_answer(command):
    refused(command)


def test_the_answers_to_a_stored_batch_are_spared():
    run("submit c")
    with pytest.raises(click.UsageError, match=r"the answers in c/1\.out"):
        run("check --batch 1 --answers c --out-dir c")
    assert Path("c/1.out").read_text() == "77\n"


def test_what_is_not_read_may_be_replaced():
    for _ in range(2):
        run("check c/1.in --answers c --out-dir c/right")
    assert Path("c/right/1.out").read_text() == "5\n"
    run("solve c --out-dir c")
    assert Path("c/1.out").read_text() == "5\n"


def test_a_file_in_a_folder_of_outputs_steps_aside():
    with zipfile.ZipFile("1.out", "w") as archive:
        archive.writestr("1.in", FIVE)
        archive.writestr("2.in", ONE)
    run("solve 1.out --out-dir . --db sqlite:///2.out")
    assert zipfile.is_zipfile("1.out")
    assert [row["answer"] for row in run("results --db sqlite:///2.out --to jsonl").rows] == [5, 1]
    assert [Path(f"{n}.in.2.out").read_text() for n in (1, 2)] == ["5\n", "1\n"]


def test_redirections_are_known_too():
    run("submit c --no-wait")
    before = everything()
    with open("c/deep/a.csv") as file:
        cli("solve", "-", "-o", "c/deep/a.csv", stdin=file, expect=2)
    with open("puzzlemill.db") as file:
        assert "file of the database" in cli("submit", "-", stdin=file, expect=1).stderr
    for target, command in (("puzzlemill.db", ["status"]), ("c/1.in", ["solve", "c"])):
        with open(target, "a") as file:
            done = subprocess.run([*COMMAND, *command], stdout=file, stderr=subprocess.PIPE)
        assert b"standard output would write over" in done.stderr
    assert everything() == before


@pytest.mark.parametrize("command", ["solve", "submit", "check", "check c --answers"])
@pytest.mark.parametrize("name", ["puzzlemill.db", "link.txt"])
def test_the_database_is_refused_as_an_input(command, name):
    run("submit c --no-wait")
    os.link("puzzlemill.db", "link.txt")
    with pytest.raises(InputError, match="is a file of the database"):
        run(f"{command} {name}")


def is_locked(path):
    script = f"from fcntl import *; lockf(open({path!r}, 'r+'), LOCK_EX | LOCK_NB)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    return b"BlockingIOError" in done.stderr


def test_reading_its_folder_leaves_the_database_locked():
    with puzzlemill.connect("sqlite:///c/x.db") as mill, puzzlemill.connect() as other:
        mill.submit([FIVE])
        os.link("c/x.db", "c/deep/a.out")
        os.symlink("x.db-shm", "c/2.in")
        assert mill.submit("c").status().total == 2
        assert other.submit("c").status().total == 2
        assert run("check c --answers c --no-store --to jsonl").verdicts == ["wrong", "incomplete"]
        with pytest.raises(InputError, match="is a file of the database"):
            mill.submit([Path("c/x.db-wal")])
        assert is_locked("c/x.db")
        assert is_locked("c/x.db-shm")
        with open("c/x.db", "rb") as file, pytest.raises(InputError, match="of the database"):
            mill.submit(file)
        assert mill.submit(io.BytesIO(FIVE.encode())).status().total == 1
