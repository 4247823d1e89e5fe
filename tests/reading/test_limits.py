import gzip
import io
import itertools
import tracemalloc

import pytest

from puzzlemill.errors import InputError
from puzzlemill.formats.input import ReadOptions, limits, read_stream
from puzzlemill.solvers.literals import MAX_NESTING
from tests.reading.support import INVALID, A, drawn, flat, read, read_python

MEGABYTE = limits.MEGABYTE


class Stream:
    """Bytes that are made as they are read, and counted."""

    def __init__(self, start, repeated, times=None):
        rest = itertools.repeat(repeated) if times is None else [repeated] * times
        self.pieces = (piece.encode() for piece in itertools.chain([start], rest) if piece)
        self.current, self.size = io.BytesIO(), 0

    def read(self, size):
        if not (data := self.current.read(size)):
            self.current = io.BytesIO(next(self.pieces, b""))
            data = self.current.read(size)
        self.size += len(data)
        return data


def watched(stream):
    """The number of valid records, the last message, and the peak of memory."""
    valid, message = 0, None
    tracemalloc.start()
    try:
        for block in read_stream(stream, "input", ReadOptions(), len):
            valid += block.puzzles.valid.sum()
            message = block.message[-1] if block.message else None
    except InputError as error:
        message = str(error)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return valid, message, peak


@pytest.mark.parametrize(
    ("start", "repeated"),
    [("", "1 "), ('{"board": "', "1"), ("[[", "1,"), ("3 3\n", "."), (f"id,board\n1,{A}\n", "x")],
)
def test_a_line_without_end_is_refused_in_bounded_memory(start, repeated):
    stream = Stream(start, repeated * (MEGABYTE // 2))
    _, message, peak = watched(stream)
    assert "limit" in message
    assert stream.size < limits.MAX_SKIPPED_BYTES + 4 * MEGABYTE
    assert peak < 3 * limits.MAX_LINE_BYTES


@pytest.mark.parametrize("header", ["100000 100000", "5001 5000 7", f"{10**25} {10**25}"])
def test_a_header_over_the_limit_allocates_nothing(header):
    _, message, peak = watched(Stream(f"{header}\n", ("." * 5000 + "\n") * 100))
    assert "over the limit of 25,000,000 cells" in message
    assert peak < 8 * MEGABYTE


def test_reading_goes_on_after_a_refusal():
    assert read("9000 9000\n..\n1 2\n.#\n").puzzles == [INVALID, ".#/"]
    assert read(f"{A}\n{'1' * (limits.MAX_LINE_BYTES + MEGABYTE)}\n{A}").puzzles == [A, INVALID, A]


@pytest.mark.parametrize(("start", "between"), [("2000 2000\n", "\n"), ('{"grid": "', "/")])
def test_a_big_grid_takes_a_few_bytes_a_cell(start, between):
    text = start + (".#" * 1000 + between) * 2000 + '"}' * (between == "/")
    valid, _, peak = watched(io.BytesIO(text.encode()))
    assert valid == 1
    assert peak < 10 * 2000**2


@pytest.mark.parametrize(
    ("start", "record", "count"),
    [
        ("", f"{A}\n", 200_000),
        ("board,n\n", f"{A},1\n", 60_000),
        ("", "1000 1000\n" + ("." * 1000 + "\n") * 1000, 20),
    ],
    ids=["lines", "csv", "big grids"],
)
def test_memory_does_not_grow_with_the_input(start, record, count):
    few, many = (watched(Stream(start, record * (count // 20), times)) for times in (20, 80))
    assert (few[0], many[0]) == (count, 4 * count)
    assert many[2] < 1.3 * few[2]


def test_a_board_of_100_by_100_and_one_over_the_limit():
    def board(side):
        return "/".join(" ".join(map(str, range(at, at + side))) for at in range(0, side**2, side))

    big = board(100)
    for text in (big, flat(big), drawn(big), "100\n" + drawn(big), f"board,n\n{big},1"):
        assert read(text).puzzles == [big]
    for text in (board(201), "201\n" + drawn(board(201))):
        (row,) = read(text).rows
        assert "over the limit of 40,000 cells" in row.message


@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 100_000])
def test_deep_nesting_is_one_invalid_record(depth):
    deep = "[" * depth + "]" * depth
    got = read(f'{{"board": "{A}", "x": {deep}}}\n{{"board": {deep}}}\n{{"board": "{A}"}}\n')
    assert got.puzzles == [INVALID, INVALID, A]
    assert "nested" in got.rows[0].message


def test_an_object_that_holds_itself_is_one_invalid_record():
    loop = []
    loop.append(loop)
    assert read_python([loop, A]).puzzles == [INVALID, A]


def test_a_bomb_is_refused():
    bomb = gzip.compress(b"\n" * (16 * MEGABYTE)) * 64
    _, message, peak = watched(io.BytesIO(bomb))
    assert "unpack it first" in message
    assert peak < 32 * MEGABYTE


def test_packing_has_a_limit():
    data = A.encode()
    for _ in range(limits.MAX_CONTAINERS + 1):
        data = gzip.compress(data)
    with pytest.raises(InputError, match="packed more than"):
        read(data)
