import shutil
import sqlite3
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

import puzzlemill
from puzzlemill.models import upgrade
from puzzlemill.models.migrations import REVISIONS, VERSION_TABLE
from puzzlemill.models.results.fields import DECLARED
from puzzlemill.models.schema import metadata
from puzzlemill.worker.presence import Presence
from tests.batches.samples import MIXED
from tests.support import cli

NEXT_REVISION = f"""
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{REVISIONS[-1]}"

def upgrade():
    op.create_table("novelty", sa.Column("id", sa.Integer))
"""


def test_the_migrations_make_the_schema(mill):
    with mill._database.read() as connection, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # SQLite cannot reflect an index on an expression
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        differences = compare_metadata(context, metadata)
    # PostgreSQL spells the expression back in its own way.
    assert [d for d in differences if getattr(d[1], "name", "") != "result_rows_by_id"] == []
    scripts = ScriptDirectory(str(upgrade.SCRIPTS)).walk_revisions()
    assert [script.revision for script in scripts][::-1] == list(REVISIONS)


def test_commands_that_start_together_migrate_once(database_url):
    with ThreadPoolExecutor(4) as pool:
        said = set(pool.map(lambda _: cli("status").stdout, range(4)))
    assert said == {"No batch yet.\n"}


def test_threads_that_start_together_migrate_once(tmp_path):
    def count(number):
        with puzzlemill.connect(f"sqlite:///{tmp_path}/{number % 3}.db") as mill:
            return mill.batches()

    with ThreadPoolExecutor(9) as pool:
        assert list(pool.map(count, range(9))) == [[]] * 9


def test_a_newer_program_waits_for_older_workers_and_is_then_refused_by_them(mill, tmp_path):
    scripts = shutil.copytree(upgrade.SCRIPTS, tmp_path / "scripts")
    (scripts / "versions" / "next.py").write_text(NEXT_REVISION)
    batch, older = mill.submit(MIXED[:2]), Presence(mill._database, 1)
    older.attend()
    with pytest.raises(puzzlemill.PuzzlemillError, match="stop them"):
        upgrade.migrate(mill._database, scripts, [*REVISIONS, "next"])
    older.leave()
    upgrade.migrate(mill._database, scripts, [*REVISIONS, "next"])
    assert "newer puzzlemill" in cli("delete", batch.id, expect=1).stderr
    with mill._database.read() as connection:
        assert inspect(connection).has_table("novelty")
        assert connection.scalar(text("SELECT state FROM batches")) == "queued"


def test_a_database_with_a_table_of_the_same_name_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "theirs.db")) as theirs:
        theirs.execute("CREATE TABLE workers (salary)")
        done = cli("status", "--db", f"sqlite:///{tmp_path}/theirs.db", expect=1)
        assert "workers" in done.stderr
        assert theirs.execute("SELECT name FROM sqlite_master").fetchall() == [("workers",)]


def test_the_view_shows_every_declared_field(database_url):
    with puzzlemill.connect() as mill, mill._database.read() as connection:
        shown = connection.exec_driver_sql("SELECT * FROM results").keys()
    assert set(DECLARED) <= set(shown)
