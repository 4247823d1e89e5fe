"""Small grids under their headers, as judges write them by the thousand."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from puzzlemill.formats.reading.bulk.runs import MIN_RECORDS
from puzzlemill.formats.reading.limits import BLOCK_RECORDS
from puzzlemill.formats.reading.lines import Lines
from puzzlemill.formats.reading.record import Item, Record
from puzzlemill.formats.reading.source import Origin
from puzzlemill.solvers.columns import NEWLINE, Array, Labels, Texts
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.rules import rules_text
from puzzlemill.worker.records import Records

_SIDE = rb"[1-9][0-9]{0,3}"
_FORMS = {
    "maze": (rb"%b %b [0-9]{1,18}" % (_SIDE, _SIDE), rb"[.XSD]"),
    "mirrors": (rb"%b %b" % (_SIDE, _SIDE), rb"[.#]"),
}
# A run of grids, each known to be whole since a header follows it.
_RUNS = {
    kind: re.compile(rb"(?:%b\r?\n(?:%b++\r?\n)++(?:\r?\n)*+(?=%b\r?\n))*+" % (head, cell, head))
    for kind, (head, cell) in _FORMS.items()
}
_HEADERS_ONLY = bytes.maketrans(b".#XSD", b"     ")
_SLASH = ord("/")


def take_run(
    lines: Lines, kind: str, careful: Callable[[str, str, int], Record], origin: Origin
) -> Iterator[Item]:
    """Read on while grids are spelt plainly. `careful` takes a header, its rows and its line."""
    run = _RUNS[kind].match(lines.buffer, lines.at)
    if not run or run[0].count(b" ") < MIN_RECORDS:
        return
    first_line = lines.number + 1
    text = lines.advance(run.end()).replace(b"\r", b"")
    data = np.frombuffer(text, np.uint8)
    lengths = np.diff(np.flatnonzero(data == NEWLINE), prepend=-1)
    starts = np.cumsum(lengths) - lengths
    is_header = data[starts] - np.uint8(ord("1")) < 9
    is_row = ~is_header & (lengths > 1)
    headers, owner = np.flatnonzero(is_header), np.cumsum(is_header) - 1
    numbers = np.fromstring(text.translate(_HEADERS_ONLY), np.int64, sep=" ")
    numbers = numbers.reshape(len(headers), -1)
    rows, fits = numbers[:, 0], is_row & (lengths == numbers[owner, 1] + 1)
    sound = (_count(is_row, headers) == rows) & (_count(fits, headers) == rows)
    for letter in b"SD" * (kind == "maze"):
        sound &= _count(data == letter, starts[headers]) == 1
    cells = data[np.repeat(is_row & sound[owner], lengths)]
    puzzles = _puzzles(kind, cells, numbers[sound], origin)
    records = Records(
        puzzles, Labels.repeat(origin.name, len(puzzles)), headers[sound] + first_line
    )
    bounds, done = np.append(starts[headers], len(text)), 0
    for unsound, place in enumerate(np.flatnonzero(~sound).tolist()):
        yield from _part(records, done, done := place - unsound)
        header, _, drawing = text[bounds[place] : bounds[place + 1]].decode().partition("\n")
        yield careful(header, drawing, first_line + int(headers[place]))
    yield from _part(records, done, len(records))


def _part(records: Records, start: int, stop: int) -> Iterator[Records]:
    for first in range(start, stop, BLOCK_RECORDS):
        yield records.take(np.arange(first, min(first + BLOCK_RECORDS, stop)))


def _count(flags: Array, starts: Array) -> Array:
    return np.asarray(np.add.reduceat(flags, starts, dtype=np.int32))


def _puzzles(kind: str, cells: Array, numbers: Array, origin: Origin) -> Puzzles:
    count, rows, cols = len(numbers), numbers[:, 0], numbers[:, 1]
    cells[cells == NEWLINE] = _SLASH
    last = np.cumsum(rows * (cols + 1)) - 1
    cells[last] = NEWLINE
    rules, revisit = Labels.repeat("", count), bool(origin.options.revisit)
    if kind == "maze":
        rules = Labels.of_numbers(numbers[:, 2], lambda t: rules_text({TIME: t, REVISIT: revisit}))
    return Puzzles(
        Labels.repeat(kind, count),
        Texts.from_lines(np.insert(cells, last[rows == 1], _SLASH)),  # one row ends in `/`
        rows.astype(np.int32),
        cols.astype(np.int32),
        rules,
        np.ones(count, np.bool_),
    )
