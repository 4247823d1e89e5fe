"""The page in Chromium: grading, pictures, the tab's title and the API's documentation."""

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from tests.servers import until
from tests.web import tls_proxy
from tests.web.browsing import PHONE
from tests.web.samples import BEAM, FIVE_MOVES, WALK, shuffled_board
from tests.web.serving import Server
from tests.web.test_page import column

GRADED, OURS = ".pair > :first-child", ".pair > :last-child"
CLAIMS = {
    "right": (FIVE_MOVES, "LURRD"),
    "illegal": (FIVE_MOVES, "left up up right"),
    "tiles": (FIVE_MOVES, "5 4 3"),
    "longer": (FIVE_MOVES, "LURDURD"),
    "short": (FIVE_MOVES, "LU"),
    "at once": (FIVE_MOVES, "<img class=planted src=x>"),
    "beam": (BEAM, "1,2 2,2"),
    "walk": (WALK, "(RL)*3 DR"),
    "none": (FIVE_MOVES, "unsolvable"),
}


@pytest.fixture(scope="module")
def check(server):
    records = [{**puzzle, "id": id, "moves": moves} for id, (puzzle, moves) in CLAIMS.items()]
    return server.finished(records, solution_column="moves", name="homework").split("/")[-1]


def open_claim(browser, server, check, id, *size):
    browser.open(f"{server.url}/?batch={check}&position={list(CLAIMS).index(id) + 1}", *size)
    until(lambda: browser.find("canvas").get_attribute("style"), what="the picture")


def see_title(browser, start):
    until(lambda: browser.driver.title.startswith(start), what=f"the title {start!r}")


def test_a_check_shows_its_score_and_filters_by_verdict(server, browser, check):
    green = """
        const meter = arguments[0].querySelector(".meter");
        const parts = [...meter.querySelectorAll(".right, .solved")];
        return parts.map(part => part.offsetWidth / meter.offsetWidth);
    """
    browser.open(server.url)
    browser.see("1 of 9 right", ".batch-item")
    item = browser.find(f".batch-item:has([data-key=batch-{check}])")
    assert browser.run(green, item) == [pytest.approx(1 / 9, abs=0.01)]
    browser.click("homework")
    browser.see("1 of 9 right", ".overview")
    assert browser.run(green, browser.find(".overview")) == [pytest.approx(1 / 9, abs=0.01)]
    see_title(browser, "Done, 1 of 9 right · homework")
    browser.find(".chip.longer").click()
    until(lambda: column(browser, "id") == ["longer"])
    Select(browser.find("[name=verdict]")).select_by_value("incomplete")
    until(lambda: column(browser, "id") == ["short"])
    assert "verdict=incomplete" in browser.find("[download]").get_attribute("href")


@pytest.mark.parametrize(
    ("id", "caption", "frame"),
    [
        ("illegal", "Move 3: U takes the blank off the top row", 2),
        ("tiles", "Move 3: tile 3 is not next to the blank", 2),
        ("longer", "Move 4 is the first that no shortest solution makes", 4),
        ("short", "The moves end here, and it is not solved", 2),
        ("beam", "Move 2: there is no mirror at 2,2", 1),
        ("walk", "Move 8: R from 2,1 meets the wall at 2,2", 3),
    ],
)
def test_the_graded_solution_plays_to_its_mistake(server, browser, check, id, caption, frame):
    open_claim(browser, server, check, id)
    browser.find(f"{GRADED} [type=range]").send_keys(Keys.HOME)
    assert browser.texts(".player.bad") == []
    browser.click("Play both")
    browser.see(caption, f"{GRADED} .bad output")
    until(lambda: browser.find(f"{GRADED} .primary").accessible_name == "Play")
    assert browser.find(f"{GRADED} [type=range]").get_attribute("value") == str(frame)
    ours = browser.find(f"{OURS} [type=range]")
    until(lambda: ours.get_attribute("value") == ours.get_attribute("max"), what="our solution")


def test_claims_that_cannot_be_played_are_quoted_as_text(server, browser, check):
    open_claim(browser, server, check, "at once", PHONE)
    browser.see("Move 1: ", f"{GRADED} .bad output")
    browser.see(CLAIMS["at once"][1], ".facts")
    assert browser.texts(".planted") == []
    assert browser.run("return document.documentElement.scrollWidth") <= PHONE[0]
    open_claim(browser, server, check, "none")
    assert "Moves given\nunsolvable" in browser.texts(".facts")[0] and not browser.texts(".pair")


def test_the_form_grades_a_column(server, browser):
    browser.open(server.url)
    browser.find("textarea").send_keys("board,reply\n1 2/0 3,So I go right.\n1 2/0 3,I go up.\n")
    browser.click("Grade answers")
    browser.find("#columns option[value=reply]")
    browser.find(".grading label:nth-child(2) input").send_keys("reply")
    browser.find(".grading [type=checkbox]").click()
    browser.click("Start check")
    until(lambda: column(browser, "verdict") == ["right", "incomplete"])


def test_the_title_follows_a_batch_to_its_end(server, browser):
    batch = server.submit([shuffled_board(6)], time_limit="inf", name="slow")
    browser.open(server.url)
    see_title(browser, "0% · puzzlemill")
    browser.click("slow")
    see_title(browser, "0% · slow")
    server.client.post(f"{batch}/cancel")
    see_title(browser, "Cancelled at 0% · slow")
    server.client.post(f"{batch}/retry", params={"time_limit": 0})
    see_title(browser, "Done · slow")


def test_grading_pictures_and_the_documentation_work_under_a_prefix(browser, tmp_path):
    def assert_nothing_leaves_the_prefix():
        loaded = browser.run("return performance.getEntriesByType('resource').map(e => e.name)")
        links = browser.run("return [...document.links].map(link => link.href)")
        assert {name.startswith(f"{url}/") for name in loaded + links} == {True}

    (tmp_path / "ann.out").write_text("5\nLL\n")
    with (
        Server(tmp_path, "--workers=1", FORWARDED_ALLOW_IPS=f"{tls_proxy.ADDRESS}/32") as server,
        tls_proxy.tls_proxy(tmp_path, server.client.base_url.port, True) as url,
    ):
        browser.open(f"{url}/")
        browser.find("textarea").send_keys("4 1 2/5 0 3\n1 2 3/4 0 5")
        browser.click("Grade answers")
        browser.find(".grading [type=file]").send_keys(str(tmp_path / "ann.out"))
        browser.click("Start check")
        browser.see("1 of 2 right")
        browser.click("2", "//tbody")
        browser.see("Graded", GRADED)
        assert_nothing_leaves_the_prefix()
        fetched = """
            const link = document.querySelector(".facts [href*=animate]");
            const read = async r => [r.headers.get("content-type"), await r.text()];
            return fetch(link.href).then(read);
        """
        media_type, picture = browser.run(fetched)
        assert media_type == "image/svg+xml" and "<animateTransform" in picture

        browser.click("API")
        browser.see("Replay the moves in this field.", "#submit")
        assert_nothing_leaves_the_prefix()
        paths = server.client.get("/openapi.json").json()["paths"]
        routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
        assert set(browser.texts("h2")) > routes
        broken = "return [...document.links].filter(a => a.hash && !document.querySelector(a.hash))"
        assert browser.run(broken) == []
