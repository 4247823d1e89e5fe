"""Which pattern tables a frame is searched on, and when they are built.

Up to 16 cells, small tables that take a moment to build do the work until a process has spent
enough time on them to repay the full ones. Above that, only `tables build` builds any.
"""

from collections import defaultdict

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding.patterns import heuristic
from puzzlemill.solvers.sliding.patterns.heuristic import Tables
from puzzlemill.solvers.sliding.patterns.plans import (
    MOST_CELLS,
    SMALL_CELLS,
    cost,
    full_plan,
    starter_plan,
)
from puzzlemill.solvers.sliding.symmetry import Frame

PATIENCE_SECONDS = 2.0  # of search on the small tables, before a process builds the full ones

_seconds_searched: defaultdict[Frame, float] = defaultdict(float)


def charge(frame: Frame, seconds: float) -> None:
    _seconds_searched[frame] += seconds


def is_worth_building(frame: Frame) -> bool:
    return _seconds_searched[frame] > PATIENCE_SECONDS


def tables_for(frame: Frame, budget: Budget) -> Tables:
    if heuristic.is_built(full_plan(frame)) or is_worth_building(frame):
        return heuristic.load(full_plan(frame), budget)
    return heuristic.build_in_memory(starter_plan(frame))


def grade(frame: Frame) -> int:
    """1 if the user has built the tables of a frame above 16 cells, and else 0."""
    return int(_is_built_on_request(frame) and heuristic.is_built(full_plan(frame)))


def build(frame: Frame, budget: Budget) -> None:
    heuristic.load(full_plan(frame), budget)


def advice(rows: int, cols: int) -> str:
    """Which tables would do better, and what they cost."""
    frame = Frame(max(rows, cols), min(rows, cols), 0)
    if not _is_built_on_request(frame):
        return ""
    megabytes, minutes = cost(full_plan(frame))
    return (
        f"`puzzlemill tables build {rows}x{cols}`, with the same --goal, gives shorter solutions "
        f"and more proofs. It takes about {megabytes} MB of disk and {minutes} min of CPU time."
    )


def _is_built_on_request(frame: Frame) -> bool:
    return frame.cols > 1 and SMALL_CELLS < frame.cells <= MOST_CELLS
