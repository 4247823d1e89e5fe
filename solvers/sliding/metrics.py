"""What counts as one move on a board.

Under either metric a solution is written as the blank's single steps. Under `single` each step is
a move. Under `multi` each run of one letter is.
"""

import re

from puzzlemill.solvers.literals import Fault, folded, quoted

SINGLE, MULTI = "single", "multi"

METRIC_NAMES = {SINGLE: SINGLE, "stm": SINGLE, MULTI: MULTI, "mtm": MULTI}
_RUN = re.compile(r"(.)\1*", re.DOTALL)


def parse_metric(value: object) -> str:
    if isinstance(value, str) and (name := METRIC_NAMES.get(folded(value[:40]))):
        return name
    raise Fault(f"the metric is single (or stm) or multi (or mtm), not {quoted(value)}")


def moves_in(steps: str, metric: str) -> list[str]:
    """The blank's steps, cut into moves."""
    return [run[0] for run in _RUN.finditer(steps)] if metric == MULTI else list(steps)


def first_move(steps: str, metric: str) -> str:
    return steps[: len(steps) - len(steps.lstrip(steps[:1]))] if metric == MULTI else steps[:1]


def move_count(steps: str, metric: str) -> int:
    """For the letters U, D, L and R alone."""
    if metric == SINGLE:
        return len(steps)
    turns = (
        steps.count(first + second) for first in "UDLR" for second in "UDLR".replace(first, "")
    )
    return sum(turns) + bool(steps)
