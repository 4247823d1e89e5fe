"""Which chunk goes next, and what becomes of it, one step at a time."""

import threading

import pytest
from sqlalchemy import update

from puzzlemill.models.queue import commits, leases, recovery
from puzzlemill.models.queue.leases import Holder
from puzzlemill.models.schema import chunks
from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.worker import chunker, outcomes, slot
from puzzlemill.worker.chunk import unpack
from puzzlemill.worker.slot import Slot
from tests.batches.samples import MIXED, endless, scrambled, small_boards
from tests.servers import until


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunker, "CHUNK_ROWS", 10)


def turns(mill, count):
    return [leases.take(mill._database, Holder("test", 1)).batch for _ in range(count)]


def solved(database, lease):
    return outcomes.decide(database, lease, unpack(leases.payload(database, lease)), Budget())


def test_a_small_batch_does_not_wait_behind_a_huge_one(mill, small_chunks):
    huge = mill.submit(small_boards(1000))
    assert turns(mill, 2) == [huge.id] * 2
    small = mill.submit(small_boards(20))
    assert small.id in turns(mill, 2)


def test_a_few_searches_behind_many_lookups_are_spread_over_chunks(mill):
    mill.submit([*small_boards(1000), *(scrambled(4, 20, seed) for seed in range(200))])
    assert recovery.backlog(mill._database).chunks >= 8


def test_a_higher_priority_goes_first(mill, small_chunks):
    low, usual, high = (mill.submit(small_boards(20), priority=p).id for p in (-1, 0, 5))
    assert turns(mill, 6) == [high, high, usual, usual, low, low]


def test_a_lease_that_expired_commits_nothing(mill):
    database, batch = mill._database, mill.submit(small_boards(5))
    frozen = leases.take(database, Holder("frozen", 1))
    outcome = solved(database, frozen)
    with database.write() as connection:
        connection.execute(update(chunks).values(expires_at=0))
    assert recovery.free_expired(database) == 1
    fresh = leases.take(database, Holder("fresh", 2))
    assert not commits.commit(database, frozen, outcome).is_stored
    assert commits.commit(database, fresh, outcome).is_stored
    assert not commits.commit(database, fresh, outcome).is_stored
    assert batch.status().done == len(list(batch.results())) == 5


@pytest.mark.parametrize("steer", ["cancel", "retry", "delete"])
def test_steering_voids_the_leases(mill, steer):
    database, batch = mill._database, mill.submit(small_boards(5))
    lease = leases.take(database, Holder("test", 1))
    outcome = solved(database, lease)
    getattr(batch, steer)()
    assert not commits.commit(database, lease, outcome).is_stored
    assert list(mill.results()) == []


def test_a_cancel_ends_the_search_itself(mill):
    batch = mill.submit([endless()], time_limit=float("inf"))
    slot = Slot(mill._database, "test")
    searching = threading.Thread(target=slot.work_chunk, daemon=True)
    searching.start()
    until(lambda: batch.status().state == "running")
    batch.cancel()
    searching.join(300)
    assert not searching.is_alive()
    assert batch.status().done == 0


def test_a_slow_chunk_hands_its_remainder_back(mill, monkeypatch):
    monkeypatch.setattr(slot, "TURN_SECONDS", 0)
    batch = mill.submit(MIXED[:7])
    outcome = Slot(mill._database, "test").work_chunk()
    assert 0 < outcome.count < 7
    assert outcome.count + sum(chunk.size for chunk in outcome.remainder) == 7
    assert batch.wait().done == 7


def test_a_solver_that_raises_fails_one_puzzle(mill, monkeypatch):
    def choking(puzzles, budget):
        if "1 2/0 3" in puzzles.text.to_list():
            raise ZeroDivisionError("choked")
        return real(puzzles, budget)

    real = kinds.solve
    monkeypatch.setattr(kinds, "solve", choking)
    batch = mill.submit([*small_boards(20), "1 2/0 3", *small_boards(20)])
    assert batch.wait().counts["failed"] == 1
    assert "choked" in batch.result(21).message
    monkeypatch.setattr(kinds, "solve", real)
    assert batch.retry() == 1
    assert batch.wait().counts["failed"] == 0
    assert (batch.result(21).answer, batch.result(21).message) == (1, None)
