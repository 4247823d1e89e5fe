"""Faults on real workers, while they share searches that are cut into tiny parts."""

import json
from functools import partial

import pytest

import puzzlemill
from tests.faults.cluster import PATIENCE
from tests.faults.faults import FAULTS, freeze_at
from tests.faults.hooks import tiny_parts
from tests.faults.workload import LONG, check_balance
from tests.servers import until

QUICK = ("kill_worker", "kill_child", "stop_worker", "crash_postgres")
SLOW = ("kill_pool", "kill_all_and_start_one", "restart_redis", "freeze_postgres")


def steer(cluster):
    cluster.until(cluster.held, "a lease")
    batch = cluster.mill.batch()
    batch.cancel()
    batch.resume()
    batch.retry()


def search_through(cluster, faults):
    """One board after another is searched while the faults last. Then each is checked."""

    def keep_busy():
        if not cluster.sql("SELECT id FROM chunks"):
            board = cluster.dice.choice(tiny_parts.BOARDS)
            boards[cluster.mill.submit([board], time_limit=None).id] = board

    boards = {}
    cluster.keep_busy = keep_busy
    (cluster.controls / "pace").unlink()
    (cluster.controls / "tiny-parts").touch()
    cluster.connect()
    for slots in (2, 1):
        cluster.start_worker(slots)
    cluster.await_recovery()
    for fault in cluster.dice.sample(faults, len(faults)):
        fault(cluster)
        cluster.await_recovery()
    until(lambda: not cluster.sql("SELECT id FROM chunks"), 2 * PATIENCE, "the searches to end")
    check_balance(cluster.database)
    assert "Traceback" not in cluster.logs()
    assert " part_of=" in cluster.logs()
    whole = [tiny_parts.unsplit(board) for board in set(boards.values())]
    ends = (cluster.controls / "iterations").read_text().splitlines()
    assert len(ends) >= len(boards)
    for solution, nodes in map(json.loads, ends):
        assert (solution, tuple(nodes)) in [(s.solution, s.iterations) for s in whole], "miscounted"
    for batch, board in boards.items():
        [result] = cluster.mill.batch(batch).results()
        assert (result.solution, result.optimal) == (puzzlemill.solve(board).solution, True)


def test_each_iteration_covers_its_tree_exactly_once(cluster, record_property):
    names = QUICK + SLOW * LONG
    frozen_part = partial(freeze_at, trap="before-split")  # a part's commit holds no result either
    search_through(cluster, [*(FAULTS[name] for name in names), frozen_part, steer])
    for name in (*names, "freeze_before_commit"):
        record_property("fault", (f"shared_{name}", None))


def test_the_suite_fails_when_a_part_is_dropped(cluster):
    (cluster.controls / "drop-parts").touch()
    with pytest.raises(AssertionError, match="miscounted"):
        search_through(cluster, [])
