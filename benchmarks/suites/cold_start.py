"""First commands on a new installation: no kernel, no table and no database on disk.

`--peer before=COMMAND` names the `puzzlemill` command of another version. The CPU time that it
spends on compiling is then the baseline for ours.
"""

import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from os import environ

from benchmarks.harness import COMMAND, Bench, puzzlemill, seconds

# Each has the most that it may take, as a multiple of importing Numba and SQLAlchemy.
TYPED = {
    "one of the two hardest 3x3 boards": (1.5, ["8 6 7/2 5 4/3 0 1"]),
    "a small grid of mirrors": (1.5, [".#./.../.#."]),
    "a small maze": (1.5, ["S.X./..X./...D", "--time=7"]),
    "a small maze without revisits": (1.5, ["S.X./..X./...D", "--time=7", "--no-revisit"]),
    "the example": (3, ["--example"]),
}
# Enough of each to be compiled, in any version.
COMPILED = [
    "sliding --size 3x3 --count 200",
    "sliding --size 4x4 --count 3",
    "sliding --size 20x20 --count 1",
    "mirrors --size 500x500 --count 20",
    "maze --size 200x200 --count 20",
    "maze --count 1000 --no-revisit",
]


def run(bench: Bench) -> None:
    puzzlemill("solve", "--example")  # so that Python's own byte code is on disk
    for name, (bound, arguments) in TYPED.items():
        _first_solve(bench, name, [arguments] * bench.repeats(5), bound)
    if bench.quick:
        return None
    boards = [[_generated(bench, "sliding --size 4x4 --count 1", seed)] for seed in range(5)]
    _first_solve(bench, "a random 4x4 board, proven", boards, 8)
    with tempfile.TemporaryDirectory(dir=bench.scratch) as home:
        taken = seconds(lambda: _run_in(home, [*COMMAND, "compile"]))
    bench.figure("puzzlemill compile, all cores", [taken], unit="s")
    name = "compiling the solvers of every kind, CPU time"
    if "before" not in bench.peers:
        return bench.skip(name, "give --peer before=COMMAND")
    files = [_generated(bench, puzzles, seed) for seed, puzzles in enumerate(COMPILED)]
    ours = _compile_seconds(bench, COMMAND, files)
    before = _compile_seconds(bench, shlex.split(bench.peers["before"]), files)
    return bench.ratio(name, [ours], [before], at_most=0.5)


def _first_solve(bench: Bench, name: str, inputs: Sequence[Sequence[str]], bound: float) -> None:
    def first(command: Sequence[str]) -> float:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as home:
            return seconds(lambda: _run_in(home, command))

    ours, baseline = [], []
    for arguments in inputs:
        ours.append(first([*COMMAND, "solve", *arguments]))
        baseline.append(first([sys.executable, "-c", "import numba, sqlalchemy"]))
    bench.ratio(f"first solve of {name} / importing", ours, baseline, at_most=bound)


def _compile_seconds(bench: Bench, command: Sequence[str], files: Sequence[str]) -> float:
    """What a first run takes beyond a second one."""

    def cpu_seconds() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    solve = [*command, "solve", *files, "--no-store", "--time-limit=0.5", "--to=judge"]
    with tempfile.TemporaryDirectory(dir=bench.scratch) as home:
        first, second = (seconds(lambda: _run_in(home, solve), cpu_seconds) for _ in range(2))
    return first - second


def _generated(bench: Bench, puzzles: str, seed: int) -> str:
    path = bench.scratch / f"{puzzles.replace(' ', '')}-{seed}.jsonl"
    puzzlemill("generate", *puzzles.split(), "--seed", seed, "-o", path)
    return str(path)


def _run_in(home: str, command: Sequence[str]) -> None:
    places = {
        "NUMBA_CACHE_DIR": f"{home}/kernels",
        "PUZZLEMILL_TABLES": f"{home}/tables",
        "PUZZLEMILL_DATABASE_URL": f"sqlite:///{home}/puzzlemill.db",
    }
    subprocess.run(command, env=environ | places, capture_output=True, check=True)
