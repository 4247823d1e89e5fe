"""Boards that have a complete table: lengths, solutions, and the start-up for one board."""

import subprocess
import sys

import numpy as np

from benchmarks.harness import Bench, puzzlemill, seconds
from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding.distances import distances
from puzzlemill.solvers.sliding.goals import text_of

CHUNK = 25_000


def run(bench: Bench) -> None:
    count = 100_000 if bench.quick else 10_000_000
    tiles = np.tile(np.arange(9, dtype=np.uint8), (count, 1))
    boards = np.random.default_rng(1).permuted(tiles, axis=1).reshape(count, 3, 3)
    _lengths(bench, boards)
    _solutions(bench, boards[: count // 10])
    _start_up(bench)


def _lengths(bench: Bench, boards: Array) -> None:
    distances(boards[:100])
    sums, on_one, on_all = [], [], []
    for _ in range(bench.repeats(7)):
        sums.append(seconds(lambda: boards.sum(axis=(1, 2))))
        on_one.append(seconds(lambda: distances(boards, workers=1)))
        on_all.append(seconds(lambda: distances(boards)))
    name = f"distances of {len(boards):,} 3x3 boards against NumPy's sum"
    bench.ratio(f"{name}, all cores", on_all, sums, at_most=1)
    bench.ratio(f"{name}, one core", on_one, sums)


def _solutions(bench: Bench, boards: Array) -> None:
    texts = [text_of(tiles, 3) for tiles in boards.reshape(-1, 9).tolist()]
    puzzles = [Puzzle("sliding", text, 3, 3) for text in texts]
    chunks = [Puzzles.of(puzzles[at : at + CHUNK]) for at in range(0, len(puzzles), CHUNK)]
    kinds.solve(chunks[0], Budget())
    each = [
        seconds(lambda: [kinds.solve(chunk, Budget()) for chunk in chunks]) / len(boards) * 1e9
        for _ in range(bench.repeats())
    ]
    bench.figure("a 3x3 board from its text to its moves, one core", each, unit="ns")


def _start_up(bench: Bench) -> None:
    def solve() -> None:
        puzzlemill("solve", "4 1 2/5 0 3")

    def imports() -> None:
        subprocess.run([sys.executable, "-c", "import numba, sqlalchemy"], check=True)

    solve()
    ours, baseline = zip(
        *((seconds(solve), seconds(imports)) for _ in range(bench.repeats(7))), strict=True
    )
    bench.ratio(
        "solve of one board against importing Numba and SQLAlchemy", ours, baseline, at_most=2.5
    )
