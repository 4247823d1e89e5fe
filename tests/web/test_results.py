"""Pages and downloads of results."""

import csv
import io
import json

import pyarrow.parquet
import pytest

import puzzlemill
from puzzlemill.api.selection import Selection
from puzzlemill.errors import PuzzlemillError
from puzzlemill.formats.output import WriteOptions
from puzzlemill.models.results import exports
from puzzlemill.models.results.page import Query
from puzzlemill.web import downloads
from puzzlemill.web.downloads import _pieces
from tests.support import cli
from tests.web.samples import BOARDS


def pages(client, url):
    while url:
        page = client.get(url).raise_for_status().json()
        yield page["results"]
        url = page["next"]


@pytest.mark.parametrize(
    ("query", "filters"),
    [
        ("", {}),
        ("descending=true", {"descending": True}),
        ("sort=answer&descending=true", {"sort": "answer", "descending": True}),
        ("sort=id", {"sort": "id"}),
        ("status=invalid&status=unsolvable", {"status": ["invalid", "unsolvable"]}),
        ("status=invalid,solved&kind=sliding", {"status": "invalid,solved", "kind": "sliding"}),
        ("min_answer=5&max-answer=14", {"min_answer": 5, "max_answer": 14}),
        ("id=b7", {"id": "b7"}),
        ("puzzle=4+1+2/5+0+3", {"puzzle": "4 1 2/5 0 3"}),
    ],
)
def test_following_next_gives_what_python_gives(server, mixed, query, filters):
    with puzzlemill.connect(server.env["PUZZLEMILL_DATABASE_URL"]) as mill:
        expected = [result.to_dict() for result in mill.batch("mixed").results(**filters)]
    found = list(pages(server.client, f"{mixed}/results?limit=181&{query}"))
    assert [result for page in found for result in page] == expected != []
    assert {len(page) for page in found[:-1]} <= {181}
    assert found[-1]


def test_a_page_of_huge_puzzles_is_cut_short_and_loses_none(in_process, mill, monkeypatch):
    monkeypatch.setattr(exports, "PAGE_BYTES", 100)
    monkeypatch.setattr(downloads, "MOST_PAGE_BYTES", 100)
    mill.submit(BOARDS[:30]).wait()
    found = list(pages(in_process(), "/api/batches/1/results?sort=id"))
    assert len(found) > 2
    assert [r["id"] for page in found for r in page] == sorted(r["id"] for r in BOARDS[:30])


@pytest.mark.parametrize("to", ["jsonl", "json", "csv", "judge"])
def test_a_download_is_what_the_command_writes(server, mixed, to):
    response = server.client.get(f"{mixed}/results", params={"to": to, "max_answer": 12})
    written = cli("results", "mixed", "--to", to, "--max-answer", 12, env=server.env).stdout
    assert response.text.splitlines() == written.splitlines()
    assert response.headers["transfer-encoding"] == "chunked"


def test_parquet(server, mixed):
    response = server.client.get(f"{mixed}/results?to=parquet")
    table = pyarrow.parquet.read_table(io.BytesIO(response.content))
    assert table["answer"].to_pylist()[:4] == [5, 2, 12, None]
    assert len(table) == len(BOARDS) + 4


def test_a_batch_deleted_during_a_download_breaks_it(mill):
    batch = mill.submit(BOARDS)
    batch.wait()
    query, options = Query(limit=5), WriteOptions("jsonl")
    pieces = _pieces(Selection(mill.backend, [batch.id]), query, options)
    next(pieces)
    batch.delete()
    with pytest.raises(PuzzlemillError, match="deleted"):
        list(pieces)


def test_a_name_cannot_shape_the_headers(server):
    batch = server.finished(BOARDS[:1], name='a"\r\nSet-Cookie: b=c; ../é')
    response = server.client.get(f"{batch}/results?to=csv")
    name = f"batch-{batch.split('/')[-1]}-a-Set-Cookie-b-c.csv"
    assert response.headers["content-disposition"] == f'attachment; filename="{name}"'
    assert [row["id"] for row in csv.DictReader(io.StringIO(response.text))] == ["b1"]


def test_a_download_of_an_unfinished_batch_says_so(in_process, mill):
    mill.submit(BOARDS)
    response = in_process().get("/api/batches/1/results?to=judge")
    assert "batch-1-partial.out" in response.headers["content-disposition"]


def test_the_users_fields_come_back_unchanged_by_every_route(server):
    extra = {"big": 10**30, "odd": "\ud800\0", "deep": [{"a": None}]}
    record = {**BOARDS[0], **extra}
    batch = server.finished([record])
    assert server.client.get(f"{batch}/results").json()["results"][0]["extra"] == extra
    assert server.client.get(f"{batch}/results/1").json()["extra"] == extra
    assert server.client.post("/api/solve", content=json.dumps(record)).json()["extra"] == extra


def test_stats_count_the_answers(server, mixed):
    stats = server.client.get(f"{mixed}/stats").json()
    assert stats["histogram"]["mirrors"] == {"2": 1}
    assert sum(stats["histogram"]["sliding"].values()) == len(BOARDS) // 2 + 1


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/results/725", 404, "positions 1 to 724"),
        ("/results?status=good", 400, "good"),
        ("/results?sort=answer;drop", 400, "sort"),
        ("/results?to=csv&wording=poj1077", 400, "judge"),
        ("/results?limit=-1", 400, "limit"),
        (f"/results?offset={2**63}", 400, "offset"),
        ("9" * 30, 404, "no batch"),
        ("x", 400, "batch"),
        ("/nothing", 404, "Not Found"),
        ("/pause", 405, "Method Not Allowed"),
    ],
)
def test_errors_are_json_with_a_cause(server, mixed, path, status, cause):
    response = server.client.get(mixed + path)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_no_route_rounds_a_long_number(in_process, mill):
    long = "0.12345678901234567890123"
    record = f'{{"board": "1 2/0 3", "x": [{long}]}}'
    mill.submit(io.BytesIO(record.encode())).wait()
    client = in_process()
    for path in ("/api/batches/1/results", "/api/batches/1/results/1", "/page/rows/1"):
        assert f"[{long}]" in client.get(path).text
    solved = client.post("/api/solve", content=record, headers={"Content-Type": "application/json"})
    assert f'"x":[{long}]' in solved.text
