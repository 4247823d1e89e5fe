"""A forked command does what one that starts afresh does."""

import signal
import subprocess

import pytest

import puzzlemill
from tests import forking
from tests.batches.samples import endless
from tests.servers import until
from tests.support import COMMAND, cli


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["solve", "-", "谜.txt", "--no-store", "--to=csv"], 3), (["show", "7", "1"], 1), (["-x"], 2)],
)
def test_the_streams_and_the_exit_status_are_the_same(arguments, status, tmp_path):
    (tmp_path / "谜.txt").write_text("1 1/0 3\n")
    options = {"input": b"1 2/0 3\r\n", "cwd": tmp_path, "capture_output": True}
    forked, fresh = (
        subprocess.run([*command, *arguments], **options)
        for command in (forking.command(), COMMAND)
    )
    assert (forked.stdout, forked.stderr) == (fresh.stdout, fresh.stderr)
    assert forked.returncode == fresh.returncode == status


def test_a_setting_of_pythons_own_takes_effect():
    assert "import time:" in cli("--version", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr


def test_a_command_dies_with_its_client():
    command = [*forking.command(), "solve", endless(), "--time-limit=120", "--workers=1"]
    with puzzlemill.connect() as mill, subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        until(mill.batches)
        client.kill()
        assert client.communicate(timeout=30)[0] == b""  # the pipe stays open while either lives
    assert client.returncode == -signal.SIGKILL
