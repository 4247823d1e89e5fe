"""The benchmarks' quick mode, so that they cannot rot. Its figures mean nothing."""

import pkgutil
import subprocess
import sys

import pytest

from benchmarks import suites
from tests import forking
from tests.support import ROOT, missing

# `python -m benchmarks`, with other words for the command that it measures.
WITH_COMMAND = """
import benchmarks.harness
benchmarks.harness.COMMAND[:] = {!r}
import benchmarks.__main__
"""


@pytest.mark.parametrize("suite", [found.name for found in pkgutil.iter_modules(suites.__path__)])
def test_the_suite_runs(suite):
    program = WITH_COMMAND.format(forking.command("numba"))
    command = [sys.executable, "-c", program, "--quick", suite]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stderr
    for server in ("PostgreSQL", "redis-server"):
        if f"{server} is not installed" in done.stdout:
            missing(server)
    assert ": " in done.stdout.partition(f"== {suite}\n")[2]
