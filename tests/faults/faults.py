"""The faults. Each returns once it is over, having done no more than restart what it killed."""

import os
import signal
import time
from pathlib import Path

import psutil

from puzzlemill.worker.broker import QUEUE
from tests.faults.cluster import PATIENCE, frozen
from tests.faults.hooks import sitecustomize as hooks
from tests.faults.workload import check_balance
from tests.servers import family, is_alive, signal_all, until
from tests.support import cli

FAULTS = {}


def fault(function):
    FAULTS[function.__name__] = function
    return function


@fault
def kill_worker(cluster):
    cluster.replace(cluster.busy_child()[0])


@fault
def kill_child(cluster):
    cluster.busy_child()[1].kill()


@fault
def kill_pool(cluster):
    cluster.busy_child()[1].parent().kill()


@fault
def kill_supervisor(cluster):
    worker, _ = cluster.busy_child()
    members = family(worker.process)
    worker.process.kill()
    until(lambda: not any(map(is_alive, members)), what="the orphans to exit")
    cluster.replace(worker)


@fault
def stop_worker(cluster):
    worker, _ = cluster.busy_child()
    pids = {process.pid for process in family(worker.process)}
    worker.process.terminate()
    assert worker.process.wait(PATIENCE) == 0
    assert not pids & set(cluster.held().values())
    cluster.replace(worker)


@fault
def kill_all_and_start_one(cluster):
    held, slots = cluster.until(cluster.held, "a lease"), list(cluster.workers.values())
    while cluster.workers:
        cluster.workers.popitem()[0].kill()
    cluster.start_worker(slots.pop())
    cluster.await_end_of(held)
    for count in slots:
        cluster.start_worker(count)


def freeze_at(cluster, trap, first_kill=None):
    """The worker stays frozen until the others have done its chunk."""
    cluster.set_trap(trap)
    if first_kill:
        first_kill.kill()
    child, chunk = cluster.caught()
    worker = cluster.worker_of(child.pid)
    with frozen(family(worker.process)):
        cluster.await_end_of([chunk])
        reports = worker.log.read_text().count(" chunk=")
    cluster.until(lambda: worker.log.read_text().count(" chunk=") > reports + 1, "it to go on")
    check_balance(cluster.database)


@fault
def freeze_before_commit(cluster):
    freeze_at(cluster, "before-commit")


@fault
def freeze_before_split(cluster):
    """A repeated split stores no result, so only the fence can stop it."""
    cluster.set_trap("before-commit")
    freeze_at(cluster, "before-split", first_kill=cluster.caught()[0])


@fault
def freeze_in_copy(cluster):
    freeze_at(cluster, "in-copy")


@fault
def freeze_holding_batch(cluster):
    freeze_at(cluster, "holding-batch")


@fault
def restart_redis(cluster):
    with cluster.idle():
        cluster.redis.kill()
    cluster.outage()
    cluster.redis.start()


@fault
def flush_redis(cluster):
    """With messages in it, which the frozen pools have not taken."""
    with cluster.idle():
        pools = [p for w in cluster.workers for p in psutil.Process(w.process.pid).children()]
        signal_all(pools, signal.SIGSTOP)
    with frozen(pools), cluster.redis.client() as client:
        cluster.until(lambda: client.llen(QUEUE), "a message")
        client.flushall()


@fault
def freeze_redis(cluster):
    server = family(cluster.redis.process)
    with cluster.idle():
        signal_all(server, signal.SIGSTOP)
    with frozen(server):
        cluster.outage()


@fault
def repeat_messages(cluster):
    cluster.mill.backend.broker.wake(20)
    with cluster.redis.client() as client:
        client.lpush(QUEUE, *client.lrange(QUEUE, 0, 9) * 3)


@fault
def restart_postgres(cluster):
    cluster.postgres.stop()
    cluster.outage()
    cluster.postgres.start()


@fault
def crash_postgres(cluster):
    cluster.postgres.kill()
    cluster.outage()
    cluster.postgres.start()


@fault
def freeze_postgres(cluster):
    with frozen(family(cluster.postgres.process)):
        cluster.outage()


@fault
def kill_submit(cluster):
    key = f"key-{len(cluster.batches)}"
    submit = ("submit", cluster.workload.path, "--key", key)
    cluster.set_trap("loading")
    assert cli(*submit, expect=-signal.SIGKILL).stdout == ""
    [(batch, state, stored)] = cluster.sql(
        f"SELECT id, state, total FROM batches WHERE key='{key}'"
    )
    assert state == "loading"
    assert 0 < stored < len(cluster.workload.lines)
    assert int(cli(*submit).stdout) == batch
    cluster.batches[batch] = cluster.workload, None


def submit_poison(cluster, poison, *others, size=30):
    path = cluster.controls / f"poisoned-{len(cluster.batches)}.jsonl"
    workload = cluster.workload.with_boards(path, size, [poison, *others])
    return cluster.mill.batch(cluster.submit(workload, poison, priority=1))


@fault
def poison_puzzle(cluster):
    batch = submit_poison(cluster, hooks.KILLS_PROCESS)
    cluster.until(lambda: batch.status().state == "done", "the poison to be found")
    [failed] = batch.results(status="failed")
    assert "died 3 times" in failed.message


@fault
def truncate_table(cluster):
    def table():
        return next(Path(os.environ["PUZZLEMILL_TABLES"]).glob("complete-3x3-*.pmtable"), None)

    whole = table().read_bytes()
    time.sleep(cluster.dice.random() / 4)
    os.truncate(table(), cluster.dice.randrange(len(whole)))
    cluster.until(lambda: table().read_bytes() == whole, "the table to be built again")
