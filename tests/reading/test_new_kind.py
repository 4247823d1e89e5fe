"""A kind or a rule that the readers have never heard of is read from its declaration alone."""

import json
from unittest.mock import patch

import pytest

from puzzlemill.errors import InputError
from puzzlemill.formats.input import ReadOptions
from puzzlemill.solvers.kinds import KINDS, Kind, Parsed
from puzzlemill.solvers.literals import Fault
from puzzlemill.solvers.rules import Rule
from puzzlemill.solvers.sliding.kind import GOAL, Sliding
from tests.reading.both_paths import both_ways
from tests.reading.files import parquet, xlsx
from tests.reading.support import INVALID, A, B, read, read_paths, read_python

REACH = Rule("reach", int, 1, "How far a coin may jump.")
WRAPS = Rule("wraps", bool, False, "Whether the ends meet.")


class Coins(Kind):
    name, noun, field_names = "coins", "a row of coins", ("coins",)
    rules = (WRAPS, REACH)
    cost = solve = replay = None

    def recognises(self, value, characters):
        return 2 * (characters.count(b"h") + characters.count(b"t")) > len(characters)

    def parse(self, value, context):
        coins = "".join(value).upper().removesuffix("/")
        if set(coins) - set("HT"):
            raise Fault("a coin is H or T")
        return Parsed(coins + "/", 1, len(coins))


@pytest.fixture
def coins():
    with patch.dict(KINDS, coins=Coins()):
        yield


RECORDS = [{"id": "a", "coins": "hht", "reach": 2, "n": "x"}, {"id": "b", "coins": "TTHH"}]
SHEET = [["id", "Coins", "reach", "n"], ["a", "hht", "2", "x"], ["b", "TTHH", "", ""]]


@pytest.mark.parametrize(
    "reading",
    [
        lambda **options: read("\n".join(map(json.dumps, RECORDS)), **options),
        lambda **options: read(json.dumps(RECORDS), **options),
        lambda **options: read("\n".join(map(",".join, SHEET)), **options),
        lambda **options: read(xlsx(sheet=SHEET), **options),
        lambda **options: read(
            parquet(**{c[0]: c[1:] for c in zip(*SHEET, strict=True)}), **options
        ),
        lambda **options: read_python(RECORDS, **options),
    ],
)
def test_records(coins, reading):
    got = reading(reach=3, wraps=True)
    assert [row.puzzle[:5] for row in got.rows] == [
        ("coins", "HHT/", 1, 3, "reach=2;wraps=true"),
        ("coins", "TTHH/", 1, 4, "reach=3;wraps=true"),
    ]
    assert (got.column("id"), got.rows[0].extra) == (["a", "b"], {"n": "x"})


def test_bare_puzzles(coins):
    assert read(f"hht\nTTHH # two each\n{A}\nHTHQ\n").puzzles == ["HHT/", "TTHH/", A, INVALID]
    assert read("hht\nTTHH\n", kind="coins").puzzles == ["HHT/", "TTHH/"]
    assert read_paths("hht", A, "HT/").puzzles == ["HHT/", A, "HT/"]
    assert read_python(["hht", ["T", "H"]]).puzzles == ["HHT/", "TH/"]
    assert "a maze or a row of coins" in read_python(["what?"]).rows[0].message


def test_its_rules_are_checked_and_are_the_users_fields_elsewhere(coins):
    bad, board = read_python([{"coins": "HT", "reach": "far"}, {"board": A, "reach": 2}]).rows
    assert bad.message == "reach is a whole number, not 'far'"
    assert (board.puzzle.rules, board.extra) == ("", {"reach": 2})
    with pytest.raises(InputError, match="--reach"):
        ReadOptions(reach="far")


def test_a_new_rule_for_boards_is_read_in_bulk():
    goals = ["", "snail", B]
    rows = [f"{A},{goals[at % 3]},{at % 2 + 1},yes\n" for at in range(100)]
    rows[50] = f"{A},,far,yes\n"

    class WithMoreRules(Sliding):
        rules = (WRAPS, GOAL, REACH)

    with patch.dict(KINDS, sliding=WithMoreRules()):
        got, taken = both_ways(lambda: read("board,goal,reach,wraps\n" + "".join(rows)))
    assert [row.puzzle.rules for row in got.rows[:3]] == [
        "wraps=true",
        "goal=snail;reach=2;wraps=true",
        f"goal={B};wraps=true",
    ]
    assert (taken, got.puzzles[50], got.fields) == (
        99,
        INVALID,
        {"goal": {"str"}, "reach": {"str"}, "wraps": {"str"}},
    )
