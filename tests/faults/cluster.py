"""PostgreSQL, Redis and workers that are kept busy, and the test of whether they recovered."""

import signal
import time
from contextlib import contextmanager

import psutil

import puzzlemill
from puzzlemill.models.database import lease_seconds
from puzzlemill.models.queue import control
from tests.faults.workload import check_balance, sql
from tests.servers import Worker, family, signal_all, until

PATIENCE = 180  # for what has no promised time
PACE = 0.25  # seconds that a chunk sleeps, so that a batch lasts without much CPU
LEAST_WAITING = 30  # chunks


class Cluster:
    def __init__(self, postgres, redis, workload, controls, dice):
        self.postgres, self.redis, self.workload = postgres, redis, workload
        self.controls, self.dice = controls, dice
        self.lease = lease_seconds()
        self.workers = {}  # Worker -> its slots
        self.batches = {}  # id -> its workload, and its poison
        self.mill = None
        self._started = 0
        (controls / "pace").write_text(str(PACE))

    def connect(self):
        self.mill = puzzlemill.connect()
        self.database = self.mill._database

    def close(self):
        for worker in self.workers:
            worker.kill()
        if self.mill:
            self.mill.close()

    def sql(self, statement):
        return sql(self.database, statement)

    def start_worker(self, slots):
        self._started += 1
        worker = Worker({}, self.controls / f"worker-{self._started}.log", slots)
        self.workers[worker] = slots
        return worker

    def replace(self, worker):
        worker.kill()
        return self.start_worker(self.workers.pop(worker))

    def logs(self):
        return "".join(log.read_text() for log in sorted(self.controls.glob("worker-*.log")))

    def submit(self, workload, poison=None, **terms):
        batch = self.mill.submit(workload.path, **terms).id
        self.batches[batch] = workload, poison
        return batch

    def keep_busy(self):
        while self.sql("SELECT count(*) FROM chunks")[0][0] < LEAST_WAITING:
            self.submit(self.workload)

    def until(self, condition, what, seconds=PATIENCE):
        """Poll, while work is kept up and the workers, left alone, stay up."""

        def poll():
            assert all(worker.process.poll() is None for worker in self.workers), "a worker quit"
            self.keep_busy()
            time.sleep(0.05)
            return condition()

        return until(poll, seconds, what)

    def held(self):
        """The chunks that are leased, with the process of each."""
        return dict(self.sql("SELECT id, pid FROM chunks WHERE worker IS NOT NULL"))

    def busy_child(self):
        """A worker, and a child of it that holds a chunk."""
        pid = self.dice.choice(sorted(self.until(self.held, "a lease").values()))
        return self.worker_of(pid), psutil.Process(pid)

    def worker_of(self, pid):
        return next(w for w in self.workers if pid in [p.pid for p in family(w.process)])

    def await_end_of(self, chunks):
        ids = ", ".join(map(str, [0, *chunks]))
        left = f"SELECT id FROM chunks WHERE id IN ({ids})"
        self.until(lambda: not self.sql(left), "the chunks in hand to be finished")

    def await_recovery(self):
        """The seconds until every worker leases anew, and what was held is finished."""
        leases = "SELECT token, w.pid FROM chunks JOIN workers w ON w.name = worker"
        start, held, old = time.monotonic(), self.held(), set(self.sql(leases))
        idle = {worker.process.pid for worker in self.workers}

        def all_have_leased():
            idle.difference_update(pid for _, pid in set(self.sql(leases)) - old)
            return not idle

        self.until(all_have_leased, "every worker to lease")
        check_balance(self.database)
        self.await_end_of(held)
        return time.monotonic() - start

    def outage(self):
        """Let a fault last. It may outlast the leases."""
        time.sleep(self.lease * self.dice.choice([0.1, 0.5, 1.3]))

    @contextmanager
    def idle(self):
        """Workers need Redis only to wake, so they are sent to sleep first."""
        running = self.sql("SELECT DISTINCT batch FROM chunks")
        for (batch,) in running:
            control.pause(self.database, batch)
        until(lambda: not self.held(), PATIENCE, "the workers to go idle")
        yield
        for (batch,) in running:
            control.resume(self.database, batch)

    def set_trap(self, name):
        (self.controls / "caught").write_text("")
        (self.controls / name).touch()

    def caught(self):
        """The process that the trap froze, and its chunk."""
        pid, chunk = self.until((self.controls / "caught").read_text, "the trap to spring").split()
        process = psutil.Process(int(pid))
        until(lambda: process.status() == psutil.STATUS_STOPPED)
        return process, int(chunk)

    def finish(self):
        """Let the batches end, and check them."""
        (self.controls / "pace").unlink()
        check_balance(self.database)
        until(lambda: not self.sql("SELECT id FROM chunks"), 2 * PATIENCE, "the batches to end")
        assert {id for (id,) in self.sql("SELECT id FROM batches")} == set(self.batches)
        for batch, (workload, poison) in self.batches.items():
            workload.check(self.database, batch, poison)
        assert not self.sql("SELECT chunk FROM payloads")
        logs = self.logs()
        assert "Traceback" not in logs
        assert "duplicate key" not in logs
        assert self.postgres.PASSWORD not in logs


@contextmanager
def frozen(processes):
    signal_all(processes, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(processes, signal.SIGCONT)
