"""Lengths on DeepCubeA's test boards against those that its authors publish, on one core.

--input deepcubea-5x5=FILE    likewise deepcubea-6x6 and deepcubea-7x7. A line has a board for the
                              goal with the blank last, as `1 2/3 0`, a tab, and DeepCubeA's length.

Each size is run at the default limit, and at the time that DeepCubeA took on its GPUs. With all
three sizes that is 80 minutes. To run only some, add a limit to the name: deepcubea-6x6@10=FILE.
"""

import statistics
import time
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.suites.large_boards import solve
from puzzlemill.solvers.budget import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.puzzles import Puzzle

BOARDS = 20
# By size: DeepCubeA's seconds, and the percent above its lengths allowed at the default limit.
AIMS = {"5x5": (23.0, 0.2), "6x6": (45.0, 2.0), "7x7": (144.0, 4.0)}


def run(bench: Bench) -> None:
    names = [name for name in bench.inputs if name.startswith("deepcubea-")]
    if not names:
        bench.skip("DeepCubeA's boards", "it needs --input deepcubea-5x5=FILE, or another size")
    for name in names:
        size, _, chosen = name.removeprefix("deepcubea-").partition("@")
        their_seconds, percent = AIMS[size]
        aims = {DEFAULT_TIME_LIMIT: percent, their_seconds: 0.0}
        for limit in [float(chosen)] if chosen else aims:
            _compare(bench, size, bench.inputs[name], limit, aims.get(limit))


def _compare(bench: Bench, size: str, file: Path, limit: float, aim: float | None) -> None:
    lines = [line.split("\t") for line in file.read_text().splitlines() if line[:1] not in "#"]
    lines, limit = (lines[:1], 0.1) if bench.quick else (lines[:BOARDS], limit)
    side = int(size[0])
    boards = [Puzzle("sliding", line[0], side, side) for line in lines]
    solve(boards[0], 0.1)  # loads the kernels
    start = time.process_time()
    ours = statistics.mean(solve(board, limit)[0].answer for board in boards)
    each = (time.process_time() - start) / len(lines)
    theirs = statistics.mean(int(line[1]) for line in lines)
    name = f"{size} at {limit:g} s, {len(lines)} boards, {each:.1f} CPU s each"
    means = f"{ours:.2f} moves against {theirs:.2f}"
    bench.figure(f"{name}, {means}", [100 * (ours / theirs - 1)], at_most=aim, unit="% longer")
