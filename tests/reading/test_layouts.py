"""Boards and mazes as course work, games and data sets lay them out."""

import json

import pytest

from puzzlemill.errors import InputError
from tests.check.running import run
from tests.reading.both_paths import both_ways
from tests.reading.files import xlsx
from tests.reading.support import BIG, INVALID, A, B, C, drawn, flat, nested, read, read_python
from tests.support import CASES, needs_cases

END = "1 2 3/4 5 6/7 8 0"
LATE = "1 2 3 4/5 6 7 8/9 10 11 0/13 14 15 12"
MAZE = "S.X/..D"


def padded(board, form):
    rows = ("".join(form.format(tile or "") for tile in row) for row in nested(board))
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Depth 4\n{flat(A, '')}\nDepth 12\n{flat(B, '')}\n", [A, B]),
        (f"== Mine ==\n{A}\nFrom Kim:\n{B}\nhard\n{C}\nTHE END\n", [A, B, C]),
        (f"Case #1\n{flat(A, ',')}\nCase #2\n{flat(B, ',')}\n", [A, B]),
        (f"{A} easy\n{flat(B)} (very hard)\n", [A, B]),
        (f"Level 1\n{drawn(A)}Level 2\n{drawn(B)}".replace(" ", ""), [A, B]),
        (f"board = 1230\nCase 2: lost\n{A}\n", ["1 2/3 0", INVALID, A]),
        (drawn(A) + "END OF FILE", [A]),
        (drawn(BIG) + "that is all folks\n", [BIG]),
        (f"{drawn(A)}2 moves\n{drawn(B).strip()} hard\n", [A, B]),
        *((drawn(board).replace("0", " "), [board]) for board in (A, B, C, END)),
        *((padded(board, "{:1}"), [board]) for board in (A, C, END)),
        *((padded(board, form), [board]) for board in (BIG, LATE) for form in ("{:>3}", "{:<3}")),
        (padded(A, "{:1}") + "\n123\n456\n78\n", [A, END]),
        (drawn(A, C, END).replace(" ", ",").replace("0", ""), [A, C, END]),
        (drawn(A, C, END).replace(" ", "\t").replace("0", ""), [A, C, END]),
        ("| 1 | 2 | 3 |\n| 4 |   | 5 |\n| 7 | 8 | 6 |\n", [A]),
        ("3\n" + drawn(A).replace("0", " "), [A]),
        ("1234 5786\n 13425786\n12345678 \n", [A, C, END]),
        ('123/4 5/786\n["123", "4 5", "786"]\n1,2,3/4,,5/7,8,6\n', [A, A, A]),
        ("1 2 3\n4 5\n7 8 6\n", [INVALID]),
        *((f"{b}\n{drawn(A, B).replace('0', b)}", [A, B]) for b in ("0", "*", "#", "B", "9", "-1")),
        ("blank: -\n" + padded(A, "{:1}").replace(" ", "-"), [A]),
        (json.dumps(json.dumps([{"board": A}, {"board": B}])), [A, B]),
        (json.dumps(json.dumps({"levels": [A, B]})), [A, B]),
        (json.dumps([json.dumps({"board": A}), json.dumps({"board": B})]), [A, B]),
        ("".join(json.dumps(json.dumps({"board": b})) + "\n" for b in (A, B)), [A, B]),
    ],
)
def test_boards(text, expected):
    for saved in (text, text.replace("\n", "\r\n")):
        got = read(saved)
        assert got.puzzles == expected
        assert "count" not in got.said


def test_an_empty_cell_of_a_workbook_is_the_blank():
    rows = [[None, *(tile or None for tile in row)] for b in (A, C, END) for row in nested(b)]
    assert read(xlsx(sheet=rows)).puzzles == [A, C, END]


def test_headings_do_not_stop_reading_in_bulk():
    text = "".join(f"Depth {depth}\n" + f"{A}\n{B}\n" * 50 for depth in range(3))
    got, taken = both_ways(lambda: read(text))
    assert (got.puzzles, taken) == ([A, B] * 150, 300)


@pytest.mark.parametrize("spell", [lambda board: flat(board, ""), nested, str])
@pytest.mark.parametrize("labels", [[3, 31], ["easy", "easy"]])
def test_a_board_with_its_label(spell, labels):
    items = [[spell(board), label] for board, label in zip((A, C), labels, strict=True)] * 40
    for text in (json.dumps(items), "\n".join(map(json.dumps, items))):
        got, _ = both_ways(lambda text=text: read(text))
        assert got.puzzles == [A, C] * 40
        assert got.column("extra")[:2] == [{"label": label} for label in labels]
    assert read_python([(labels[0], spell(A))]).puzzles == [A]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 3\nS.#\n..F\n", MAZE),
        ("2 3 5\nS.#\n..E\n", MAZE),
        ("A.#\n..B\n", MAZE),
        ("S.#/..G", MAZE),
        ("2 3\nS.*\n..D\n", MAZE),
        ('{"kind": "maze", "grid": ["S01", "00E"]}', MAZE),
        ("#####\n#S E#\n#####\n", "XXXXX/XS.DX/XXXXX"),
        ("# # #\n# S #\n# E #\n", "XXX/XSX/XDX"),
        ("2 3\nSX#\n..F\n", INVALID),
        ("2 3\nS.#\nE.F\n", INVALID),
        ("2 3\nS?#\n..F\n", INVALID),
    ],
)
def test_mazes_in_other_characters(text, expected):
    got = read(text, time="shortest")
    assert got.puzzles == [expected]
    assert ("as the wall" in got.said) == (expected != INVALID)


def test_a_large_maze_with_hashes_is_not_taken_for_mirrors():
    rows = ["#" * 40] * 30 + ["#S" + "." * 36 + "E#"]
    assert read(json.dumps({"grid": rows, "time": 37})).rows[0].puzzle.kind == "maze"


def test_what_stays_unreadable_names_its_option_or_says_there_is_none():
    assert "--kind maze would read it" in read("S0101/0001E\n").said
    assert "the right --goal" in read("1 1/2 0\n").said
    assert "no option would read it" in read("1 2/3 4 0\n").said
    with pytest.raises(InputError, match="no option would read it"):
        read("Dear reader,\nhello.\n")


def listed():
    table = CASES / "layouts" / "expected.tsv"
    rows = (
        [line.split("\t") for line in table.read_text().splitlines()[1:]] if table.exists() else []
    )
    return [row for row in rows if not row[1].startswith("check")]


@needs_cases
@pytest.mark.parametrize(("name", "options", "answers"), listed())
def test_a_published_layout_gives_its_answers(name, options, answers):
    rows = run(f"solve {CASES / 'layouts' / name} {options} --no-store --to jsonl").rows
    assert [
        str(row["answer"]) if row["optimal"] else row["status"] for row in rows
    ] == answers.split()
