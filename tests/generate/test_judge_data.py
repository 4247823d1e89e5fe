"""Test data for a judge: answers, sizes, extremes, reasons, and the files that hold them."""

import json
import re
from collections import Counter

import pytest

import puzzlemill
from puzzlemill import InputError
from tests.generate.making import made, read_back, run
from tests.generate.test_grids import is_solvable, puzzle_of
from tests.grids import naive


def size_of(record):
    rows = record["puzzle"].rstrip("/").split("/")
    return len(rows), len(rows[0].split() if record["kind"] == "sliding" else rows[0])


def solved(record):
    return puzzlemill.solve(record, fields=["reason"])


def steps_to_the_door(maze):
    """By a breadth-first search; None if there is no way."""
    cells = {(r, c): cell for r, row in enumerate(maze.split("/")) for c, cell in enumerate(row)}
    wave, steps = {place for place, cell in cells.items() if cell == "S"}, 0
    while wave and "D" not in [cells.pop(place) for place in wave]:
        near = {(r + a, c + b) for r, c in wave for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0)]}
        wave, steps = {place for place in near if cells.get(place, "X") != "X"}, steps + 1
    return steps if wave else None


def naive_reason(record):
    steps = steps_to_the_door(record["puzzle"])
    if steps is None or steps > record["time"]:
        return "no way through" if steps is None else "distance"
    return "parity" if (record["time"] - steps) % 2 else "search"


@pytest.mark.parametrize("density", ["", "--density 0.9"])
def test_mirrors_come_evenly_by_their_answer(density):
    records = made(f"mirrors --size 9x7 --depth 1-99 --count 70 --unsolvable 0.1 {density}")
    assert [naive.fewest_mirrors(puzzle_of(one)) for one in records] == [
        one["depth"] for one in records
    ]
    assert Counter(one["depth"] for one in records) == {None: 7} | dict.fromkeys(range(2, 15, 2), 9)


def test_an_answer_with_too_few_grids_leaves_its_share_to_the_others():
    done = run("mirrors --size 3x2 --depth 2-4 --count 20 --density 0.6")
    assert Counter(re.findall(r'"depth":(\d)', done.stdout)) == {"2": 18, "4": 2}
    assert "too few were found at depth 4" in done.stderr
    with pytest.raises(InputError, match=r"no 8x8 grid needs 5 mirrors: .* even number, 2-14"):
        run("mirrors --depth 5")


@pytest.mark.parametrize("kind", ["sliding --goal snail", "mirrors", "maze"])
def test_sizes_share_the_count_evenly(kind):
    records = made(f"{kind} --size 3x4-5x5 --count 60 --unsolvable 0.3")
    assert Counter(map(size_of, records)) == {(r, c): 10 for r in (3, 4, 5) for c in (4, 5)}
    labels = [one["solvable"] for one in records]
    assert labels.count(False) == 18 and False in labels[30:]
    if kind != "sliding --goal snail":
        assert labels == [is_solvable(puzzle_of(one)) for one in records]


def test_a_small_size_gives_what_it_has_and_the_largest_is_always_there():
    records = made("sliding --size 2-4 --count 100 --sort size")
    assert list(map(size_of, records)) == [(2, 2)] * 12 + [(3, 3)] * 44 + [(4, 4)] * 44
    sizes = set(map(size_of, made("maze --size 1x1-300x200 --count 3")))
    assert len(sizes) == 3 and (300, 200) in sizes


@pytest.mark.parametrize("reason", ["parity", "distance", "no-way-through", "search"])
def test_unsolvable_mazes_fail_for_the_reason_asked_and_no_easier_one(reason):
    records = made(f"maze --size 4x5 --no-revisit --unsolvable 1 --reason {reason} --count 25")
    for record in records:
        assert not is_solvable(puzzle_of(record))
        assert naive_reason(record) == solved(record).reason == reason.replace("-", " ")
        ends = [divmod(record["puzzle"].index(end), 6) for end in "SD"]
        spare = record["time"] - sum(abs(a - b) for a, b in zip(*ends, strict=True))
        assert spare >= 0 and spare % 2 == (reason == "parity")
        assert reason == "parity" or record["time"] <= record["puzzle"].count(".") + 1


def test_a_batch_that_asks_is_told_why_each_puzzle_is_unsolvable():
    mazes = made("maze --size 3x4 --time 0-14 --density 0.3 --no-revisit --unsolvable 1 --count 80")
    others = ["2 1/3 0", "2 1 0/", ".#/..", "1 2/0 3", "1 1/2 2"]
    with puzzlemill.connect() as mill:
        batch = mill.submit([*mazes, *others], fields=["reason"])
        batch.wait()
        reasons = [result.reason for result in batch.results()]
    wanted = [*map(naive_reason, mazes), "parity", "no way through", "no way through", None, None]
    assert reasons == wanted and len(set(wanted)) == 5


@pytest.mark.parametrize(
    ("options", "answers"),
    [
        ("sliding", {0, 1, 31, None}),
        ("sliding --size 4x4", {0, 1, 80, None}),
        ("sliding --size 4x4 --goal blank-first", {0, 1, 80, None}),
        ("sliding --size 1x5", {0, 1, 4, None}),
        ("mirrors --size 30x20", {2, 40, None}),
        ("maze --size 5x4 --time 1-49", {1, 3, 7, 13, 15, 19, 49, None}),
        ("maze --size 5x4 --no-revisit", {1, 3, 7, 13, 19, None}),
    ],
)
def test_the_extremes_reach_both_ends_of_the_answers(options, answers):
    records = list(map(json.loads, run(f"{options} --extremes").stdout.splitlines()))
    assert {solved(one).answer for one in records} >= answers
    assert len({(one["puzzle"], one.get("time")) for one in records}) == len(records)


@pytest.mark.parametrize("kind", ["sliding", "mirrors", "maze"])
@pytest.mark.parametrize("size", ["1x1-1x2", "2x1-2x2", "3x2-7x6"])
def test_the_extremes_of_any_size_are_valid(tmp_path, kind, size):
    run(f"{kind} --size {size} --extremes -o", tmp_path / "all.jsonl")
    assert len(read_back(tmp_path / "all.jsonl")) > 1


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ("sliding --layout poj1077", r"(([1-8x] ){8}[1-8x]\n){4}"),
        ("sliding --layout uva652", r"4\n(\n([1-8x] ){8}[1-8x]\n){4}"),
        ("sliding --layout uva10181", r"4\n((\d+ ){3}\d+\n){16}"),
        ("sliding --layout princeton --size 3-5", r"((\d)\n([\d ]{5,}\n)+\n?){4}"),
        ("mirrors --size 2x3-2x5", r"(2 \d\n([.#]+\n){2}){4}"),
        ("maze --size 2x3", r"(2 3 \d+\n([.XSD]{3}\n){2}){4}0 0 0\n"),
    ],
)
def test_files_hold_several_puzzles_in_the_judges_layout(tmp_path, options, pattern):
    run(f"{options} --count 9 --per-file 4 --out-dir", tmp_path / "in")
    assert sorted(file.name for file in (tmp_path / "in").iterdir()) == ["1.in", "2.in", "3.in"]
    assert re.fullmatch(pattern, (tmp_path / "in/2.in").read_text())
    plain = re.sub(r"--layout \w+", "", options.replace("--layout uva10181", "--size 4x4"))
    wanted = [one["puzzle"] for one in made(f"{plain} --count 9")]
    assert [text for _, text, _ in read_back(tmp_path / "in")] == wanted


def test_append_replaces_nothing_and_a_replacement_beside_an_answer_warns(tmp_path):
    folder = tmp_path / "tests"
    assert "warning" not in run("mirrors --count 2 --append --out-dir", folder).stderr
    (folder / "2.out").write_text("2\n")
    (folder / "7.out").write_text("2\n")
    before = {file: file.read_text() for file in folder.iterdir()}
    assert "warning" not in run("mirrors --seed 2 --append --out-dir", folder).stderr
    assert {file.name for file in folder.iterdir() if file not in before} == {"8.in"}
    assert "1 of them repeat" in run("mirrors --seed 2 --append --out-dir", folder).stderr
    assert before == {file: file.read_text() for file in before}
    assert "warning" not in run("mirrors --seed 3 --out-dir", folder).stderr
    for destination in (["--count", 2, "--out-dir", folder], ["-o", folder / "2.in"]):
        assert f"warning: {folder / '2.out'} " in run("mirrors --seed 4", *destination).stderr
