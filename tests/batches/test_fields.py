"""Fields that a batch has only if it asks for them."""

import json
import pickle

import pytest
from sqlalchemy import inspect

import puzzlemill
from puzzlemill.formats.layout import all_fields
from puzzlemill.models.results.fields import FIELDS
from puzzlemill.worker import proof_cache
from tests.batches.samples import scrambled
from tests.check.running import run
from tests.faults.workload import sql

RECORDS = [scrambled(5, 30), "1 2/0 3", "1 1/2 2"]


def test_the_view_has_every_field(mill):
    with mill._database.read() as connection:
        columns = {column["name"] for column in inspect(connection).get_columns("results")}
    assert columns == set(all_fields())


def test_effort_is_stored_only_where_asked_for_and_is_never_a_stored_proofs(mill, monkeypatch):
    monkeypatch.setattr(proof_cache, "WORTH_KEEPING_SECONDS", 0)
    plain = mill.submit(RECORDS, time_limit=600)
    plain.wait()
    asked = mill.submit(RECORDS, time_limit=600, fields=["seconds", "nodes"], key="k")
    asked.wait()
    assert tuple(plain.result(1).to_dict()) == FIELDS
    searched, looked_up, invalid = asked.results()
    assert tuple(searched.to_dict()) == (*FIELDS, "nodes", "seconds")
    assert searched.nodes > 0 and searched.seconds > 0
    assert (looked_up.nodes, invalid.nodes, invalid.seconds) == (0, None, None)
    assert pickle.loads(pickle.dumps(searched)) == searched
    assert [one.position for one in asked.results(sort="nodes")] == [2, 1, 3]
    nodes = [None, None, None, searched.nodes, 0, None]
    assert [one.nodes for one in mill.results()] == nodes
    in_view = sql(mill._database, "SELECT nodes FROM results ORDER BY batch, position")
    assert [value for (value,) in in_view] == nodes
    with pytest.raises(puzzlemill.InputError, match="or fields"):
        mill.submit(RECORDS, key="k")


@pytest.mark.parametrize("command", ["solve", "solve --no-store", "check", "check --no-store"])
def test_each_command_takes_with(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text(json.dumps({"board": "1 2/0 3", "nodes": "mine"}))
    header, row = run(f"{command} a.jsonl --with nodes --to csv").stdout.splitlines()
    assert header.endswith(",nodes,extra.nodes") and row.endswith(",0,mine")


def test_one_puzzle_in_python():
    assert puzzlemill.solve(RECORDS[0], time_limit=600, fields=["nodes"]).nodes > 0
    with pytest.raises(puzzlemill.InputError, match=r"--with is one of .*nodes"):
        puzzlemill.solve(RECORDS[0], fields=["answer"])
