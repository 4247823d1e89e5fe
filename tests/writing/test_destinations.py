"""The output options, on a command that has its results ready."""

import json
import os
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from puzzlemill.cli.output import output_options
from puzzlemill.errors import PuzzlemillError
from puzzlemill.formats.output import Layout
from puzzlemill.formats.output.out_folder import out_names
from tests.writing.pages import BOARD, UNSOLVABLE, pages_of


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, pages):
    @click.command()
    @output_options
    def command(output):
        output.write(pages, Layout())

    return CliRunner().invoke(command, arguments.split())


def never_read():
    raise AssertionError("the mistake should have shown before any result was asked for")
    yield


def files_under(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("-o a.jsonl", b'{"batch"'),
        ("-o a.json", b"[\n"),
        ("-o a.CSV", b"batch,"),
        ("-o a.parquet", b"PAR1"),
        ("-o a.out", b"5\n"),
        ("-o a.csv --to judge", b"5\n"),
        ("-o a.txt --wording poj1077", b"lurrd\n"),
    ],
)
def test_the_format_of_a_file(arguments, start):
    assert run(arguments, pages_of([BOARD])).output == ""
    [file] = Path().iterdir()
    assert file.read_bytes().startswith(start)


def test_a_dash_is_standard_output():
    assert json.loads(run("-o - --to jsonl", pages_of([BOARD])).stdout)["answer"] == 5


@pytest.mark.parametrize(
    "arguments",
    [
        "-o a.docx",
        "--wording poj1077 --to csv",
        "--wording poj1077 -o a.csv",
        "--out-dir out --to csv",
        "--out-dir out -o a.out",
    ],
)
def test_wrong_usage(arguments):
    assert run(arguments, never_read()).exit_code == 2
    assert files_under(".") == {}


@pytest.mark.parametrize("arguments", ["-o nowhere/a.csv", "-o . --to csv", "--out-dir file/out"])
def test_an_unwritable_place(arguments):
    Path("file").touch()
    error = run(arguments, never_read()).exception
    assert isinstance(error, PuzzlemillError)
    assert str(error).startswith("cannot write")


@pytest.mark.parametrize("arguments", ["-o boards.out", "--out-dir ."])
def test_a_failure_leaves_the_old_file(arguments):
    def failing():
        yield from pages_of([BOARD])
        raise PuzzlemillError("the database went away")

    Path("boards.out").write_text("old")
    assert run(arguments, failing()).exit_code == 1
    assert files_under(".") == {"boards.out": "old"}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    run("-o pipe --to judge", pages_of([BOARD]))
    assert os.read(reader, 100) == b"5\n"
    os.close(reader)


def test_a_file_for_each_input():
    sources = ["in/1.in:1", "in/1.in:2", "in/1.in:3", "in/2.in.gz:1", "in/more/1.in:1"]
    results = [{**BOARD, "source": source} for source in sources]
    results[1] = {**UNSOLVABLE, "source": sources[1]}
    run("--out-dir out --wording uva652", pages_of(results, size=2))
    assert files_under("out") == {
        "1.out": "lurrd\n\nunsolvable\n\nlurrd\n",
        "2.out": "lurrd\n",
        "more/1.out": "lurrd\n",
    }


def test_an_input_is_never_overwritten():
    Path("a.out").write_text("4 1 2/5 0 3\n")
    run("--out-dir .", pages_of([{**BOARD, "source": "a.out:1"}]))
    assert files_under(".") == {"a.out": "4 1 2/5 0 3\n", "a.out.2.out": "5\n"}


def test_names_that_clash_keep_their_extensions():
    assert list(map(str, out_names(["a.in", "A.txt", "b.in"]))) == [
        "a.in.out",
        "A.txt.out",
        "b.out",
    ]


PIECES = ["/", "\\", "..", ".", "a", "A", ".in", ".out", ".gz", "C:", "nul", " ", "\n", "é" * 200]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), unique=True))
def test_any_names_give_distinct_files_inside_the_folder(files):
    names = out_names(files)
    paths = {str(name).lower() for name in names}
    assert len(paths) == len(files)
    for name in names:
        assert name.suffix == ".out"
        assert not name.is_absolute()
        assert not paths & {str(folder).lower() for folder in name.parents}
        for part in name.parts:
            assert part.strip(". ") and part.isprintable() and len(part.encode()) < 255
            assert not set(part) & set("\\:")
