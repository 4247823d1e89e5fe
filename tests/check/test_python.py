"""`mill.check`, and long calls as a notebook makes them."""

import io
import signal
import sys
import threading
import time

import pytest

import puzzlemill
from puzzlemill.api import progress
from tests.batches.samples import endless
from tests.check.running import FIVE, ONE, write


@pytest.fixture
def mill():
    with puzzlemill.connect() as connected:
        yield connected


def verdicts(batch):
    batch.wait()
    return [result.verdict for result in batch.results()]


def test_columns_are_graded(mill):
    records = [{"board": FIVE, "cost": 5, "reply": "So: RDL2U"}, {"board": ONE, "cost": 3}]
    graded = mill.check(records, solution_column="reply", extract=True, moves="compact")
    assert verdicts(graded) == ["right", "incomplete"]
    assert next(graded.results(moves="numbers")).solution == "5 4 1 2 3"
    assert verdicts(mill.check(mill.submit(records), answer_column="cost")) == ["right", "wrong"]


def test_answers_come_from_a_path_or_a_file(mill, tmp_path):
    write("ann.out", "5\nR\n")
    for answers in ("ann.out", tmp_path / "ann.out", io.BytesIO(b"5\nR\n")):
        batch = mill.check([FIVE, ONE], answers=answers, require="moves")
        assert verdicts(batch) == ["incomplete", "right"]
    assert batch.stats(by_file=True).by_file == {"python": {"incomplete": 1, "right": 1}}


def test_twins_are_duplicates_only_on_request(mill):
    twins = ["1 2 3/4 5 6/7 0 8", "1 2 3/4 5 0/7 8 6"]
    assert verdicts(mill.check(twins, require=["unique"])) == ["right", "right"]
    assert verdicts(mill.check(twins, require=["unique"], symmetric=True)) == ["right", "wrong"]


@pytest.mark.parametrize(
    "options",
    [
        {"answer_column": "x"},
        {"require": "luck"},
        {"moves": "x"},
        {"answers": ["a"]},
        {"extract": 1},
    ],
)
def test_a_wrong_option_stores_nothing(mill, options):
    with pytest.raises(puzzlemill.InputError):
        mill.check([FIVE], **options)
    assert mill.batches() == []


@pytest.mark.parametrize("shown", [True, False])
def test_a_notebook_sees_progress_and_can_interrupt(monkeypatch, capsys, shown):
    board = endless()
    puzzlemill.solve(board, time_limit=0.3)  # compiling cannot be interrupted
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    monkeypatch.setattr(progress, "BAR_DELAY_SECONDS", 0.05)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with puzzlemill.connect(progress=shown) as mill:
        calls = {
            "solving": lambda: puzzlemill.solve(board, time_limit=None, progress=shown),
            "batch 1": mill.submit([board], time_limit=None).wait,
        }
        for label, call in calls.items():
            main = threading.main_thread().ident
            threading.Timer(1, signal.pthread_kill, [main, signal.SIGINT]).start()
            start = time.monotonic()
            with pytest.raises(KeyboardInterrupt):
                call()
            assert time.monotonic() - start < 60
            assert (label in capsys.readouterr().err) == shown
        assert mill.workers() == []
    signal.signal(signal.SIGINT, before)
