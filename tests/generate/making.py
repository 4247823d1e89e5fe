import json
import shlex

from click.testing import CliRunner

from puzzlemill.cli.generate import generate
from puzzlemill.formats.input import ReadOptions, read_inputs
from puzzlemill.solvers.maze.kind import TIME


def run(options, *more):
    seed = [] if "--seed" in options else ["--seed", "1"]
    arguments = [*seed, *shlex.split(options), *map(str, more)]
    return CliRunner().invoke(generate, arguments, catch_exceptions=False)


def made(options):
    """The records, checked for repeats."""
    done = run(options)
    assert done.exit_code == 0, done.stderr
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert len({record["puzzle"] for record in records}) == len(records)
    return records


def read_back(path):
    blocks = [block.puzzles for block in read_inputs([path], ReadOptions(), lambda note: None)]
    puzzles = [block[row] for block in blocks for row in range(len(block))]
    assert all(one.valid for one in puzzles)
    return [(one.kind, one.text, TIME.stated_in(one.rules) or -1) for one in puzzles]
