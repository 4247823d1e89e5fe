"""What holds however a batch is run, and wherever it is stored."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import puzzlemill
from tests.batches.samples import EXPECTED, MIXED, endless, outcomes, scrambled, small_boards
from tests.servers import until
from tests.sliding import reference

PATIENCE = 600  # a first run compiles the kernels


def busy(mill):
    return sum(worker.busy for worker in mill.workers())


@pytest.mark.core
def test_every_record_gets_one_result_in_order(any_mill):
    batch = any_mill.submit(MIXED, name="mixed")
    status = batch.wait(PATIENCE)
    results = list(batch.results())
    assert (status.state, status.done, status.total) == ("done", 9, 9)
    assert status.counts == {
        "solved": 6,
        "unsolvable": 2,
        "undecided": 0,
        "invalid": 1,
        "failed": 0,
    }
    assert outcomes(results) == EXPECTED
    assert [result.position for result in results] == list(range(1, 10))
    assert results[0].extra == {"level": 7, "tags": ["x", {"y": None}]}
    assert (results[4].id, results[7].id) == (MIXED[4]["id"], MIXED[7]["id"])
    assert results[7].extra == {"why": MIXED[7]["why"]}
    assert "repeated" in results[7].message
    assert (results[3].solution, results[1].solution) == ("", None)


def test_stored_results_equal_those_with_no_database(any_mill):
    batch = any_mill.submit(MIXED)
    batch.wait(PATIENCE)
    unplaced = {"batch": None, "position": None, "source": None}
    for record, stored in zip(MIXED, batch.results(), strict=True):
        assert stored.to_dict() | unplaced == puzzlemill.solve(record).to_dict() | unplaced


def test_many_chunks_come_back_in_order(any_mill):
    boards = small_boards(300) * 200
    batch = any_mill.submit(boards)
    batch.wait(PATIENCE)
    results = list(batch.results())
    assert [result.puzzle for result in results] == boards
    lengths = reference.breadth_first(reference.ordered(2, 3), 3)
    truth = {reference.one_line(board, 3): length for board, length in lengths.items()}
    assert [result.answer for result in results] == [truth.get(board) for board in boards]
    histogram = batch.stats().histogram["sliding"]
    assert sum(histogram.values()) == sum(board in truth for board in boards)


def test_text_that_postgresql_refuses_sinks_nothing(any_mill):
    batch = any_mill.submit([{"id": id, "board": "1 2/0 3", "x": id} for id in ("a\0b", "\ud800")])
    assert batch.wait(PATIENCE).counts["solved"] == 2
    assert len(list(batch.results())) == 2


def test_cancel_stops_a_search_and_keeps_the_results_so_far(any_mill):
    batch = any_mill.submit([*small_boards(10), endless()], time_limit=float("inf"))
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(batch.wait, PATIENCE)
        try:
            until(lambda: batch.status().done == 10 and busy(any_mill), PATIENCE)
        finally:
            batch.cancel()
        assert waiting.result().state == "cancelled"
    assert len(list(batch.results())) == 10
    # Both slots are free again, or this would never end.
    pair = any_mill.submit([endless(2), "1 2/0 3"], time_limit=0)
    assert pair.wait(PATIENCE).counts["solved"] == 2


def test_a_paused_batch_waits_until_it_is_resumed(any_mill):
    batch = any_mill.submit([endless(seed) for seed in range(40)], time_limit=0.2)
    batch.pause()
    until(lambda: not busy(any_mill), PATIENCE)
    done = batch.status().done
    with pytest.raises(puzzlemill.WaitTimeout, match="paused"):
        batch.wait(0.7)
    assert batch.status().done == done < 40
    batch.resume()
    batch.retry(time_limit=0)
    assert batch.wait(PATIENCE).counts["solved"] == 40


def test_retry_improves_only_what_is_unproven(any_mill):
    records = [{"id": "far", "board": scrambled(5, 40), "n": 1}, {"board": "1 2/0 3"}, "1 1/2 2"]
    batch = any_mill.submit(records, time_limit=0)
    batch.wait(PATIENCE)
    before = list(batch.results())
    assert (before[0].optimal, batch.stats().unproven) == (False, 1)
    assert batch.retry(time_limit=PATIENCE) == 1
    assert batch.wait(PATIENCE).counts["solved"] == 2
    after = list(batch.results())
    assert after[1:] == before[1:]
    assert after[0].optimal and after[0].answer <= min(40, before[0].answer)
    assert (after[0].id, after[0].extra, after[0].message) == ("far", {"n": 1}, None)
    assert batch.stats().unproven == 0
    assert batch.stats().histogram == {"sliding": {1: 1, after[0].answer: 1}}


def test_a_retry_with_less_time_makes_nothing_worse(any_mill):
    batch = any_mill.submit([endless()], time_limit=0.3)
    batch.wait(PATIENCE)
    before = batch.result(1)
    batch.retry(time_limit=0)
    batch.wait(PATIENCE)
    assert batch.result(1).answer <= before.answer
    assert batch.result(1).lower_bound >= before.lower_bound


def test_delete_ends_a_running_batch_and_leaves_the_others(any_mill):
    kept = any_mill.submit(MIXED)
    kept.wait(PATIENCE)
    batch = any_mill.submit([endless()], time_limit=float("inf"))
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(batch.wait, PATIENCE)
        try:
            until(lambda: busy(any_mill), PATIENCE)
            time.sleep(0.1)
        finally:
            batch.delete()
        with pytest.raises(puzzlemill.NotFound):
            waiting.result()
    assert [status.batch for status in any_mill.batches()] == [kept.id]
    assert outcomes(any_mill.results()) == EXPECTED


def test_a_goal_may_be_an_array():
    result = puzzlemill.solve("1 2/0 3", goal=np.array([[0, 2], [1, 3]]))
    assert (result.goal, result.solution) == ("0 2/1 3", "U")
