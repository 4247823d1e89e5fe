import pytest

from puzzlemill import InputError
from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from tests.generate.making import made, run
from tests.grids import naive


def puzzle_of(record):
    if record["kind"] == "mirrors":
        return naive.mirrors(record["puzzle"])
    return naive.maze(record["puzzle"], record["time"], record["revisit"])


def is_solvable(puzzle):
    if puzzle.kind == "mirrors":
        return naive.fewest_mirrors(puzzle) is not None
    if REVISIT.of(puzzle.rules):
        return naive.has_walk_with_revisits(puzzle)
    return TIME.of(puzzle.rules) in naive.lengths_without_revisits(puzzle)


@pytest.mark.parametrize("kind", ["mirrors", "maze", "maze --no-revisit", "maze --time 6"])
@pytest.mark.parametrize("size", ["4x5", "12x1"])
def test_the_labels_are_true_and_the_share_is_exact(kind, size):
    records = made(f"{kind} --size {size} --count 50 --unsolvable 0.3")
    puzzles = list(map(puzzle_of, records))
    assert {f"{one.rows}x{one.cols}" for one in puzzles} == {size}
    assert [record["solvable"] for record in records] == list(map(is_solvable, puzzles))
    assert sum(record["solvable"] for record in records) == 35


@pytest.mark.parametrize(
    ("options", "density", "status"),
    [
        ("mirrors --unsolvable 1", 0.6, Status.UNSOLVABLE),
        ("mirrors", 0.002, Status.SOLVED),
        ("maze --time 4", 0.7, Status.SOLVED),
        ("maze --time 900 --no-revisit", 0.5, Status.SOLVED),
    ],
)
def test_a_verdict_that_chance_would_not_give_is_planted(options, density, status):
    records = made(f"{options} --size 100x100 --density {density} --count 20")
    assert [answer.status for answer in naive.solve(list(map(puzzle_of, records)))] == [status] * 20
    solid = sum(record["puzzle"].count(cell) for record in records for cell in "#X")
    assert solid / 200_000 == pytest.approx(density, rel=0.15 if density < 0.01 else 0.02)


def test_times_come_from_the_range():
    assert {record["time"] for record in made("maze --time 7-9 --count 60")} == {7, 8, 9}
    assert made(f"maze --time {10**18}")[0]["time"] == 10**18


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("mirrors --size 2x2 --count 8", "found only 7 of 8 solvable 2x2 grids"),
        ("mirrors --density 0", "found no solvable 8x8 grids of density 0"),
        ("mirrors --density 1 --unsolvable 1", "found no unsolvable 8x8 grids of density 1"),
        ("mirrors --size 1x9 --unsolvable 1", "one row is always solvable"),
        ("maze --size 1x1", "needs two cells"),
        ("maze --time 0", "in time 0"),
        ("maze --size 3x3 --time 9 --no-revisit", "has over 8 steps"),
    ],
)
def test_what_cannot_be_met_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        run(options)
