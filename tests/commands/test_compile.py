"""`puzzlemill compile`, and what is said of a wait."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from puzzlemill import waits
from tests.support import ROOT, cli

# It counts the kernels that are loaded, not those compiled, so the state of the cache is no matter.
WORK_AFTER_WARM_UPS = """
import gc, os, shlex, sys
import numpy as np
import puzzlemill, puzzlemill.solvers
from puzzlemill.cli.group import puzzlemill as command
from puzzlemill.solvers import interpreter, precompile
from puzzlemill.solvers.kernels import Kernel

def kernels():
    return [one for one in gc.get_objects() if type(one) is Kernel]

def loaded():
    return {(one.body.__module__, one.body.__name__, *map(str, types))
            for one in kernels() if one.is_loaded for types in one.compiled.signatures}

def run(line):
    command.main(shlex.split(line), standalone_mode=False)

interpreter.enabled = False
tables, os.environ["PUZZLEMILL_TABLES"] = os.environ["PUZZLEMILL_TABLES"], "empty"
for warm_up in precompile.warm_ups():
    warm_up.run()
os.environ["PUZZLEMILL_TABLES"] = tables
ahead = loaded()
for puzzles in sys.argv[1:]:
    run(f"generate {puzzles} --seed 1 -o puzzles.jsonl")
    run("solve puzzles.jsonl --time-limit 0.3 -o results.jsonl")
    run("solve puzzles.jsonl --time-limit 0 --no-store -o unstored.csv")
    run("check results.jsonl --time-limit 0 -o grades.jsonl")
for shape in (2, 2), (3, 3), (2, 4), (4, 4):
    puzzlemill.distances(np.arange(np.prod(shape)).reshape(1, *shape), "blank-first")
assert len(ahead) > 20
unused = [one.body.__name__ for one in kernels() if not one.is_loaded]
assert not unused, unused
assert loaded() == ahead, loaded() - ahead
"""
ORDINARY = [
    "sliding --size 3x3 --count 2500",
    "sliding --size 2x4 --count 100 --goal snail --depth 10-20",
    "sliding --size 3x4 --count 2",
    "sliding --size 4x4 --count 3",
    "sliding --size 3x5 --count 2 --depth 12",
    "sliding --size 5x5 --count 1",
    "sliding --size 7x7 --count 1",
    "sliding --size 2x30 --count 1",
    "sliding --size 40x40 --count 1",
    "mirrors --count 20",
    "maze --count 20",
    "maze --count 20 --no-revisit",
]


def test_ordinary_work_needs_no_kernel_that_is_not_compiled_ahead(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", WORK_AFTER_WARM_UPS, *ORDINARY],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-1000:]


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "puzzlemill"


def test_a_group_is_compiled_with_progress_and_then_found(kernels, tmp_path):
    assert "1 of 1 ready: the replay of many boards" in cli("compile", "check").stderr
    written = {file: file.stat().st_mtime_ns for file in kernels.iterdir()}
    assert len(written) == 2  # for many boards, and for one very long solution
    cli("compile", "check")
    assert {file: file.stat().st_mtime_ns for file in kernels.iterdir()} == written


def test_an_unknown_group_and_a_folder_that_cannot_be_written_are_errors(kernels):
    command = [sys.executable, "-m", "puzzlemill", "compile"]
    done = subprocess.run([*command, "sudoku"], capture_output=True, text=True)
    assert done.returncode == 2 and "choose from all, check, grids" in done.stderr
    kernels.parent.write_text("a file is in the way")
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "set NUMBA_CACHE_DIR" in done.stderr


def test_a_stopped_compile_leaves_no_process(kernels):
    command = [sys.executable, "-m", "puzzlemill", "compile", "--workers=2"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while len(children := psutil.Process(process.pid).children()) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 130
    assert not any(child.is_running() for child in children)


def test_only_a_wait_that_lasts_is_announced_and_only_once():
    said = []
    waits.watch(said.append)
    try:
        with waits.announced("brief", after=0.2):
            pass
        for _ in range(2):
            with waits.announced("long", after=0.01):
                time.sleep(0.3)
    finally:
        waits.watch(None)
    assert said == ["long"]
