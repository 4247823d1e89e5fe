import gc
import itertools
import os
import signal
import sys
from contextlib import ExitStack

# Hundreds of processes would each compile the package's source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import pytest
from hypothesis import HealthCheck, settings

from puzzlemill.solvers import interpreter
from tests import servers
from tests.support import ROOT, missing

sys.dont_write_bytecode = False

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# A run that a shell started in the background ignores Ctrl-C, and some tests send it.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests share their tables, apart from the user's, and keep them between runs.
os.environ["PUZZLEMILL_TABLES"] = os.environ.get(
    "PUZZLEMILL_TEST_TABLES", str(ROOT / ".pytest_cache" / "tables")
)

# Tests' puzzles are small, but most are there for the compiled solvers. Commands that run as
# processes of their own still interpret, and tests/sliding/test_interpreter.py compares the two.
interpreter.enabled = False

# At the default of 700, a test that makes many objects spends its time looking for cycles.
gc.set_threshold(10_000)

# These start first. The tests in containers are the longest chain that one process must run. The
# next compiles every kernel while the readers' tests need few, so that little is compiled twice.
FIRST = (
    "tests/containers/test_compose.py",
    "tests/containers/test_docker_run.py",
    "tests/commands/test_compile.py",
    "tests/reading/",
)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a lease or for a container."""
    cores = yield
    return cores if os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS") else cores + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in FIRST])


def pytest_collection_finish():
    gc.freeze()  # all that was imported and collected stays to the end


@pytest.fixture(autouse=True)
def private_database(tmp_path, monkeypatch):
    """No test sees the user's database, broker or token."""
    monkeypatch.setenv("PUZZLEMILL_DATABASE_URL", f"sqlite:///{tmp_path}/puzzlemill.db")
    monkeypatch.delenv("PUZZLEMILL_BROKER_URL", raising=False)
    monkeypatch.delenv("PUZZLEMILL_TOKEN", raising=False)


def started(server, **settings):
    try:
        return server(**settings)
    except servers.Missing as program:
        missing(str(program))


@pytest.fixture(scope="session")
def postgres():
    with started(servers.Postgres, fsync="off") as server:
        yield server


@pytest.fixture
def postgres_url(postgres, monkeypatch):
    """An empty PostgreSQL database, which commands and `connect()` then use."""
    monkeypatch.setenv("PUZZLEMILL_DATABASE_URL", postgres.new_database())
    return os.environ["PUZZLEMILL_DATABASE_URL"]


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """The test runs on each database."""
    if request.param == "postgresql":
        request.getfixturevalue("postgres_url")
    return os.environ["PUZZLEMILL_DATABASE_URL"]


@pytest.fixture
def broker(monkeypatch):
    """A Redis of the test's own, which commands and `connect()` then use."""
    with started(servers.Redis) as server:
        monkeypatch.setenv("PUZZLEMILL_BROKER_URL", server.url)
        yield server


@pytest.fixture
def start_worker(broker, tmp_path):
    """Call it for each worker. Ask for the database's fixture first."""
    numbers = itertools.count(1)
    with ExitStack() as running:
        yield lambda concurrency=1, **env: running.enter_context(
            servers.Worker(env, tmp_path / f"worker-{next(numbers)}.log", concurrency)
        )
