"""Faults that never heal. Each fails only the puzzles at fault, or stops the work and says why."""

import errno
import json
import pickle
import random
import resource
import shutil
import threading

import pytest
from numba.core.errors import TypingError
from sqlalchemy import text

import puzzlemill
from puzzlemill.models.queue import commits
from puzzlemill.solvers import kinds
from puzzlemill.worker import chunker, embedded, slot
from puzzlemill.worker.loops import repeating
from tests.batches.samples import small_boards
from tests.faults.cluster import PATIENCE
from tests.faults.workload import check_balance, sql
from tests.sliding import reference
from tests.support import ROOT, cli

BOARD = "1 2 3/4 0 5"


@pytest.fixture
def mill(database_url, monkeypatch):
    monkeypatch.setattr(embedded, "RETRY_SECONDS", 0.01)
    with puzzlemill.connect() as mill:
        yield mill


def run(mill, statement, **values):
    with mill._database.write() as connection:
        connection.execute(text(statement), values)


def failed(batch):
    """The positions that failed, once every position has one result and the counts agree."""
    status = batch.wait(PATIENCE)
    results = list(batch.results())
    assert [result.position for result in results] == list(range(1, status.total + 1))
    positions = [result.position for result in results if result.status == "failed"]
    assert (status.state, status.counts["failed"]) == ("done", len(positions))
    check_balance(batch._database)
    return positions


DAMAGES = {
    "cut in the header": lambda data: data[:20],
    "cut in the text": lambda data: data[:-3],
    "one byte more": lambda data: data + b"1",
    "empty": lambda data: b"",
    "a changed tile": lambda data: data[:-2] + b"9\n",
    "unknown format": lambda data: data.replace(b'"format":2', b'"format":7'),
    "missing": lambda data: None,
}


def damage(mill, first_position, how=DAMAGES["empty"]):
    [(chunk, data)] = sql(
        mill._database,
        "SELECT id, data FROM chunks JOIN payloads ON chunk = id"
        f" WHERE first_position = {first_position}",
    )
    run(mill, "DELETE FROM payloads WHERE chunk = :chunk", chunk=chunk)
    if (data := how(data)) is not None:
        run(mill, "INSERT INTO payloads VALUES (:chunk, :data)", chunk=chunk, data=data)


def test_a_damaged_payload_fails_its_own_puzzles(mill, monkeypatch):
    monkeypatch.setattr(chunker, "CHUNK_ROWS", 2)
    batch = mill.submit(small_boards(4 * len(DAMAGES)))
    for number, how in enumerate(DAMAGES.values()):
        damage(mill, 4 * number + 1, how)
    assert failed(batch) == [p for p in range(1, 4 * len(DAMAGES)) if p % 4 in (1, 2)]
    assert "payload is damaged" in batch.result(1).message
    assert "unknown format 7" in batch.result(21).message
    assert "payload is missing" in batch.result(25).message
    assert batch.retry() == 0
    assert batch.status().counts["failed"] == 2 * len(DAMAGES)


def test_a_cut_payload_of_the_first_format_which_has_no_checksum(tmp_path):
    shutil.copy(ROOT / "tests/promises/releases/0.1.0/sqlite.db", tmp_path / "puzzlemill.db")
    with puzzlemill.connect() as mill:
        run(mill, "UPDATE payloads SET data = substr(data, 1, length(data) - 2)")
        status = mill.batch("queued").wait(PATIENCE)
    assert status.counts["failed"] == status.total


def test_a_damaged_chunk_whose_positions_lie_among_others(mill, monkeypatch):
    monkeypatch.setattr(slot, "TURN_SECONDS", 0)
    grid = {"kind": "mirrors", "grid": "#./.#"}
    batch = mill.submit([BOARD, grid, BOARD, grid, BOARD, grid, BOARD, grid] * 2)
    slot.Slot(mill._database, "test").work_chunk()
    damage(mill, 2)
    assert failed(batch) == [2, 4, 6, 8]


def test_every_command_reads_the_rows_of_a_damaged_chunk(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.jsonl").write_text(json.dumps({"board": BOARD, "answer": 1}))
    cli("check", "a.jsonl", "b.jsonl", "--no-wait", cwd=tmp_path)
    with puzzlemill.connect() as mill:
        damage(mill, 1)
    assert "payload is damaged" in cli("wait", expect=3).stderr
    assert "(unknown):0" in cli("results", "--to=csv").stdout
    assert "cannot be read" in cli("show", 1, 1).stdout
    cli("check", "--batch=1", expect=3)


def test_a_damaged_chunk_of_a_retry_keeps_the_earlier_results(mill, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(kinds, "solve", None)
        batch = mill.submit([BOARD])
        assert failed(batch) == [1]
    assert batch.retry() == 1
    damage(mill, 1)
    assert failed(batch) == [1]
    assert batch.retry() == 1
    assert failed(batch) == []


def test_text_outside_the_encoding_of_the_database(postgres):
    with puzzlemill.connect(postgres.new_database("ENCODING LATIN1 TEMPLATE template0")) as mill:
        records = [{"id": id, "board": BOARD} for id in ("é", "谜", "c")]
        batch = mill.submit([*records, {"board": BOARD, "谜": 1}, {"id": "谜", "board": "谜"}])
        assert failed(batch) == [2, 4, 5]
        assert (batch.result(2).puzzle, batch.result(1).id) == (BOARD, "é")
        assert "LATIN1" in batch.result(2).message
        assert batch.retry() == 3
        assert failed(batch) == [2, 4, 5]


def test_a_row_too_big_for_the_users_index_is_solved_once_that_is_dropped(postgres_url):
    big = reference.one_line(reference.shuffled(40, 40, random.Random(1)), 40)
    with puzzlemill.connect() as mill:
        run(mill, "CREATE INDEX mine ON result_rows (puzzle)")
        batch = mill.submit([BOARD, {"id": "big", "board": big, "n": 1}, BOARD], time_limit=0)
        assert failed(batch) == [2]
        assert (batch.result(2).id, batch.result(2).puzzle) == ("big", None)
        assert "index" in batch.result(2).message
        run(mill, "DROP INDEX mine")
        assert batch.retry() == 1
        assert failed(batch) == []
        assert (batch.result(2).puzzle, batch.result(2).extra) == (big, {"n": 1})


def test_a_constraint_of_the_users_fails_only_the_rows_that_break_it(mill):
    run(mill, "CREATE UNIQUE INDEX mine ON result_rows (id)")
    batch = mill.submit([{"id": id, "board": BOARD} for id in "abac"])
    assert failed(batch) in ([1], [3])


def test_a_database_that_refuses_every_row_stops_the_work(mill):
    refusal = "ALTER TABLE result_rows ADD CONSTRAINT never CHECK (false)"
    if mill._database.is_sqlite:
        refusal = (
            "CREATE TRIGGER t BEFORE INSERT ON result_rows BEGIN SELECT raise(FAIL, 'never'); END"
        )
    run(mill, refusal)
    batch = mill.submit([BOARD] * 2)
    with pytest.raises(puzzlemill.PuzzlemillError, match=r"bare `failed` result.*never"):
        batch.wait(PATIENCE)
    check_balance(mill._database)


@pytest.mark.parametrize(
    "error",
    [
        OSError(errno.EROFS, "Read-only file system"),
        ImportError("no libLLVM"),
        pickle.UnpicklingError("a kernel was truncated"),
        TypingError("does not compile"),
        RuntimeError("can't start new thread"),
    ],
    ids=lambda error: type(error).__name__,
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_fault_of_the_machine_stops_the_work_and_fails_nothing(mill, monkeypatch, error):
    def broken(*_):
        raise error

    batch = mill.submit([BOARD] * 2)
    with monkeypatch.context() as patch, pytest.raises(type(error)):
        patch.setattr(kinds, "solve", broken)
        batch.wait(10)
    assert batch.status().done == 0
    assert failed(batch) == []


def test_a_statement_timeout_that_no_commit_can_meet_stops_the_work(postgres_url, monkeypatch):
    def slow(connection, lease):
        connection.exec_driver_sql("SET LOCAL statement_timeout = 1")
        connection.exec_driver_sql("SELECT pg_sleep(1)")

    monkeypatch.setattr(commits, "_fence", slow)
    with puzzlemill.connect() as mill:
        batch = mill.submit([BOARD])
        with pytest.raises(puzzlemill.Unavailable, match="statement timeout"):
            batch.wait(PATIENCE)
        assert batch.status().done == 0


def test_too_few_file_handles_stop_the_command():
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (6, 6))

    done = cli("solve", BOARD, expect=1, preexec_fn=limit, timeout=60)
    assert done.stderr.splitlines()[-1].startswith("error: ")
    assert "Too many open files" in done.stderr or "unable to open" in done.stderr


def test_a_heartbeat_outlives_an_error(caplog):
    errors, beating = [OSError(errno.EIO, "once"), ValueError("twice")], threading.Event()

    def beat():
        if errors:
            raise errors.pop()
        beating.set()

    with repeating(beat, 0.001):
        assert beating.wait(10)
    assert "once" in caplog.text
