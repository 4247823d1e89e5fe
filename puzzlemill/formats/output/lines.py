"""Lines of text made from columns, with no Python loop over the rows."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import orjson

# A text for each row, or one text for them all.
Piece = list[str] | str

# Fields that stand side by side, and whose values come in few combinations.
OUTCOME = ("status", "answer", "optimal", "lower_bound")

_ROWS_AT_ONCE = 512  # their text stays in the processor's cache
_SAMPLES = 16  # rows compared first, which shows most columns to vary without a full pass


def join_rows(pieces: Iterable[Piece], count: int) -> Iterator[str]:
    """The text of `count` rows, each made of all the pieces in order, some hundreds at a time."""
    row: list[str] = []
    varying: list[tuple[int, list[str]]] = []
    fixed: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            fixed.append(piece)
        else:
            varying.append((len(row) + 1, piece))
            row += ["".join(fixed), ""]
            fixed.clear()
    row.append("".join(fixed))
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, count - start)
        cells = row * rows
        for place, piece in varying:
            cells[place :: len(row)] = piece[start : start + rows]
        yield "".join(cells)


def is_constant(column: list[Any]) -> bool:
    """The column must be of one type, since Python takes True and 1 as equal."""
    first = column[0]
    if any(value != first for value in column[:: len(column) // _SAMPLES + 1]):
        return False
    return column.count(first) == len(column)


def spelled_once(columns: Sequence[list[Any]], spell: Callable[..., str]) -> list[str]:
    """`spell(*row)` for each row, worked out once for equal rows. Each column is of one type."""
    return list(map(functools.cache(spell), *columns))


def scalar_texts(column: list[Any], null: str) -> list[str]:
    """Numbers and booleans as JSON spells them."""
    texts = orjson.dumps(column)[1:-1].decode()
    return (texts.replace("null", null) if "n" in texts else texts).split(",")
