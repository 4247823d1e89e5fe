"""`--time shortest`, from the solver to an export that is read again."""

import random

import pytest

import puzzlemill
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Status
from tests.check.running import check, run, write_records
from tests.grids import naive

HALL, SHUT = "S..D/.X../....", "SX/XD"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fewest_steps(maze):
    cells = naive.cells_of(maze)
    reached = {place for place, cell in cells.items() if cell == "S"}
    for steps in range(len(cells)):
        if any(cells[place] == "D" for place in reached):
            return steps
        near = {(r + down, c + right) for r, c in reached for down, right in naive.STEPS.values()}
        reached |= {place for place in near if cells.get(place, "X") != "X"}
    return None


def test_random_mazes_agree_with_a_flood():
    dice = random.Random(1)
    shapes = [(dice.choice([1, 3, 6, 66]), dice.randint(2, 5)) for _ in range(200)]
    texts = [naive.random_text(dice, *shape, dice.random() / 3, "X", "SD") for shape in shapes]
    mazes = [naive.maze(text, None, revisit=dice.random() < 0.5) for text in texts]
    answers = naive.solve(mazes)
    for maze, answer in zip(mazes, answers, strict=True):
        if (steps := fewest_steps(maze)) is None:
            assert answer.status == Status.UNSOLVABLE
        else:
            assert answer[:3] == (Status.SOLVED, steps, steps)
            naive.assert_walks(naive.maze(maze.text, steps, revisit=False), answer.solution)
            assert kinds.replay(maze, answer.solution) == (steps, True, "")
    assert {answer.status for answer in answers} == {Status.SOLVED, Status.UNSOLVABLE}


def test_the_answer_is_the_length_and_the_time_is_null():
    result = puzzlemill.solve(HALL, time="shortest")
    assert (result.answer, result.time, result.optimal, result.solution) == (3, None, True, "RRR")
    assert puzzlemill.solve({"grid": HALL, "time": 5}, time="shortest").time == 5
    assert run(f"solve {HALL} {SHUT} --time shortest --no-store --to judge").stdout == "3\n-1\n"


def test_a_longer_walk_is_graded_as_longer():
    walks = ["RRR", "RRRLR", "R(LR)*999999999999RR", "RR", "RD"]
    write_records("walks.jsonl", [{"grid": HALL, "walk": walk} for walk in walks])
    got = check("walks.jsonl --time shortest --solution-column walk")
    assert got.verdicts == ["right", "longer", "longer", "incomplete", "illegal"]
    write_records("lengths.jsonl", [{"grid": HALL, "steps": steps} for steps in (3, 1, 5)])
    got = check("lengths.jsonl --time shortest --answer-column steps")
    assert got.verdicts == ["right", "wrong", "wrong"]
    assert got.rows[1]["message"] == "expected 1, but the answer is 3"


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_it_survives_the_database_and_an_export(suffix):
    write_records("in.jsonl", [{"grid": HALL}, {"grid": HALL, "time": 7}, {"grid": SHUT}])
    run("submit in.jsonl --time shortest --workers 1")
    run("retry 1")
    assert "RRR" in run("results 1").stdout
    assert "1-3. right" in run("show 1 1").stdout
    with open("answers.txt", "w") as answers:
        answers.write("3\nGet it!\n-1\n")
    assert run("check --batch 1 --answers answers.txt --to jsonl").verdicts == ["right"] * 3
    run(f"results 1 -o out.{suffix}")
    again = run(f"solve out.{suffix} --no-store --to jsonl").rows
    assert [(row["time"], row["answer"]) for row in again] == [(None, 3), (7, 7), (None, None)]
