"""Finds a sheet's header, and the column or columns that hold the puzzle."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from puzzlemill.formats.input.exports import is_result
from puzzlemill.formats.input.limits import Unreadable
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.recognition import is_puzzle, kind_of
from puzzlemill.formats.input.roles import choose, puzzle_names, roles_of
from puzzlemill.solvers.kinds import shared_rules
from puzzlemill.solvers.literals import Fault, folded, quoted, whole_number, written
from puzzlemill.solvers.rules import Rule
from puzzlemill.solvers.sliding import parser

Cells = Sequence[Any]

SAMPLE_ROWS = 40
_MAX_SEARCHED_COLUMNS = 100
_USUAL_CELLS = (25, 16, 9, 6, 4)
_NOT_THE_START = re.compile("goal|target|final|solution|solved|next")
_MAX_TITLE_ROWS = 20
_NAME_YEAR_OR_DATE = re.compile(r"[A-Za-z]\w*|\d{4}|\d+([-/.])\d+\1\d+([ T]\d+:.*)?")


class Header(NamedTuple):
    names: tuple[str, ...]
    unnamed: frozenset[str]  # the names made up for columns without a heading
    column: str | None = None  # None: each row is searched for the usual names, as in JSON
    tiles: Sequence[int] = ()  # the columns that hold a tile each, in the board's order
    rules: frozenset[str] = frozenset()  # in an export: our columns whose names users may share

    @property
    def description(self) -> str:
        if self.tiles:
            first, last = self.names[self.tiles[0]], self.names[self.tiles[-1]]
            return f", with a tile in each column from {quoted(first)} to {quoted(last)}"
        return f", with the puzzle in column {quoted(self.column)}" if self.column else ""


def find(rows: Sequence[Cells], origin: Origin) -> tuple[int, Header] | None:
    """The header among a sheet's first rows, with its place there, or -1 if it is made up."""
    top = rows[:_MAX_TITLE_ROWS]
    named = [at for at, row in enumerate(top) if _names_the_puzzle(row, origin)]
    if named:
        # A title may be the one word `Puzzle`.
        at = max(named, key=lambda at: _filled(rows[at]))
    else:
        width = Counter(map(_filled, rows)).most_common(1)[0][0] if rows else 0
        wide = (at for at, row in enumerate(top) if _filled(row) >= max(width - 1, min(width, 2)))
        at = next(wide, 0)
        if not rows or not _is_header(rows[at]):
            header = header_of([None] * max(map(len, rows), default=0), rows, origin)
            return (-1, header) if header else None
    header = header_of(rows[at], rows[at + 1 :], origin)
    return (at, header) if header else None


def header_of(headings: Cells, rows: Sequence[Cells], origin: Origin) -> Header | None:
    """The header with these headings, or None if no column of these rows holds puzzles."""
    header = _named(headings)
    names, wanted = header.names, origin.options.column
    if is_result(names, origin.options):
        ours = (rule.name for rule in shared_rules() if _is_exported(rule, names, rows))
        return header._replace(rules=frozenset(ours))
    roles = roles_of(names, wanted, origin.options.goal_column)
    known = roles.puzzles
    by_name = header._replace(column=known[0]) if len(known) == 1 else header
    if known and (wanted or any(_is_drawn(rows, names.index(name)) for name in known)):
        return by_name
    groups = _numbered_groups(names, header.unnamed | set(() if wanted else roles.goal))
    if wanted is not None:
        return (
            header._replace(tiles=groups[_stem_of(wanted)]) if _stem_of(wanted) in groups else None
        )
    goal = origin.options.unusual_goal
    if tiles := _only_group(groups, lambda at: any(_holds_board(row, at, goal) for row in rows)):
        return header._replace(tiles=tiles)
    holding = [
        name
        for at, name in enumerate(names[:_MAX_SEARCHED_COLUMNS])
        if not _NOT_THE_START.search(folded(name))
        and name not in roles.goal
        and _mostly([is_puzzle(row[at], goal) for row in rows if at < len(row)])
    ]
    if holding:
        try:
            return header._replace(column=choose(holding, holding))
        except Fault as fault:
            raise Unreadable(str(fault)) from None
    # Numbered columns are taken whole even if no row is valid. Otherwise a few of them might be
    # mistaken for a smaller board.
    tiles = [] if known else _only_group(groups, lambda _: True)
    for under in dict.fromkeys([None, goal]):  # ordinary boards are the surer sign
        tiles = tiles or list(_run_of_tiles(rows, len(names), origin, under) or ())
    if tiles:
        return header._replace(tiles=tiles)
    return by_name if known else None


def not_found(headings: Cells, origin: Origin) -> Unreadable:
    names = written(", ".join(map(written, headings)), 200)
    if origin.options.column is not None:
        return Unreadable(f"it has no column {quoted(origin.options.column)}, only {names}")
    return Unreadable(f"no column holds puzzles; name one with --column: {names}")


def is_usual_name(text: str) -> bool:
    return folded(text[:40]).strip('"') in puzzle_names()


def is_filled(cell: object) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def _is_exported(rule: Rule[Any], names: tuple[str, ...], rows: Sequence[Cells]) -> bool:
    """Whether an export's column of the rule's name is ours. If not, it is the user's field.

    Ours is there only in a batch that uses the rule, and holds each value in one spelling.
    """
    if rule.name not in names:
        return False
    if sum(folded(name.removeprefix("extra.")) == rule.name for name in names) > 1:
        return True
    at = names.index(rule.name)
    cells = [row[at] for row in rows if at < len(row) and is_filled(row[at])]
    are_ours = all(rule.accepts(cell) and rule.parsed(cell) == cell for cell in cells)
    return are_ours and any(map(rule.is_changed_by, cells))


def _named(headings: Cells) -> Header:
    names: dict[str, None] = {}
    unnamed = set()
    for place, cell in enumerate(headings, 1):
        name = str(cell).strip() if is_filled(cell) else f"column_{place}"
        if place == 1:
            name = re.sub(r"^# (?=\w+$)", "", name)  # NumPy writes its header as a comment
        while name in names:
            name += f"_{place}"
        names[name] = None
        if not is_filled(cell):
            unnamed.add(name)
    return Header(tuple(names), frozenset(unnamed))


def _names_the_puzzle(row: Cells, origin: Origin) -> bool:
    names = tuple(cell for cell in row if isinstance(cell, str) and len(cell) < 200)
    if not roles_of(names, origin.options.column).puzzles:
        return False
    # A row of data may have the id `start`.
    return not any(is_puzzle(cell, origin.options.unusual_goal) for cell in row)


def _is_header(row: Cells) -> bool:
    filled = [cell for cell in row if is_filled(cell)]
    if any(is_puzzle(cell) or _is_drawing(cell) for cell in filled):
        return False
    numbers = [number for number in map(whole_number, filled) if number is not None]
    if len(numbers) > 3 and numbers[0] in (0, 1):
        return numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return 2 * len(numbers) < len(filled)


def _is_drawn(rows: Sequence[Cells], at: int) -> bool:
    """Whether the column holds what looks like puzzles, and not dates or numbers."""
    return any(_is_drawing(row[at]) for row in rows if at < len(row))


def _is_drawing(cell: object) -> bool:
    text = written(cell)
    return len(text) > 3 and bool(kind_of(cell)) and not _NAME_YEAR_OR_DATE.fullmatch(text)


def _filled(row: Cells) -> int:
    return sum(map(is_filled, row))


def _numbered_groups(names: Sequence[str], unnamed: frozenset[str]) -> dict[str, list[int]]:
    """Columns such as `t0` to `t8`, or `r1c1` to `r3c3`, by their stem and in numeric order."""
    groups: dict[str, list[tuple[list[int], int]]] = {}
    for at, name in enumerate(names):
        numbers = list(map(int, re.findall(r"[0-9]{1,9}", folded(name))))
        if numbers and name not in unnamed:
            groups.setdefault(_stem_of(name), []).append((numbers, at))
    return {
        stem: [at for _, at in sorted(group)] for stem, group in groups.items() if len(group) > 3
    }


def _stem_of(name: str) -> str:
    return re.sub(r"[0-9_]+", "", folded(name))


def _only_group(
    groups: dict[str, list[int]], holds_tiles: Callable[[list[int]], bool]
) -> list[int]:
    """The one group of columns that holds tiles and is not named like a goal, if there is one."""
    stems = [
        s for s, group in groups.items() if not _NOT_THE_START.search(s) and holds_tiles(group)
    ]
    if len(stems) > 1:
        both = " and ".join(map(quoted, stems[:2]))
        raise Unreadable(f"the columns of both {both} hold tiles; name one with --column")
    return groups[stems[0]] if stems else []


def _run_of_tiles(
    rows: Sequence[Cells], width: int, origin: Origin, goal: str | None
) -> range | None:
    """Neighbouring columns that together hold a board in most rows, whatever their headings."""

    def holds_boards(run: range) -> bool:
        return _mostly([_holds_board(row, run, goal) for row in rows])

    shape = origin.options.shape
    usual = [cells for cells in _USUAL_CELLS if cells > 6 or width - cells < 2]
    usual = [len(parser.tiles_if_any(goal, loosely=True))] if goal else usual
    for cells in [shape[0] * shape[1]] if shape else usual:
        starts = range(min(width - cells + 1, _MAX_SEARCHED_COLUMNS))
        runs = [range(start, start + cells) for start in starts]
        runs = list(filter(holds_boards, runs))
        if len(runs) > 1:
            raise Unreadable("it is not clear which columns hold the tiles; head them t1, t2, ...")
        # If a wider run holds a board too, these columns are only a part of it.
        if runs and not any(map(holds_boards, _wider(runs[0]))):
            return runs[0]
    return None


def _wider(run: range) -> list[range]:
    ends = [(left, right) for left in range(4) for right in range(7) if left + right > 1]
    return [range(run.start - left, run.stop + right) for left, right in ends if left <= run.start]


def _holds_board(row: Cells, columns: Sequence[int], goal: str | None) -> bool:
    try:
        cells = [row[at] if at < len(row) else None for at in columns]
        tiles = parser.tiles_in(cells)
        return parser.is_board(tiles) or (goal is not None and is_puzzle(tiles, goal))
    except Fault:
        return False


def _mostly(found: list[bool]) -> bool:
    return any(found) and 2 * sum(found) >= len(found)
