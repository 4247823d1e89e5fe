"""The compose files, in real containers, with default leases. The tests share one project."""

import json
import time
import urllib.request
from urllib.error import HTTPError

import pytest
import redis

import puzzlemill
from puzzlemill.solvers import kernel_cache
from tests.containers.docker import Project, docker, inspect, works
from tests.containers.stack import eventually, holders, passes_health_check, scale, start_postgres
from tests.faults.workload import LONG, PROMISED_SECONDS, long_only, sql

pytestmark = pytest.mark.xdist_group("containers")

SERVICES = ("postgres", "redis", "worker", "web")
SECRETS = {"PUZZLEMILL_PASSWORD": "a-long_pass.word", "PUZZLEMILL_TOKEN": "a-long-enough-token-1"}


def finish(mill, batch, workload, pace):
    pace(0)
    eventually(lambda: mill.batch(batch).status().state == "done", "the batch to end")
    workload.check(mill._database, batch)


def http_status(stack, path, **headers):
    request = urllib.request.Request(
        f"http://{stack.host}:{stack.ports['WEB']}{path}", None, headers
    )
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.status
    except HTTPError as refusal:
        with refusal:
            return refusal.code


def test_up_gives_a_working_service(stack, workload, monkeypatch):
    scale(stack, 4)
    batch = int(stack.cli("submit", workload.path.name))
    with stack.connect(monkeypatch) as mill:
        eventually(lambda: len(mill.workers()) == 4, "four workers")
        eventually(lambda: mill.batch(batch).status().state == "done", "the batch to end")
        workload.check(mill._database, batch)
    stack.cli("results", batch, "-o", "out.jsonl")
    exported = map(json.loads, (stack.folder / "out.jsonl").read_text().splitlines())
    assert [row["answer"] for row in exported] == [row[3] for row in workload.expected]
    assert f"batch={batch} chunk=" in stack.log("worker")

    for service in SERVICES:
        container = stack.containers(service)[0]
        eventually(lambda c=container: passes_health_check(c), f"{service} to be healthy")
        assert docker("exec", container, "id", "-u") != "0"
        settings = inspect(container)["HostConfig"]
        assert settings["RestartPolicy"]["Name"] == "unless-stopped"
        for [binding] in (settings["PortBindings"] or {}).values():
            assert binding["HostIp"] == "127.0.0.1"
    assert http_status(stack, "/api/batches") == 200
    for container in stack.containers("worker"):
        assert kernel_cache.SUFFIX not in docker("diff", container), (
            "a kernel was compiled at run time"
        )


def test_scaling_in_mid_batch(stack, workload, pace, monkeypatch):
    pace(3600)  # so a chunk is freed only by being handed back
    scale(stack, 4)
    with stack.connect(monkeypatch) as mill:
        batch = mill.submit(workload.path).id
        eventually(lambda: len(holders(mill)) == 4, "every worker to hold a chunk")
        pace(0.2)
        scale(stack, 1)
        [last] = stack.containers("worker")
        docker("stop", last)
        assert inspect(last)["State"]["ExitCode"] == 0  # not Docker's kill after 10 s
        assert not sql(
            mill._database, "SELECT id FROM chunks WHERE token IS NOT NULL OR lapses > 0"
        )
        assert not mill.workers()
        scale(stack, 2)
        finish(mill, batch, workload, pace)


def test_down_then_up_finishes_the_batch(stack, workload, pace, monkeypatch):
    pace(1)
    scale(stack, 2)
    with stack.connect(monkeypatch) as mill:
        batch = mill.submit(workload.path)
        eventually(lambda: batch.status().done, "a result")
        pace(3600)
        assert batch.status().state == "running"
        stack("down")
        pace(0)
        scale(stack, 1)
        finish(mill, batch.id, workload, pace)


@long_only
def test_a_killed_container_restarts(stack, workload, pace, monkeypatch, record_property):
    pace(3600)
    scale(stack, 1)
    with stack.connect(monkeypatch) as mill:
        batch = mill.submit(workload.path).id
        [container] = eventually(lambda: holders(mill), "a lease")
        pace(0)
        works("docker", "exec", container, "sh", "-c", "kill -9 -1")  # all within the container
        killed = time.monotonic()
        finish(mill, batch, workload, pace)
        seconds = time.monotonic() - killed
        assert seconds < PROMISED_SECONDS
        assert inspect(container)["RestartCount"] == 1
        record_property("fault", ("kill_container", seconds))


@long_only
def test_a_dump_from_mid_batch_runs_on_to_the_end(stack, workload, pace, monkeypatch):
    pace(1)
    scale(stack, 1)
    with stack.connect(monkeypatch) as mill:
        batch = mill.submit(workload.path)
        eventually(lambda: batch.status().done, "a result")
        [old] = stack.containers("postgres")
        docker("exec", old, "pg_dump", "-U", "puzzlemill", "-Fc", "-f", "/tmp/dump", "puzzlemill")
        assert batch.status().state == "running"
        docker("cp", f"{old}:/tmp/dump", stack.folder)
        stack("down", "--volumes")
        new = start_postgres(stack)
        docker("cp", stack.folder / "dump", f"{new}:/tmp")
        docker("exec", new, "pg_restore", "-U", "puzzlemill", "-d", "puzzlemill", "/tmp/dump")
        scale(stack, 1)
        finish(mill, batch.id, workload, pace)


@pytest.fixture(scope="module")
def gateway(stack):
    """An address of this machine that only its containers reach."""
    network = docker("network", "create", f"{stack.name}-hosts")
    yield inspect(network)["IPAM"]["Config"][0]["Gateway"]
    docker("network", "rm", network)


@pytest.mark.parametrize(
    ("service", "settings", "complaint"),
    [
        ("postgres", {}, "set PUZZLEMILL_PASSWORD"),
        ("redis", {}, "set PUZZLEMILL_PASSWORD"),
        ("redis", {"PUZZLEMILL_PASSWORD": "it's@odd"}, "only letters"),
        ("web", {"PUZZLEMILL_PASSWORD": "secret", "PUZZLEMILL_TOKEN": " "}, "set PUZZLEMILL_TOKEN"),
    ],
)
def test_no_port_opens_without_a_secret(stack, gateway, service, settings, complaint, monkeypatch):
    opened = {**stack.variables, "PUZZLEMILL_BIND": gateway, **settings}
    monkeypatch.setattr(stack, "variables", opened)
    refused = stack("run", "--rm", "-T", "--no-deps", service, "true", check=False)
    assert refused.returncode == 1
    assert complaint in refused.stdout + refused.stderr


@pytest.fixture
def opened(stack, gateway, monkeypatch):
    """The project without workers, and open to other hosts. Its volume knew the default."""
    start_postgres(stack)
    stack("down")
    variables = {**stack.variables, "PUZZLEMILL_BIND": gateway, **SECRETS}
    monkeypatch.setattr(stack, "variables", variables)
    scale(stack, 0)
    yield stack
    stack("down")


def check_secrets_are_needed(stack):
    database, broker = stack.urls("local-only").values()
    with pytest.raises(puzzlemill.PuzzlemillError, match="authentication failed"):
        puzzlemill.connect(database)
    with pytest.raises(redis.AuthenticationError), redis.from_url(broker) as client:
        client.ping()
    eventually(lambda: passes_health_check(stack.containers("web")[0]), "the web service")
    assert http_status(stack, "/api/batches") == 401
    bearer = f"Bearer {SECRETS['PUZZLEMILL_TOKEN']}"
    assert http_status(stack, "/api/batches", Authorization=bearer) == 200


def cut_off(mill, container, network):
    """Until another worker has done its chunk. Returns the seconds it then takes to lease anew."""
    chunk = eventually(lambda: holders(mill).get(container), "a lease")
    docker("network", "disconnect", network, container)
    chunk = holders(mill).get(container, chunk)
    began = time.monotonic()
    left = f"SELECT id FROM chunks WHERE id = {chunk}"
    eventually(lambda: not sql(mill._database, left), "another worker to take over")
    assert time.monotonic() - began < PROMISED_SECONDS
    assert not passes_health_check(container)
    docker("network", "connect", network, container)
    ended = time.monotonic()
    eventually(lambda: container in holders(mill), "it to work again")
    return time.monotonic() - ended


def test_another_host_joins_and_is_cut_off(
    opened, variables, workload, pace, monkeypatch, record_property
):
    files = ["docker-compose.workers.yml", "paced.yml"]
    with (
        Project(opened.folder, files, {**variables, **opened.urls()}) as host,
        opened.connect(monkeypatch) as mill,
    ):
        scale(host, 2)
        check_secrets_are_needed(opened)
        containers = host.containers("worker")
        for turn in range(3 if LONG else 1):
            batch = mill.submit(workload.path).id
            pace(3)
            eventually(lambda: set(holders(mill)) == set(containers), "both to work")
            seconds = cut_off(mill, containers[turn % 2], f"{host.name}_default")
            assert seconds < PROMISED_SECONDS
            finish(mill, batch, workload, pace)
            record_property("fault", ("cut_container_off_network", seconds))
        assert [inspect(container)["RestartCount"] for container in containers] == [0, 0]
        assert SECRETS["PUZZLEMILL_PASSWORD"] not in host.log()
