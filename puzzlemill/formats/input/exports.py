"""How one of our own exports is known, and how its long solutions are passed over.

A solution may be thousands of times as long as its puzzle, and far over the limit for a line.
To read an export again, only its puzzles, rules and fields are needed.
"""

import re
from collections.abc import Container, Iterator

from puzzlemill.errors import InputError
from puzzlemill.formats.input.limits import MAX_LINE_BYTES, MEGABYTE, Unreadable
from puzzlemill.formats.input.options import ReadOptions

EXPORTED = "exported_"  # goes before the name of a result's field that `check` is to grade

_MARKS_OF_A_RESULT = ("position", "source", "puzzle", "status", "lower_bound")
_LONG = MEGABYTE // 4
_OUTCOME_BYTES = 200
_MAX_BYTES_A_MOVE = 12  # a move may be a row and a column
_MAX_BYTES = 6 << 30  # the longest solution that a database holds, in the widest notation
_STARTS_AN_EXPORT = re.compile(r'[\s\[{"]*(batch|position)(": ?\d+, ?"|,)(position|id)\b')
# The fields from `status` on, then a long solution that has not ended yet: in JSON, and in CSV.
_OPEN_SOLUTION = re.compile(
    rb'solved", ?"answer": ?(\d{1,19}), ?"optimal": ?\w+, ?"lower_bound": ?\w+, ?"solution": ?'
    rb'"[\w, ]{%d,}+\Z'
    rb'|solved,(\d{1,19}),\w*,\d*,(?:"[\w, ]{%d,}+|(?P<bare>[\w ]{%d,}+))\Z' % ((_LONG,) * 3)
)
_BARE_MOVES, _QUOTED_MOVES = re.compile(rb"[\w ]*+"), re.compile(rb"[\w, ]*+")


def is_result(names: Container[str], options: ReadOptions | None = None) -> bool:
    """Whether these are a result's fields, and `--column` names none but its puzzle."""
    if "position" not in names or (options and options.column not in (None, "puzzle")):
        return False
    return all(name in names for name in _MARKS_OF_A_RESULT)


def skips_solutions(names: Container[str], options: ReadOptions) -> bool:
    return is_result(names, options) and "solution" not in options._graded


def without_long_solutions(
    blocks: Iterator[bytes], head: str, options: ReadOptions
) -> Iterator[bytes]:
    """The same text, but if it is an export, with only the start of each long solution."""
    if not _STARTS_AN_EXPORT.match(head) or not is_result(_MARKS_OF_A_RESULT, options):
        yield from blocks
        return
    if not skips_solutions(_MARKS_OF_A_RESULT, options):
        yield from _with_whole_solutions(blocks)
        return
    line = b""  # the end of the line so far
    for block in blocks:
        yield block
        start = block.rfind(b"\n") + 1
        line = block[start:] if start else line + block
        while len(line) > MEGABYTE:
            if found := _OPEN_SOLUTION.search(line):
                allowed = min(_MAX_BYTES_A_MOVE * int(found[1] or found[2]), _MAX_BYTES)
                rest = _after(_BARE_MOVES if found["bare"] else _QUOTED_MOVES, blocks, allowed)
                yield rest
                line = rest[rest.rfind(b"\n") + 1 :]
            else:
                line = line[-_LONG - _OUTCOME_BYTES :]


def _with_whole_solutions(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """A line over the limit would be an invalid record, and a right solution would score wrong."""
    length = 0  # of the line so far
    for block in blocks:
        end = block.rfind(b"\n")
        length = length + len(block) if end < 0 else len(block) - end - 1
        if length > MAX_LINE_BYTES:
            raise InputError(
                f"this export has a line of over {MAX_LINE_BYTES // MEGABYTE} MB, so its solutions"
                " cannot be graded; export the batch with --to parquet, and check that file"
            )
        yield block


def _after(moves: re.Pattern[bytes], blocks: Iterator[bytes], allowed: int) -> bytes:
    """What follows the moves. Their number is bounded, so that an endless line still ends."""
    for block in blocks:
        run = moves.match(block)
        assert run
        if run.end() < len(block):
            return block[run.end() :]
        if (allowed := allowed - len(block)) < 0:
            raise Unreadable("a solution is over the limit that its answer sets for its length")
    return b""
