"""No client sets the cost for the others. These use real sockets."""

import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import psutil
import psycopg
import pytest
import uvicorn

import puzzlemill
from puzzlemill.api.batch import Batch
from puzzlemill.web import app, settings
from puzzlemill.web import listener as listening
from tests.servers import until
from tests.support import cli
from tests.web.samples import BOARDS
from tests.web.serving import Server

FILE = "/api/batches/1/results?to=jsonl"
PAGE = "/api/batches/1/results?limit=10000"
RECORDS = 20_000
BUSY = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"


def fill(mill, count=RECORDS):
    mill.submit({**BOARDS[n % 720], "note": "x" * 100} for n in range(count)).wait()


def ask(port, path, version="1.1", source="127.0.0.1"):
    """A connection that has sent a request, and reads nothing until it is told to."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 14)
    client.settimeout(30)
    client.bind((source, 0))
    client.connect(("127.0.0.1", port))
    client.sendall(f"GET {path} HTTP/{version}\r\nHost: localhost\r\n\r\n".encode())
    return client


def read_to_the_end(client):
    with client.makefile("rb") as stream:
        return stream.read()


def has_begun(client):
    return client.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 200"


@pytest.fixture
def serving(mill):
    """Serves in a thread of this process, so that a test can shorten the limits first."""

    @contextmanager
    def serve():
        with listening.listen("127.0.0.1", 0, beyond_loopback=False) as listener:
            running = uvicorn.Server(app.config_of(mill, settings.Settings()))
            thread = threading.Thread(target=running.run, args=[[listener]])
            thread.start()
            try:
                yield listener.getsockname()[1], running.server_state.connections
            finally:
                running.should_exit = True
                thread.join()

    return serve


def test_a_hundred_stalled_downloads_cost_little_and_hold_up_nobody(tmp_path, postgres_url):
    with puzzlemill.connect() as mill:
        fill(mill)
    with (
        Server(tmp_path, "--workers=1", PUZZLEMILL_DATABASE_URL=postgres_url) as running,
        psycopg.connect(postgres_url, autocommit=True) as watcher,
        ExitStack() as stalled,
    ):
        port, process = running.client.base_url.port, psutil.Process(running.process.pid)
        whole = running.client.get(FILE).content
        memory = process.memory_info().rss
        for _ in range(100):
            stalled.enter_context(ask(port, f"{FILE}&sort=id"))
        holding = f"{BUSY} AND state = 'idle in transaction'"
        until(lambda: watcher.execute(holding).fetchone()[0] >= 12, what="the downloads")

        assert running.client.get("/healthz").status_code == 200
        assert len(running.client.get("/api/batches/1/results").json()["results"]) == 100
        assert cli("results", 1, "--limit=1", "--to=jsonl").stdout.encode() in whole
        assert running.client.get(FILE).content == whole
        assert watcher.execute(BUSY).fetchone()[0] < 40
        assert process.memory_info().rss - memory < 600 << 20

        stalled.close()
        until(lambda: not watcher.execute(holding).fetchone()[0], what="the snapshots to end")
        part = f"{FILE}&limit=2000"
        with ThreadPoolExecutor(50) as pool:
            bodies = set(pool.map(lambda _: running.client.get(part).content, range(50)))
        assert bodies == {b"".join(whole.splitlines(keepends=True)[:2000])}


def test_stalled_and_silent_clients_are_cut_off_and_a_slow_one_is_not(mill, serving, monkeypatch):
    monkeypatch.setattr(settings, "STALLED_SECONDS", 2)
    monkeypatch.setattr(settings, "KEEP_ALIVE_SECONDS", 1)
    fill(mill)
    with serving() as (port, connections), ExitStack() as clients:
        stalled = [ask(port, FILE), ask(port, FILE, "1.0"), ask(port, PAGE)]
        silent, slow = socket.create_connection(("127.0.0.1", port), 30), ask(port, FILE, "1.0")
        for client in (*stalled, silent, slow):
            clients.enter_context(client)
        silent.sendall(b"GET / HT")
        start = b""
        while len(start) < 1 << 20 or len(connections) > 1:
            start += slow.recv(1 << 14)
            time.sleep(0.03)
        assert (start + read_to_the_end(slow)).count(b'"position"') == RECORDS
        assert read_to_the_end(silent) == b""
        for client in stalled:
            with pytest.raises(ConnectionResetError):
                read_to_the_end(client)


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_batch_deleted_during_a_download_resets_the_connection(mill, serving, version):
    fill(mill)
    with serving() as (port, _), ask(port, FILE, version) as client:
        assert has_begun(client)
        mill.batch(1).delete()
        with pytest.raises(ConnectionResetError):
            read_to_the_end(client)


def test_one_address_cannot_take_every_place_or_queue_without_end(mill, serving, monkeypatch):
    monkeypatch.setattr(settings, "DOWNLOADS_AT_ONCE", (2, 1))
    monkeypatch.setattr(settings, "WAITING_PER_CLIENT", 1)
    monkeypatch.setattr(settings, "EVICTION_SECONDS", 60)
    fill(mill)
    with serving() as (port, _), ask(port, FILE) as first:
        assert has_begun(first)
        with ask(port, FILE) as second, ask(port, FILE) as third:
            [refused], _, _ = select.select([second, third], [], [], 30)
            assert refused.recv(12) == b"HTTP/1.1 429"
            with ask(port, FILE, source="127.0.0.2") as other:
                assert has_begun(other)
            first.close()
            assert has_begun(second if refused is third else third)


def test_slow_retries_hold_up_no_other_route(mill, serving, monkeypatch):
    released, entered = threading.Event(), []
    monkeypatch.setattr(Batch, "retry", lambda *_: entered.append(1) or released.wait(60))
    fill(mill, 1)
    with (
        serving() as (port, connections),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as client,
        ThreadPoolExecutor(45) as pool,
    ):
        try:
            retries = [pool.submit(client.post, "/api/batches/1/retry") for _ in range(45)]
            until(lambda: len(connections) == 45 and entered)
            assert client.get("/api/batches").status_code == 200
            assert len(entered) <= 2
        finally:
            released.set()
        assert {retry.result().status_code for retry in retries} == {200}


def test_an_upload_beyond_the_cap_is_not_read_until_it_has_a_place(serving, monkeypatch):
    monkeypatch.setattr(settings, "UPLOADS_AT_ONCE", (2, 1))
    body = b"4 1 2/5 0 3\n"

    def offer(port, source="127.0.0.1"):
        client = socket.create_connection(("127.0.0.1", port), 30, (source, 0))
        head = f"Host: localhost\r\nExpect: 100-continue\r\nContent-Length: {len(body)}"
        client.sendall(f"POST /api/batches HTTP/1.1\r\n{head}\r\n\r\n".encode())
        return client

    with serving() as (port, _), offer(port) as first:
        assert first.recv(12) == b"HTTP/1.1 100"
        with offer(port) as second, offer(port, "127.0.0.2") as other:
            assert other.recv(12) == b"HTTP/1.1 100"
            assert select.select([second], [], [], 0.3)[0] == []
            first.sendall(body)
            assert second.recv(12) == b"HTTP/1.1 100"
