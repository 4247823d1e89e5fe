"""Which pattern tables a frame is searched on, and when they are built.

Up to 16 cells, small tables that take a moment to build do the work until a process has spent
enough time on them to repay the full ones. Above that, only `tables build` builds any.
"""

import functools
import math
from collections import defaultdict

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding.patterns import heuristic
from puzzlemill.solvers.sliding.patterns.heuristic import Tables
from puzzlemill.solvers.sliding.patterns.plans import (
    MOST_CELLS,
    SMALL_CELLS,
    Plan,
    full_plan,
    starter_plan,
    tiling_plan,
)
from puzzlemill.solvers.sliding.symmetry import Frame, orientation_for

NO_TABLES, SMALL, LARGE = range(3)  # the tiers of tables. Only 5x5 has LARGE.
REGIONS_A_MASK, ENTRIES_A_MINUTE = 1.42, 3.5e9  # rough, for telling the user what a build costs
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


def tier(frame: Frame) -> int:
    """The best tables that the user has built for a frame above 16 cells."""
    if not _is_built_on_request(frame):
        return NO_TABLES
    if _has_tilings(frame) and heuristic.is_built(tiling_plan(frame)):
        return LARGE
    return SMALL if heuristic.is_built(full_plan(frame)) else NO_TABLES


def plans_for(frame: Frame, tier: int) -> list[Plan]:
    """What `tables build` builds. Tilings for every goal also allow a search from the goal."""
    if tier < LARGE or not _has_tilings(frame):
        return [full_plan(frame)]
    frames = {orientation_for(frame.rows, frame.cols, cell).frame for cell in range(frame.cells)}
    return list(map(tiling_plan, sorted(frames)))


def build(frame: Frame, tier: int, budget: Budget) -> None:
    for plan in plans_for(frame, tier):
        heuristic.load(plan, budget)


def cost(frame: Frame, tier: int) -> str:
    patterns = {pattern for plan in plans_for(frame, tier) for pattern in plan.patterns}
    entries = REGIONS_A_MASK * sum(math.perm(frame.cells, pattern.tiles) for pattern in patterns)
    megabytes, minutes = 10 * math.ceil(entries / 8e7), math.ceil(entries / ENTRIES_A_MINUTE)
    return f"about {megabytes:,} MB of disk and {minutes} min of CPU time"


@functools.cache
def advice(rows: int, cols: int) -> str:
    """Which tables would do better, and what they cost."""
    frame = Frame(max(rows, cols), min(rows, cols), 0)
    if not _is_built_on_request(frame):
        return ""
    size = f"{rows}x{cols}{' --small' * _has_tilings(frame)}"
    return (
        f"`puzzlemill tables build {size}`, with the same --goal, gives more proofs. "
        f"It takes {cost(frame, SMALL)}."
    )


def _has_tilings(frame: Frame) -> bool:
    return frame.rows == frame.cols == 5


def _is_built_on_request(frame: Frame) -> bool:
    return frame.cols > 1 and SMALL_CELLS < frame.cells <= MOST_CELLS
