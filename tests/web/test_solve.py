"""`POST /api/solve` and its limits."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import puzzlemill
from puzzlemill.web import settings
from puzzlemill.web.routes import solve as solver
from tests.servers import until
from tests.web.samples import BEAM, BROKEN, FIVE_MOVES, WALK, shuffled_board


@pytest.mark.parametrize(
    ("record", "options", "expected"),
    [
        (FIVE_MOVES, {}, {"id": "five", "solution": "LURRD", "batch": None, "source": "request:1"}),
        ([[1, 0], [2, 3]], {"goal": "blank-first"}, {"answer": 1}),
        (BEAM, {}, {"solution": "1,2 3,2"}),
        (WALK, {"revisit": False}, {"status": "unsolvable"}),
        (BROKEN, {}, {"status": "invalid", "id": "broken"}),
        (shuffled_board(6), {"time_limit": 0}, {"status": "solved", "optimal": False}),
    ],
)
def test_one_record_gives_one_result(server, record, options, expected):
    # First, since this has no deadline for compiling the kernels.
    in_python = puzzlemill.solve(record, **options).to_dict()
    result = server.client.post("/api/solve", json=record, params=options).json()
    assert list(result) == list(in_python)
    assert result.items() >= expected.items()


@pytest.mark.parametrize(
    ("body", "query", "cause"),
    [
        (b"{", "", "not valid JSON"),
        (b"\xff", "", "UTF-8"),
        (b"7", "", "a record"),
        (b"[" * 100_000, "", "nested"),
        (b"[" + b"9" * 5000 + b"]", "", "digits"),
        (b"{}", "time_limit=31", "30"),
        (b"{}", "time_limit=inf", "30"),
        (b"{}", "size=big", "ROWSxCOLS"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_request_is_refused(server, body, query, cause):
    response = server.client.post(f"/api/solve?{query}", content=body)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_a_body_over_the_limit_is_refused(server):
    body = b" " * (settings.SOLVE_BODY_MB * settings.MEGABYTE + 1)
    assert server.client.post("/api/solve", content=body).status_code == 413


@pytest.fixture
def held(monkeypatch):
    """Every solve waits for `held.release`, and is listed in `held.started`."""

    class Held:
        def __init__(self):
            self.started, self.release = [], threading.Event()

    def solve_when_released(body, **options):
        state.started.append(body)
        state.release.wait(60)
        return real(body, **options)

    state, real = Held(), solver._solve
    monkeypatch.setattr(settings, "SOLVE_PATIENCE_SECONDS", (0.1, 0.5))
    monkeypatch.setattr(solver, "_solve", solve_when_released)
    yield state
    state.release.set()


def test_nobody_queues_behind_long_searches(in_process, held):
    with in_process() as client, ThreadPoolExecutor(settings.SOLVES_AT_ONCE[1]) as pool:
        long = [
            pool.submit(client.post, "/api/solve", json=FIVE_MOVES)
            for _ in range(settings.SOLVES_AT_ONCE[1])
        ]
        until(lambda: len(held.started) == len(long))
        refused = client.post("/api/solve", json=FIVE_MOVES)
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        assert client.get("/healthz").status_code == 200
        held.release.set()
        assert [future.result().json()["answer"] for future in long] == [5] * len(long)
        assert client.post("/api/solve", json=FIVE_MOVES).status_code == 200


def test_one_address_leaves_a_place_for_another(in_process, held):
    def ask(address):
        return client.post("/api/solve", json=FIVE_MOVES, headers={"X-Forwarded-For": address})

    with in_process(proxies="*") as client, ThreadPoolExecutor(5) as pool:
        greedy = [pool.submit(ask, "192.0.2.1") for _ in range(4)]
        until(lambda: any(future.done() for future in greedy))
        other = pool.submit(ask, "192.0.2.2")
        until(lambda: len(held.started) == 4)
        held.release.set()
        assert sorted(future.result().status_code for future in greedy) == [200, 200, 200, 429]
        assert other.result().status_code == 200


def test_a_request_ends_at_its_deadline_and_its_work_keeps_its_turn(in_process, held, monkeypatch):
    monkeypatch.setattr(settings, "SOLVES_AT_ONCE", (1, 1))
    with in_process() as client:
        held.release.set()
        client.post("/api/solve", json=FIVE_MOVES)
        held.release.clear()
        with monkeypatch.context() as hurried:
            hurried.setattr(settings, "SOLVE_GRACE_SECONDS", 0.2)
            assert client.post("/api/solve?time_limit=0", json=FIVE_MOVES).status_code == 503
        assert client.post("/api/solve", json=FIVE_MOVES).status_code == 429
        held.release.set()
        until(lambda: client.post("/api/solve", json=FIVE_MOVES).status_code == 200)


def test_fifty_clients_at_once_are_all_served(server, mixed):
    def visit(_):
        with server.connect() as client:
            solved = client.post("/api/solve", json=FIVE_MOVES)
            others = [client.get(path) for path in ("/", mixed, f"{mixed}/results", "/healthz")]
            return {response.status_code for response in (solved, *others)}

    with ThreadPoolExecutor(50) as pool:
        assert set().union(*pool.map(visit, range(50))) == {200}
