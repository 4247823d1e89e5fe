import subprocess

import pytest

from tests.batches.samples import small_boards
from tests.servers import free_port
from tests.support import COMMAND, cli

BOARD = "1 2/0 3"


def the_error(done):
    [line] = [line for line in done.stderr.splitlines() if "read as" not in line]
    assert done.stdout == ""
    return line


@pytest.mark.parametrize("command", [["status"], ["solve", BOARD]])
def test_an_unreachable_database_gets_one_line_with_no_password(command):
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/mill"
    line = the_error(cli(*command, "--db", url, expect=1))
    assert "cannot use the database postgresql://127.0.0.1" in line
    assert "hunter2" not in line


def test_a_wrong_password_is_not_repeated(postgres):
    url = postgres.url().replace(postgres.PASSWORD, "hunter2")
    line = the_error(cli("status", "--db", url, expect=1))
    assert "authentication failed" in line
    assert "hunter2" not in line


def test_an_unreachable_broker_gets_one_line_and_nothing_is_stored():
    env = {"PUZZLEMILL_BROKER_URL": f"redis://:hunter2@127.0.0.1:{free_port()}/0"}
    line = the_error(cli("submit", BOARD, env=env, expect=1))
    assert "cannot use the broker redis://127.0.0.1" in line
    assert "hunter2" not in line
    assert "No batch yet" in cli("status").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["worker"], "PUZZLEMILL_BROKER_URL"),
        (["status", "--db", "mysql://127.0.0.1/x"], "only SQLite and PostgreSQL"),
        (["status", "--db", "results.db"], "sqlite:///results.db"),
        (["status", "--db", f"sqlite:///{__file__}"], "not a database"),
        (["solve", BOARD, "missing.csv"], "missing.csv"),
        (["show", "7", "1"], "no batch 7"),
    ],
)
def test_an_error_names_its_cause(arguments, cause):
    assert cause in the_error(cli(*arguments, expect=1))


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve"],
        ["solve", BOARD, "--time-limit=nan"],
        ["solve", BOARD, "--goal=spiral"],
        ["submit", BOARD, "--name=7"],
        ["results", "--sort=luck"],
        ["results", "1", "--all"],
        ["dance"],
    ],
)
def test_wrong_usage(arguments):
    assert "Error:" in cli(*arguments, expect=2).stderr


def test_a_reader_that_stops_early_is_no_error_to_shout_about(tmp_path):
    (tmp_path / "boards.txt").write_text("\n".join(small_boards(100) * 200))
    cli("submit", tmp_path / "boards.txt")
    command = [*COMMAND, "results", "--to=jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as results:
        assert results.stdout.readline().startswith(b'{"batch":1')
        results.stdout.close()
        assert results.stderr.read() == b""


@pytest.mark.parametrize("command", ["solve", "check"])
def test_an_input_is_never_written_over(command, tmp_path):
    path = tmp_path / "boards.csv"
    path.write_text(f"board\n{BOARD}\n")
    assert "write over" in cli(command, path, "-o", path, expect=2).stderr
    assert path.read_text() == f"board\n{BOARD}\n"
