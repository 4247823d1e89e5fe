"""Workers and commands among things that are not as they assume."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import psycopg
import pytest
import redis

import puzzlemill
from puzzlemill.models.queue import recovery
from puzzlemill.worker.broker import QUEUE, Broker
from puzzlemill.worker.loops import repeating
from tests import servers
from tests.batches.samples import EXPECTED, MIXED, outcomes, small_boards
from tests.conftest import started
from tests.faults.cluster import PATIENCE
from tests.faults.link import SlowLink
from tests.faults.workload import HOOKS
from tests.servers import until
from tests.support import cli, missing

BOARD = "1 0 3/4 2 5"  # none of those that the hooks know


@pytest.fixture
def hooked(tmp_path):
    """Given the name of a hook, the environment in which a worker has it."""

    def environment(name):
        (tmp_path / name).touch()
        path = os.pathsep.join(filter(None, [str(HOOKS), os.environ.get("PYTHONPATH")]))
        return {"PYTHONPATH": path, "FAULT_CONTROLS": str(tmp_path)}

    return environment


def solves():
    with puzzlemill.connect() as mill:
        return mill.submit([BOARD]).wait(PATIENCE).counts["solved"] == 1


def test_a_slow_link_is_not_taken_for_a_freeze(postgres, postgres_url, monkeypatch):
    """Storing the chunk, fetching it and storing its result each outlast a lease."""
    monkeypatch.setenv("PUZZLEMILL_LEASE_SECONDS", "1")
    note, ended = "x" * 2_000_000, []
    with puzzlemill.connect() as near, SlowLink(postgres.port, 1_000_000) as link:
        watch = recovery.SessionWatch(near._database)
        url = postgres_url.replace(f":{postgres.port}/", f":{link.port}/")
        with (
            repeating(lambda: ended.append(watch.end_frozen()), 0.1),
            puzzlemill.connect(url) as far,
        ):
            far.submit([{"board": BOARD, "note": note}]).wait(60, workers=1)
        assert near.batch().result(1).extra == {"note": note}
    assert set(ended) == {0}


def test_a_worker_started_in_an_outage_waits(broker, start_worker, monkeypatch):
    with started(servers.Postgres, fsync="off") as postgres:
        monkeypatch.setenv("PUZZLEMILL_DATABASE_URL", postgres.new_database())
        postgres.stop()
        broker.kill()
        worker, stopped = start_worker(), start_worker()
        for each in (worker, stopped):
            until(lambda each=each: "cannot use the database" in each.log.read_text(), PATIENCE)
        stopped.process.terminate()
        assert stopped.process.wait(PATIENCE) == 0
        postgres.start()
        until(lambda: "cannot use the broker" in worker.log.read_text(), PATIENCE)
        broker.start()
        assert solves()


def test_a_worker_with_a_wrong_password_does_not_wait(postgres, broker):
    url = postgres.url().replace(postgres.PASSWORD, "wrong")
    assert "authentication failed" in cli("worker", "--db", url, expect=1, timeout=60).stderr
    env = {"PUZZLEMILL_BROKER_URL": broker.url.replace("//", "//me:wrong@")}
    assert "cannot use the broker" in cli("worker", env=env, expect=1, timeout=60).stderr


@pytest.mark.parametrize(("hook", "cause"), [("no-kernel", "libLLVM"), ("no-pool", "no pool")])
def test_a_fault_of_its_machine_stops_a_worker_with_the_cause(start_worker, hooked, hook, cause):
    with puzzlemill.connect() as mill:
        batch = mill.submit([BOARD])
        worker = start_worker(**hooked(hook))
        assert worker.process.wait(PATIENCE) == 1
        assert cause in worker.log.read_text()
        assert (batch.status().done, mill.workers()) == (0, [])


def test_a_pool_that_spawns_its_children(start_worker, hooked):
    worker = start_worker(**hooked("spawn"))
    assert solves()
    until(lambda: "results=1" in worker.log.read_text())
    assert any("spawn_main" in str(child.cmdline()) for child in servers.family(worker.process))


def test_another_programs_celery_settings_are_ignored(broker, start_worker, monkeypatch):
    for name in ("BROKER_URL", "BROKER_WRITE_URL", "BROKER_READ_URL", "RESULT_BACKEND"):
        monkeypatch.setenv(f"CELERY_{name}", broker.url.removesuffix("0") + "9")
    for name in ("CELERY_CONFIG_MODULE", "CELERY_LOADER", "DJANGO_SETTINGS_MODULE"):
        monkeypatch.setenv(name, "not.installed")
    start_worker()
    assert solves()
    with broker.client() as client:
        assert "db9" not in client.info("keyspace")


@pytest.fixture
def tls_redis(tmp_path):
    """Its certificate is signed by itself, for 127.0.0.1 alone."""
    if not shutil.which("openssl"):
        missing("openssl")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    with started(servers.Redis, tls=(certificate, key)) as server:
        server.certificate = certificate
        yield server


@pytest.mark.parametrize(
    ("address", "trusted"),
    [
        ("127.0.0.1:{port}", False),
        ("localhost:{port}?ssl_ca_certs={authority}", False),
        ("127.0.0.1:{port}?ssl_ca_certs={authority}", True),
        ("localhost:{port}?ssl_ca_certs={authority}&ssl_check_hostname=false", True),
        ("localhost:{port}?ssl_cert_reqs=none", True),
        ("localhost:{port}?ssl_cert_reqs=CERT_NONE", True),
    ],
)
def test_tls_is_verified_unless_the_url_says_not_to(tls_redis, address, trusted):
    url = "rediss://" + address.format(port=tls_redis.tls_port, authority=tls_redis.certificate)
    with closing(Broker(url)) as broker:
        if trusted:
            broker.wake(2)
            assert broker.depth() == 2
            return
        for call in (broker.depth, lambda: broker.wake(1)):
            with pytest.raises(puzzlemill.Unavailable, match="certificate verify failed"):
                call()


def test_a_worker_over_tls_with_options_in_the_url(tls_redis, tmp_path, monkeypatch):
    options = f"db=5&socket_timeout=9&protocol=2&ssl_ca_certs={tls_redis.certificate}"
    url = f"rediss://127.0.0.1:{tls_redis.tls_port}?{options}"
    monkeypatch.setenv("PUZZLEMILL_BROKER_URL", url)
    with closing(Broker(url)) as broker, redis.Redis("127.0.0.1", tls_redis.port, 5) as fifth:
        broker.wake(1)
        assert fifth.llen(QUEUE) == 1
    with servers.Worker({}, tmp_path / "log"):
        assert solves()


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("/first", "cannot be read"),
        ("?db=first", "cannot be read"),
        ("?colour=red", "colour"),
        ("?ssl_cert_reqs=maybe", "maybe"),
        ("?ssl_ca_certs=/no/such.pem", "/no/such.pem"),
    ],
)
def test_a_broker_url_that_cannot_work_is_refused_at_once(ending, cause):
    with pytest.raises(puzzlemill.PuzzlemillError, match=cause):
        Broker(f"rediss://127.0.0.1:{servers.free_port()}{ending}")


def test_pgbouncer_in_transaction_mode(postgres, postgres_url):
    """It has one session to lend, so whatever one client leaves there the next one finds."""

    def session(url):
        with psycopg.connect(url) as other:
            settings = other.execute("SELECT name, setting FROM pg_settings").fetchall()
            return settings, other.execute("SELECT name FROM pg_prepared_statements").fetchall()

    with started(servers.PgBouncer, postgres=postgres) as bouncer:
        url = postgres_url.replace(f":{postgres.port}/", f":{bouncer.port}/")
        before = session(url)
        with puzzlemill.connect(url) as mill:
            for _ in range(6):  # psycopg prepares a statement at its sixth use
                assert mill.submit(small_boards(5)).wait(PATIENCE).done == 5
            batch = mill.submit(MIXED[:4])
            batch.wait(PATIENCE)
            assert outcomes(batch.results(sort="position", limit=9)) == EXPECTED[:4]
            assert batch.retry() == 0
        assert session(url) == before


def test_an_old_sqlite_is_refused_with_a_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(puzzlemill.PuzzlemillError, match=r"needs 3\.35.*PostgreSQL"):
        puzzlemill.connect()
    assert not list(tmp_path.iterdir())
