"""`/api/solve` as a game on another site uses it."""

import random

import pytest

from puzzlemill.errors import InputError
from puzzlemill.web.settings import origins

GAME = "https://game.example"
FROM_GAME = {"Origin": GAME, "Sec-Fetch-Site": "cross-site"}
BOARD = {"board": "4 1 2/5 0 3"}


def test_moves_are_written_as_asked(in_process):
    with in_process() as client:
        for moves, solution in {"numbers": "5 4 1 2 3", "compact": "RDL2U"}.items():
            assert (
                client.post(f"/api/solve?moves={moves}", json=BOARD).json()["solution"] == solution
            )


def test_following_each_first_move_reaches_the_goal(in_process):
    tiles, answers = [*range(1, 25), 0], []
    chance = random.Random(1)
    for _ in range(40):  # an even number of swaps keeps it solvable
        a, b = chance.sample(range(24), 2)
        tiles[a], tiles[b] = tiles[b], tiles[a]
    with in_process() as client:
        while not answers or answers[-1]:
            result = client.post("/api/solve?time_limit=0&moves=numbers", json=tiles).json()
            moves = result["solution"].split()
            assert len(moves) == result["answer"] < min(answers, default=10_000)
            answers.append(result["answer"])
            if moves:
                blank, moved = tiles.index(0), tiles.index(int(moves[0]))
                assert abs(blank // 5 - moved // 5) + abs(blank % 5 - moved % 5) == 1
                tiles[blank], tiles[moved] = tiles[moved], 0
    assert tiles == [*range(1, 25), 0]


def test_a_named_site_may_call_solve_and_nothing_else(in_process):
    preflight = {
        **FROM_GAME,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type,authorization",
    }
    token = {"Authorization": "Bearer secret"}
    with in_process(origins=origins([f"{GAME.upper()}:443/"]), token="secret") as client:
        allowed = [
            client.options("/api/solve", headers=preflight),
            client.post("/api/solve", json=BOARD, headers=FROM_GAME | token),
            client.post("/api/solve", json=BOARD, headers=FROM_GAME),
            client.post("/api/solve?goal=spiral", json=BOARD, headers=FROM_GAME | token),
        ]
        refused = [
            client.options("/api/batches", headers=preflight),
            client.get("/api/batches", headers=FROM_GAME | token),
            client.post("/api/batches", json=BOARD, headers=FROM_GAME | token),
            client.post("/api/solve", json=BOARD, headers={"Origin": f"{GAME}.test"} | token),
        ]
    assert [response.status_code for response in allowed] == [200, 200, 401, 400]
    assert {response.headers["access-control-allow-origin"] for response in allowed} == {GAME}
    assert {response.status_code for response in refused} == {403}
    assert not any("access-control-allow-origin" in response.headers for response in refused)


@pytest.mark.parametrize("origin", ["*", "null", "game.example", f"{GAME}/play"])
def test_only_a_site_can_be_named(origin):
    with pytest.raises(InputError, match="--allow-origin"):
        origins([origin])
