"""Stored proofs: when they are believed, and how a user learns of them and clears them."""

import pytest
from sqlalchemy import text

import puzzlemill
from puzzlemill.solvers import kinds
from puzzlemill.version import VERSION
from puzzlemill.worker import proof_cache
from tests.batches.samples import scrambled
from tests.support import cli

BOARD = scrambled(5, 30)
NO_WALK = {"grid": "S..X/.X../...D", "time": 9, "revisit": False}
WALK = {**NO_WALK, "time": 5}
# Legal, and it ends on the goal, where the blank is in the last column.
DETOUR = "solution = solution || 'LR', answer = answer + 2, lower_bound = lower_bound + 2"


@pytest.fixture(autouse=True)
def keep_every_proof(monkeypatch):
    monkeypatch.setattr(proof_cache, "WORTH_KEEPING_SECONDS", 0)
    monkeypatch.setattr(proof_cache, "WORTH_ASKING_SECONDS", 0)


def solve(mill, puzzle, time_limit=600):
    batch = mill.submit([puzzle], time_limit=time_limit)
    batch.wait()
    result = batch.result(1)
    return result.status, result.answer, result.optimal


def change_proofs(mill, assignments):
    with mill._database.write() as connection:
        assert connection.execute(text(f"UPDATE proofs SET {assignments}")).rowcount


def test_a_proof_is_reused_for_the_same_rules_and_that_is_said(mill, monkeypatch, caplog):
    first = solve(mill, BOARD)
    assert "reused" not in caplog.text
    monkeypatch.setattr(kinds, "solve", None)
    assert solve(mill, BOARD) == first
    assert "batch 2 reused 1 stored proof;" in caplog.text
    assert solve(mill, {"board": BOARD, "goal": "snail"})[0] == "failed"


def test_a_proof_serves_only_its_own_metric_and_goal(mill, monkeypatch, caplog):
    goals = ["blank-last", "1 2 3/? ? ?/? ? ?", "1 2 3/? ? ?/? ? 0"]
    records = [
        {"board": "2 1 3/4 5 6/8 7 0", "goal": goal, "metric": metric}
        for goal in goals
        for metric in ("single", "multi")
    ]
    records += [{"board": "2 2 2/1 1 1/3 3 0", "goal": "1 1 1/2 2 2/3 3 0", "metric": "multi"}]
    first = [solve(mill, record) for record in records]
    assert "reused" not in caplog.text and {(s, o) for s, _, o in first} == {("solved", True)}
    monkeypatch.setattr(kinds, "solve", None)
    assert [solve(mill, record) for record in records] == first
    assert caplog.text.count("reused 1 stored proof") == len(records)
    assert solve(mill, {**records[-1], "metric": "single"})[0] == "failed"


@pytest.mark.parametrize(
    "wrong",
    [
        "solution = 'UDUD', answer = 4, lower_bound = 4",
        "answer = answer - 2, lower_bound = lower_bound - 2",
        "solution = '', answer = NULL, lower_bound = NULL",
        f"{DETOUR}, solver_version = NULL",
        f"{DETOUR}, solver_version = '0.0'",
    ],
)
def test_a_wrong_proof_is_not_served_and_is_replaced(mill, wrong, caplog):
    right = solve(mill, BOARD)
    change_proofs(mill, wrong)
    assert solve(mill, BOARD) == right
    assert "reused" not in caplog.text
    with mill._database.read() as connection:
        stored = connection.execute(text("SELECT answer, solver_version FROM proofs")).all()
    assert stored == [(right[1], VERSION)]


def test_another_versions_solution_is_only_an_upper_bound(mill):
    board = scrambled(5, 44)
    _, fewest, _ = solve(mill, board)
    change_proofs(mill, "solver_version = NULL")
    assert solve(mill, board, time_limit=0) == ("solved", fewest, False)


def test_of_another_versions_mazes_only_a_walk_is_believed(mill, monkeypatch):
    assert [solve(mill, maze)[0] for maze in (WALK, NO_WALK)] == ["solved", "unsolvable"]
    monkeypatch.setattr(kinds, "solve", None)
    assert solve(mill, NO_WALK)[0] == "unsolvable"
    change_proofs(mill, "solver_version = NULL")
    assert [solve(mill, maze)[0] for maze in (WALK, NO_WALK)] == ["solved", "failed"]


def test_the_waiting_command_tells_of_a_workers_reuse_until_proofs_are_cleared(request):
    with puzzlemill.connect() as mill:
        solve(mill, BOARD)
    request.getfixturevalue("start_worker")()
    assert "reused 1 stored proof" in cli("solve", BOARD).stderr
    assert "cleared 1 stored proof" in cli("proofs", "clear").stderr
    assert "reused" not in cli("solve", BOARD).stderr
