"""Pictures in SVG: what they show, read back from the file."""

import re
from xml.etree import ElementTree

import click
import numpy as np
import pytest

import puzzlemill
from puzzlemill.api.pictures import as_svg
from puzzlemill.solvers import svg
from tests.check.running import run
from tests.sliding.test_replay_rules import MULTI, SLIDING, TOP_ROW, board
from tests.web.samples import shuffled_board

SVG = "{http://www.w3.org/2000/svg}"


def parsed(puzzle, animate=False, **options):
    return ElementTree.fromstring(as_svg(puzzlemill.solve(puzzle, **options), animate))


def cell_of(pair):
    x, y = map(int, pair.split())
    return y // 40, x // 40


def route_in(picture):
    [path] = [path for path in picture.iter(f"{SVG}path") if path.get("pathLength")]
    return [cell_of(pair) for pair in re.findall(r"\d+ \d+", path.get("d"))]


def test_a_played_board_moves_one_tile_at_a_time_to_its_goal():
    start, moves = {}, []
    for tile in parsed("4 1 2/5 0 3", animate=True).find(f"{SVG}g"):
        number = int(tile.find(f"{SVG}text").text)
        start[cell_of(tile.get("transform")[10:-1])] = number
        animation = tile.find(f"{SVG}animateTransform")
        cells = list(map(cell_of, animation.get("values").split(";")))
        times = list(map(float, animation.get("keyTimes").split(";")))
        assert len(times) == len(cells) and times == sorted(times)
        legs = zip(times, cells, cells[1:], strict=False)
        moves += [(at, number, here, there) for at, here, there in legs if here != there]
    assert start == {(0, 0): 4, (0, 1): 1, (0, 2): 2, (1, 0): 5, (1, 2): 3}
    assert [number for _, number, _, _ in sorted(moves)] == [5, 4, 1, 2, 3]
    for _, number, here, there in sorted(moves):
        assert start.pop(here) == number and there not in start
        start[there] = number
    assert [start[cell] for cell in sorted(start)] == [1, 2, 3, 4, 5]


def drawn(puzzle, solution=None):
    """The elements of the board's tiles, and of those of the goal beside it."""
    text = svg.document(SLIDING.figure(puzzle, solution, animate=True), ["a board"])
    groups = ElementTree.fromstring(text).find(f"{SVG}g").findall(f"{SVG}g")
    goal = groups.pop() if "scale" in groups[-1].get("transform") else []
    return groups, list(goal)


def colours(tiles):
    return [(tile.find(f"{SVG}text").text, tile.find(f"{SVG}rect").get("fill")) for tile in tiles]


def test_the_tiles_of_one_move_slide_together():
    tiles, goal = drawn(MULTI, "RRD")
    animations = {t.find(f"{SVG}text").text: t.find(f"{SVG}animateTransform") for t in tiles}
    times = {n: a.get("keyTimes").split(";") for n, a in animations.items() if a is not None}
    assert list(times) == ["1", "2", "3"] and not goal
    assert times["1"] == times["2"] and times["2"][2] == times["3"][1]


def test_alike_tiles_share_a_colour_and_unnamed_ones_have_that_of_a_question_mark():
    tiles, goal = map(colours, drawn(board("2 1 7/1 0 2/8 7 1", "1 2 1/2 1 ?/? ? 0")))
    assert [number for number, _ in goal] == list("12121???")
    colour_of = dict(goal)
    assert len(set(colour_of.values())) == 3
    assert all(colour == colour_of.get(number, colour_of["?"]) for number, colour in tiles)
    assert len({colour for _, colour in colours(drawn(TOP_ROW)[0])}) == 4


@pytest.mark.parametrize("animate", [False, True])
def test_a_route_has_the_corners_of_the_solution(animate):
    beam, walk = parsed(".#./.../.#.", animate), parsed("S../XX./D..", animate, time=6)
    assert route_in(beam) == [(0, 0), (0, 1), (2, 1), (2, 3)]
    assert route_in(walk) == [(0, 0), (0, 2), (2, 2), (2, 0)]
    assert [len(list(one.iter(f"{SVG}animate"))) for one in (beam, walk)] == [animate] * 2


@pytest.mark.parametrize(
    ("puzzle", "title"),
    [
        ("1 2/3 0", "0 moves, optimal"),
        ("2 1/3 0", "unsolvable: parity"),
        ("..#./", "0 mirrors, optimal"),
        ({"grid": "SXD/", "time": 2}, "unsolvable: no way through"),
        ({"grid": "SD/", "time": 10**18 - 1}, f"{10**18 - 1:,} steps"),
        ({"grid": ["." * 99_999 + "#"] * 2}, "2 mirrors, optimal"),
        ({"grid": ["S" + "." * 900, *["." * 901] * 900, "." * 900 + "D"], "time": 1801}, "steps"),
        (shuffled_board(20), "not proven optimal"),
    ],
    ids=range(8),
)
def test_any_puzzle_makes_a_small_picture_with_no_script(puzzle, title):
    text = as_svg(puzzlemill.solve(puzzle, time_limit=0), animate=True)
    picture = ElementTree.fromstring(text)
    assert picture.find(f"{SVG}title").text.endswith(title)
    assert len(text) < 300_000 and not re.search("script|style|href", text)
    assert np.less(list(map(int, picture.get("viewBox").split())), 900).all()


def test_a_result_draws_itself_in_a_notebook():
    result = puzzlemill.solve("1 2/0 3", fields=["reason"])
    assert result._repr_svg_() == as_svg(result)
    assert puzzlemill.solve("1 1/2 2")._repr_svg_() is None


def test_show_writes_a_picture_and_says_why_a_puzzle_is_unsolvable(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("1 2/0 3\n2 1/3 0\n1 1/2 2\n")
    run("solve a.txt --name a")
    run("show a 1 -o still.svg")
    assert "<animate" not in (tmp_path / "still.svg").read_text()
    assert "<animate" in run("show a 1 -o - --animate").stdout
    assert "reason    parity: moves reach only half" in run("show a 2").stdout
    for wrong in ("--animate", "-o a.txt"):
        with pytest.raises(click.UsageError, match=r"-o FILE\.svg"):
            run(f"show a 1 {wrong}")
    with pytest.raises(puzzlemill.InputError, match="position 3 holds no puzzle"):
        run("show a 3 -o none.svg")
    assert not (tmp_path / "none.svg").exists()
