"""A kind that the product has never heard of goes the whole way, with a rule of its own."""

import csv
import io
import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pyarrow.parquet as pq
import pytest

from tests.servers import free_port, until
from tests.support import COMMAND, cli

PATIENCE = 180
RECORDS = [
    {"coins": "THT", "reach": 2, "moves": "1 2"},
    {"coins": "TTH", "moves": "1 2 3 3"},
    {"coins": "THH", "reach": 2, "moves": "3"},
    {"board": "1 2/0 3", "moves": "R"},
]
EXPECTED = [("coins", 2, 2), ("coins", 1, 2), ("coins", 2, None), ("sliding", None, 1)]


@pytest.fixture
def path(postgres_url, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "coins"), prepend=os.pathsep)
    (tmp_path / "coins.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    return tmp_path / "coins.jsonl"


@pytest.fixture
def client(path, start_worker):
    def is_up():
        with suppress(httpx.ConnectError):
            return client.get("/healthz")

    start_worker()
    port = free_port()
    with (
        subprocess.Popen([*COMMAND, "serve", f"--port={port}"]) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        try:
            until(is_up, PATIENCE)
            yield client
        finally:
            server.terminate()


def facts(results):
    return [(result["kind"], result["reach"], result["answer"]) for result in results]


def test_through_a_worker_every_export_and_the_http_api(path, client):
    def export(batch, **query):
        until(lambda: client.get(f"/api/batches/{batch}").json()["state"] == "done", PATIENCE)
        return client.get(f"/api/batches/{batch}/results", params=query).raise_for_status()

    def upload(content, **query):
        return client.post("/api/batches", content=content, params=query).json()["batch"]

    batch = int(cli("submit", path, "--with", "nodes").stdout)
    assert facts(export(batch).json()["results"]) == EXPECTED
    assert facts(export(batch, to="json").json()) == EXPECTED
    assert facts(map(json.loads, export(batch, to="jsonl").text.splitlines())) == EXPECTED
    table = pq.read_table(io.BytesIO(export(batch, to="parquet").content))
    assert (facts(table.to_pylist()), table["nodes"].to_pylist()) == (EXPECTED, [3, 3, 0, 0])
    sheet = export(batch, to="csv").text
    assert [row["reach"] for row in csv.DictReader(io.StringIO(sheet))] == ["2", "1", "2", ""]
    assert export(batch, to="judge").text == "2 flips\n2 flips\nnever\n1\n"
    lettered = export(batch, moves="letters", sort="reach").json()["results"]
    assert [result["solution"] for result in lettered] == ["ab", "ab", None, "R"]
    assert [result["position"] for result in lettered] == [2, 1, 3, 4]

    assert facts(export(upload(sheet)).json()["results"]) == EXPECTED
    assert "reach" not in export(upload('{"coins": "TH"}')).json()["results"][0]
    pair = '{"coins": "TT"}'
    assert export(upload(pair, reach=2), to="judge").text == "1 flips\n"
    assert export(upload(pair, **{"with": "nodes"})).json()["results"][0]["nodes"] == 3
    keyed = [client.post(f"/api/batches?key=k&reach={n}", content=pair) for n in (1, 1, 2)]
    assert [response.status_code for response in keyed] == [201, 201, 400]
    alone = client.post("/api/solve?reach=3&with=nodes,seconds", json="TTT").json()
    assert (alone["reach"], alone["solution"], alone["nodes"], alone["seconds"]) == (3, "1", 2, 0)
    assert "reach" in str(client.get("/openapi.json").json()["components"])

    checked = cli("check", f"--batch={batch}", "--solution-column=moves", expect=3).stdout
    assert "2 at once" in checked
    verdicts = [word for word in checked.split() if word in ("right", "longer", "illegal")]
    assert verdicts[:4] == ["right", "longer", "illegal", "right"]
