"""`check` under the metric multi, with alike tiles and `?` goals, and `--require one-solution`."""

import csv
import io

import pytest

import puzzlemill
from puzzlemill.solvers.answers import NONE, Status
from puzzlemill.worker.verdicts import Truth, of_claim
from tests.check.running import AT_GOAL, FIVE, UNSOLVABLE, check, run, write, write_records
from tests.web.samples import shuffled_board

SLIDE = "0 1 2/4 5 3"
OPPOSITE = "0 3/2 1"  # half way round, so either way is as short


def test_claims_are_graded_in_moves_of_the_metric():
    claims = ["RRD", "2 3", "2 RRD", "2 2LL 3U", "3 RRD", "RLRRD", "RRR", "RRDLLL", "RR"]
    write_records("a.jsonl", [{"board": SLIDE, "moves": moves} for moves in claims])
    rows = check("a.jsonl --metric multi --solution-column moves --with steps,excess").rows
    assert [(row["verdict"], row["steps"], row["excess"], row["message"]) for row in rows] == [
        *[("right", 2, 0, None)] * 4,
        ("wrong", 2, 0, "expected 3, but the answer is 2"),
        ("longer", 4, 2, "solved at move 4, but the answer is 2"),
        ("illegal", 0, None, "move 1: R takes the blank off the last column"),
        ("illegal", 2, None, "move 3: L takes the blank off the first column"),
        ("incomplete", 1, None, "not solved after move 1"),
    ]


@pytest.mark.parametrize("moves", ["blank", "tile", "numbers", "compact"])
def test_our_own_solutions_are_right_under_every_rule(moves):
    goals = ["1 1 1/2 2 2/3 3 0", "1 1 1/? ? ?/? ? ?", "3 ? 3/? 0 ?/1 ? 1"]
    write_records(
        "a.jsonl",
        [
            {"board": "2 2 2/1 1 1/3 3 0", "goal": goal, "metric": metric}
            for goal in goals
            for metric in ("single", "multi")
        ],
    )
    run(f"solve a.jsonl --no-store --moves {moves} -o out.csv")
    graded = check(f"out.csv --answer-column answer --solution-column solution --moves {moves}")
    assert [row["status"] for row in graded.rows] == ["solved"] * 6
    assert graded.verdicts == ["right"] * 6


def test_next_moves_follow_the_notation():
    options = {"goal": "? ? 1/? ? ?", "metric": "multi", "fields": ["next_moves"]}
    for moves, expected in {"blank": "L LL", "compact": "R R2", "numbers": "1 2"}.items():
        board = "2 1 0/3 4 5"
        assert puzzlemill.solve(board, moves=moves, **options).next_moves == expected
        command = f"solve '{board}' --goal '{options['goal']}' --metric multi --with next_moves"
        [row] = csv.DictReader(io.StringIO(run(f"{command} --moves {moves} --to csv").stdout))
        assert row["next_moves"] == expected


def test_one_solution_passes_only_what_was_counted_as_one():
    boards = [{"board": board} for board in (FIVE, AT_GOAL, OPPOSITE, UNSOLVABLE)]
    grids = [{"grid": ".#./.../.#."}, {"grid": "SD/", "time": 1}]
    write_records("a.jsonl", [*boards, *grids, shuffled_board(6)])
    graded = check("a.jsonl --require one-solution --time-limit 0")
    assert graded.status == 3
    assert [(row["verdict"], row["solution_count"]) for row in graded.rows[:3]] == [
        ("right", 1),
        ("right", 1),
        ("wrong", 2),
    ]
    assert graded.verdicts[3:] == ["wrong", "unknown", "unknown", "unknown"]
    assert [row["message"] for row in graded.rows[2:]] == [
        "has 2 optimal solutions, not one",
        "expected solvable, but the puzzle is unsolvable",
        "the solutions of a grid of mirrors cannot be counted",
        "the solutions of a maze cannot be counted",
        "the answer is not proven, so its solutions were not counted",
    ]


def test_a_proven_answer_whose_count_ran_out_of_time_is_unknown():
    truth = Truth("sliding", True, Status.SOLVED, 50, 50)
    assert of_claim({"one_solution": True}, truth, None, NONE).name == "unknown"


def test_one_solution_in_python_keeps_the_fields_that_were_asked_for():
    with puzzlemill.connect() as mill:
        batch = mill.check([FIVE, OPPOSITE], require="one-solution", fields=["next_moves"])
        batch.wait()
        found = [(r.verdict, r.solution_count, r.next_moves) for r in batch.results()]
    assert found == [("right", 1, "L"), ("wrong", 2, "D R")]


def test_boards_of_alike_tiles_without_spaces_are_not_numbers():
    write("boards.txt", "1 1 1/2 0 2\n1 1 0/2 2 1\n")
    write("out.txt", "1\n111202\n111220\n1\n110221\n111220\n")
    graded = check("boards.txt --goal '1 1 1/2 2 0' --answers out.txt --require moves")
    assert graded.verdicts == ["right", "right"]


def test_a_length_that_counts_the_slides_below_it_belongs_to_them():
    write("boards.txt", f"{SLIDE}\n{FIVE}\n")
    write("out.txt", "2\nRRD\n")
    graded = check("boards.txt --metric multi --answers out.txt --with steps")
    assert (graded.verdicts[0], graded.rows[0]["steps"]) == ("right", 2)
    assert "1 answer for 2 puzzles" in graded.stderr
