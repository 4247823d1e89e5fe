"""A different goal on each record, against the same goal on all, from file to stored results."""

import json
from pathlib import Path

import numpy as np

from benchmarks.board_files import one_line, solvable_boards
from benchmarks.harness import Bench, puzzlemill
from benchmarks.usage import usage
from puzzlemill.solvers.columns import Array

SCRAMBLE = 20  # moves; a 4x4 board this near its goal costs little beside its reading and storing


def run(bench: Bench) -> None:
    for side, count in ((3, 300_000), (4, 100_000)):
        _compare(bench, side, 500 if bench.quick else count)


def _compare(bench: Bench, side: int, count: int) -> None:
    random = np.random.default_rng(side)
    goals = solvable_boards(count, side, random)
    files = {"each": goals, "one": np.tile(goals[0], (count, 1))}
    seconds: dict[str, list[float]] = {name: [] for name in files}
    for name, its_goals in files.items():
        _write(bench.scratch / f"{name}.jsonl", its_goals, side, random)
        puzzlemill("submit", bench.scratch / f"{name}.jsonl")  # compiles, and builds the tables
    for repeat in range(bench.repeats()):
        for name in files:
            url = f"sqlite:///{bench.scratch}/{name}-{side}-{repeat}.db"
            seconds[name].append(
                usage("submit", bench.scratch / f"{name}.jsonl", "--db", url).seconds
            )
    title = f"submit {count:,} {side}x{side} boards, a goal each / one goal"
    bench.ratio(title, seconds["each"], seconds["one"], at_most=2)


def _write(path: Path, goals: Array, side: int, random: np.random.Generator) -> None:
    boards = _scrambled(goals, side, random)
    pairs = zip(one_line(boards, side), one_line(goals, side), strict=True)
    path.write_text("".join(json.dumps({"board": b, "goal": g}) + "\n" for b, g in pairs))


def _scrambled(goals: Array, side: int, random: np.random.Generator) -> Array:
    """Each goal after random moves. A move off the edge is left out."""
    boards, every = goals.copy(), np.arange(len(goals))
    for _ in range(SCRAMBLE if side > 3 else 10 * SCRAMBLE):
        blank = boards.argmin(axis=1)
        down, right = random.choice([(-1, 0), (1, 0), (0, -1), (0, 1)], len(boards)).T
        row, col = (
            (blank // side + down).clip(0, side - 1),
            (blank % side + right).clip(0, side - 1),
        )
        boards[every, blank] = boards[every, row * side + col]
        boards[every, row * side + col] = 0
    return boards
