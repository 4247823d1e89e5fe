import json
import re

import pytest

from tests.generate.making import made, read_back, run
from tests.support import ROOT, cli

REQUESTS = [
    "sliding --count 7",
    "sliding --size 2x4 --count 5 --depth 3-20 --unsolvable 0.4",
    "sliding --size 1x4 --count 3",
    "sliding --size 4x1 --count 3",
    "sliding --size 11x10 --count 2",
    "mirrors --size 3x5 --count 7 --unsolvable 0.5",
    "mirrors --size 1x5 --count 3",
    "maze --size 5x3 --count 7 --unsolvable 0.5",
]


@pytest.mark.parametrize("options", REQUESTS)
def test_the_seed_decides_everything(options):
    assert made(f"{options} --seed 5") == made(f"{options} --seed 5") != made(f"{options} --seed 6")


def test_a_seed_that_was_not_given_is_told():
    first = cli("generate", "sliding", "--size", "5x5")
    seed = re.search(r"--seed \d+", first.stderr)[0]
    assert run(f"sliding --size 5x5 {seed}").stdout == first.stdout


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.parquet", "a.in", "folder"])
@pytest.mark.parametrize("options", REQUESTS)
def test_every_format_is_read_back(tmp_path, options, name):
    assert run(options, "-o" if "." in name else "--out-dir", tmp_path / name).exit_code == 0
    wanted = [(one["kind"], one["puzzle"], one.get("time", -1)) for one in made(options)]
    assert read_back(tmp_path / name) == wanted


def test_a_folder_holds_numbered_files_in_the_judges_text(tmp_path):
    done = run("maze --size 2x3 --time 3 --count 12 --no-revisit --out-dir", tmp_path / "tests")
    assert {file.name for file in (tmp_path / "tests").iterdir()} == {
        f"{n + 1}.in" for n in range(12)
    }
    assert re.fullmatch(r"2 3 3\n([.XSD]{3}\n){2}0 0 0\n", (tmp_path / "tests/12.in").read_text())
    assert "solve it with --no-revisit" in done.stderr
    assert "beside 10 from before" in run("mirrors --count 2 --out-dir", tmp_path / "tests").stderr


@pytest.mark.parametrize("destination", [[], ["-o", "kept.jsonl"], ["--out-dir", "tests"]])
def test_a_late_refusal_writes_nothing(tmp_path, destination):
    (tmp_path / "kept.jsonl").write_text("old")
    options = ["mirrors", "--size", "3x3", "--count", 500, "--density", 0.5, *destination]
    done = cli("generate", *options, expect=1, cwd=tmp_path)
    assert "found only" in done.stderr and not done.stdout
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("sudoku", "one of sliding, mirrors, maze"),
        ("sliding --size 0x3", "--size is ROWSxCOLS"),
        ("sliding --size 300x300", "over the limit of 40,000 cells"),
        ("maze --size 5001x5000", "over the limit of 25,000,000 cells"),
        ("sliding --density 0.5", "--density is for mirrors and maze"),
        ("maze --depth 4", "--depth is for sliding and mirrors"),
        ("maze --size 1x3-3x1", "a rising range such as 2x2-9x9"),
        ("sliding --size 2-3 --goal '1 2/3 0'", "the goal is 2x2, but the board is 3x3"),
        ("sliding --sort depth", "needs --depth"),
        ("sliding --extremes --count 3", "a fixed set"),
        ("maze --reason distance", "add --unsolvable"),
        ("maze --reason luck --unsolvable 1", "one of parity, distance, no-way-through, search"),
        ("maze --layout uva652", "is not for maze"),
        ("sliding --layout uva652 --size 2x3", "holds only squares"),
        ("sliding --layout uva652 --to csv", "for the judges' text"),
        ("sliding --append", "are for --out-dir"),
        ("sliding --depth 9-3", "a rising range"),
        ("maze --time 1000000000000000001", "to 10^18"),
        ("maze --density nan", "from 0 to 1"),
        ("sliding --size 4x4 --goal '1 2/3 0'", "the goal is 2x2, but the board is 4x4"),
        ("sliding -o levels.doc", "gives no format"),
        ("sliding --out-dir tests --to csv", "takes neither"),
    ],
)
def test_wrong_usage_names_its_cause(options, cause):
    done = run(options)
    assert done.exit_code == 2 and cause in done.stderr


def test_levels_go_straight_into_solve():
    levels = run("sliding --goal '1 2 3/4 0 5/6 7 8' --depth 17 --count 5").stdout
    results = cli("solve", "-", "--to", "jsonl", input=levels).stdout.splitlines()
    assert [(one["answer"], one["extra"]) for one in map(json.loads, results)] == [
        (17, {"depth": 17})
    ] * 5


def test_the_commands_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "generate.md").read_text()
    examples = re.findall(r"^\$ puzzlemill generate (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)
    assert len(examples) >= 4
    for options, shown in examples:
        done = run(options)
        assert (done.exit_code, done.output) == (0, shown)
