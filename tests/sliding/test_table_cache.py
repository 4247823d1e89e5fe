import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from puzzlemill import waits
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.tables import cache, folder

SQUARES = np.arange(6000).reshape(3, 2000) ** 2


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path / "tables"))
    yield tmp_path / "tables"
    waits.watch_builds(None)


class Builder:
    def __init__(self):
        self.builds = 0

    def __call__(self, report):
        self.builds += 1
        report(0.5)
        return {"squares": SQUARES.copy(), "none": np.zeros(0, np.uint8)}


def load_afresh(build, version=1):
    """As a new process would."""
    for key in [key for key in cache._loaded if key[1] == "test"]:
        del cache._loaded[key]
    return cache.load("test", version, build, Budget())


def test_a_table_is_built_once_and_comes_back_read_only():
    build, seen = Builder(), []
    waits.watch_builds(lambda *report: seen.append(report))
    assert not cache.exists("test", 1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: cache.load("test", 1, build, Budget()), range(4)))
    table = load_afresh(build)
    assert build.builds == 1
    assert cache.exists("test", 1)
    assert np.array_equal(table["squares"], SQUARES)
    assert not table["squares"].flags.writeable
    assert seen == [("test", 0.0), ("test", 0.5), ("test", 1.0)]


def test_another_version_is_rebuilt():
    build = Builder()
    load_afresh(build, 1)
    assert not cache.exists("test", 2)
    load_afresh(build, 2)
    assert build.builds == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data + b"\0",
        lambda data: data.replace(b"<i8", b"<f8"),
        lambda data: data[:30] + b"\xff" + data[31:],
        lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:],
    ],
)
def test_a_damaged_table_is_reported_and_rebuilt(damage):
    build = Builder()
    load_afresh(build)
    [(table, intact)] = folder.verify()
    assert intact
    damaged = damage(table.path.read_bytes())
    cache._loaded.clear()
    table.path.write_bytes(damaged)
    assert [intact for _, intact in folder.verify()] == [False]
    assert np.array_equal(load_afresh(build)["squares"], SQUARES)
    assert build.builds == 2


def test_a_cancelled_build_leaves_nothing():
    budget = Budget()

    def build(report):
        budget.cancel()
        report(0.5)

    with pytest.raises(Interrupted):
        cache.load("test", 1, build, budget)
    assert folder.listing() == []


def test_a_process_waits_for_the_builder_and_takes_over_when_it_dies():
    script = (
        "import sys; from puzzlemill.solvers.tables import cache;"
        "from puzzlemill.solvers.budget import Budget;"
        "cache.load('test', 1, lambda _: (print(flush=True), sys.stdin.read()), Budget())"
    )
    build, budget = Builder(), Budget()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as other:
        other.stdout.readline()
        threading.Timer(0.3, budget.cancel).start()
        with pytest.raises(Interrupted):
            cache.load("test", 1, build, budget)
        assert build.builds == 0
        other.kill()
    assert np.array_equal(load_afresh(build)["squares"], SQUARES)


def test_a_folder_that_cannot_be_written_costs_only_a_warning(home, caplog):
    home.write_text("a file is in the way")
    table = load_afresh(Builder())
    assert np.array_equal(table["squares"], SQUARES)
    assert not table["squares"].flags.writeable
    assert "PUZZLEMILL_TABLES" in caplog.text


def test_clearing_spares_the_files_of_others(home):
    load_afresh(Builder())
    cache._loaded.clear()
    (home / "notes.table").write_text("mine")
    (home / ("dead" + folder.PARTIAL)).write_text("half")
    assert folder.clear() == 1
    assert [path.name for path in home.iterdir() if path.suffix != ".lock"] == ["notes.table"]
