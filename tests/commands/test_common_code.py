"""Common code asks the kinds, and never names one of them or one of their rules."""

import ast

import pytest

from puzzlemill.solvers.kinds import KINDS, all_rules
from tests.support import ROOT

FRONT_ENDS = ["puzzlemill/api", "puzzlemill/cli", "puzzlemill/web"]
COMMON = [
    *FRONT_ENDS,
    "puzzlemill/formats/claims",
    "puzzlemill/formats/output",
    "worker",
    "models",
]
# `puzzlemill.distances` and `tables build` exist for boards alone.
FOR_BOARDS = ["puzzlemill/api/direct.py", "puzzlemill/api/tables.py"]
# The first format of the database had a column for each rule of its day.
EXCEPTIONS = (*FOR_BOARDS, "worker/first_format.py", "models/migrations/")
EXCEPTIONS += ("models/schema.py", "models/queue/workers.py")  # a request for tables has a goal


def names_in(source):
    """The kinds that it imports or compares with, and the rules that it names in a text."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and node.value in (*KINDS, *all_rules()):
            yield node.value
        elif isinstance(node, ast.ImportFrom):
            yield from KINDS.keys() & {*node.module.split("."), *(a.name for a in node.names)}


@pytest.mark.parametrize("folder", COMMON)
def test_no_kind_or_rule_is_named(folder):
    files = list((ROOT / folder).rglob("*.py"))
    found = {str(file.relative_to(ROOT)): set(names_in(file.read_text())) for file in files}
    assert files
    assert {
        file: names for file, names in found.items() if names and not file.startswith(EXCEPTIONS)
    } == {}


def test_a_name_is_noticed():
    source = "from puzzlemill.solvers.maze import x\nif kind == 'sliding': print(row['goal'])"
    assert set(names_in(source)) == {"maze", "sliding", "goal"}
