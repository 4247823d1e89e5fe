"""What a value looks like, before it is parsed. The kinds are asked."""

from typing import Any

from puzzlemill.solvers.kinds import KINDS, Kind
from puzzlemill.solvers.literals import plain, written

_SAMPLE = 400
_SEPARATORS = b" \t\r\n,;/|[](){}'\""


def kind_of(value: object) -> Kind | None:
    """The kind that a value looks like, even if it is no valid puzzle."""
    characters = plain(_first_cells(value)).encode(errors="replace")
    characters = characters.translate(None, _SEPARATORS).lower()
    for kind in reversed(KINDS.values()):
        if kind.recognises(value, characters):
            return kind
    return None


def is_puzzle(value: object) -> bool:
    """Whether it is a valid puzzle of some kind, leaving its rules aside."""
    kind = kind_of(value)
    return kind is not None and kind.is_puzzle(value)


def holds_many(first: list[Any]) -> bool:
    """Whether a list with these first items holds puzzles, and not the rows or cells of one."""
    whole = sum(kind.is_whole(item) for item in first if (kind := kind_of(item)))
    return 2 * whole > len(first) or any(map(_has_rows, first))


def _has_rows(value: object) -> bool:
    if isinstance(value, list):
        return any(isinstance(row, list) or len(str(row).split()) > 1 for row in value[:2]) or (
            bool(value)
            and isinstance(value[0], str)
            and len(value[0]) > 1
            and not value[0].isdigit()
        )
    return isinstance(value, dict | tuple) or (isinstance(value, str | bytes) and "/" in str(value))


def _first_cells(value: object, depth: int = 0) -> str:
    if isinstance(value, list | tuple) and depth < 4:
        cells = ""
        for item in value[:_SAMPLE]:
            cells += _first_cells(item, depth + 1)
            if len(cells) > _SAMPLE:
                break
        return cells
    return value[:_SAMPLE] if isinstance(value, str) else written(value, _SAMPLE)
