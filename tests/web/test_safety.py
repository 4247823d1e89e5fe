"""Who is let in, and what a request cannot do."""

import time

import pytest

from puzzlemill.errors import PuzzlemillError
from puzzlemill.web import listener as listening
from puzzlemill.web import sessions
from tests.web.samples import FIVE_MOVES

TOKEN = "open sesame"
BOARD = b"4 1 2/5 0 3\n"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("localhost", "LOCALHOST.:9", "127.0.0.1:8000", "[::1]:8000")],
        *[(host, 200) for host in ("192.0.2.7:8000", "web:8000", "mill.test")],
        *[(host, 403) for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test")],
        *[(host, 403) for host in ("web.test", "a.mill.test")],
        *[(host, 400) for host in ("", "localhost@other.test", "localhost/x", "[1.2.3.4]")],
    ],
)
def test_without_a_token_only_known_names_are_answered(in_process, host, status):
    client = in_process(hosts={"mill.test"})
    assert client.get("/api/batches", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:8001"},
        {"Origin": "http://localhost:8000.other.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"Host": "other.test", "Origin": "http://other.test", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_another_site_can_neither_submit_nor_read(in_process, mill, headers):
    client = in_process()
    assert client.post("/api/batches", content=BOARD, headers=headers).status_code == 403
    assert mill.batches() == []
    for method in ("GET", "OPTIONS"):
        response = client.request(method, "/api/batches", headers=headers)
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers


def test_our_own_page_and_a_link_from_elsewhere_are_let_in(in_process):
    client = in_process()
    own = {"Origin": "http://localhost:8000"}
    proxied = {"Origin": "https://mill.test", "Sec-Fetch-Site": "same-origin"}
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    for headers, status in ((own, 201), (proxied, 201), (link, 403)):
        assert client.post("/api/batches", content=BOARD, headers=headers).status_code == status
    assert client.get("/?batch=1", headers=link).status_code == 200


def test_with_a_token_every_route_needs_it_but_health_and_the_sign_in(in_process):
    client = in_process(token=TOKEN)
    schema = client.get("/openapi.json", headers={"Authorization": f"bearer {TOKEN}"}).json()
    routes = [(method, path) for path, methods in schema["paths"].items() for method in methods]
    private = ("/", "/openapi.json", "/page/static/main.js", "/page/rows/1", "/page/abilities")
    routes += [("post", "/page/preview"), *(("get", path) for path in private)]
    wrong = [{}, {"Authorization": f"Bearer {TOKEN}x"}, {"Authorization": b"Bearer \xff"}]
    let_in = {
        path
        for method, path in routes
        for headers in wrong
        if client.request(method, path, headers=headers).status_code != 401
    }
    assert let_in == {"/healthz"}
    assert schema["security"] == [{"token": []}]


def test_with_a_token_any_name_is_answered(in_process):
    headers = {"Host": "mill.test", "Authorization": f"Bearer {TOKEN}"}
    assert in_process(token=TOKEN).get("/api/batches", headers=headers).status_code == 200


def test_signing_in_sets_a_cookie_that_expires_and_is_not_the_token(in_process, monkeypatch):
    client = in_process(token=TOKEN)
    assert client.post("/", data={"token": "wrong"}).status_code == 401
    assert not client.cookies
    response = client.post("/?batch=3", data={"token": TOKEN}, follow_redirects=False)
    assert response.headers["location"] == "./?batch=3"
    assert "HttpOnly" in response.headers["set-cookie"]
    assert "sesame" not in response.headers["set-cookie"]
    assert client.get("/api/batches").status_code == 200

    expiry, signature = client.cookies[sessions.COOKIE].split(".")
    for token, cookie in [
        ("a new token", f"{expiry}.{signature}"),
        (TOKEN, f"{int(expiry) + 1}.{signature}"),
        (TOKEN, "nonsense"),
    ]:
        headers = {"Cookie": f"{sessions.COOKIE}={cookie}"}
        assert in_process(token=token).get("/api/batches", headers=headers).status_code == 401
    later = time.time() + sessions.COOKIE_SECONDS + 1
    headers = {"Cookie": f"{sessions.COOKIE}={expiry}.{signature}"}
    monkeypatch.setattr(time, "time", lambda: later)
    assert client.get("/api/batches", headers=headers).status_code == 401


def test_no_request_makes_the_server_read_a_file(server, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("3 2 4/1 5 0\n")
    path, post = str(secret), server.client.post
    assert post("/api/batches", content=path).status_code == 400
    assert post("/api/batches", params={"filename": path}).status_code == 400
    assert post("/api/batches", files={"file": (path, b"")}).status_code == 400
    assert post("/api/solve", json=FIVE_MOVES, params={"goal": path}).status_code == 400
    for record in (path, {"board": path}):
        assert post("/api/solve", json=record).json()["status"] == "invalid"
    for name in ("..%2Fapp.py", "%2E%2E", path.replace("/", "%2F")):
        assert server.client.get(f"/page/static/{name}").status_code == 404


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0"])
def test_an_address_beyond_loopback_is_refused_before_it_is_bound(host, monkeypatch):
    monkeypatch.setattr(listening.socket, "socket", None)
    with pytest.raises(PuzzlemillError, match=r"PUZZLEMILL_TOKEN.*--no-token"):
        listening.listen(host, 0, beyond_loopback=False)
