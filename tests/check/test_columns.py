"""Answers and solutions that stand in the records' own fields."""

import click
import pytest

from puzzlemill.errors import InputError
from tests.check.running import AT_GOAL, FIVE, ONE, UNSOLVABLE, check, run, write, write_records
from tests.support import CASES, needs_cases

MIRRORS = {"grid": "##./.../##."}
MAZE = {"grid": "S../.X./..D", "time": 6}
SHUT_MAZE = {**MAZE, "revisit": False}
LONG_MAZE = {**MAZE, "time": 10**18}


def graded(cases, options):
    """Each case is a puzzle, what is claimed of it, its verdict and a part of its message."""
    puzzles = [case[0] if isinstance(case[0], dict) else {"board": case[0]} for case in cases]
    write_records(
        "a.jsonl", [{**p, "mine": case[1]} for p, case in zip(puzzles, cases, strict=True)]
    )
    rows = check(f"a.jsonl {options}").rows
    for case, row in zip(cases, rows, strict=True):
        assert row["verdict"] == case[2], (case, row["message"])
        assert row["extra"] == {"mine": case[1]}
        assert case[3] in row["message"] if len(case) > 3 else row["message"] is None


def test_answers():
    cases = [
        *((FIVE, claim, "right") for claim in (5, 5.0, "5", " ５ ", True, "solvable")),
        *((UNSOLVABLE, claim, "right") for claim in (-1, "-1", None, "", False, "Unsolvable")),
        *((UNSOLVABLE, claim, "right") for claim in ("None", "inf")),
        (FIVE, "inf", "wrong", "expected unsolvable"),
        (FIVE, 7, "wrong", "expected 7, but the answer is 5"),
        (FIVE, 3, "wrong", "the answer is 5"),
        (FIVE, -1, "wrong", "expected unsolvable"),
        (FIVE, None, "incomplete", "no answer"),
        *((FIVE, claim, "wrong", "not an answer") for claim in (5.5, -5, "five", [5], 10**30)),
        (FIVE, "\0\ud800" * 99, "wrong", "not an answer"),
        (ONE, True, "right"),
        (FIVE, 1, "wrong", "expected 1"),
        (AT_GOAL, 0, "right"),
        (AT_GOAL, False, "wrong", "the answer is 0"),
        (UNSOLVABLE, 0, "wrong", "unsolvable"),
        ("1 1 2/3 4 0", -1, "unknown", "repeated"),
        (MIRRORS, 2, "right"),
        (MIRRORS, 3, "wrong", "the answer is 2"),
        *((MAZE, claim, "right") for claim in (6, "Get it!", "YES")),
        (MAZE, "Change it!", "wrong", "a walk of 6 steps exists"),
        (SHUT_MAZE, "NO", "right"),
        (SHUT_MAZE, 6, "wrong", "unsolvable"),
    ]
    graded(cases, "--answer-column mine")


def test_solutions():
    words = ["left", "up", "right", "right", "down"]
    spellings = ["LURRD", "l u r r d", "L,U,R,R,D", words, str(words), str(tuple("LURRD"))]
    cases = [
        *((FIVE, moves, "right") for moves in (*spellings, [5, 4, 1, 2, 3], "5 4 1 2 3")),
        *(
            (FIVE, moves, "right")
            for moves in ("->".join(words), "L, U, R, R, D.", "5->4->1->2->3")
        ),
        (UNSOLVABLE, "None", "right"),
        (ONE, 5, "right"),
        (FIVE, "LRLURRD", "longer", "move 7, but the answer is 5"),
        (FIVE, "LUU", "illegal", "move 3: U takes the blank off the top row"),
        (FIVE, "LUX", "illegal", "move 3: 'X'"),
        (FIVE, "LURRDD", "illegal", "move 6"),
        (FIVE, "RDLLU", "illegal", "--moves tile"),
        (FIVE, [5, 2], "illegal", "move 2: tile 2 is not next to the blank"),
        (FIVE, [5, 9], "illegal", "move 2: '9' is not a tile"),
        (FIVE, "LUR", "incomplete", "after move 3"),
        (FIVE, "LURRDU", "incomplete", "after move 6"),
        *((FIVE, nothing, "incomplete", "no moves") for nothing in ("", None, [])),
        *((AT_GOAL, nothing, "right") for nothing in ("", None, [])),
        (FIVE, "unsolvable", "wrong", "the answer is 5"),
        *((UNSOLVABLE, nothing, "right") for nothing in (None, -1, "No solution possible")),
        (UNSOLVABLE, "LL", "incomplete", "unsolvable"),
        *((MIRRORS, m, "right") for m in ("1,1 3,1", "1,2 3,2", [[1, 2], [3, 2]], ["1,1", "3,1"])),
        (MIRRORS, "1,1 1,2 3,2", "longer", "the answer is 2"),
        (MIRRORS, "1,1 3,2", "illegal", "move 2: no beam"),
        (MIRRORS, "1,1", "incomplete", "after move 1"),
        *((MAZE, m, "right") for m in ("RRDDUD", "(DU)*1 DDRR", "down up down down right right")),
        (MAZE, "RD", "illegal", "move 2: D from 1,2 meets the wall"),
        (MAZE, "RRDD", "incomplete", "after move 4"),
        (SHUT_MAZE, "RLRRDD", "illegal", "move 2"),
        (LONG_MAZE, f"(RL)*{10**18 // 2 - 2} RRDD", "right"),
    ]
    graded(cases, "--solution-column mine")


def test_other_ways_to_write_moves():
    path = [FIVE, "4 1 2/0 5 3", "0 1 2/4 5 3", "1 0 2/4 5 3", "1 2 0/4 5 3", AT_GOAL]
    nested = [[list(map(int, row.split())) for row in board.split("/")] for board in path]
    drawn = "\n".join(f"Step {n}:\n" + b.replace("/", "\n") for n, b in enumerate(path))
    right = [
        *("LUR2D", "left, up, right x2, down", "L U R*2 D", "LU(R)2D", "1L1U2R1D", "L-U-R-R-D"),
        *("←↑→→↓", "⬅️ ⬆️ ➡️2 ⬇️", "<^>>v", "left → up → right → right → down"),
        *("5R-4D-1L-2L-3U", "5 right, 4 down, 1 left, 2 left, 3 up", "5→ 4↓ 1← 2← 3↑"),
        *(
            "5-4-1-2-3",
            "5→4→1→2→3",
            "5 → 4 → 1 → 2 → 3",
            "5 -> 4 -> 1 -> 2 -> 3",
            "5 LURRD",
            "5 moves: 5 4 1 2 3",
            "5 5R 4D 1L 2L 3U",
        ),
        *(path, path[1:], nested, drawn, drawn.replace("0 ", "_ ").replace("Step _", "Step 0")),
        " -> ".join(board.replace(" ", "").replace("/", "") for board in path),
    ]
    cases = [
        *((FIVE, moves, "right") for moves in right),
        (FIVE, "LUR3", "illegal", "move 5: R takes the blank off"),
        (FIVE, "LUR" + "9" * 25, "illegal", "move 5"),
        (FIVE, f"(LR)*{10**20}", "illegal", "move 1"),
        (FIVE, "(LR)*2 LURRD", "longer", "move 9"),
        (FIVE, "5R-4U", "illegal", "move 2: tile 4 can move D, not U"),
        (FIVE, "5 LURRU", "illegal", "move 5"),
        (FIVE, "4 LURRD", "wrong", "expected 4"),
        (FIVE, path[:4], "incomplete", "after move 3"),
        (FIVE, path[:2] + path[3:], "illegal", "move 2: the next board is not one move"),
        (FIVE, [FIVE, "1 4 2/0 5 3"], "illegal", "move 1"),
        *((MAZE, moves, "right") for moves in ("R2D2UD", "→→↓↓↑↓", "YES RRDDUD")),
        (MIRRORS, "2 1,1 3,1", "right"),
        (LONG_MAZE, f"R{10**18}", "illegal", "move 3"),
    ]
    graded(cases, "--solution-column mine")


def test_compact_moves():
    assert (
        run(f"solve '{FIVE}' --no-store --moves compact --to jsonl").rows[0]["solution"] == "RDL2U"
    )
    graded(
        [(FIVE, "RDL2U", "right"), (FIVE, "RDLLU", "right")],
        "--solution-column mine --moves compact",
    )


def test_the_tiles_directions():
    cases = [
        (FIVE, "RDLLU", "right"),
        (FIVE, "RDD", "illegal", "move 3: no tile can move D"),
        (FIVE, "LURRD", "illegal", "--moves blank"),
        (MAZE, "RRDDUD", "right"),
    ]
    graded(cases, "--solution-column mine --moves tile")


def test_both_columns_count():
    claims = [(5, "LURRD"), (4, "LURRD"), (5, "LU"), (7, "LRLURRD"), (4, "D"), (-1, "")]
    lines = [f"{FIVE},{answer},{moves}" for answer, moves in claims] + [f"{UNSOLVABLE},-1,[]"]
    write("a.csv", "\n".join(["board,Answer,solution", *lines]))
    ran = check("a.csv --answer-column answer --solution-column solution")
    assert ran.verdicts == ["right", "wrong", "incomplete", "longer", "illegal", "wrong", "right"]
    assert ran.status == 3


@pytest.mark.parametrize("moves", ["blank", "tile", "numbers", "compact"])
@pytest.mark.parametrize("export", ["a.jsonl", "a.csv", "a.parquet"])
def test_our_own_exports_are_right(export, moves):
    boards = [{"board": board} for board in (FIVE, ONE, AT_GOAL, UNSOLVABLE)]
    write_records("in.jsonl", [*boards, MIRRORS, MAZE, SHUT_MAZE, LONG_MAZE])
    run(f"solve in.jsonl --no-store --moves {moves} -o {export}")
    ran = check(f"{export} --answer-column answer --solution-column solution --moves {moves}")
    assert (ran.verdicts, ran.status) == (["right"] * 8, 0)


@pytest.mark.parametrize("name", ["answer", "extra.answer"])
def test_in_an_export_the_users_field_is_the_one_graded(name):
    write_records("in.jsonl", [{"board": FIVE, "answer": 9}, {"board": ONE}])
    run("solve in.jsonl --no-store -o a.csv")
    assert check(f"a.csv --answer-column {name}").verdicts == ["wrong", "incomplete"]


def test_a_column_that_no_record_has():
    write_records("a.jsonl", [{"board": FIVE, "cost": 5}])
    with pytest.raises(InputError, match="no record has a field 'price'; the fields are 'cost'"):
        run("check a.jsonl --answer-column price")


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "a.txt --batch 1",
        "a.txt --require short",
        "a.txt --answers a.out --answer-column cost",
        "- --answers -",
        "--batch 1 --goal snail",
        "--batch 1 --no-store",
        "a.txt --no-wait -o a.csv",
    ],
)
def test_wrong_usage(arguments):
    with pytest.raises(click.UsageError):
        run(f"check {arguments}")


@needs_cases
def test_a_public_data_set():
    columns = "--answer-column optimal_length --solution-column optimal_actions"
    ran = check(f"{CASES}/datasets/boards.jsonl {columns}")
    assert (set(ran.verdicts), ran.status) == ({"right"}, 0)
