"""Faults in a seeded order, on real workers and servers. docs/operations.md has the long run."""

import time

import pytest

from puzzlemill.models.queue import blame
from tests.faults import faults
from tests.faults.cluster import PATIENCE, frozen
from tests.faults.faults import FAULTS
from tests.faults.hooks import sitecustomize as hooks
from tests.faults.workload import LONG, PROMISED_SECONDS, long_only
from tests.servers import family, until

ROUNDS = 5 if LONG else 1
SHARES = 3  # the faults with default settings are mostly waiting, so they run side by side


def start(cluster, *slots):
    cluster.connect()
    for count in slots:
        cluster.start_worker(count)
    cluster.await_recovery()


def inflict(cluster, names):
    """Each fault's name, and the seconds from its end until all work had resumed."""
    start(cluster, 2, 1)
    recoveries = []
    for name in cluster.dice.sample(names, len(names)):
        began = time.monotonic()
        FAULTS[name](cluster)
        recoveries.append((name, cluster.await_recovery()))
        print(f"{name}: {time.monotonic() - began:.1f} s in all")
    cluster.finish()
    return recoveries


@pytest.mark.parametrize("round", range(ROUNDS))
def test_every_fault(cluster, round, record_property):
    for name, _ in inflict(cluster, list(FAULTS)):
        record_property("fault", (name, None))


@long_only
@pytest.mark.parametrize("lease", [""], ids=["default"])
@pytest.mark.parametrize("share", range(SHARES))
def test_work_resumes_in_time(cluster, share, record_property):
    for name, seconds in inflict(cluster, list(FAULTS)[share::SHARES]):
        assert seconds < PROMISED_SECONDS, name
        record_property("fault", (name, seconds))


def test_the_suite_fails_without_the_fence(cluster):
    (cluster.controls / "no-fence").touch()
    with pytest.raises(AssertionError, match=r"held twice|a worker quit") as failure:
        inflict(cluster, ["freeze_before_split"])
    # A worker may stop at a repeated result before the suite sees the repeated chunk.
    assert "held twice" in str(failure.value) or "result_rows_pkey" in cluster.logs()


def test_eight_workers_start_at_once_on_an_empty_database(cluster, record_property):
    workers = [cluster.start_worker(1) for _ in range(8)]
    until(lambda: all(worker.log.read_text() for worker in workers), PATIENCE)
    start(cluster)
    cluster.finish()
    assert len(cluster.mill.workers()) == 8
    record_property("fault", ("start_eight_at_once", None))


def test_a_worker_whose_pool_takes_no_work_restarts_it(cluster, record_property):
    start(cluster, 1)
    [worker] = cluster.workers
    with frozen(family(worker.process)[1:]):
        cluster.until(lambda: "restarts its pool" in worker.log.read_text(), "the restart")
        assert cluster.mill.backend.broker.depth() <= 2  # however long the backlog and the wait
        cluster.await_recovery()
    cluster.finish()
    record_property("fault", ("freeze_pool_for_good", None))


def test_an_error_that_would_repeat_fails_only_its_puzzle(cluster):
    start(cluster, 1)
    faults.submit_poison(cluster, hooks.BREAKS_COMMIT, size=3)
    cluster.finish()


@long_only
def test_a_puzzle_that_kills_its_whole_worker_fails_alone(cluster, record_property):
    """The slow board beside it goes down with it every time, until each is run alone."""
    cluster.connect()
    (cluster.controls / "pace").write_text("0")
    batch = faults.submit_poison(cluster, hooks.KILLS_WORKER, hooks.SLOW, size=3)
    worker = cluster.start_worker(2)

    def is_over():
        return worker.process.poll() is not None or batch.status().state == "done"

    for _ in range(blame.LAPSES_TO_SUSPECT + blame.TRIALS_TO_FAIL + 10):
        until(is_over, PATIENCE)
        if worker.process.poll() is not None:
            worker = cluster.replace(worker)
    assert batch.status().state == "done"
    cluster.finish()
    record_property("fault", ("poison_kills_whole_worker", None))
