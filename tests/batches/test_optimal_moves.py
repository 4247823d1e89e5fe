"""The rules for boards and the fields of optimal moves, through every way of running a batch."""

import json

import pytest

import puzzlemill
from tests.sliding.reference import one_line, ordered
from tests.sliding.rules_reference import cols_of, next_moves, tiles_in, truth
from tests.support import cli

RULES = [
    ("1 2 3/4 5 0", "0 1 2 3 4 5", "single"),
    ("1 2 3/4 5 0", "0 1 2 3 4 5", "multi"),
    ("1 1/2 2/3 0", "0 1 1 2 2 3", "multi"),
    ("1 2 ?/? ? ?", "0 1 1 2 7 7", "single"),
]
OPTIONS = "--with", "next_moves,solution_count", "--to", "jsonl"


@pytest.fixture
def source(tmp_path):
    """A file of mixed rules, and the answer, next moves and count of each record."""
    records, expected = [], []
    for goal, tiles, metric in RULES:
        known = truth(tiles_in(goal), tiles_in(tiles), cols := cols_of(goal), metric)
        for board in list(known)[::7]:
            records.append({"board": one_line(board, cols), "goal": goal, "metric": metric})
            firsts = " ".join(next_moves(board, cols, metric, known))
            expected.append((known[board][0], firsts, known[board][1]))
    records += [{"board": "2 1/3 0"}, {"board": "1 1/3 0"}, {"grid": "#.#/..#"}]
    expected += [(None, None, 0), (None, None, None), (2, None, None)]
    (path := tmp_path / "boards.jsonl").write_text("\n".join(map(json.dumps, records)))
    return path, expected


def found(done):
    rows = map(json.loads, done.stdout.splitlines())
    return [(row["answer"], row["next_moves"], row["solution_count"]) for row in rows]


def test_without_a_database(source):
    assert found(cli("solve", source[0], "--no-store", *OPTIONS, expect=3)) == source[1]


def test_stored(source, database_url):
    assert found(cli("solve", source[0], *OPTIONS, expect=3)) == source[1]


def test_on_a_worker(source, postgres_url, start_worker):
    start_worker()
    assert found(cli("solve", source[0], *OPTIONS, expect=3)) == source[1]


def test_a_stored_proof_and_a_shared_search_get_their_fields_too(monkeypatch, caplog):
    from puzzlemill.solvers.sliding import provers
    from puzzlemill.worker import proof_cache, turn

    monkeypatch.setattr(proof_cache, "WORTH_KEEPING_SECONDS", 0)
    monkeypatch.setattr(provers, "GLANCE", 0)
    monkeypatch.setattr(provers, "SECOND_LOOK", 1)
    monkeypatch.setattr(turn, "TURN_SECONDS", 0)
    known = truth(ordered(4, 4), ordered(4, 4), 4, "multi", 6)
    board = max(known, key=lambda board: known[board][::-1])
    expected = (*known[board], " ".join(next_moves(board, 4, "multi", known)))
    options = {"metric": "multi", "fields": ["next_moves", "solution_count"]}
    results = [puzzlemill.solve(one_line(board, 4), workers=2, **options)]
    with puzzlemill.connect() as mill:
        for _ in range(2):
            (batch := mill.submit([one_line(board, 4)], **options)).wait()
            results += batch.results()
    assert "batch 2 reused 1 stored proof" in caplog.text
    assert [(one.answer, one.solution_count, one.next_moves) for one in results] == [expected] * 3
