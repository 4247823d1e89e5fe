"""Answers that come as a judge's output."""

import zipfile

import pytest

from puzzlemill.errors import InputError
from puzzlemill.solvers.kinds import all_wordings
from tests.check.running import AT_GOAL, FIVE, ONE, UNSOLVABLE, check, run, write


def write_boards(name, *boards):
    write(name, "".join(f"{board}\n" for board in boards))


@pytest.mark.parametrize("moves", ["blank", "tile", "numbers"])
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
