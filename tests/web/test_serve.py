"""The `serve` command as a process: its options, its restarts, and a cluster behind it."""

import signal

import psutil
import pytest
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from puzzlemill.cli.serve import serve
from puzzlemill.errors import PuzzlemillError
from puzzlemill.web import listener as listening
from tests.servers import until
from tests.support import cli
from tests.web.samples import BOARDS, BROKEN, FIVE_MOVES
from tests.web.serving import Server


def metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {
        ":".join([sample.name.removeprefix("puzzlemill_"), *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


@pytest.mark.parametrize(
    ("flags", "token", "allowed"),
    [([], None, False), ([], "", False), ([], "secret", True), (["--no-token"], None, True)],
)
def test_beyond_loopback_takes_a_token_or_the_flag(flags, token, allowed, monkeypatch):
    def listen(host, port, *, beyond_loopback):
        raise PuzzlemillError(host, port, beyond_loopback)

    monkeypatch.setattr(listening, "listen", listen)
    run = CliRunner().invoke(serve, flags, env={"PUZZLEMILL_TOKEN": token})
    assert run.exception.args == ("127.0.0.1", 8000, allowed)


def test_a_port_in_use_and_a_bad_name_are_told(server):
    assert "cannot listen" in cli("serve", "--port", server.client.base_url.port, expect=1).stderr
    assert "bare name" in cli("serve", "--allow-host", "http://mill.test", expect=2).stderr


def test_it_takes_up_unfinished_batches_and_outlives_its_working_process(tmp_path, mill):
    mill.submit(BOARDS)
    env = {"PUZZLEMILL_ALLOWED_HOSTS": "a.test, B.test", "PUZZLEMILL_TOKEN": ""}
    with Server(tmp_path, "--workers=1", "--db", mill._database.url, **env) as server:
        assert server.wait("/api/batches/1")["counts"]["solved"] == len(BOARDS) // 2
        assert server.client.get("/", headers={"Host": "b.test"}).status_code == 200

        [first] = psutil.Process(server.process.pid).children()
        first.kill()
        server.finished([FIVE_MOVES])
        assert len(server.client.get("/api/workers").json()) == 1

        server.process.kill()
        until(lambda: not mill.workers(), 10, "the working process to follow its server")


def test_a_lasting_fault_of_the_working_process_stops_it_with_the_cause(tmp_path, mill):
    mill.submit(BOARDS)
    with mill._database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE payloads RENAME TO lost")
    with Server(tmp_path, "--workers=1", "--db", mill._database.url) as server:
        assert server.process.wait(120) == 1
    last = server.log.read_text().splitlines()[-1]
    assert last.startswith("error: the server stopped")
    assert "payloads" in last


def test_with_a_broker_the_workers_do_the_work(tmp_path, postgres_url, broker, start_worker):
    env = {
        "PUZZLEMILL_DATABASE_URL": postgres_url,
        "PUZZLEMILL_BROKER_URL": broker.url,
        "PUZZLEMILL_TOKEN": "secret",
    }
    with Server(tmp_path, "--no-token", **env) as server:
        with server.connect() as stranger:
            assert stranger.get("/metrics").status_code == 401
        batch = server.submit([*BOARDS, BROKEN])
        waiting = metrics(server.client)
        assert (waiting["puzzles:pending"], waiting["live_workers"]) == (len(BOARDS) + 1, 0)
        assert waiting["queue_depth"] == waiting["batches:queued"] == 1
        assert waiting["oldest_waiting_chunk_age_seconds"] > 0

        start_worker()
        server.wait(batch)
        assert {name: value for name, value in metrics(server.client).items() if value} == {
            "puzzles:solved": len(BOARDS) // 2,
            "puzzles:unsolvable": len(BOARDS) // 2,
            "puzzles:invalid": 1,
            "batches:done": 1,
            "live_workers": 1,
        }
        last = server.client.get(f"{batch}/results?after={len(BOARDS)}").json()
        assert ([result["id"] for result in last["results"]], last["next"]) == (["broken"], None)
        assert server.client.get(f"{batch}/results?id=%00&puzzle=%00").json()["results"] == []

        broker.kill()
        refused = server.client.post("/api/batches", json=FIVE_MOVES)
        assert refused.status_code == 503
        assert "broker" in refused.json()["error"]

        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(15) == 0


def test_health_fails_with_the_database_and_names_nothing(in_process, mill):
    client = in_process()
    with mill._database.write() as connection:
        connection.exec_driver_sql("DROP TABLE batches")
    response = client.get("/healthz")
    assert (response.status_code, response.json()) == (
        503,
        {"error": "the database does not answer"},
    )
