"""How a maze and a walk are written."""

import re
from collections.abc import Iterator

from puzzlemill.solvers.literals import Fault

FLOOR, WALL, START, DOOR = b".XSD"
LETTERS = "UDLR"  # a direction is its index here, so `direction ^ 1` is the way back
LONGEST_PLAIN_WALK = 10_000  # a longer time is filled with a repeat, such as (LR)*500000

_RUN = re.compile(
    r"([UDLR]+)|\(([UDLR]+)\) *\* *([0-9]{1,30})(?![0-9])|[^\s,]{1,20}", re.IGNORECASE | re.ASCII
)


def runs_of(walk: str) -> Iterator[tuple[str, int]]:
    """The letters of a walk in runs, each with the number of times it is taken."""
    for match in _RUN.finditer(walk):
        if match[1]:
            yield match[1].upper(), 1
        elif not match[2]:
            raise Fault(f"{match[0]!r} is not a step: use U, D, L, R or a repeat like (LR)*5")
        elif int(match[3]):
            yield match[2].upper(), int(match[3])


def shifts_of(cols: int) -> dict[str, int]:
    """How far each letter moves in the one-line form."""
    return dict(zip(LETTERS, (-cols - 1, cols + 1, -1, 1), strict=True))
