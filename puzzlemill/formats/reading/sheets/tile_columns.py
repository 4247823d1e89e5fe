"""Finds the columns of a sheet that hold one tile of a board each."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from puzzlemill.formats.reading.limits import Unreadable
from puzzlemill.formats.reading.origin import Origin
from puzzlemill.solvers.literals import Fault, folded, quoted
from puzzlemill.solvers.sliding import parser

Cells = Sequence[Any]
MAX_SEARCHED_COLUMNS = 100
_USUAL_CELLS = (25, 16, 9, 6, 4)
NOT_THE_START = re.compile("goal|target|final|solution|solved|next")


def numbered_groups(names: Sequence[str], unnamed: frozenset[str]) -> dict[str, list[int]]:
    """Columns such as `t0` to `t8`, or `r1c1` to `r3c3`, by their stem and in numeric order."""
    groups: dict[str, list[tuple[list[int], int]]] = {}
    for at, name in enumerate(names):
        numbers = list(map(int, re.findall(r"[0-9]{1,9}", folded(name))))
        if numbers and name not in unnamed:
            groups.setdefault(stem_of(name), []).append((numbers, at))
    return {
        stem: [at for _, at in sorted(group)] for stem, group in groups.items() if len(group) > 3
    }


def stem_of(name: str) -> str:
    return re.sub(r"[0-9_]+", "", folded(name))


def only_group(groups: dict[str, list[int]], holds_tiles: Callable[[list[int]], bool]) -> list[int]:
    """The one group of columns that holds tiles and is not named like a goal, if there is one."""
    stems = [s for s, group in groups.items() if not NOT_THE_START.search(s) and holds_tiles(group)]
    if len(stems) > 1:
        both = " and ".join(map(quoted, stems[:2]))
        raise Unreadable(f"the columns of both {both} hold tiles; name one with --column")
    return groups[stems[0]] if stems else []


def run_of_tiles(rows: Sequence[Cells], width: int, origin: Origin) -> range | None:
    """Neighbouring columns that together hold a board in most rows, whatever their headings."""
    shape = origin.options.shape
    usual = [cells for cells in _USUAL_CELLS if cells > 6 or width - cells < 2]
    for cells in [shape[0] * shape[1]] if shape else usual:
        starts = range(min(width - cells + 1, MAX_SEARCHED_COLUMNS))
        runs = [range(start, start + cells) for start in starts]
        runs = [run for run in runs if mostly([holds_board(row, run) for row in rows])]
        if len(runs) > 1:
            raise Unreadable("it is not clear which columns hold the tiles; head them t1, t2, ...")
        # If a wider run holds a board too, these columns are only a part of it.
        if runs and not any(
            mostly([holds_board(row, run) for row in rows]) for run in _wider(runs[0])
        ):
            return runs[0]
    return None


def _wider(run: range) -> list[range]:
    ends = [(left, right) for left in range(4) for right in range(7) if left + right > 1]
    return [range(run.start - left, run.stop + right) for left, right in ends if left <= run.start]


def holds_board(row: Cells, columns: Sequence[int]) -> bool:
    try:
        cells = [row[at] if at < len(row) else None for at in columns]
        return parser.is_board(parser.tiles_in(cells))
    except Fault:
        return False


def mostly(found: list[bool]) -> bool:
    return any(found) and 2 * sum(found) >= len(found)
