"""Common code asks the kinds, and never names one of them or one of their rules."""

import ast

import pytest

from puzzlemill.solvers.kinds import KINDS, all_rules
from tests.support import ROOT

COMMON = ["puzzlemill/api", "puzzlemill/cli", "puzzlemill/web", "puzzlemill/formats/claims"]
# `puzzlemill.distances` and `tables build` exist for boards alone.
FOR_BOARDS = ["puzzlemill/api/direct.py", "puzzlemill/api/tables.py"]


def names_in(source):
    """The kinds that it imports or compares with, and the rules that it names in a text."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Constant) and node.value in (*KINDS, *all_rules()):
            yield node.value
        elif isinstance(node, ast.ImportFrom):
            yield from KINDS.keys() & {*node.module.split("."), *(a.name for a in node.names)}


@pytest.mark.parametrize("folder", [*COMMON, "worker/verdicts.py"])
def test_no_kind_or_rule_is_named(folder):
    files = [ROOT / folder] if folder.endswith(".py") else list((ROOT / folder).rglob("*.py"))
    found = {str(file.relative_to(ROOT)): set(names_in(file.read_text())) for file in files}
    assert files
    assert {file: names for file, names in found.items() if names and file not in FOR_BOARDS} == {}


def test_a_name_is_noticed():
    source = "from puzzlemill.solvers.maze import x\nif kind == 'sliding': print(row['goal'])"
    assert set(names_in(source)) == {"maze", "sliding", "goal"}
