"""The manual against the product."""

import dataclasses
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from sqlalchemy import text

import puzzlemill
from puzzlemill.cli.group import puzzlemill as root
from tests.batches.samples import MIXED
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text() for page in PAGES)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield command
        if isinstance(command, click.Group):
            yield from commands(command)


def test_every_command_and_option_is_in_the_manual():
    for command in commands(root):
        assert f"`{command.name}" in (ROOT / "docs/commands.md").read_text()
        for option in command.params:
            if isinstance(option, click.Option):
                assert any(re.search(rf"{flag}(?![\w-])", MANUAL) for flag in option.opts), option


def test_every_public_name_is_in_the_manual():
    page, names = (ROOT / "docs/python.md").read_text(), list(puzzlemill.__all__)
    for kind in (puzzlemill.Mill, puzzlemill.Batch):
        names += [name for name in vars(kind) if not name.startswith("_")]
    for kind in (puzzlemill.BatchStatus, puzzlemill.BatchStats, puzzlemill.WorkerStatus):
        names += [field.name for field in dataclasses.fields(kind)]
    assert [name for name in names if not re.search(rf"`{name}\b", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("example", blocks("docs/python.md", "python"), ids=lambda text: text[:12])
def test_the_python_examples_run(example):
    assert "assert" in example
    exec(example)


def test_the_sql_examples_find_rows(database_url):
    with puzzlemill.connect() as mill:
        mill.submit(MIXED).wait()
        with mill._database.read() as connection:
            found = [connection.execute(text(q)).all() for q in blocks("docs/schema.md", "sql")]
    assert len(found) == 3 and all(found)


def test_the_readme_tour_runs(tmp_path, monkeypatch):
    [tour] = [block for block in blocks("README.md", "sh") if block.startswith("puzzlemill")]
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    subprocess.run(["sh", "-ec", tour], cwd=tmp_path, check=True, capture_output=True)
    assert len((tmp_path / "results.csv").read_text().splitlines()) == 1001


def test_ci_calls_the_readme_test_command():
    [command] = [block for block in blocks("README.md", "sh") if "pytest" in block]
    assert command in (ROOT / ".ci/run").read_text()
