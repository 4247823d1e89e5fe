"""Boards made under the metric `multi`, with alike tiles or `?`, and with one solution."""

from collections import Counter

import pytest

from puzzlemill import InputError, distances
from puzzlemill.solvers.sliding.generate import variants as samplers
from puzzlemill.solvers.sliding.variants import variant
from tests.generate.making import made, run
from tests.sliding.reference import ordered
from tests.sliding.rules_reference import cols_of, tiles_in, truth

metrics = pytest.mark.parametrize("metric", ["single", "multi"])


def boards_made(options):
    records = made(f"sliding {options}")
    depths = {tiles_in(record["puzzle"]): record.get("depth") for record in records}
    assert len(depths) == len(records)
    return depths


def known_for(goal, board, metric, deepest=1000):
    return truth(tiles_in(goal), tuple(sorted(board)), cols_of(goal), metric, deepest)


@metrics
@pytest.mark.parametrize("one_solution", ["", "--one-solution"])
@pytest.mark.parametrize(
    ("goal", "tiles"),
    [
        ("1 2 3/4 5 0", (0, 1, 2, 3, 4, 5)),
        ("9 9/40 40/7 0", (0, 7, 9, 9, 40, 40)),
        ("2 ? ?/? 4 ?", (0, 1, 2, 3, 4, 5)),
        ("1 ? ? 2 ?/", (0, 1, 2, 3, 4)),
    ],
)
def test_all_boards_come_with_their_depths_and_one_more_is_refused(
    goal, tiles, metric, one_solution
):
    known = known_for(goal, tiles, metric)
    wanted = {
        board: depth for board, (depth, ways) in known.items() if ways == 1 or not one_solution
    }
    options = f"--goal '{goal}' --metric {metric} {one_solution} --depth 0-99 --count"
    assert boards_made(f"{options} {len(wanted)}") == wanted
    with pytest.raises(InputError, match=f"{len(wanted)}"):
        run(f"sliding {options} {len(wanted) + 1}")


@metrics
@pytest.mark.parametrize("goal", ["1 1 2 2/3 3 4 0", "1 2 3 4/5 6 7 0", "1 2 3 4/? ? ? ?"])
def test_walks_give_even_and_true_depths_where_there_is_no_table(goal, metric, monkeypatch):
    monkeypatch.setattr(variant, "MOST_ENTRIES", 0)
    monkeypatch.setattr(samplers, "SMALL_TABLE", 0)
    options = f"--goal '{goal}' --metric {metric} --one-solution --depth 7-10 --count 12"
    depths = boards_made(f"{options} --workers 1")
    known = known_for(goal, next(iter(depths)), metric, 11)
    assert all(known[board] == (depth, 1) for board, depth in depths.items())
    assert Counter(depths.values()) == dict.fromkeys(range(7, 11), 3)
    assert boards_made(f"{options} --workers 2") == depths


def test_multi_tile_depths_on_a_board_beyond_the_tables():
    depths = boards_made("--size 5x5 --metric multi --depth 4-5 --count 6")
    known = truth(ordered(5, 5), ordered(5, 5), 5, "multi", 5)
    assert {board: known[board][0] for board in depths} == depths


def test_unsolvable_boards_are_made_only_where_there_are_any():
    records = made("sliding --goal '1 2 3/4 5 ?' --count 20 --unsolvable 0.5")
    depths = distances([[r[:3], r[3:]] for r in (tiles_in(one["puzzle"]) for one in records)])
    assert (depths >= 0).tolist() == [record["solvable"] for record in records]
    with pytest.raises(InputError, match="no board is unsolvable"):
        run("sliding --goal '1 1 2/3 4 0' --count 2 --unsolvable 0.5")


def test_the_extremes_hold_the_deepest_board_of_the_metric():
    [deepest] = [one for one in made("sliding --metric multi --extremes") if "deep" in one["case"]]
    assert distances([tiles_in(deepest["puzzle"])], metric="multi").tolist() == [24]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("sliding --metric multi --depth 25", "the deepest for these rules has 24"),
        ("sliding --size 4x4 --metric multi --depth 60", "none needs over"),
        ("sliding --size 6x6 --metric multi --depth 30", "too long to prove"),
        (f"sliding --size 6x6 --goal '1 2 3 4 5 6{'/? ? ? ? ? ?' * 5}' --depth 32", "over 20"),
        ("sliding --size 6x6 --one-solution", "add --depth"),
    ],
)
def test_what_cannot_be_made_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        run(options)


def test_only_boards_can_be_asked_to_have_one_solution():
    assert "--one-solution is for sliding, not for mirrors" in run("mirrors --one-solution").stderr
