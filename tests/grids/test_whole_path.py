import json
import subprocess
import sys

import pytest

from benchmarks.grids.big import submit
from benchmarks.grids.shapes import FAMILIES, write_judge_file
from puzzlemill.solvers import kinds
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzles
from tests.support import CASES, COMMAND, cli, needs_cases

LONG_SOLUTIONS = ("mirrors, staircase", "maze, serpentine")


def test_big_grids_go_through_a_worker_and_come_back_whole(postgres_url, start_worker, tmp_path):
    grids = [FAMILIES[name](2000) for name in LONG_SOLUTIONS]
    files = [write_judge_file(tmp_path / f"{grid.kind}.txt", [grid]) for grid in grids]
    start_worker()
    lines = cli("solve", *files, "--to", "jsonl").stdout.splitlines()
    for grid, result in zip(grids, map(json.loads, lines), strict=True):
        assert result["puzzle"] == grid.text
        assert kinds.replay(grid, result["solution"]) == (result["answer"], True, "")
    beam, walk = (cli("show", 1, position).stdout for position in (1, 2))
    assert "@ @" in beam and "> >" in walk and len(beam + walk) < 40_000


@pytest.mark.parametrize("name", LONG_SOLUTIONS)
def test_a_big_grid_takes_at_most_20_bytes_a_cell(tmp_path, name):
    kinds.solve(Puzzles.of([FAMILIES[name](8)]), Budget())  # compiling would raise a peak
    # Both are too big for the interpreter, so both peaks include Numba.
    smaller, larger = (submit(tmp_path, [FAMILIES[name](side)]).peak for side in (1000, 3000))
    assert 1 < (larger - smaller) / (3000**2 - 1000**2) <= 20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize("header", ["5001 5000", "900000 900000 7"])
def test_a_header_over_the_limit_is_refused_under_a_memory_cap(tmp_path, header):
    (tmp_path / "huge.txt").write_text(f"{header}\n....\n")
    capped = ["sh", "-c", 'ulimit -d 500000 && exec "$@"', "sh", *COMMAND]
    arguments = ["solve", "huge.txt", "--to", "jsonl"]
    done = subprocess.run([*capped, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 3, done.stderr
    assert "over the limit of 25,000,000 cells" in json.loads(done.stdout)["message"]


@needs_cases
@pytest.mark.parametrize("folder", ["codeforces-173b", "qtech-483", "hdu-1010"])
def test_public_cases(folder):
    rows = [line.split("\t") for line in (CASES / "expected.tsv").read_text().splitlines()]
    paths, options, answers = zip(*(row for row in rows if row[0].startswith(folder)), strict=True)
    [rule] = set(options)
    lines = cli("solve", *paths, *rule.split(), "--to", "jsonl", cwd=CASES).stdout.splitlines()
    for result, wanted in zip(map(json.loads, lines), " ".join(answers).split(), strict=True):
        assert wanted in (result["status"], str(result["answer"]))
