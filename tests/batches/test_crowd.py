"""What lets one PostgreSQL server carry hundreds of slots."""

import subprocess
from types import SimpleNamespace

import psycopg
import pytest

import puzzlemill
from puzzlemill.models.database import Database
from puzzlemill.models.queue import leases, workers
from puzzlemill.models.queue.leases import Holder
from puzzlemill.worker import chunker, supervisor
from puzzlemill.worker.slot import Slot
from tests.batches.samples import small_boards
from tests.servers import compose_settings, until

SLOTS = 256
FOR_USERS = 20  # connections, of the web server and of commands


@pytest.fixture
def database(postgres_url, monkeypatch):
    """With one session and a long queue, of which the planner knows."""
    monkeypatch.setattr(chunker, "CHUNK_ROWS", 1)
    with puzzlemill.connect() as mill:
        mill.submit(small_boards(4 * SLOTS))
    database = Database(idle_connections=1)
    if int(ask(database, "SHOW server_version_num")[0][0]) < 150000:
        pytest.skip("PostgreSQL counts plans and rows as these tests need from version 15 on")
    ask(database, "ANALYZE")
    yield database
    database.close()


def ask(database, query):
    with database.read() as connection:
        rows = connection.exec_driver_sql(query)
        return rows.all() if rows.returns_rows else None


def one_round(database):
    """Every statement that a worker repeats, apart from the commit."""
    leases.waiting_for(database, "me", 1)
    lease = leases.take(database, Holder("me", 1))
    leases.standing(database, lease)
    leases.renew(database, lease)
    workers.held_by(database, "me")
    leases.give_back(database, lease)


def test_no_repeated_statement_is_planned_afresh_each_time(database):
    slot = Slot(database, "slot", leases_ahead=True)
    for _ in range(15):
        one_round(database)
        slot.work_chunk()
    plans = "SELECT statement, generic_plans FROM pg_prepared_statements WHERE custom_plans > 0"
    reused = dict(ask(database, plans))
    assert any(statement.startswith("UPDATE chunks SET token") for statement in reused)
    assert [statement for statement, times in reused.items() if not times] == []


def test_a_worker_reads_no_more_rows_for_the_leases_of_others(database):
    def rows_so_far():
        ask(database, "SELECT pg_stat_force_next_flush()")
        return ask(database, "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables")

    def rows_of_a_round(more_leases):
        for number in range(more_leases):
            leases.take(database, Holder(f"other-{number}", 1))
        for _ in range(12):  # until the plans are settled
            one_round(database)
        [(before,)] = rows_so_far()
        one_round(database)
        return rows_so_far()[0][0] - before

    few = rows_of_a_round(8)
    assert 0 < rows_of_a_round(SLOTS - 8) <= few


def test_a_busy_worker_rests_until_its_child_dies(mill, monkeypatch):
    database, looks, held_by = mill._database, [], workers.held_by
    monkeypatch.setattr(workers, "stewards", lambda _: ["three", "other", "workers"])
    monkeypatch.setattr(workers, "held_by", lambda *whose: looks.append(1) or held_by(*whose))
    monkeypatch.setattr(supervisor, "_start_pool", lambda *_: SimpleNamespace(poll=lambda: None))
    worker = supervisor.Supervisor(database, None, 1)
    mill.submit(small_boards(1))
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as child:
        leases.take(database, Holder(worker._name, child.pid))
        for _ in range(supervisor.BUSY_REST + 2):
            worker._tend_database()
        assert len(looks) == 2
    worker._tend_database()
    assert leases.take(database, Holder("another", 1)).deaths == 1


def test_the_compose_file_has_connections_for_256_workers(postgres_url, broker, start_worker):
    def sessions():
        others = "datname = current_database() AND pid != pg_backend_pid()"
        query = f"SELECT count(*) FROM pg_stat_activity WHERE {others} AND usename IS NOT NULL"
        with psycopg.connect(postgres_url) as connection:
            return connection.execute(query).fetchone()[0]

    start_worker(concurrency=1)
    with puzzlemill.connect() as mill:
        mill.submit(small_boards(5)).wait()
    # Each worker may also need one more for a moment.
    most = (int(compose_settings()["max_connections"]) - FOR_USERS) // SLOTS - 1
    until(lambda: 1 < sessions() <= most, 10, f"a worker to keep at most {most} connections")
