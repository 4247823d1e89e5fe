"""Paths, containers and encodings."""

import gzip
import io
import subprocess
import sys

import pytest

from puzzlemill.errors import InputError
from puzzlemill.formats.input import FORMATS, ReadOptions
from tests.reading.files import npy, parquet, pddl, xlsx, zipped
from tests.reading.support import (
    INVALID,
    SMALL,
    A,
    B,
    C,
    drawn,
    nested,
    read,
    read_paths,
    read_python,
)

FILES = {
    "10.in": C,
    "2.in": drawn(B),
    "1.in": A,
    "1.out": "2",
    ".hidden": A,
    "__MACOSX/1.in": A,
    "more/1.in": SMALL,
    "more/photo.jpg": "\0\1\2",
}
IN_ORDER = [A, B, C, SMALL, INVALID]


def test_a_folder_is_read_in_natural_order(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    (tmp_path / "loop").symlink_to(tmp_path)
    got = read_paths(tmp_path)
    assert got.puzzles == IN_ORDER
    assert got.rows[2].file == str(tmp_path / "10.in")


def test_a_zip_is_read_like_a_folder():
    got = read(zipped(FILES), "set.zip")
    assert got.puzzles == IN_ORDER
    assert got.rows[3].file == "set.zip/more/1.in"


def test_containers_inside_each_other():
    assert read(gzip.compress(zipped({"a.gz": gzip.compress(A.encode())}))).puzzles == [A]


def test_a_gzip_that_is_cut_short_keeps_what_was_read_and_says_so():
    text = "".join(f"{at} {A}\n" for at in range(100_000))
    got = read(gzip.compress(text.encode())[:-5000])
    assert set(got.puzzles[:-1]) == {A}
    assert "cut short" in got.rows[-1].message


@pytest.mark.parametrize(
    ("typed", "expected"),
    [(A, A), ("[[4,1,2],[5,0,3]]", SMALL), ("123405786", A), (".#/#.", ".#/#."), (drawn(A), A)],
)
def test_a_puzzle_typed_in_place(typed, expected):
    assert read_paths(typed).puzzles == [expected]


@pytest.mark.parametrize("name", ["boards.txt", "data/2024", "tests/1.in", "123.in", "./missing"])
def test_a_missing_path_is_an_error(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read_paths(A, name)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(zipped({"a": A}))))
    assert read_paths("-").puzzles == [A]


def test_an_upload_never_opens_a_file(tmp_path):
    path = tmp_path / "private.txt"
    path.write_text(B)
    assert read(f"{A}\n{path}\n", str(path)).puzzles == [A, INVALID]
    assert read(zipped({f"../..{path}": A})).puzzles == [A]
    assert read_python([str(path), path, {"board": str(path)}]).puzzles == [INVALID] * 3


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "né 第一关") for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("utf-16-le", "né"),
        ("utf-16-be", "né"),
        ("cp1252", "Größe – café"),
        ("cp1252", "ação"),
        ("gbk", "第一关"),
        ("big5", "第一關 這是簡單的題目"),
    ],
)
def test_encodings(encoding, name):
    got = read(f"id,board\r\n{name},{A}\r\n".encode(encoding))
    assert (got.puzzles, got.column("id")) == ([A], [name])


def test_every_format_can_be_named():
    files = {
        "parquet": parquet(board=[A]),
        "npy": npy(nested(A)),
        "xlsx": xlsx(sheet=[[A]]),
        "json": f'["{A}"]',
        "jsonl": f'{{"board": "{A}"}}',
        "csv": f"board,n\n{A},1",
        "tsv": f"board\tn\n{A}\t1",
        "boards": drawn(A),
        "lines": A,
        "grids": "1 2\n.#",
        "pddl": pddl(A, A),
        "positions": "3 3\nstarting positions for each tile:\n4 0 1 2 3 5 8 6 7\n",
    }
    assert files.keys() == set(FORMATS)
    for name, content in files.items():
        assert read(content, format=name).puzzles == [".#/" if name == "grids" else A]


def test_encoding_overrides_the_guess():
    assert read(f"id,board\nЯ,{A}".encode("cp1251"), encoding="cp1251").column("id") == ["Я"]


@pytest.mark.parametrize(
    "option",
    [{"size": "big"}, {"kind": "chess"}, {"goal": "0 1/2 0"}, {"time": -1}, {"encoding": "hex"}],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(InputError, match=f"--{next(iter(option))}"):
        ReadOptions(**option)


def test_reading_loads_nothing_heavy():
    program = f"""
import sys
from puzzlemill.formats.input import ReadOptions, read_inputs
list(read_inputs([{A + chr(10)!r} * 500], ReadOptions(), len))
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "numpy" in loaded
    assert not {"numba", "sqlalchemy", "pyarrow", "openpyxl"} & set(loaded)


def test_a_name_in_a_zip_is_utf8_with_or_without_the_flag():
    unflagged = zipped({"123456.in": A}).replace(b"123456.in", "谜题.in".encode())
    old_dos = zipped({"123456.in": A}).replace(b"123456.in", "Größe1.in".encode("cp437"))
    files = [read(data, "a").rows[0].file for data in (unflagged, zipped({"谜题.in": A}), old_dos)]
    assert files == ["a/谜题.in", "a/谜题.in", "a/Größe1.in"]
