"""Goals that a file states, and the hints for those that it only suggests."""

import json
import random
import re

import click
import pytest
from fastapi.testclient import TestClient

import puzzlemill
from puzzlemill.errors import InputError
from puzzlemill.solvers.sliding.goals import goal_tiles, text_of
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.web.app import create_app
from puzzlemill.web.settings import Settings
from tests.check.running import run
from tests.reading.both_paths import both_ways
from tests.reading.files import pddl, xlsx
from tests.reading.support import BIG, SMALL, A, B, C, drawn, flat, nested, read, read_python, tiles

LAST, FIRST, SNAIL = "blank-last", "blank-first", "1 2 3/8 0 4/7 6 5"
COLUMNS = "1 4 7/2 5 8/3 6 0"


def goals(reading):
    """Each board with its goal; an invalid one as None."""
    puzzles = reading.column("puzzle")
    return [(p.text, GOAL.of(p.rules)) if p.valid else None for p in puzzles]


def digits(board):
    return flat(board, "")


def positions(board):
    return [tiles(board).index(tile) for tile in range(len(tiles(board)))]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def walk(goal, steps, seed=0):
    """The boards of a random walk from a goal that never steps straight back."""
    dice, cols = random.Random(seed), len(nested(goal)[0])
    board, path, came_from = tiles(goal), [goal], None
    for _ in range(steps):
        blank = board.index(0)
        near = [blank - cols, blank + cols]
        near += [at for at in (blank - 1, blank + 1) if at // cols == blank // cols]
        onto = dice.choice([at for at in near if 0 <= at < len(board) and at != came_from])
        board[blank], board[onto], came_from = board[onto], 0, blank
        path.append(text_of(board, cols))
    return path


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}\n{C}\n{A}\n",
        drawn(A, B, C, A, gap="\n\n"),
        f"2\n{drawn(A, B, C, A)}",
        f"4\n{A}\n{B}\n{C}\n{A}\n",
        f"{digits(A)} {digits(B)}\n{digits(C)} {digits(A)}\n",
        f"{digits(A)},{digits(B)}\n{digits(C)},{digits(A)}\n",
        f"{flat(A)} -> {flat(B)}\n{C} | {A}\n",
        json.dumps([[nested(A), nested(B)], [tiles(C), tiles(A)]]),
        lines({"board": board} for board in (A, B, C, A)),
    ],
)
def test_pairs(text):
    got = read(text, pairs=True)
    assert goals(got) == [(A, B), (C, A)]
    assert "count" not in got.said


def test_a_pair_with_a_fault_is_one_invalid_record():
    got = read(f"{A}\n0 1/2 0\n1 1/2 0\n{A}\n{A}\n{SMALL}\n#./.#\n{A}\n{B}\n{C}\n", pairs=True)
    assert [row.puzzle.valid for row in got.rows] == [False] * 3 + [True, True, False]
    messages = "\n".join(filter(None, got.column("message")))
    assert re.search("goal, on line 2.*repeated.*the goal is 2x3.*no goal follows", messages, re.S)
    assert goals(read_python([A, B], pairs=True)) == [(A, B)]
    assert puzzlemill.solve([SMALL, "4 1 2/0 5 3"], pairs=True).answer == 1


@pytest.mark.parametrize("count", [1, 3, 100])
@pytest.mark.parametrize("spell", [digits, drawn])
def test_a_count_of_pairs(count, spell):
    text = f"{count}\n" + f"{spell(A)}\n{spell(B)}\n" * count
    got, _ = both_ways(lambda: read(text))
    assert goals(got) == [(A, B)] * count
    assert "each second one is read as a goal" in got.said
    assert goals(read(text, goal=LAST)) == [(A, LAST), (B, LAST)] * count
    assert len(read(f"{text}{spell(C)}\n").rows) == 2 * count + 1


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (drawn(A, B, gap="\n\n"), True),
        (f"{A}\n{B}\n", True),
        (f"3\n{drawn(A, B)}", True),
        (f"{A}\n{B}\n{C}\n{B}\n", True),
        (f"{digits(A)} {digits(B)}\n", True),
        ("20000\n" + f"{A}\n{B}\n" * 20000, True),
        (f"2\n{A}\n{B}\n", False),
        (f"{A}\n{SMALL}\n", False),
        (f"{A}\n{B}\n{C}\n", False),
    ],
    ids=range(9),
)
def test_what_may_be_pairs_is_solved_as_it_stands(text, says):
    got = read(text)
    assert {pair[1] for pair in goals(got) if pair} <= {LAST}
    assert ("--pairs" in got.said) == says


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Start:\n{drawn(A)}\nGoal:\n{drawn(B)}", [(A, B)]),
        (f"Initial state\n{drawn(A)}Goal state\n{drawn(B)}" * 2, [(A, B)] * 2),
        (f"start = {nested(A)}\ngoal = {nested(B)}\n", [(A, B)]),
        (f"start\n{digits(A)}\ngoal\n{digits(B)}\n", [(A, B)]),
        (f"Goal: {B}\n{A}\n{C}\n", [(A, B), (C, B)]),
        (f"{A}\n{C}\nGoal:\n{B}\n", [(A, B), (C, B)]),
        (f"8\n0\n{drawn(A)}", [(A, FIRST)]),
        (f"8\n-1\n{drawn(A)}", [(A, LAST)]),
        (f"8\n3\n{drawn(A)}", [(A, "1 2 3/0 4 5/6 7 8")]),
        (f"8 4\n{flat(A)}\n", [(A, "1 2 3/4 0 5/6 7 8")]),
        (f"15\n0\n{drawn(BIG)}", [(BIG, FIRST)]),
        (json.dumps({"goal_state": tiles(B), "levels": [A, {"board": C}]}), [(A, B), (C, B)]),
        (json.dumps({"board": A, "goalState": nested(B)}), [(A, B)]),
        (f"start,Goal Board\n{A},{digits(B)}\n", [(A, B)]),
        (pddl(A, B), [(A, B)]),
        (pddl(A, B, named=True).upper(), [(A, B)]),
        (pddl(SMALL, "0 1 2/3 4 5") + pddl(BIG, BIG, True), [(SMALL, FIRST), (BIG, BIG)]),
        (pddl("1 2/3 4/0 5", "1 2/3 4/5 0", named=True), [("1 2/3 4/0 5", LAST)]),
        (pddl(A, B, named=True).replace("(empty ", "(at blank "), [(A, B)]),
        (pddl(A, B, named=True).replace("(empty ", "(at t0 "), [(A, B)]),
        (
            "3 3\nstarting positions for each tile:\n{}\ngoal positions:\n{}\n".format(
                *("\n".join(map(str, positions(board))) for board in (A, B))
            )
            * 2,
            [(A, B)] * 2,
        ),
    ],
)
def test_a_stated_goal_is_used_and_an_option_wins(text, expected):
    got = read(text)
    assert goals(got) == expected
    assert "the goal is taken from" in got.said
    assert "--goal" not in got.said
    told = read(text.replace("\n", "\r\n"), goal="snail")
    assert goals(told) == [(board, "snail") for board, _ in expected]
    assert "--goal is used in place of" in told.said


def test_a_count_and_sizes_are_no_header_of_a_goal():
    assert goals(read("8\n" + f"3\n{drawn(A)}" * 8)) == [(A, LAST)] * 8


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (pddl(A, B, True).replace("(neighbor p_1_1 p_1_2)", "(neighbor p_1_1 p_2_2)"), "rectangle"),
        (pddl(A, B).replace("(inc x1 x2)", ""), "rectangle"),
        (pddl(A, B).replace("(at t1 x1 y1)", "(at t1 x2 y1)"), "two tiles"),
        (pddl(A, B).replace("(at t1 x1 y1)", ""), "need 8 tiles"),
        (pddl(A, B).replace("(and", "(or"), "'or'"),
        (pddl(A, B)[:-20], "never closed"),
        ("(define (problem b) (:init (on a b) (clear a)) (:goal (on b a)))", "neighbours"),
        ("2 2\nstarting positions for each tile:\n0 1 1 3\n", "each once"),
        ("3 3\nstarting positions for each tile:\n0 1 2 3\n", "3x3"),
        ("2 2\nstarting positions for each tile:\n0 1 2 3\nglued: 2\n", "glued"),
    ],
)
def test_a_problem_that_is_no_plain_board_is_refused(text, cause):
    (row,) = read(text).rows
    assert not row.puzzle.valid
    assert cause in row.message


def test_a_goal_under_another_name_stays_a_field():
    records = [{"board": A, "goal_state": goal} for goal in (B, C, SMALL, None, "won")] * 30
    records[20:120] = [{"board": A, "goal_state": goal} for goal in (B, C)] * 50
    got, taken = both_ways(lambda: read(lines(records)))
    assert goals(got)[:5] == [(A, B), (A, C), (A, LAST), (A, LAST), (A, LAST)]
    assert got.column("extra") == [{"goal_state": record["goal_state"]} for record in records]
    assert taken >= 100
    assert "no goal is taken from the field 'goal_state'" in got.said
    assert goals(read(json.dumps({"board": A, "goal": C, "goal_state": B}))) == [(A, C)]


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx"])
def test_a_column_that_may_be_the_goal_needs_the_option(form):
    rows = [[A, B], [B, C]] * 40 + [[A, ""], [A, SMALL]]
    content = {
        "jsonl": lambda: lines({"board": board, "target": goal} for board, goal in rows),
        "csv": lambda: "board,target\n" + "".join(",".join(row) + "\n" for row in rows),
        "xlsx": lambda: xlsx(sheet=[["board", "target"], *rows]),
    }[form]()
    plain = read(content)
    assert {goal for _, goal in goals(plain)} == {LAST}
    assert "--goal-column 'target'" in plain.said
    got, _ = both_ways(lambda: read(content, goal_column="Target"))
    assert goals(got) == [(A, B), (B, C)] * 40 + [None, None]
    assert goals(read(content, goal_column="target", goal=FIRST))[-3:-1] == [(B, C), (A, FIRST)]
    assert set(goals(read(content, goal_column="aim"))) == {None}


def test_a_second_board_under_any_name_draws_a_note():
    assert "'end' holds a board" in read(f"start,end\n{A},{B}\n").said
    assert "--goal" not in read(f"start,copy,next_state\n{A},{A},{B}\n").said


def test_fields_that_look_like_a_size_draw_a_note():
    record = json.dumps({"board": [1, 2, 3, 4, 0, 5], "rows": 3, "cols": 2})
    assert "'rows' is not taken as the size" in read(record).said
    assert "'cols'" not in read(record, size="3x2").said


def test_a_goal_in_a_second_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    goal = tmp_path / "goal.txt"
    goal.write_text("Goal:\n" + drawn("4 1 2/0 5 3"))
    assert run(f"solve '{SMALL}' --goal goal.txt --no-store --to judge").stdout == "1\n"
    assert [puzzlemill.solve(SMALL, goal=path).answer for path in (goal, "goal.txt")] == [1, 1]
    with pytest.raises(click.UsageError, match="write over the input"):
        run(f"solve '{SMALL}' --goal goal.txt --no-store --to csv -o goal.txt")
    with puzzlemill.connect() as mill:
        client = TestClient(create_app(mill, Settings()), "http://localhost:8000")
        for route in ("/api/solve", "/api/batches"):
            refused = client.post(route, params={"goal": str(goal)}, json={"board": SMALL})
            assert refused.status_code == 400
            assert "is not blank-last" in refused.json()["error"]
        sent = client.post("/api/batches?pairs=true&time=shortest", content=f"{A}\n{B}\nS./.D\n")
        assert sent.json()["total"] == 2
        record = {"board": SMALL, "aim": "4 1 2/0 5 3"}
        assert client.post("/api/solve?goal_column=aim", json=record).json()["answer"] == 1
    for text, cause in [
        (f"{A}\n{B}\n", "more than one"),
        ("0 1/2 0", "repeated"),
        ("#./.#", "grid"),
    ]:
        goal.write_text(text)
        with pytest.raises(InputError, match=cause):
            puzzlemill.solve(SMALL, goal=goal)


def hinted(text, name="input"):
    return re.findall(r'--goal ([a-z-]+|"[^"]+")', read(text, name).said)


def test_words_point_to_a_goal_that_parity_cannot_show():
    assert hinted(f"# blank first\n{B}\n") == [FIRST]
    assert hinted(B, "sets/blank_first.txt") == [FIRST]
    assert hinted(f"# goal: 123 405 678\n{B}\n") == ['"1 2 3/4 0 5/6 7 8"']
    assert hinted(f"# goal: 1 2 3 4 5 6 7 8 0\n{B}\n") == []
    assert "--goal FILE" in read(B, "goal.txt").said
    assert hinted(B, "snail.txt") == []  # B cannot reach that one


@pytest.mark.parametrize("goal", [FIRST, LAST])
def test_labels_point_to_a_goal(goal):
    start = text_of(goal_tiles(goal, 3, 3), 3)
    boards = [walk(start, 100, seed)[-1] for seed in range(5)]
    labels = puzzlemill.distances(list(map(nested, boards)), goal).tolist()
    text = lines({"board": b, "depth": n} for b, n in zip(boards, labels, strict=True))
    assert hinted(text) == [FIRST] * (goal == FIRST)


@pytest.mark.parametrize(
    ("goal", "named"),
    [("0 1 2/3 4 5/6 7 8", [FIRST]), (SNAIL, ["snail"]), (COLUMNS, [f'"{COLUMNS}"'])],
)
def test_boards_near_another_goal_point_to_it(goal, named):
    assert hinted("\n".join(walk(goal, 8, seed)[-1] for seed in range(6))) == named
    assert hinted("\n".join(reversed(walk(goal, 25)))) == named


def test_boards_for_the_default_goal_draw_no_hint():
    for seed in range(60):
        steps, count = (4, 15, 200)[seed % 3], (3, 6, 30, 4)[seed % 4]
        boards = (walk("1 2 3/4 5 6/7 8 0", steps, 100 * seed + at)[-1] for at in range(count))
        assert hinted("\n".join(boards)) == []


def test_each_board_has_the_home_of_its_own_header():
    got = read(f"8\n0\n{drawn(A)}\n8\n-1\n{drawn(B)}8\n3\n{drawn(C)}")
    assert got.puzzles == [A, B, C]
    rules = [puzzle.rules for puzzle in got.column("puzzle")]
    assert rules == ["goal=blank-first", "", "goal=1 2 3/0 4 5/6 7 8"]


@pytest.mark.parametrize("heading", ["Final state:", "End:", "end_state"])
def test_other_headings_of_a_goal(heading):
    [row] = read(f"Start:\n{drawn(A)}{heading}\n{drawn(C)}").rows
    assert (row.puzzle.text, row.puzzle.rules) == (A, f"goal={C}")


@pytest.mark.parametrize("start", [drawn(A), A + "\n"])
def test_a_goal_too_far_down_to_be_used_draws_a_note(start):
    assert "a goal this far down" in read(f"{start * 250}Goal:\n{start}").said


def test_two_boards_on_a_line_are_not_called_beyond_any_option():
    assert "--pairs would read it" in read("2\n721X53468 21X783456\n16782X354 X86714235\n").said


def test_digits_with_a_number_after_them():
    got = read("123405786 2\n867254301 31\n")
    assert (got.puzzles, got.column("extra")) == ([A, B], [{"label": "2"}, {"label": "31"}])
    assert read("1234 5786\n").puzzles == [A]
