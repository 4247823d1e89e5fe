"""Behind a proxy that adds TLS and a path prefix, and the limit on guessing the token."""

import time

import pytest
from selenium.webdriver import Keys

from puzzlemill.errors import InputError
from puzzlemill.web import sessions, settings
from tests.web import tls_proxy
from tests.web.samples import BOARDS, FIVE_MOVES
from tests.web.serving import Server

TOKEN = "secret"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/mill/"}


@pytest.mark.parametrize("strips", [True, False])
def test_the_page_works_through_a_proxy(browser, tmp_path, strips):
    env = {
        "PUZZLEMILL_TOKEN": TOKEN,
        "FORWARDED_ALLOW_IPS": f"{tls_proxy.ADDRESS}/32",
        "PUZZLEMILL_ROOT_PATH": "" if strips else tls_proxy.PREFIX,
    }
    with (
        Server(tmp_path, "--workers=1", **env) as server,
        tls_proxy.tls_proxy(tmp_path, server.client.base_url.port, strips) as url,
    ):
        server.submit([FIVE_MOVES, *BOARDS[:2]])
        browser.open(f"{url}{'/' * strips}?batch=1&position=1")
        browser.find("[name=token]").send_keys(TOKEN, Keys.ENTER)
        browser.see("5 moves", ".puzzle")
        cookie = browser.driver.get_cookie(sessions.COOKIE)
        assert (cookie["path"], cookie["secure"]) == ("/mill", True)
        loaded = browser.run("return performance.getEntriesByType('resource').map(e => e.name)")
        links = browser.run("return [...document.links].map(link => link.href)")
        assert {name.startswith(f"{url}/") for name in loaded + links} == {True}

        page = browser.run("return fetch('api/batches/1/results?limit=2').then(r => r.json())")
        assert page["next"] == f"{url}/api/batches/1/results?limit=2&after=2"
        browser.click("Sign out")
        browser.find("[name=token]")
        assert browser.driver.current_url == f"{url}/"


@pytest.mark.parametrize("sent", ["", "/mill"])
def test_the_api_names_the_prefix_whether_or_not_it_is_stripped(in_process, sent):
    client = in_process(token=TOKEN, proxies="testclient")
    client.headers.update(FORWARDED)
    assert client.get(f"{sent}/healthz").status_code == 200
    assert client.get(f"{sent}/api/batches").status_code == 401
    client.headers.update(BEARER)
    response = client.post(f"{sent}/api/batches", json=FIVE_MOVES)
    assert response.headers["location"] == "/mill/api/batches/1"
    assert client.get(f"{sent}/openapi.json").json()["servers"] == [{"url": "/mill"}]
    assert client.put(f"{sent}/api/batches").headers["allow"] == "POST, GET"
    assert client.get("/healthz", headers={"X-Forwarded-Prefix": "//x.test"}).status_code == 400


def test_an_unlisted_proxy_is_not_believed_and_the_log_names_it(in_process, caplog):
    client = in_process(token=TOKEN)
    response = client.post("/api/batches", json=FIVE_MOVES, headers=FORWARDED | BEARER)
    assert response.headers["location"] == "/api/batches/1"
    assert "from testclient are ignored" in caplog.text
    own_page = {"Origin": "https://localhost:8000"}
    response = client.post("/", data={"token": TOKEN}, headers=own_page, follow_redirects=False)
    assert "Secure" in response.headers["set-cookie"]


@pytest.mark.parametrize("path", ["mill", "//x.test", "/a/../b", "/a;b", "/a b", "/api", "/page/x"])
def test_a_prefix_that_cannot_work_is_refused(path):
    with pytest.raises(InputError, match="--root-path"):
        settings.path_prefix(path)


def try_token(client, way, token, address):
    headers = {"X-Forwarded-For": address}
    if way == "form":
        return client.post("/", data={"token": token}, headers=headers, follow_redirects=False)
    cookie = sessions.Sessions(token)._signed("9" * 10)
    headers |= {
        "header": {"Authorization": f"Bearer {token}"},
        "cookie": {"Cookie": f"{sessions.COOKIE}={cookie}"},
    }[way]
    return client.get("/api/batches", headers=headers)


@pytest.mark.parametrize("way", ["form", "header", "cookie"])
def test_a_guesser_is_stopped_for_a_while_and_locks_out_nobody_else(in_process, monkeypatch, way):
    client = in_process(token=TOKEN, proxies="testclient")
    signed_in = try_token(client, "form", TOKEN, "2001:db8::1").cookies[sessions.COOKIE]
    client.cookies.clear()
    tries = [try_token(client, way, f"guess {n}", f"2001:db8::{n}") for n in range(12)]
    assert [response.status_code for response in tries] == [401] * 10 + [429] * 2
    assert 0 < int(tries[-1].headers["retry-after"]) <= 60
    assert "wrong tokens" in tries[-1].text
    assert try_token(client, way, TOKEN, "2001:db8::1").status_code == 429

    neighbour = {"X-Forwarded-For": "2001:db8::1", "Cookie": f"{sessions.COOKIE}={signed_in}"}
    assert client.get("/api/batches", headers=neighbour).status_code == 200
    assert try_token(client, way, TOKEN, "192.0.2.7").status_code < 400
    now = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: now() + settings.GUESS_SECONDS)
    assert try_token(client, way, TOKEN, "2001:db8::1").status_code < 400


def test_a_guesser_cannot_claim_another_address(in_process):
    client = in_process(token=TOKEN)
    tries = [try_token(client, "header", f"guess {n}", f"192.0.2.{n}") for n in range(11)]
    assert tries[-1].status_code == 429


def test_a_script_with_an_outdated_token_locks_out_nobody(in_process):
    client = in_process(token=TOKEN)
    assert {try_token(client, "header", "old", "").status_code for _ in range(20)} == {401}
    assert client.get("/api/batches", headers=BEARER).status_code == 200
