import re

import pytest

from puzzlemill.formats.input import FORMATS
from tests.reading.support import read
from tests.support import ROOT

MANUAL = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"```(?:json|text)\n(.*?)```", MANUAL, re.S))
def test_every_example_reads_without_a_fault(example):
    assert set(read(example).column("message")) == {None}


def test_every_format_is_documented():
    assert [name for name in FORMATS if f"`{name}`" not in MANUAL] == []
