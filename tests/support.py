"""What tests in every folder need."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import forking

ROOT = Path(__file__).resolve().parent.parent
CASES = Path(os.environ.get("PUZZLEMILL_TEST_CASES", ROOT.parent / "shared" / "cases"))
COMMAND = [sys.executable, "-m", "puzzlemill"]

needs_cases = pytest.mark.skipif(not CASES.is_dir(), reason="no folder of public cases")


def missing(program):
    """A missing program is a skip on a laptop and a failure in CI."""
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"NOT TESTED: {program} is not installed")


def cli(*arguments, expect=0, env=None, timeout=300, **options):
    """Run the real command, and check its exit status and that it shows no traceback."""
    command = COMMAND if "preexec_fn" in options else forking.command()
    done = subprocess.run(
        [*command, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=timeout,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stderr
    return done
