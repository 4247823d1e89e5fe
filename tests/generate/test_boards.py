import os
import re
from collections import Counter

import numpy as np
import pytest

from puzzlemill import InputError, distances
from puzzlemill.solvers.sliding.generate import layers, walks
from puzzlemill.solvers.sliding.generate.walks import Walks
from puzzlemill.solvers.sliding.goals import goal_tiles, tiles_of
from tests.generate.making import made, run
from tests.sliding import reference
from tests.support import CASES, needs_cases


def depths_of(records):
    return {tiles_of(record["puzzle"]): record["depth"] for record in records}


@pytest.fixture
def no_listing(monkeypatch):
    """Shallow boards are listed, which would hide a fault of the table or of the walks."""
    monkeypatch.setattr(layers, "MOST_TILES", 0)


@pytest.mark.parametrize("goal", ["blank-last", "snail", "1 0 2/5 4 3"])
def test_every_board_comes_once_and_one_more_is_refused(goal):
    records = made(f"sliding --size 2x3 --goal '{goal}' --count 720 --unsolvable 0.5")
    reachable = reference.breadth_first(goal_tiles(goal, 2, 3), 3)
    assert len(records) == 720 and {record["goal"] for record in records} == {goal}
    assert all(one["solvable"] == (tiles_of(one["puzzle"]) in reachable) for one in records)
    with pytest.raises(InputError, match="2x3 has 360 solvable boards"):
        run(f"sliding --size 2x3 --goal '{goal}' --count 361")


def test_boards_are_uniform_and_the_unsolvable_ones_are_mixed_in():
    records = made("sliding --size 4x4 --count 16000 --unsolvable 0.25")
    boards = [tiles_of(one["puzzle"]) for one in records if one["solvable"]]
    assert len(boards) == 12000
    assert all(reference.is_solvable(board, reference.ordered(4, 4), 4) for board in boards[:500])
    places = Counter(pair for board in boards for pair in enumerate(board))
    chi_squared = sum((count - 750) ** 2 / 750 for count in places.values())
    assert len(places) == 256 and 150 < chi_squared < 330  # it averages 240, give or take 23
    assert 900 < sum(not one["solvable"] for one in records[:4000]) < 1100


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize(
    ("rows", "cols", "goal"),
    [(2, 2, "snail"), (2, 3, "1 0 2/5 4 3"), (3, 2, "blank-last"), (1, 5, "1 0 3 2 4/")],
)
def test_all_depths_hold_all_boards(request, rows, cols, goal, listed):
    if not listed:
        request.getfixturevalue("no_listing")
    truth = reference.breadth_first(goal_tiles(goal, rows, cols), cols)
    options = f"sliding --size {rows}x{cols} --goal '{goal}' --depth 0-99 --count {len(truth)}"
    assert depths_of(made(options)) == truth


def test_a_range_is_spread_evenly_as_far_as_its_depths_have_boards():
    boards = depths_of(made("sliding --depth 28-40 --count 302"))
    assert Counter(boards.values()) == {28: 100, 29: 100, 30: 100, 31: 2}
    grids = [[board[at : at + 3] for at in (0, 3, 6)] for board in boards]
    assert distances(grids).tolist() == list(boards.values())


@pytest.mark.parametrize(("side", "goal"), [(4, "snail"), (6, "blank-first")])
def test_a_local_search_ends_at_the_true_depth(no_listing, side, goal):
    truth = reference.breadth_first(goal_tiles(goal, side, side), side, deepest=10)
    boards = depths_of(made(f"sliding --size {side}x{side} --goal {goal} --depth 9-10 --count 20"))
    assert len(boards) == 20 and set(boards.values()) == {9, 10}
    assert boards.items() <= truth.items()


@pytest.mark.parametrize(
    ("side", "depths", "count", "shares"),
    [
        (4, "6-60", 55, dict.fromkeys(range(6, 61), 1)),
        (4, "0-29", 277, {0: 1, 1: 2, 2: 4} | dict.fromkeys(range(3, 30), 10)),
        (5, "12-43", 64, dict.fromkeys(range(12, 44), 2)),
    ],
)
def test_a_range_on_a_large_board_is_exactly_even(side, depths, count, shares):
    boards = depths_of(made(f"sliding --size {side} --depth {depths} --count {count}"))
    assert Counter(boards.values()) == shares and list(boards.values()) != sorted(boards.values())
    assert distances(np.reshape(list(boards), (-1, side, side))).tolist() == list(boards.values())


def test_depths_out_of_reach_leave_their_share_to_the_others_and_say_so(monkeypatch):
    monkeypatch.setattr(walks.Walks, "_monotone_walk", lambda self, _: (self._goal.ravel(), 0))
    done = run("sliding --size 5x5 --depth 38-45 --count 16")
    assert sorted(Counter(re.findall(r'"depth":(\d+)', done.stdout)).values()) == [5, 5, 6]
    assert "too few were found at depth 41-45" in done.stderr


@pytest.mark.parametrize(("rows", "cols", "goal"), [(4, 4, "snail"), (3, 6, "blank-last")])
def test_the_gauge_is_exact_up_to_each_limit(rows, cols, goal):
    tiles = goal_tiles(goal, rows, cols)
    truth = dict(list(reference.breadth_first(tiles, cols, deepest=11).items())[::9])
    depths, limits = np.array(list(truth.values())), np.arange(len(truth)) % 14
    measured = Walks(np.reshape(tiles, (rows, cols)), None, 2).depths(np.array(list(truth)), limits)
    assert (np.minimum(measured, limits + 1) == np.minimum(depths, limits + 1)).all()


def test_a_deep_15_puzzle():
    [board] = depths_of(made("sliding --size 4x4 --depth 48"))
    assert distances([[board[at : at + 4] for at in range(0, 16, 4)]]).tolist() == [48]


def test_a_monotone_walk_is_as_deep_as_it_is_long(no_listing, monkeypatch):
    monkeypatch.setattr(walks, "PROVEN_DEPTH", 0)
    truth = reference.breadth_first(reference.ordered(3, 6), 6, deepest=12)
    boards = depths_of(made("sliding --size 3x6 --depth 12 --count 30"))
    assert set(boards.values()) == {12} and boards.items() <= truth.items()


def test_a_large_board_of_great_depth_has_its_tiles_that_far_from_home():
    [board] = depths_of(made("sliding --size 20x20 --goal blank-first --depth 500"))
    apart = [(at // 20 - tile // 20, at % 20 - tile % 20) for at, tile in enumerate(board) if tile]
    assert sum(abs(rows) + abs(cols) for rows, cols in apart) == 500
    assert reference.is_solvable(board, tuple(range(400)), 20)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("--depth 32", "no 3x3 board has depth 32: the deepest for this goal has 31"),
        ("--depth 31 --goal snail", "the deepest for this goal has 30"),
        ("--depth 31 --count 3", "3x3 has 2 boards of depth 31"),
        ("--size 9x9 --depth 2 --count 5", "9x9 has 4 boards of depth 2"),
        ("--size 4x4 --depth 81", "none needs over 80 moves"),
        ("--size 5x5 --depth 125", "found no 5x5 boards of a proven depth 125"),
        ("--size 5x5 --depth 999999999999", "cannot be proven on 5x5"),
        ("--size 1x4 --count 5", "1x4 has 4 solvable boards"),
        ("--size 2x1 --unsolvable 1", "2x1 has 0 unsolvable boards"),
    ],
)
def test_what_cannot_be_met_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        run(f"sliding {options}")


@needs_cases
def test_the_deepest_depths_are_the_published_ones():
    lines = (CASES / "truth" / "depth_counts.tsv").read_text().splitlines()
    deepest = {size: int(depth) for size, depth, _ in (x.split() for x in lines if x[0] != "#")}
    assert all(deepest[f"{b}x{a}"] == depth for (a, b), depth in walks.DEEPEST.items())


@pytest.mark.skipif(not os.environ.get("PUZZLEMILL_LONG_TESTS"), reason="it builds a large table")
def test_the_deepest_boards_of_twelve_cells():
    boards = depths_of(made("sliding --size 3x4 --depth 53 --count 18"))
    grids = [[board[at : at + 4] for at in (0, 4, 8)] for board in boards]
    assert distances(grids).tolist() == [53] * 18
