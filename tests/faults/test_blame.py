"""Who is blamed for a lease that expired, step by step and without processes."""

import pytest

import puzzlemill
from puzzlemill.models.queue import blame, leases, recovery, workers
from puzzlemill.models.queue.leases import Holder
from puzzlemill.worker.slot import Slot

BOARD = "1 2 3/4 0 5"
MANY = 2 * (blame.LAPSES_TO_SUSPECT + blame.TRIALS_TO_FAIL)


@pytest.fixture
def mill(database_url):
    with puzzlemill.connect() as mill:
        yield mill


def take(database, worker="w"):
    """As a slot begins."""
    lease = leases.take(database, Holder(worker, 1))
    if lease.lapses >= blame.LAPSES_TO_SUSPECT:
        assert leases.begin_trial(database, lease, worker)
    return lease


def expire(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE chunks SET expires_at = 0 WHERE token IS NOT NULL")
    assert recovery.free_expired(database)


def vanish(database, times):
    for _ in range(times):
        take(database)
        expire(database)


def status_in_the_end(batch):
    Slot(batch._database, "w").work_chunk()
    [result] = batch.results()
    return result.status


@pytest.mark.parametrize(("spared", "status"), [(1, "solved"), (0, "failed")])
def test_workers_that_vanish_fail_a_puzzle_in_the_end(mill, spared, status):
    batch = mill.submit([BOARD])
    vanish(mill._database, blame.LAPSES_TO_SUSPECT + blame.TRIALS_TO_FAIL - spared)
    assert status_in_the_end(batch) == status


@pytest.mark.parametrize("earlier_lapses", [0, blame.LAPSES_TO_SUSPECT])
def test_outages_that_the_worker_survives_fail_nothing(mill, earlier_lapses):
    batch, database = mill.submit([BOARD]), mill._database
    vanish(database, earlier_lapses)
    for _ in range(MANY):
        lease = take(database)
        expire(database)
        leases.give_back(database, lease)
    assert status_in_the_end(batch) == "solved"


def test_stopping_a_worker_fails_nothing(mill):
    batch, database = mill.submit([BOARD]), mill._database
    vanish(database, blame.LAPSES_TO_SUSPECT)
    for _ in range(MANY):
        take(database)
        workers.retire(database, "w")
    assert status_in_the_end(batch) == "solved"


def test_a_suspect_is_run_alone(mill):
    database = mill._database
    suspected = mill.submit([BOARD])
    vanish(database, blame.LAPSES_TO_SUSPECT)
    mill.submit([BOARD], priority=1)
    mill.submit([BOARD], priority=-1)
    innocent, suspect = leases.take(database, Holder("w", 1)), leases.take(database, Holder("w", 2))
    assert suspect.batch == suspected.id
    assert not leases.begin_trial(database, suspect, "w")
    leases.give_back(database, innocent)
    assert leases.take(database, Holder("w", 1)) is None
    assert leases.take(database, Holder("another", 1))
    assert leases.begin_trial(database, suspect, "w")
