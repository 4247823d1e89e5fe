"""The metric multi, alike tiles and `?` goals over HTTP, and on the page in Chromium."""

import re

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from tests.servers import until
from tests.sliding.reference import after
from tests.web.samples import shuffled_board
from tests.web.test_page import column

SLIDE = {"board": "0 1 2/4 5 3"}
OPPOSITE = {"board": "0 3/2 1"}
FIELDS = "next_moves,solution_count"
# The colour in a row and column of the first picture, clear of the tile's number
COLOUR_AT = """
    const [rows, cols, places] = arguments;
    const canvas = document.querySelector("canvas");
    const at = (index, count, size) => 8 + ((index + 0.2) * (size - 16)) / count;
    return places.map(([row, col]) => canvas.getContext("2d")
        .getImageData(at(col, cols, canvas.width), at(row, rows, canvas.height), 1, 1).data.join());
"""


def test_solve_takes_the_rules_in_the_query_or_the_record(in_process):
    def solved(record, query):
        result = client.post(f"/api/solve?with={FIELDS}&{query}", json=record).json()
        return [result[name] for name in ("answer", "solution", "next_moves", "solution_count")]

    with in_process() as client:
        assert solved(SLIDE, "metric=multi") == [2, "RRD", "RR", 1]
        assert solved({**SLIDE, "metric": "mtm"}, "moves=numbers") == [2, "1 2 3", "2", 1]
        assert solved(SLIDE, "goal=1+%3F+?/?+?+?&metric=multi")[2:] == ["R RR", 2]
        alike = {"board": "1 0 1/2 2 2", "goal": "1 1 0/2 2 2"}
        assert solved(alike, "moves=numbers") == [1, "1L", "1L", 1]
        refused = client.post("/api/solve?metric=diagonal", json=SLIDE)
        assert refused.status_code == 400 and "single" in refused.json()["error"]
        reference = client.get("/docs").text
    for word in ("metric", "mtm", "next_moves", "solution_count", "one-solution"):
        assert f"<code>{word}</code>" in reference


def test_a_batch_requires_one_solution(server):
    batch = server.finished([SLIDE, OPPOSITE], metric="multi", require="one-solution")
    results = server.client.get(f"{batch}/results").json()["results"]
    found = [(r["metric"], r["answer"], r["solution_count"], r["verdict"]) for r in results]
    assert found == [("multi", 2, 1, "right"), ("multi", 6, 2, "wrong")]


@pytest.mark.parametrize("goal", ["blank-last", "1 2 3 4 5/6 7 8 9 10" + "/? ? ? ? ?" * 3])
def test_following_each_first_slide_reaches_the_goal(in_process, goal):
    tiles, answers = tuple(shuffled_board(5)["board"]), [10_000]
    options = {"time_limit": 0, "metric": "multi", "goal": goal}
    with in_process() as client:
        while answers[-1]:
            result = client.post("/api/solve", params=options, json=tiles).json()
            slides = re.findall("U+|D+|L+|R+", result["solution"])
            assert len(slides) == result["answer"] < answers[-1]
            answers.append(result["answer"])
            tiles = after(tiles, 5, "".join(slides[:1]))
    assert len(answers) > 10 and tiles[:10] == tuple(range(1, 11))


def open_first(browser, server, batch):
    browser.open(f"{server.url}/?batch={batch.split('/')[-1]}&position=1")
    until(lambda: browser.find("canvas").get_attribute("style"), what="the picture")


def test_the_form_sets_the_rules_and_a_slide_plays_as_one_move(server, browser):
    browser.open(server.url)
    browser.find("textarea").send_keys(SLIDE["board"])
    Select(browser.find("[name=metric]")).select_by_visible_text("A line of tiles")
    Select(browser.find("[name=goal]")).select_by_value("own")
    browser.find("[name=own_goal]").send_keys("1 2 3/? ? ?")
    for name in FIELDS.split(","):
        browser.find(f"[value={name}]").click()
    browser.see("goal 1 2 3/? ? ? · multi-tile moves", ".detected")
    browser.click("Start batch")
    until(lambda: column(browser, "next_moves") == ["RR"])
    assert [column(browser, name) for name in ("answer", "solution_count")] == [["2"], ["1"]]
    browser.find("[data-key=row-1]").click()
    browser.see("The start · 2 to go", "output")
    browser.find("canvas[aria-label^='The goal']")
    until(lambda: browser.find("canvas").get_attribute("style"), what="the picture")
    blank, one, two = browser.run(COLOUR_AT, 2, 3, [[0, 0], [0, 1], [0, 2]])
    browser.find("[type=range]").send_keys(Keys.RIGHT)
    browser.see("Move 1 of 2 · tiles 1, 2 slide left", "output")
    assert browser.run(COLOUR_AT, 2, 3, [[0, 0], [0, 1], [0, 2]]) == [one, two, blank]


def test_alike_tiles_share_a_colour_and_unnamed_ones_are_grey(server, browser):
    open_first(browser, server, server.finished([{"board": "2 1 7/1 0 8", "goal": "1 1 2/? ? ?"}]))
    places = [[0, 0], [0, 1], [1, 0], [0, 2], [1, 2], [1, 1]]
    two, one, other_one, seven, eight, blank = browser.run(COLOUR_AT, 2, 3, places)
    assert one == other_one and seven == eight and len({one, two, seven, blank}) == 4
    red, green, blue, _ = map(int, seven.split(","))
    assert max(red, green, blue) - min(red, green, blue) < 16


@pytest.mark.parametrize(
    ("moves", "caption", "frame"),
    [
        ("RRDLLL", "Move 3: L takes the blank off the first column", 2),
        ("RRLLRRD", "Move 2 is the first that no shortest solution makes", 2),
    ],
)
def test_a_graded_solution_halts_at_its_faulty_slide(server, browser, moves, caption, frame):
    batch = server.finished([{**SLIDE, "moves": moves}], metric="multi", solution_column="moves")
    open_first(browser, server, batch)
    browser.click("Play")
    browser.see(caption, ".player.bad output")
    assert browser.find("[type=range]").get_attribute("value") == str(frame)
