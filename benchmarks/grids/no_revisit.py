"""Mazes without revisits."""

import time
from importlib.util import find_spec

import numpy as np

from benchmarks.grids.shapes import DOOR, FLOOR, START, puzzle_of, random_maze, write_judge_file
from benchmarks.harness import Bench, puzzlemill, seconds
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.budget import DEFAULT_TIME_LIMIT, Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.maze.kind import TIME
from puzzlemill.solvers.puzzles import Puzzle, Puzzles

DENSITIES = (0, 0.05, 0.1, 0.15, 0.2)


def against_graphillion(bench: Bench) -> None:
    name = "8x8 mazes with T near the longest walk"
    if find_spec("graphillion") is None:
        return bench.skip(name, "pip install graphillion")
    dice, ours, theirs = np.random.default_rng(1), [], []
    for density in DENSITIES[-1:] if bench.quick else DENSITIES:
        for beyond in (-2, 0, 0, 2, 2):  # the last two have no walk, and the right parity
            while not (longest := _longest(cells := random_maze(dice, 8, 8, density))):
                pass
            maze = puzzle_of(cells, longest + beyond, revisit=False)
            (has_walk, our_time), (they_agree, their_time) = _decide(maze), _graphillion(maze)
            assert has_walk == they_agree, maze
            ours.append(our_time)
            theirs.append(their_time)
    title = f"{len(ours)} {name}, CPU time, Graphillion against ours"
    bench.ratio(title, [sum(theirs)], [sum(ours)], at_least=10)
    bench.figure("  the least ratio on one maze", [np.divide(theirs, ours).min()], at_least=1)
    return None


def slowest_narrow_maze(bench: Bench) -> None:
    dice, times = np.random.default_rng(2), []
    for density in (0, 0.01, 0.02, *DENSITIES[1:]) * (1 if bench.quick else 6):
        cells = random_maze(dice, 8, 50, density)
        if dice.random() < 0.5:  # no walk can take this corner, and no cheap proof sees it
            cells[(cells == START) | (cells == DOOR)] = FLOOR
            cells[0, 0], cells[0, 1], cells[1, 0] = FLOOR, START, DOOR
        most = int((cells == FLOOR).sum()) + 1
        for steps in range(most - int(400 * density) - 4, most + 1, 19 if bench.quick else 1):
            times.append(_decide(puzzle_of(cells, steps, revisit=False))[1])
    name = f"the slowest of {len(times):,} 8x50 mazes with T near the longest walk, CPU time"
    bench.figure(name, [max(times)], at_most=DEFAULT_TIME_LIMIT, unit="s")


def judge_sized(bench: Bench) -> None:
    dice, count = np.random.default_rng(3), 500 if bench.quick else 100_000
    mazes = (
        puzzle_of(random_maze(dice, rows, cols, density), steps)
        for (rows, cols), density, steps in zip(
            dice.integers(2, 7, (count, 2)).tolist(),
            dice.random(count) * 0.3,
            dice.integers(1, 50, count).tolist(),
            strict=True,
        )
    )
    halls = (
        puzzle_of(random_maze(dice, 6, 6, 0.08), steps) for steps in dice.integers(20, 36, count)
    )
    sets = {"to 6x6, T under 50": mazes, "of 6x6 with few walls, T from 20 to 35": halls}
    for name, some in list(sets.items())[: 1 if bench.quick else None]:
        file = write_judge_file(bench.scratch / "judge.txt", some)
        times: dict[bool, list[float]] = {True: [], False: []}
        for revisit in [True, False] * bench.repeats():
            rule = [] if revisit else ["--no-revisit"]
            times[revisit].append(seconds(lambda: puzzlemill("submit", file, *rule)))  # noqa: B023
        title = f"{count:,} mazes {name}, file to stored results, without revisits against with"
        bench.ratio(title, times[False], times[True], at_most=3)


def _longest(cells: Array) -> int:
    mazes = [puzzle_of(cells, steps, revisit=False) for steps in range(cells.size)]
    longest = int(kinds.solve(Puzzles.of(mazes), Budget()).answer.max())
    return longest if longest > cells.size // 2 else 0  # else S or D is all but walled in


def _decide(maze: Puzzle) -> tuple[bool, float]:
    began = time.process_time()
    answer = kinds.solve(Puzzles.of([maze]), Budget())[0]
    took = time.process_time() - began
    assert answer.status == Status.UNSOLVABLE or kinds.replay(maze, answer.solution).arrived, maze
    return answer.status == Status.SOLVED, took


def _graphillion(maze: Puzzle) -> tuple[bool, float]:
    """The faster of its two ways: all paths and then a length, or the length as a constraint."""
    from graphillion import GraphSet

    floor = {at for at, cell in enumerate(maze.text) if cell in ".SD"}
    edges = [(a, b) for a in sorted(floor) for b in (a + 1, a + maze.cols + 1) if b in floor]
    ends = [maze.text.index("S"), maze.text.index("D")]
    degrees = {at: 1 if at in ends else range(0, 3, 2) for edge in edges for at in edge}
    ways = (
        lambda: GraphSet.paths(*ends).graph_size(TIME.of(maze.rules)),
        lambda: GraphSet.graphs([ends], degrees, TIME.of(maze.rules), no_loop=True),
    )
    tries = []
    for way in ways:
        GraphSet.set_universe(edges, traversal="bfs")
        began = time.process_time()
        has_walk = bool(way())
        tries.append((has_walk, time.process_time() - began))
    assert tries[0][0] == tries[1][0], maze
    return min(tries)
