import json
import math
import os
import random
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.maze.no_revisit.solve import Effort, decide_mazes
from puzzlemill.solvers.puzzles import Puzzles
from tests.grids import naive
from tests.grids.naive import maze, solve
from tests.support import CASES, needs_cases

LONG = bool(os.environ.get("PUZZLEMILL_LONG_TESTS"))


def every_time(text, times=None):
    return [maze(text, time, revisit=False) for time in times or range(text.count(".") + 3)]


def by_frontier_alone(mazes, store_bytes=2**26):
    """The search finds most walks first, and would hide a fault of the exact method."""
    effort, flag = Effort(0, math.inf, 0), Budget().cancel_flag
    answers = decide_mazes(Puzzles.of(mazes), 4096, store_bytes, effort, flag)
    return [answers[row] for row in range(len(mazes))]


def lengths_solved(mazes, solver=solve):
    answers = solver(mazes)
    assert {answer.status for answer in answers} <= {Status.SOLVED, Status.UNSOLVABLE}
    for one, answer in zip(mazes, answers, strict=True):
        if answer.status == Status.SOLVED:
            naive.assert_walks(one, answer.solution)
    return {answer.answer for answer in answers if answer.status == Status.SOLVED}


def sealed_corner(rows, cols):
    """The time asks for every cell, but only a walk of two steps can take the top left one.

    The colours balance and no cell is a cut cell, so it takes the exact method to say no.
    """
    text = "/".join([".S" + "." * (cols - 2), "D" + "." * (cols - 1), *["." * cols] * (rows - 2)])
    return maze(text[:-1] + "X", rows * cols - 2, revisit=False)


def transposed(text):
    return "/".join(map("".join, zip(*text.split("/"), strict=True)))


@pytest.mark.parametrize("solver", [solve, by_frontier_alone])
def test_small_mazes_agree_with_brute_force(solver):
    dice = random.Random(1)
    for _ in range(5000 if LONG else 300):
        rows = dice.randint(1, 7)
        cols = dice.randint(2, 30 // rows)
        text = naive.random_text(dice, rows, cols, dice.random() * 0.35, "X", "SD")
        mazes = every_time(text)
        assert lengths_solved(mazes, solver) == naive.lengths_without_revisits(mazes[0]), text


@pytest.mark.parametrize("solver", [solve, by_frontier_alone])
def test_a_row_of_rooms_has_the_sums_of_their_lengths(solver):
    """It is long enough for the counts to fill several words."""
    dice, rows, lengths = random.Random(2), ["S", "X", "X", "X"], {1}
    while len(rows[0]) < 240:
        room = ("." + naive.random_text(dice, 4, 4, 0.15, "X")[1:]).split("/")
        room[0] = room[0][:3] + "."
        alone = "/".join(["S" + room[0][1:3] + "D", *room[1:]])
        if inside := naive.lengths_without_revisits(maze(alone, 0)):
            lengths = {before + length + 2 for before in lengths for length in inside}
            rows = [a + b + c for a, b, c in zip(rows, room, ".XXX", strict=True)]
    text = "/".join([rows[0][:-1] + "D", *rows[1:]])
    assert lengths_solved(every_time(text), solver) == {length - 1 for length in lengths}


@needs_cases
def test_published_labels():
    lines = (CASES / "truth" / "mazes_no_revisit.jsonl").read_text().splitlines()
    records = [json.loads(line) for line in lines]
    mazes = [maze("/".join(one["grid"]), one["time"], revisit=False) for one in records]
    for solver in (solve, by_frontier_alone):
        statuses = [answer.status.name.lower() for answer in solver(mazes)]
        assert statuses == [one["expected"] for one in records]


@pytest.mark.parametrize("density", [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25])
def test_8x50_is_decided_near_the_longest_walk_and_alike_when_turned(density):
    dice, checked = random.Random(3), 0
    while checked < (30 if LONG else 1):
        text = naive.random_text(dice, 8, 50, density, "X", "SD")
        most = text.count(".") + 1
        if lengths := lengths_solved(
            every_time(text, range(most - int(500 * density) - 4, most + 1))
        ):
            times = range(max(lengths) - 2, most + 1)
            turned = every_time(transposed(text)[::-1], times)
            assert lengths_solved(turned, by_frontier_alone) == lengths & set(times)
            checked += 1


def test_a_proof_that_took_a_search_has_its_seconds():
    easy, hard = solve([sealed_corner(4, 4), sealed_corner(8, 50)])
    assert (easy.status, hard.status) == (Status.UNSOLVABLE, Status.UNSOLVABLE)
    assert easy.seconds == 0 < hard.seconds


def test_lost_layers_are_built_again_and_give_the_same_walk():
    mazes = [maze(sealed_corner(8, 12).text, time, False) for time in (40, 92, 94)]
    roomy = by_frontier_alone(mazes)
    assert [answer.status for answer in roomy] == [Status.SOLVED, Status.SOLVED, Status.UNSOLVABLE]
    assert by_frontier_alone(mazes, store_bytes=400_000) == roomy
    assert by_frontier_alone(mazes, store_bytes=4_000)[1].status == Status.PENDING


def test_a_wide_maze_is_walked_over_every_cell_and_always_alike():
    hall = maze("S" + "/".join(["." * 41] * 41)[1:-1] + "D", 41 * 41 - 1, revisit=False)
    [alone] = solve([hall], Budget(math.inf))
    naive.assert_walks(hall, alone.solution)
    assert solve([sealed_corner(6, 6), hall], Budget(600))[1].solution == alone.solution


def test_threads_do_not_disturb_each_other():
    mazes = every_time(sealed_corner(8, 20).text, range(140, 160))
    with ThreadPoolExecutor(4) as pool:
        runs = [[answer[:4] for answer in run] for run in pool.map(solve, [mazes] * 4)]
    assert runs == [[answer[:4] for answer in solve(mazes)]] * 4


def test_time_runs_out_on_a_wide_maze_with_no_walk():
    [answer] = solve([sealed_corner(40, 40)], Budget(0.05))
    assert answer.status == Status.UNDECIDED and "0.05 s" in answer.message


def test_cheap_proofs_need_no_time():
    hall = "SD" + "/".join(["." * 300] * 300)[2:]
    answers = solve(every_time(hall, [2, 300 * 300 + 1]), Budget(0))
    assert [answer.status for answer in answers] == [Status.UNSOLVABLE] * 2


@pytest.mark.parametrize("side", [16, 40])
def test_a_cancelled_search_is_left_pending(side):
    mazes, budget = [sealed_corner(4, 4), sealed_corner(side, side)], Budget(math.inf)
    solve(mazes[:1])
    threading.Timer(0.5, budget.cancel).start()
    assert [answer.status for answer in solve(mazes, budget)] == [Status.UNSOLVABLE, Status.PENDING]


def test_a_turn_that_is_over_still_answers_one_maze():
    answers = solve([sealed_corner(8, 8)] * 3, Budget(turn=0))
    assert [answer.status for answer in answers] == [Status.UNSOLVABLE, *[Status.PENDING] * 2]


def test_a_search_keeps_within_the_memory_cap(monkeypatch):
    solve([sealed_corner(4, 4)])
    monkeypatch.setenv("PUZZLEMILL_MEMORY_MB", "20")
    tracemalloc.start()
    narrow, wide = solve([sealed_corner(8, 50), sealed_corner(16, 16)], Budget(2))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (narrow.status, wide.status) == (Status.UNSOLVABLE, Status.UNDECIDED)
    assert 10**7 < peak < 2 * 10**7 and wide.seconds >= 2


def test_a_maze_too_large_for_the_cap_says_so(monkeypatch):
    monkeypatch.setenv("PUZZLEMILL_MEMORY_MB", "1")
    [answer] = solve([sealed_corner(300, 300)])
    assert answer.status == Status.UNDECIDED and "PUZZLEMILL_MEMORY_MB" in answer.message
