"""`puzzlemill.generate`, and what a seed promises."""

import hashlib
import os
import signal
import threading
import time

import pytest

import puzzlemill
from puzzlemill.api import progress
from tests.generate.making import made, run
from tests.servers import until

# The start of the MD5 of what the first release writes for seed 11.
RELEASED = {
    "sliding --size 4x4 --depth 20 --count 100": "8137ee5928",
    "sliding --size 4x4 --depth 2-9 --count 60": "40acf8a1cc",
    "sliding --size 5x5 --depth 22 --count 10": "85d413a5c9",
    "sliding --size 6x6 --depth 55 --count 3": "8b299738bf",
    "sliding --size 3x3 --depth 3-99 --count 700 --unsolvable 0.3": "8f64e51c40",
    "sliding --size 3x3 --depth 27 --count 70": "371420dd4c",
    "sliding --size 1x14 --depth 2-9 --count 5": "f6037ef5e0",
    "sliding --size 7x3 --count 300 --unsolvable 0.5": "f82229ae3c",
    "mirrors --count 300 --unsolvable 0.5": "f2c76141e1",
    "mirrors --size 40x40 --density 0.5 --count 4 --unsolvable 0.5 --to judge": "de6d5c1926",
    "maze --count 300 --unsolvable 0.5": "674aa30c37",
    "maze --count 300 --unsolvable 0.5 --no-revisit": "0ad975e00d",
    "maze --size 30x30 --time 200-400 --count 12 --unsolvable 0.3 --no-revisit"
    " --to judge": "e197fc5c28",
    "maze --size 50x50 --time 4 --density 0.7 --count 20 --to csv": "b38eb062b2",
}


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("options", RELEASED)
def test_a_seed_keeps_the_puzzles_of_the_release(options, workers):
    written = run(f"{options} --seed 11 --workers {workers}").stdout
    assert hashlib.md5(written.encode()).hexdigest().startswith(RELEASED[options])


@pytest.mark.parametrize(
    "options",
    ["sliding --size 4x4 --depth 5-36 --count 700", "maze --size 20x20 --no-revisit --count 900"],
)
def test_the_workers_change_nothing(options):
    assert made(f"{options} --workers 1") == made(f"{options} --workers 3")


@pytest.mark.parametrize("depth", ["4-9", (4, 9), range(4, 10)])
def test_the_records_are_those_that_the_command_writes(depth):
    options = {"size": (2, 4), "count": 12, "unsolvable": 0.25, "sort": "depth", "goal": "snail"}
    records = list(puzzlemill.generate("sliding", depth=depth, seed=1, **options))
    flags = "--size 2x4 --count 12 --unsolvable 0.25 --sort depth --goal snail --depth 4-9"
    assert records == made(f"sliding {flags}")
    depths = [record["depth"] for record in records]
    assert depths == sorted(depths[:9]) + [None] * 3


def test_a_goal_may_be_a_file(tmp_path):
    (tmp_path / "goal.txt").write_text("1 0 2\n5 4 3\n")
    records = list(puzzlemill.generate("sliding", goal=tmp_path / "goal.txt", seed=1))
    assert records == made(f"sliding --goal {tmp_path}/goal.txt")
    assert records == made("sliding --goal '1 0 2/5 4 3'")
    assert "write over" in run(f"sliding --goal {tmp_path}/goal.txt -o {tmp_path}/goal.txt").stderr


def test_rules_are_keywords():
    [record] = puzzlemill.generate("maze", size=3, time=4, revisit=False, seed=1)
    assert [record] == made("maze --size 3x3 --time 4 --no-revisit")


@pytest.mark.parametrize(
    "options",
    [{"count": 0}, {"count": "3"}, {"seed": -1}, {"unsolvable": 2}, {"sort": "id"}, {"workers": 0}],
)
def test_a_wrong_option_is_refused_at_the_call(options):
    with pytest.raises(puzzlemill.InputError, match=f"--{min(options)}"):
        puzzlemill.generate("sliding", **options)
    with pytest.raises(TypeError, match="unknown option 'deep'"):
        puzzlemill.generate("sliding", deep=3)


def test_a_long_call_shows_progress_and_ctrl_c_ends_it(monkeypatch):
    threads, sent = threading.active_count(), []

    def show(_, done, total):
        if 0 < done < total and not sent:
            sent.append(time.monotonic() + 0.2)
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()

    monkeypatch.setattr(progress.Bar, "show", show)
    with pytest.raises(KeyboardInterrupt):
        next(puzzlemill.generate("sliding", size=4, depth="30-60", count=20_000, workers=2))
    assert time.monotonic() - sent[0] < 10
    until(lambda: threading.active_count() <= threads)
