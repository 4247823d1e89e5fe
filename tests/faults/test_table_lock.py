import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from puzzlemill import waits
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.tables import cache, folder

BUILDER = """
import sys, numpy
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.tables import cache

def build(_):
    print(flush=True)
    sys.stdin.read()
    return {"numbers": numpy.arange(9)}

cache.FROZEN_SECONDS = 0.5
cache.load("test", 1, build, Budget())
"""


def load(budget):
    return cache.load("test", 1, lambda _: {"numbers": np.arange(9)}, budget)["numbers"].tolist()


def test_a_slow_builder_is_waited_for_and_a_frozen_one_is_not(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "puzzlemill")
    monkeypatch.setattr(waits, "_said", set())
    monkeypatch.setenv("PUZZLEMILL_TABLES", str(tmp_path))
    monkeypatch.setattr(cache, "FROZEN_SECONDS", 1.5)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", BUILDER], **pipes) as builder:
        builder.stdout.readline()
        threading.Timer(2.5, (impatient := Budget()).cancel).start()
        with pytest.raises(Interrupted):
            load(impatient)
        assert "waiting for another process to build the table test" in caplog.text
        builder.send_signal(signal.SIGSTOP)
        (giving_up := threading.Timer(60, (patient := Budget()).cancel)).start()
        try:
            assert load(patient) == list(range(9))
        finally:
            giving_up.cancel()
            builder.send_signal(signal.SIGCONT)
    assert builder.returncode == 0
    assert [intact for _, intact in folder.verify()] == [True]
