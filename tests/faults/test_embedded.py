"""Faults with no broker, on SQLite."""

import errno
import shutil
import subprocess
import time
from contextlib import ExitStack

import pytest

import puzzlemill
from puzzlemill.models.database import lease_seconds
from tests.faults.cluster import PACE, PATIENCE
from tests.faults.workload import LONG, PROMISED_SECONDS, SHORT_LEASE
from tests.servers import until
from tests.support import COMMAND, missing


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """A file system of its own for the database."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        missing("a tmpfs, which takes root to mount,")
    monkeypatch.setenv("PUZZLEMILL_DATABASE_URL", f"sqlite:///{disk}/puzzlemill.db")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.fixture
def start_waiting(controls):
    """Call it for each `puzzlemill wait`."""
    (controls / "pace").write_text(str(PACE))
    with ExitStack() as running, (controls / "log").open("ab") as log:

        def start():
            process = subprocess.Popen([*COMMAND, "wait", "--workers=2"], stderr=log)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        yield start


def await_progress(batch):
    before = batch.status().done
    until(lambda: batch.status().done > before, PATIENCE, "a result")


def fill(disk):
    with pytest.raises(OSError) as refusal, (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 16))
    assert refusal.value.errno == errno.ENOSPC


@pytest.mark.parametrize("lease", [SHORT_LEASE, ""] if LONG else [SHORT_LEASE])
def test_a_full_disk(small_disk, workload, controls, start_waiting, lease, record_property):
    with puzzlemill.connect() as mill:
        batch = mill.submit(workload.path)
        waiting = start_waiting()
        await_progress(batch)
        fill(small_disk)
        until(lambda: "disk is full" in (controls / "log").read_text(), PATIENCE, "a complaint")
        time.sleep(1.3 * lease_seconds())
        assert batch.status().state == "running"
        (small_disk / "ballast").unlink()
        freed = time.monotonic()
        await_progress(batch)
        seconds = None if lease else time.monotonic() - freed
        (controls / "pace").unlink()
        waiting.wait(PATIENCE)
        workload.check(mill._database, batch.id)
    assert "Traceback" not in (controls / "log").read_text()
    assert lease or seconds < PROMISED_SECONDS
    record_property("fault", ("fill_disk_under_sqlite", seconds))


def test_killing_the_command_that_does_the_work(workload, controls, start_waiting, record_property):
    with puzzlemill.connect() as mill:
        batch = mill.submit(workload.path)
        for _ in range(kills := 4 if LONG else 1):
            waiting = start_waiting()
            await_progress(batch)
            waiting.kill()
            waiting.wait()
            assert batch.status().state == "running"
        (controls / "pace").unlink()
        start_waiting().wait(PATIENCE)
        workload.check(mill._database, batch.id)
    for _ in range(kills):
        record_property("fault", ("kill_embedded", None))
