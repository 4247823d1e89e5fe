"""`delete --older-than` and `status --limit`."""

import json
from datetime import timedelta

import click
import pytest
from sqlalchemy import text

import puzzlemill
from tests.check.running import ONE, run


@pytest.fixture
def mill(database_url):
    """Batches 1 to 3 are 40 days old, and are done, cancelled and queued. 4 is new and done."""
    with puzzlemill.connect() as mill:
        mill.submit([ONE]).wait()
        mill.submit([ONE]).cancel()
        mill.submit([ONE])
        with mill.backend.database.write() as connection:
            connection.execute(text("UPDATE batches SET created_at = created_at - 40 * 86400"))
        mill.submit([ONE]).wait()
        yield mill


def listed(options=""):
    return [
        one["batch"] for one in json.loads(run(f"status --to json {options}").stdout)["batches"]
    ]


def test_old_batches_that_have_ended_are_deleted(mill):
    assert mill.delete(older_than=timedelta(days=41)) == []
    dry = run("delete --older-than 30d --dry-run")
    assert [line.split()[0] for line in dry.stdout.splitlines()] == ["batch", "1", "2"]
    assert "would delete 2 batches" in dry.stderr
    run("delete 4 --dry-run")
    assert (listed(), listed("--limit 2")) == ([4, 3, 2, 1], [4, 3])
    assert run("delete --older-than 4w").stdout.count("\n") == 3
    assert listed() == [4, 3]


@pytest.mark.parametrize("words", ["", "1 --older-than 1d", "--older-than 30", "--older-than -1d"])
def test_wrong_usage(words):
    with pytest.raises(click.UsageError):
        run(f"delete {words}")
