"""Answers that come as a judge's output."""

import json
import zipfile
from pathlib import Path

import click
import pytest

from puzzlemill.errors import InputError
from puzzlemill.solvers.kinds import all_wordings
from tests.check.running import AT_GOAL, FIVE, ONE, UNSOLVABLE, check, run, write
from tests.support import CASES, needs_cases


def write_boards(name, *boards):
    write(name, "".join(f"{board}\n" for board in boards))


@pytest.mark.parametrize("moves", ["blank", "tile", "numbers", "compact"])
@pytest.mark.parametrize("wording", all_wordings())
def test_what_we_write_is_right(wording, moves):
    write_boards("in/1.in", AT_GOAL, FIVE, AT_GOAL, AT_GOAL, UNSOLVABLE, ONE, AT_GOAL)
    write_boards("in/2.in", AT_GOAL)
    write_boards("in/10.in", ONE, AT_GOAL, FIVE)
    write("in/more/1.in", "3 3\n.#.\n...\n.#.\n")
    write("in/more/2.in", "1 2 1\nSD\n1 2 2\nSD\n0 0 0\n")
    options = f"--wording {wording} --moves {moves}"
    run(f"solve in --no-store {options} --out-dir out")
    run(f"solve in --no-store {options} -o all.out")
    for answers in ("out", "all.out"):
        ran = check(f"in --answers {answers} {options}")
        assert (ran.verdicts, ran.status) == (["right"] * 14, 0)


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("5\n-1\n1\n", "right right right"),
        ("\n5\r\n\r\n\r\n-1 \r\n1", "right right right"),
        ("5\n-1\n1\n".encode("utf-16"), "right right right"),
        ("Case #1: 5\nCase #2: impossible\nCase #3: r\n", "right right right"),
        ("7\n1\n-1\n", "wrong wrong wrong"),
        ("lurrd\n\nlrr\n", "right incomplete longer"),
        ("lurrd\n", "right incomplete incomplete"),
        ("", "incomplete incomplete incomplete"),
        ("YES\nNO\nSegmentation fault\n", "wrong right wrong"),
        (
            "Minimum number of moves = 5\n2\n4 1 2\n5 0 3\n\nNo solution possible\n"
            "Minimum number of moves = 3\n2\n1 2 3\n4 0 5\n",
            "right right wrong",
        ),
    ],
)
def test_lines(text, verdicts):
    write_boards("a.in", FIVE, UNSOLVABLE, ONE)
    write("a.out", text)
    ran = check("a.in --answers a.out")
    assert ran.verdicts == verdicts.split()
    assert ran.status == (0 if set(ran.verdicts) == {"right"} else 3)


BOARDS_OF_ONE = "1 2 3\n4 0 5\n\n1 2 3\n4 5 0\n"


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("5\nLURRD\n-1\n1\nR\n", "right right right"),
        ("5\nLURRU\n-1\n1\nL\n", "illegal right incomplete"),
        ("4\nLURRD\n-1\n3\nLRR\n", "wrong right longer"),
        ("5 LURRD\n-1\n1 L\n", "right right incomplete"),
        ("5\nLURR\n", "incomplete incomplete incomplete"),
        ("5\nLURRU\n-1\n", "illegal right incomplete"),
        ("5\nL\n-1\n", "right incomplete wrong"),
        ("5\nleft\nup\nright\nright\ndown\n\n-1\n\n1\nright\n", "right right right"),
        ("5\n5 4 1 2 3\n-1\n1\n5\n", "right right right"),
        ("5\n5\n4\n1\n2\n3\n-1\n1\n4\n", "right right incomplete"),
        ("Length: 5\nMoves: LURRD\nno solution\n1 move\nPath: R\n", "right right right"),
        (f"5\nLURRD\n-1\n1\n{BOARDS_OF_ONE}", "right right right"),
        (
            "Minimum number of moves = 5\n2\n4 1 2\n5 0 3\n\n2\n1 2 3\n4 5 0\n"
            f"No solution possible\nMinimum number of moves = 1\n{BOARDS_OF_ONE}Time: 2 ms\n",
            "illegal right right",
        ),
    ],
)
def test_a_length_and_its_moves_are_one_answer(text, verdicts):
    write_boards("a.in", FIVE, UNSOLVABLE, ONE)
    write("a.out", text)
    ran = check("a.in --answers a.out")
    assert ran.verdicts == verdicts.split()
    assert "more than asked for" not in ran.stderr


@pytest.mark.parametrize("text", [BOARDS_OF_ONE, "left\nright\nright\n", "1\r\nR\r\n"])
def test_one_solution_on_many_lines(text):
    write("a.out", text)
    ran = check(f"'{ONE}' --answers a.out")
    assert ran.verdicts == ["longer" if "left" in text else "right"]
    assert "more than asked for" not in ran.stderr


def test_a_number_for_one_kind_and_moves_for_another():
    write_boards("a.in", "##./.../##.", FIVE)
    assert check("a.in --answers -", stdin="2\nlurrd\n").verdicts == ["right", "right"]


@needs_cases
def test_the_public_layouts_of_answers(monkeypatch):
    monkeypatch.chdir(CASES / "layouts")
    rows = [line.split("\t") for line in Path("expected.tsv").read_text().splitlines()]
    checks = [row for row in rows if row[1].startswith("check ")]
    assert checks
    for file, options, verdicts in checks:
        assert check(f"{file} {options.removeprefix('check ')}").verdicts == verdicts.split()


def test_moves_may_be_required():
    write_boards("a.in", FIVE, UNSOLVABLE, ONE, AT_GOAL, FIVE)
    ran = check("a.in --answers - --require moves", stdin="5\n-1\n1 R\n0\n7\n")
    assert ran.verdicts == ["incomplete", "right", "right", "right", "wrong"]
    assert ran.rows[0]["message"] == "no moves were given"


@pytest.mark.parametrize(
    ("option", "line", "warning"),
    [
        ("", "YES", "with --no-revisit"),
        ("--no-revisit", "Get it!", "without --no-revisit"),
        ("--no-revisit", "YES", None),
        ("", "Get it!", None),
    ],
)
def test_the_words_of_another_rule_draw_a_warning(option, line, warning):
    said = check(f"SD/ --time 1 {option} --answers -", stdin=line).stderr
    assert warning in said if warning else "warning" not in said


@pytest.fixture
def students():
    write_boards("in/1.in", FIVE)
    write_boards("in/2.in", ONE)
    for name, second in {"ann": "R", "bob": "L", "42": "1"}.items():
        write(f"st/{name}/out/1.out", "LURRD")
        write(f"st/{name}/out/2.out", second)
    return "st/42/out st/ann/out st/bob/out"


@pytest.mark.parametrize("form", ["in --answers {}", "--answers {} in", "in --answers st/*/out"])
def test_answers_takes_every_path_of_a_pattern(students, form):
    rows = check(f"{form.format(students)} --by student").rows
    scores = [(row["student"], row["right"], row["total"]) for row in rows]
    assert scores == [("42", 2, 2), ("ann", 2, 2), ("bob", 1, 2)]


def test_an_input_may_follow_the_answers_but_not_hide_among_them(students):
    assert check("--answers st/ann/out in/1.in in/2.in").verdicts == ["right", "right"]
    assert check("in/1.in --answers st/ann/out in/2.in").verdicts == ["right", "right"]
    write("st/README.md", "Hand in by Friday")
    with pytest.raises(click.UsageError, match=r"README\.md follows --answers"):
        check("in --answers st/ann st/bob st/README.md")


def test_scores_by_student_and_file(students):
    assert run(f"check in --answers {students} --by file -o scores.csv").status == 3
    assert Path("scores.csv").read_text().splitlines()[-2:] == [
        "bob,3,in/1.in,1,1,0,0,0,0,0",
        "bob,3,in/2.in,1,0,0,0,1,0,0",
    ]
    batches = json.loads(run("status --to json").stdout)["batches"]
    assert [batch["student"] for batch in batches] == ["bob", "ann", "42"]
    assert {batch["name"] for batch in batches} == {None}
    assert "in/2.in  0/1" in run("stats bob --by file").stdout
    assert "in/2.in" in run("check in --answers st/bob/out --by file --no-store").stdout
    run(f"check in --answers {students} --name week")
    latest = json.loads(run("status week --to json").stdout)
    assert (latest["name"], latest["student"]) == ("week", "bob")


def test_too_many_lines_fail():
    write_boards("a.in", FIVE)
    ran = check("a.in --answers -", stdin="5\n5\n")
    assert (ran.verdicts, ran.status) == (["right"], 3)
    assert "2 answers for 1 puzzle" in ran.stderr


def test_a_short_file_does_not_shift_the_next():
    write_boards("in/1.in", FIVE, FIVE)
    write_boards("in/2.in", FIVE)
    write_boards("in/3.in", ONE)
    write("out/1.in.txt", "5\n")
    write("out/3.ANS", "1\n")
    ran = check("in --answers out")
    assert ran.verdicts == ["right", "incomplete", "incomplete", "right"]
    assert "no file answers in/2.in" in ran.stderr


def test_the_file_of_another_input_is_not_borrowed():
    write_boards("in/1.in", FIVE)
    write_boards("in/hard/1.in", FIVE)
    write("out/hard/1.out", "5\n")
    assert check("in --answers out").verdicts == ["incomplete", "right"]
    write("outer/name/hard/1.out", "5\n")
    assert check("in --answers outer").verdicts == ["incomplete", "right"]


def test_a_zip_of_inputs_and_outputs():
    with zipfile.ZipFile("tests.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in {"1.in": FIVE, "1.out": "5", "2.in": ONE, "2.out": "3"}.items():
            archive.writestr(f"tests/{name}", text)
    assert check("tests.zip --answers tests.zip").verdicts == ["right", "wrong"]


def test_names_in_a_zip_are_utf8_without_the_flag():
    write_boards("谜题.in", FIVE)
    with zipfile.ZipFile("answers.zip", "w") as archive:
        archive.writestr("123456.out", "5")
    with open("answers.zip", "rb") as file:
        write("answers.zip", file.read().replace(b"123456.out", "谜题.out".encode()))
    assert check("谜题.in --answers answers.zip").verdicts == ["right"]


def test_a_damaged_file_stops_nobody_else():
    write_boards("a.in", FIVE)
    write("good/a.out", "5\n")
    with zipfile.ZipFile("bad.zip", "w") as archive:
        archive.writestr("a.out", "lurrd")
    with open("bad.zip", "rb") as file:
        write("bad.zip", file.read().replace(b"lurrd", b"lurrr"))
    ran = check("a.in --answers bad.zip --answers good")
    assert ran.verdicts == ["incomplete", "right"]
    assert [row["extra"] for row in ran.rows] == [{"answers": "bad.zip"}, {"answers": "good"}]
    assert "cannot be read" in ran.stderr
    assert "good: 1/1 right" in ran.stderr


def test_a_missing_path():
    with pytest.raises(InputError, match="--answers nowhere: no such file"):
        check(f"'{FIVE}' --answers nowhere")
