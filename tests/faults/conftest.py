import os
import random
import shutil
from collections import defaultdict
from contextlib import closing

import pytest

from puzzlemill.solvers.tables import folder
from puzzlemill.worker import chunker
from tests import servers
from tests.conftest import started
from tests.faults.cluster import Cluster
from tests.faults.hooks.sitecustomize import CHUNK_ROWS
from tests.faults.workload import HOOKS, SEED, SHORT_LEASE, Workload


@pytest.fixture(scope="session")
def workload(tmp_path_factory):
    path = tmp_path_factory.mktemp("workload") / "puzzles.jsonl"
    return Workload.generate(path, SEED, sliding=5000, mirrors=500, maze=500)


@pytest.fixture
def lease():
    """A test that sets this to "" runs with the default."""
    return SHORT_LEASE


@pytest.fixture
def controls(workload, lease, tmp_path, monkeypatch):
    """The folder that steers the hooks. Every process started from now on has them."""
    (tmp_path / "tables").mkdir()
    for table in folder.folder().glob("complete-3x3-blank0*.pmtable"):
        shutil.copy(table, tmp_path / "tables")
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    monkeypatch.setenv("PUZZLEMILL_LEASE_SECONDS", lease)
    monkeypatch.setenv("FAULT_CONTROLS", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(HOOKS), prepend=os.pathsep)
    monkeypatch.setattr(chunker, "CHUNK_ROWS", CHUNK_ROWS)
    return tmp_path


@pytest.fixture
def cluster(workload, controls, broker, monkeypatch, request):
    """Servers of the test's own, with an empty database and no worker yet."""
    dice = random.Random(f"{SEED} {request.node.name.partition('@')[0]}")
    with started(servers.Postgres, fsync="off") as postgres:
        monkeypatch.setenv("PUZZLEMILL_DATABASE_URL", postgres.new_database())
        with closing(Cluster(postgres, broker, workload, controls, dice)) as cluster:
            yield cluster


def pytest_terminal_summary(terminalreporter):
    """Count the faults of the tests that passed."""
    recoveries = defaultdict(list)
    for report in terminalreporter.stats.get("passed", []):
        for key, value in report.user_properties:
            if key == "fault":
                recoveries[value[0]].append(value[1])
    if not recoveries:
        return
    terminalreporter.section(f"{sum(map(len, recoveries.values()))} faults survived, seed {SEED}")
    for name, times in sorted(recoveries.items()):
        timed = [seconds for seconds in times if seconds is not None]
        slowest = f"  with default settings, resumed in {max(timed):.1f} s" if timed else ""
        terminalreporter.line(f"{name:28}{len(times):3}{slowest}")
