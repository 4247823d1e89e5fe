"""Progress bars and Ctrl-C."""

import fcntl
import json
import os
import pty
import re
import signal
import struct
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

import puzzlemill
from tests.batches.samples import endless
from tests.servers import until
from tests.support import COMMAND, cli

SLOW = [*(endless(seed) for seed in range(30)), "--time-limit=0.15", "--workers=1"]
# The command, with every search counted as long.
SOON = """
import runpy, puzzlemill.api.status
puzzlemill.api.status.LONG_SEARCH_SECONDS = 0
runpy.run_module("puzzlemill", run_name="__main__")
"""


def on_a_terminal(command):
    """What it draws on standard error."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 120, 0, 0))
    drawn = b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while piece := os.read(ours, 4096):
                drawn += piece
    os.close(ours)
    return drawn


@pytest.mark.core
def test_progress_has_a_rate_and_the_time_left_on_a_terminal_only():
    drawn = on_a_terminal([*COMMAND, "submit", *SLOW])
    assert re.search(rb"\d+/30 \[\d\d:\d\d<\d\d:\d\d, +[\d.]+( puzzles/s|s/ puzzles)\]", drawn)
    assert "%|" not in cli("submit", *SLOW[24:]).stderr


def test_a_long_search_is_shown_with_no_store():
    arguments = "solve", endless(), "--no-store", "--time-limit=3", "--workers=1"
    drawn = on_a_terminal([sys.executable, "-c", SOON, *arguments])
    assert re.search(rb"solving: +0%.* 0/1 ", drawn)
    assert re.search(rb"#1: best \d+, at least \d+; [\d,]+ nodes in \d s, about \d s left", drawn)


def hear_ctrl_c():
    """A run of the tests in the background would pass on its deafness to SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_loses_nothing_and_wait_goes_on():
    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": hear_ctrl_c}
    with (
        puzzlemill.connect() as mill,
        subprocess.Popen([*COMMAND, "solve", *SLOW], **options) as solve,
    ):
        until(lambda: any(status.done for status in mill.batches()), 600)
        solve.send_signal(signal.SIGINT)
        said = solve.communicate()[1]
        assert solve.returncode == 130
        assert "puzzlemill wait 1" in said and "Traceback" not in said
        assert mill.workers() == []
        kept = list(mill.results())
        assert 0 < len(kept) < 30
        cli("wait")
        assert set(map(repr, kept)) < set(map(repr, mill.results()))
    results = json.loads(cli("results", "--to=json").stdout)
    assert [result["position"] for result in results] == list(range(1, 31))
