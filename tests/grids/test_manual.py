import re

import puzzlemill
from tests.support import ROOT

EXAMPLE = re.compile(r"^\| `(.+?)` \| `?(.*?)`? ?\| (\w+) \| `?(.*?)`? ?\|$", re.MULTILINE)


def test_the_examples_of_each_kind_have_the_answers_shown():
    examples = EXAMPLE.findall((ROOT / "docs" / "puzzles.md").read_text())
    assert len(examples) == 19
    for puzzle, options, answer, solution in examples:
        rules = {
            name: value.strip('"')
            for name, value in re.findall(r'--(goal|time|metric) ("[^"]*"|\S+)', options)
        }
        result = puzzlemill.solve(puzzle, revisit="--no-revisit" not in options, **rules)
        assert answer in (result.status, str(result.answer)), puzzle
        assert (result.solution or "") == solution
