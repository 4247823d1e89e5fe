"""A database of each released format opens whole. These files are never made again.

Each has finished, checked and unproven batches, whose export is beside it, and two batches that
still wait: `queued` and `queued-check` repeat the input of `solved` and `checked`.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, create_engine

import puzzlemill
from puzzlemill.models.database import Database
from puzzlemill.models.migrating import migrate
from puzzlemill.models.migrations import VERSION_TABLE

HERE = Path(__file__).parent


def copy_rows(file, url, revision):
    with closing(Database(url)) as database:
        migrate(database, revisions=[revision])
        source, stored, empty = create_engine(f"sqlite:///{file}"), MetaData(), MetaData()
        with source.connect() as reader, database.write() as writer:
            stored.reflect(reader, only=lambda name, _: name != VERSION_TABLE)
            empty.reflect(writer)
            for name, table in stored.tables.items():
                for row in reader.execute(table.select()).mappings():
                    writer.execute(empty.tables[name].insert(), dict(row))
            for name in ("batches", "chunks"):
                writer.exec_driver_sql(f"SELECT setval('{name}_id_seq', 100)")
        source.dispose()


@pytest.fixture(params=sorted(file.stem for file in HERE.glob("*.db")))
def revision(request, database_url, tmp_path):
    file = shutil.copy(HERE / f"{request.param}.db", tmp_path / "puzzlemill.db")
    if database_url.startswith("postgresql"):
        copy_rows(file, database_url, request.param)
    return request.param


@pytest.mark.filterwarnings("ignore:Skipped unsupported reflection")
def test_results_read_as_they_did_and_waiting_work_runs(revision):
    def essence(name):
        results = mill.batch(name).results()
        return [(r.id, r.extra, r.status, r.answer, getattr(r, "verdict", "")) for r in results]

    exported = list(map(json.loads, (HERE / f"{revision}.jsonl").read_text().splitlines()))
    with puzzlemill.connect() as mill:
        for before, result in zip(exported, mill.results(), strict=True):
            assert before.items() <= result.to_dict().items()
        for waiting, finished in (("queued", "solved"), ("queued-check", "checked")):
            assert mill.batch(waiting).wait().done == 8
            assert essence(waiting) == essence(finished)
        unproven = mill.batch("unproven")
        assert unproven.retry(time_limit=600) == 1
        unproven.wait()
        assert unproven.result(1).optimal
