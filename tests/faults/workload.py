"""A file of puzzles, and the results of an undisturbed run to hold every batch against."""

import json
import os
import random
from pathlib import Path

import pytest

from tests.faults.hooks.sitecustomize import BREAKS_COMMIT
from tests.support import cli

SEED = int(os.environ.get("PUZZLEMILL_FAULT_SEED", 1))
LONG = bool(os.environ.get("PUZZLEMILL_LONG_TESTS"))
SHORT_LEASE = "3"
PROMISED_SECONDS = 60  # from a fault's end until work resumes, with default settings
long_only = pytest.mark.skipif(not LONG, reason="needs PUZZLEMILL_LONG_TESTS=1")

HOOKS = Path(__file__).parent / "hooks"
COMPARED = ("position", "puzzle", "status", "answer", "solution")
SOME_INVALID = 3

# One statement, so it sees one moment.
UNBALANCED = """
    SELECT id FROM batches WHERE state NOT IN ('loading', 'deleting') AND (
        done <> (SELECT count(*) FROM result_rows WHERE batch = batches.id)
        OR total <> done + (SELECT coalesce(sum(size), 0) FROM chunks WHERE batch = batches.id))
"""


def sql(database, statement):
    with database.read() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(statement)]


def check_balance(database):
    assert not sql(database, UNBALANCED), "a puzzle is lost, or held twice"


class Workload:
    def __init__(self, path, lines):
        self.path, self.lines = path, lines
        path.write_text("\n".join(lines) + "\n")
        solved = cli("solve", path, "--no-store", "--to=jsonl", expect=SOME_INVALID).stdout
        results = map(json.loads, solved.splitlines())
        self.expected = [tuple(result[name] for name in COMPARED) for result in results]
        assert len(self.expected) == len(lines)

    @classmethod
    def generate(cls, path, seed, **counts):
        lines = ['{"board": "1 1 2/3 4 0"}'] * 5
        for kind, count in counts.items():
            options = (f"--count={count}", f"--seed={seed}", "--unsolvable=0.2")
            lines += cli("generate", kind, *options).stdout.splitlines()
        random.Random(seed).shuffle(lines)
        return cls(path, lines)

    def with_boards(self, path, size, boards):
        """The first `size` records, with these boards among them."""
        lines = ['{"board": "not a board"}', *self.lines[:size]]
        lines[size // 3 : size // 3] = [json.dumps({"board": board}) for board in boards]
        return Workload(path, lines)

    def check(self, database, batch, poison=None):
        """Every position has one result, the undisturbed one, and the counts agree."""
        shown = None if poison == BREAKS_COMMIT else poison  # any row that holds it is refused
        expected = [
            (row[0], shown, "failed", None, None) if poison and row[1] == poison else row
            for row in self.expected
        ]
        query = f"SELECT {', '.join(COMPARED)} FROM results WHERE batch = {batch} ORDER BY position"
        found = sql(database, query)
        assert len(found) == len(expected)
        assert not [pair for pair in zip(found, expected, strict=True) if pair[0] != pair[1]][:5]
        counted = f"SELECT status, count(*) FROM results WHERE batch = {batch} GROUP BY status"
        kept = f"SELECT label, count FROM tallies WHERE batch = {batch} AND facet = 'status'"
        assert dict(sql(database, kept)) == dict(sql(database, counted))
        assert sql(database, f"SELECT state FROM batches WHERE id = {batch}") == [("done",)]
        check_balance(database)
