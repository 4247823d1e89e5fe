"""A retry changes nothing, and holds nobody up, until its last step."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import puzzlemill
from puzzlemill.cli import control
from puzzlemill.solvers import kinds
from puzzlemill.worker import chunker, retry
from puzzlemill.worker.slot import Slot
from tests.batches.samples import small_boards
from tests.faults.workload import check_balance


@pytest.fixture
def batch(mill, monkeypatch):
    """Of its three chunks of two puzzles, two have failed and one waits."""
    monkeypatch.setattr(chunker, "CHUNK_ROWS", 2)
    batch = mill.submit(small_boards(6))
    with monkeypatch.context() as broken:
        broken.setattr(kinds, "solve", None)
        for _ in range(2):
            Slot(mill._database, "test").work_chunk()
    assert batch.status().counts["failed"] == 4
    return batch


def midway(monkeypatch, action):
    """Have the next retry call this after its first chunk."""

    def pack(chunk):
        if chunk.position[0] > 1:
            monkeypatch.setattr(retry, "pack", real)
            action()
        return real(chunk)

    real = retry.pack
    monkeypatch.setattr(retry, "pack", pack)


def test_ctrl_c_leaves_the_batch_as_it_was_and_says_so(batch, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    midway(monkeypatch, interrupt)
    said = CliRunner().invoke(control.retry, [str(batch.id)]).stderr
    assert "interrupted" in said and "is running, with 4 of 6 done" in said
    check_balance(batch._database)
    assert batch.wait(60).counts["failed"] == 4


def test_work_goes_on_while_a_retry_reads_the_batch(batch, monkeypatch):
    with ThreadPoolExecutor(1) as other:
        midway(monkeypatch, lambda: other.submit(batch.wait, 60).result(20))
        assert batch.retry() == 4
    assert batch.wait(60).counts["failed"] == 0
    check_balance(batch._database)


def test_of_two_retries_at_once_one_counts(batch, monkeypatch):
    midway(monkeypatch, batch.retry)
    with pytest.raises(puzzlemill.PuzzlemillError, match="another retry"):
        batch.retry()
    assert batch.wait(60).counts["failed"] == 0
    check_balance(batch._database)
