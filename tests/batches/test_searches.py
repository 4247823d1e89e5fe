"""Long searches on the queue, one turn at a time. Each turn counts as a second of search."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import puzzlemill
from puzzlemill.models.queue import commits, leases, workers
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding.anytime import attempts
from puzzlemill.worker import searches
from puzzlemill.worker.presence import Presence
from puzzlemill.worker.slot import Slot
from tests.batches.samples import endless
from tests.check.running import run
from tests.faults.hooks import tiny_parts
from tests.faults.hooks.tiny_parts import BOARDS, TinySearcher
from tests.faults.workload import check_balance, sql
from tests.servers import until

BOARD = BOARDS[0]


@pytest.fixture(scope="module")
def truth():
    """The solution of the complete table, and the nodes of each iteration of an unsplit search."""
    return puzzlemill.solve(BOARD).solution, tiny_parts.unsplit(BOARD).iterations


@pytest.fixture
def ends(truth, monkeypatch):
    """The states from which results were made."""
    states, result = [], Search.result
    tiny_parts.install(monkeypatch.setattr)
    monkeypatch.setattr(Search, "result", lambda search: states.append(search) or result(search))
    monkeypatch.setattr(searches, "LONE_TURN", 0)
    return states


def slot_of(mill, slots):
    """One slot of a worker that is said to have so many."""
    presence = Presence(mill._database, slots)
    presence.attend()
    return Slot(mill._database, presence.name)


def drain(slot):
    return len(list(iter(slot.work_chunk, None)))


def parts(mill):
    return sql(mill._database, "SELECT id, part FROM chunks WHERE part IS NOT NULL")


def work_until_cut_up(mill, slot):
    while len(parts(mill)) < 4:
        assert slot.work_chunk()


def assert_proven(batch, truth, ends):
    result = batch.result(1)
    assert (result.solution, ends[-1].iterations) == truth
    assert result.optimal
    assert not sql(batch._database, "SELECT 1 FROM chunks UNION SELECT 1 FROM searches")


def test_parts_that_end_in_any_order_cover_each_iteration_exactly_once(mill, truth, ends):
    slot, dice, database = slot_of(mill, 6), random.Random(1), mill._database
    batch = mill.submit([BOARD], time_limit=None)
    slot.work_chunk()
    held, most = [], 0
    while parts(mill):
        while len(held) < 6 and (lease := leases.take(database, slot._holder)):
            held.append((lease, searches.work_part(database, lease, Budget())))
        most = max(most, len(held))
        lease, commit = held.pop(dice.randrange(len(held)))
        assert commits.commit(database, lease, commit).is_stored
        assert not commits.commit(database, lease, commit).is_stored
    drain(slot)
    assert most == 6
    assert_proven(batch, truth, ends)


def test_threads_share_a_search(mill, truth, ends):
    batch = mill.submit([BOARD], time_limit=None)
    batch.wait(120, workers=3)
    assert_proven(batch, truth, ends)


def test_as_many_boards_as_slots_are_not_split(mill, ends):
    slot = slot_of(mill, 2)
    mill.submit(BOARDS[:2], time_limit=None)
    for _ in range(8):
        assert slot.work_chunk()
        assert not parts(mill)


def test_a_lost_part_has_its_iteration_searched_again(mill, truth, ends, caplog):
    slot, batch = slot_of(mill, 4), mill.submit([BOARD], time_limit=None)
    work_until_cut_up(mill, slot)
    with mill._database.write() as connection:
        connection.exec_driver_sql(f"DELETE FROM chunks WHERE id = {parts(mill)[1][0]}")
    drain(slot)
    assert "was lost" in caplog.text
    assert_proven(batch, truth, ends)


@pytest.mark.parametrize("steer", ["pause", "cancel", "retry"])
def test_steering_loses_nothing_and_the_search_is_seen_meanwhile(mill, truth, ends, steer):
    slot, batch = slot_of(mill, 4), mill.submit([BOARD], time_limit=None)
    while not batch.status().searches or len(parts(mill)) < 3:
        assert slot.work_chunk()
    [before] = batch.status().searches
    leases.take(mill._database, slot._holder)
    getattr(batch, steer)()
    workers.free_chunks(mill._database, slot._holder.worker)
    check_balance(mill._database)
    [seen] = json.loads(run(f"status {batch.id} --to json").stdout)["searches"]
    assert (seen["position"], seen["nodes"], seen["seconds"]) == (1, before.nodes, before.seconds)
    assert seen["nodes"] > 0 and seen["seconds"] > 5 and seen["seconds_left"] > 0
    assert f"{before.nodes:,}" in run("status").stdout
    batch.resume()
    drain(slot)
    assert_proven(batch, truth, ends)
    assert batch.status().searches == []


@pytest.mark.parametrize("slots", [1, 4])
def test_short_runs_prove_what_one_long_run_does(mill, truth, ends, slots):
    slot = slot_of(mill, slots)
    batch = mill.submit([BOARD], time_limit=8, fields=["nodes", "seconds"])
    drain(slot)
    runs = [batch.result(1)]
    while batch.retry():
        drain(slot)
        runs.append(batch.result(1))
    assert len(runs) > 2
    assert runs[1].seconds - runs[0].seconds == 8
    assert runs[-1].nodes == ends[-1].nodes
    assert_proven(batch, truth, ends)


def test_a_small_batch_starts_within_a_turn_of_a_shared_search(mill, ends):
    slot = slot_of(mill, 4)
    mill.submit([BOARD], time_limit=None)
    work_until_cut_up(mill, slot)
    small = mill.submit(["1 2/0 3"])
    slot.work_chunk()
    assert small.status().state == "done"


def test_a_worker_without_the_tables_joins_only_if_nobody_has_them(mill, truth, ends, monkeypatch):
    equipped, lacking = slot_of(mill, 1), slot_of(mill, 1)
    batch = mill.submit([BOARD], time_limit=None)
    with monkeypatch.context() as patch:
        patch.setattr(TinySearcher, "tier", 1)
        work_until_cut_up(mill, equipped)
    before = sql(mill._database, "SELECT state FROM searches")
    assert drain(lacking) == 1
    assert sql(mill._database, "SELECT state FROM searches") == before
    assert leases.waiting_for(mill._database, lacking._holder.worker, 1) == 0
    workers.retire(mill._database, equipped._holder.worker)
    with mill._database.write() as connection:
        connection.exec_driver_sql("UPDATE abstentions SET until = 0")
    drain(lacking)
    assert_proven(batch, truth, ends)


def test_a_part_that_raises_fails_its_puzzle_and_a_retry_goes_on(mill, truth, ends, monkeypatch):
    slot, batch = slot_of(mill, 4), mill.submit([BOARD], time_limit=None)
    work_until_cut_up(mill, slot)
    with monkeypatch.context() as patch:
        patch.setattr(TinySearcher, "work", lambda *_: 1 / 0)
        drain(slot)
    assert "ZeroDivisionError" in batch.result(1).message
    assert batch.retry() == 1
    drain(slot)
    assert_proven(batch, truth, ends)


def test_a_damaged_state_is_searched_anew(mill, truth, ends):
    slot, batch = slot_of(mill, 4), mill.submit([BOARD], time_limit=None)
    work_until_cut_up(mill, slot)
    with mill._database.write() as connection:
        connection.exec_driver_sql("UPDATE searches SET state = 'cut sh'")
    drain(slot)
    assert_proven(batch, truth, ends)


def test_a_delete_in_mid_search_leaves_nothing(mill, ends):
    slot, batch = slot_of(mill, 4), mill.submit([BOARD], time_limit=None)
    work_until_cut_up(mill, slot)
    with ThreadPoolExecutor(1) as other:
        draining = other.submit(drain, slot)
        batch.delete()
        draining.result(60)
    assert not sql(mill._database, "SELECT 1 FROM chunks UNION SELECT 1 FROM searches")


def test_only_a_whole_iteration_may_choose_its_tree(mill, ends, monkeypatch):
    """A searcher picks a direction while nothing is done. Pieces of two trees prove nothing."""

    def work(searcher, search, part, *rest):
        if not part.attempt:
            is_whole[bool(search.done)].add(part == Part(part.bound))
        return real(searcher, search, part, *rest)

    is_whole, real = {False: set(), True: set()}, TinySearcher.work
    monkeypatch.setattr(TinySearcher, "work", work)
    slot = slot_of(mill, 4)
    mill.submit([BOARD], time_limit=20)
    drain(slot)
    assert is_whole == {False: {True}, True: {False}}


@pytest.mark.parametrize("slots", [1, 4])
def test_work_that_cannot_pause_makes_way_for_a_new_batch(mill, ends, slots, monkeypatch):
    def endless(searcher, search, part, budget, seconds):
        begun.set()
        until(lambda: budget.cancelled)
        raise Interrupted

    slot, begun = slot_of(mill, slots), threading.Event()
    mill.submit([BOARD], time_limit=None)
    slot.work_chunk()
    monkeypatch.setattr(TinySearcher, "work", endless)
    monkeypatch.setattr("puzzlemill.worker.slot.LONGEST_HOLD_UP", 0.2)
    with ThreadPoolExecutor(1) as other:
        turn = other.submit(slot.work_chunk)
        assert begun.wait(60)
        small = mill.submit(["1 2/0 3"])
        turn.result(120)
    slot.work_chunk()
    assert small.status().state == "done"


@pytest.mark.parametrize("slots", [1, 2])
def test_a_long_attempt_is_stored_after_each_turn(mill, slots, monkeypatch):
    def shorten(board, goal, best, seconds, backward, budget, state):
        """Each attempt takes three turns, and its state says how many it has had."""
        turns[backward].append(state)
        return attempts.Turn(best, seconds / 3, state + "." if len(state) < 2 else "")

    turns, side_by_side = {False: [], True: []}, 0
    monkeypatch.setattr(attempts, "shorten", shorten)
    monkeypatch.setattr(searches, "LONE_TURN", 0)
    slot_of(mill, slots)
    batch = mill.submit([endless()], time_limit=2)
    while Slot(mill._database, "one that knows nothing of earlier turns").work_chunk():
        queued = [json.loads(text) for _, text in parts(mill)]
        paused = [part.attempt for part in map(Part._make, queued) if part.turn]
        assert len(set(paused)) == len(paused)
        side_by_side = max(side_by_side, len(paused))
    assert batch.status().state == "done"
    for states in turns.values():
        assert states == ["", ".", ".."] * max(len(states) // 3, 1)
    assert side_by_side == (2 if slots > 1 else 0)


def test_a_worker_builds_the_tables_it_is_given_before_it_takes_work(start_worker, tmp_path):
    folder = tmp_path / "tables"
    with puzzlemill.connect() as mill:
        start_worker(PUZZLEMILL_WORKER_TABLES="2x3", PUZZLEMILL_TABLES=str(folder))
        mill.submit([".#./.../.#."]).wait(timeout=120)
        assert list(folder.glob("*2x3*.pmtable"))
