"""The page in Chromium: submitting, following and reading a batch."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from tests.servers import until
from tests.web.browsing import PHONE
from tests.web.samples import BOARDS, BROKEN, FIVE_MOVES, shuffled_board
from tests.web.serving import Server, json_lines

DIALOG = "//dialog"


def column(browser, name):
    return browser.texts(f"td.column-{name}")


def see_rows(browser, first, last):
    wanted = [str(position) for position in range(first, last + 1)]
    until(lambda: column(browser, "position") == wanted, what=f"rows {first} to {last}")


def test_pasting_shows_what_was_detected_and_then_starts_a_batch(server, browser):
    browser.open(server.url)
    browser.find("textarea").send_keys("1 2 3/8 4 0/7 6 5\n1 2 3/4 4 0\n.#./.../.#.")
    Select(browser.find("[name=goal]")).select_by_visible_text("Snail")
    for text in ("1 sliding board · 3×3 · goal snail", "1 mirror grid", "pasted:2 tile 4 is"):
        browser.see(text, ".detected")
    Select(browser.find("[name=goal]")).select_by_visible_text("Another board…")
    browser.find("[name=own_goal]").send_keys("1 2 3/0 8 4/7 6 5")
    browser.see("goal 1 2 3/0 8 4/7 6 5", ".detected")
    browser.click("Start batch")
    until(lambda: column(browser, "answer") == ["2", "", "2"])
    browser.see("pasted:2", ".faults")
    browser.see("tile 4 is repeated", ".faults")


def test_the_example_is_sound(server, browser):
    browser.open(server.url)
    browser.click("Try the example")
    browser.see("Found 5 records")
    assert browser.texts(".detected .invalid") == []


def test_a_big_file_is_judged_by_its_start_and_sent_whole(server, browser, tmp_path):
    path = tmp_path / "big.jsonl"
    path.write_bytes(json_lines([{**FIVE_MOVES, "notes": "x" * 4000}]) * 3300)
    browser.open(server.url)
    browser.find("[type=file]").send_keys(str(path))
    browser.see("In the first", ".detected")
    browser.see("Your own fields: notes", ".detected")
    browser.click("Start batch")
    browser.see("big.jsonl", "h1")
    browser.see("3,300 puzzles")


def test_a_dropped_file_with_no_puzzle_cannot_be_started(server, browser):
    browser.open(server.url)
    drop = """
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["Dear all,"], "letter.txt"));
        arguments[0].dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    """
    browser.run(drop, browser.find(".drop"))
    browser.see("letter.txt: no puzzle was recognised")
    assert not browser.find("button.primary").is_enabled()


def test_steering_a_running_batch(server, browser):
    batch = server.submit([shuffled_board(6)], time_limit="inf")
    number = batch.split("/")[-1]
    browser.open(server.url)
    browser.see("1 of 1 busy", ".workers")
    browser.click(f"Pause batch {number}")
    server.wait(batch, "paused")
    browser.click(f"Batch {number}")
    browser.see("paused", ".overview")
    browser.click("Cancel")
    browser.click("Retry")
    browser.find("dialog input").clear()
    browser.find("dialog input").send_keys("0", Keys.ENTER)
    browser.see("≤", "td.column-answer")
    browser.click("1", "//tbody")
    browser.see("unproven: at least", ".puzzle")

    browser.click("Delete")
    browser.click("Back", DIALOG)
    assert server.client.get(batch).status_code == 200
    browser.click("Delete")
    browser.click("Delete", DIALOG)
    browser.see("New batch")
    browser.driver.back()
    browser.see("There is no such batch")


def test_progress_is_live_and_leaves_the_buttons_alone(server, browser):
    batch = server.submit([shuffled_board(6, seed) for seed in range(200)], time_limit=0.5)
    browser.open(server.url)
    browser.see(" a second · ", ".batch-item")
    browser.see(" left", ".batch-item")
    cancel = browser.find(f"[aria-label='Cancel batch {batch.split('/')[-1]}']")
    before = browser.texts(".batch-item")[0]
    until(lambda: browser.texts(".batch-item")[0] != before)
    cancel.click()  # fails if the update has replaced it
    server.wait(batch, "cancelled")


def test_paging_sorting_and_filtering_live_in_the_address(server, browser, mixed):
    browser.open(f"{server.url}/?batch={mixed.split('/')[-1]}")
    see_rows(browser, 1, 25)
    for link, first in [("Next", 26), ("Last", 700), ("Previous", 675), ("First", 1)]:
        browser.click(link)
        see_rows(browser, first, first + 24)
    browser.click("Answer")
    until(lambda: column(browser, "answer")[:3] == ["0", "1", "1"])
    browser.click("Answer")
    until(lambda: column(browser, "answer")[:2] == ["21", "20"])

    browser.click("2 moves: 3 puzzles")
    until(lambda: column(browser, "answer") == ["2"] * 3)
    browser.driver.refresh()
    until(lambda: column(browser, "answer") == ["2"] * 3)
    links = browser.run("return [...document.querySelectorAll('[download]')].map(a => a.href)")
    assert len(links) == 5
    assert {server.client.get(link).status_code for link in links} == {200}
    assert server.client.get(links[-1]).text == "2\n" * 3

    browser.click("Clear the filters")
    browser.find("[name=id]").send_keys("walk", Keys.ENTER)
    see_rows(browser, 3, 3)


def test_the_keyboard_alone_filters_opens_and_steps(server, browser, mixed):
    def tab_to(key):
        for _ in range(60):
            browser.press(Keys.TAB)
            if browser.run("return document.activeElement.matches(arguments[0])", key):
                return
        pytest.fail(f"Tab does not reach {key}")

    browser.open(f"{server.url}/?batch={mixed.split('/')[-1]}")
    browser.find(".bars")
    tab_to(".bars button")
    browser.press(*[Keys.RIGHT] * 5, Keys.ENTER)
    until(lambda: set(column(browser, "answer")) == {"5"})
    tab_to("td a")
    browser.press(Keys.ENTER)
    browser.see("proven optimal")
    tab_to("[type=range]")
    browser.press(Keys.RIGHT, Keys.RIGHT)
    browser.see("Move 2 of 5 · tile 4 slides down")
    browser.press(Keys.ESCAPE)
    until(lambda: browser.driver.switch_to.active_element.text == "1")


@pytest.mark.parametrize("view", ["", "?batch={}&position=1", "?batch={}&status=invalid"])
def test_nothing_sticks_out_of_a_phone(server, browser, mixed, view):
    browser.open(f"{server.url}/{view.format(mixed.split('/')[-1])}", PHONE)
    browser.find("canvas" if "position" in view else "table, .batch-item")
    widths = "return ['scrollWidth', 'clientWidth'].map(name => document.documentElement[name])"
    whole, visible = browser.run(widths)
    assert whole == visible <= PHONE[0]


def test_users_text_stays_text_and_nothing_comes_from_other_hosts(server, browser):
    markup = "<img class=planted src=x>"
    records = [{**BOARDS[0], "id": markup, markup: markup}, {**BROKEN, "board": markup}]
    number = server.finished(records, name=markup, filename=markup).split("/")[-1]
    for query, places in [
        ("", [".batch-item"]),
        (f"?batch={number}&position=1", ["h1", "td", "dt", "dd", ".puzzle h2", ".faults"]),
    ]:
        browser.open(f"{server.url}/{query}")
        for place in places:
            browser.see(markup, place)
        assert browser.texts(".planted") == []
        loaded = browser.run("return performance.getEntriesByType('resource').map(e => e.name)")
        assert {name.startswith(f"{server.url}/") for name in loaded} == {True}


def test_a_shared_link_survives_the_sign_in(browser, tmp_path):
    with Server(tmp_path, "--workers=1", PUZZLEMILL_TOKEN="secret") as server:
        server.submit([FIVE_MOVES])
        browser.open(f"{server.url}/?batch=1&position=1")
        browser.find("[name=token]").send_keys("wrong", Keys.ENTER)
        browser.see("not this server's token")
        browser.find("[name=token]").send_keys("secret", Keys.ENTER)
        browser.see("5 moves", ".puzzle")
        browser.click("Sign out")
        browser.find("[name=token]")


def test_a_page_of_another_site_can_neither_submit_nor_read(server, browser, tmp_path):
    (tmp_path / "index.html").write_text(
        f"<form method=post enctype=multipart/form-data action='{server.url}/api/batches?name=x'>"
        "<input name=file value='1 2/3 0'><button>Send</button></form>"
    )
    attempts = """
        const url = `${arguments[0]}/api/batches`;
        const sent = fetch(`${url}?name=x`, {method: "POST", body: "1 2/3 0", mode: "no-cors"});
        return Promise.allSettled([fetch(url), sent]).then(([read]) => read.status);
    """
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        browser.open(f"http://127.0.0.1:{site.server_port}/")
        assert browser.run(attempts, server.url) == "rejected"
        browser.click("Send")
        browser.see("another site is refused")
        site.shutdown()
    assert "x" not in [status["name"] for status in server.client.get("/api/batches").json()]
    assert any("CORS" in error for error in browser.errors())
