"""A board as the cell of each tile, and its goal in the same way, as research solvers write them.

    3 3
    starting positions for each tile:
    4 1 2 3 0 5 6 7 8
    goal positions:
    0 1 2 3 4 5 6 7 8

The first number of a list is the blank's cell. Cells count from 0, row by row.
"""

import re
from collections.abc import Iterator

from puzzlemill.formats.input.records import Item, Record, from_puzzle, invalid, with_goal
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.literals import Fault, quoted, size_of, whole_number
from puzzlemill.solvers.sliding.kind import Sliding

_START = r"(?:start(?:ing)?|initial) positions (?:for|of) each tile:?"
_GOAL = r"goal positions(?: (?:for|of) each tile)?:?"
_NUMBERS = r"([\d\s,;]*+)"
_PROBLEM = re.compile(
    rf"(?:^ *(\d+)[ \t,;x]+(\d+)[\s,;]*+)?{_START}{_NUMBERS}(?:{_GOAL}{_NUMBERS})?", re.I | re.M
)
_HEADING = re.compile(r"[^#{]{0,9}" + _START, re.I)
_NEXT_SIZE = re.compile(rf"^(?= *\d+[ \t,;x]+\d+[\s,;]*+{_START})", re.I | re.M)


def detect(source: Source) -> bool:
    return any(map(_HEADING.match, source.head_lines[:5]))


def read(source: Source) -> Iterator[Item]:
    source.detected("the position of each tile, with the blank's first")
    line = 1
    for part in _NEXT_SIZE.split(re.sub(r"#.*|```.*", "", source.whole_text())):
        if problem := _PROBLEM.search(part):
            yield _record(problem, line + part.count("\n", 0, problem.start()), source)
        elif part.strip():
            source.remark("title", f"skipped {quoted(part.strip())}", line)
        line += part.count("\n")


def _record(problem: re.Match[str], line: int, source: Source) -> Record:
    try:
        if rest := problem.string[problem.end() :].strip(" \t\n\x1a"):
            raise Fault(f"{quoted(rest)} follows the positions, and no option reads that")
        board = _tiles(problem[3], "starting")
        goal = None if problem[4] is None else _tiles(problem[4], "goal")
        size = source.options.shape or size_of([problem[1], problem[2]])
        if size and size[0] * size[1] != len(board):
            raise Fault(f"the size is {size[0]}x{size[1]}, but there are {len(board)} positions")
    except Fault as fault:
        return invalid(problem[3], line, fault, Sliding.name)
    if size and size[0] != size[1] and not source.options.shape:
        source.remark_once("the size is read as rows, then columns; --size gives another shape")
    record = from_puzzle(board, line, source, {"kind": Sliding.name, "size": size})
    return with_goal(record, goal, source, "the second list of positions") if goal else record


def _tiles(positions: str, which: str) -> list[int]:
    """The tile in each cell."""
    cells = list(map(whole_number, re.findall(r"\d+", positions)))
    tile_in = {cell: tile for tile, cell in enumerate(cells)}
    if not cells or tile_in.keys() != set(range(len(cells))):
        raise Fault(f"the {which} positions are not the cells from 0 up, each once")
    return [tile_in[cell] for cell in range(len(cells))]
