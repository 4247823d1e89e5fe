"""The options of `generate`, checked."""

import math
import re
import secrets

from puzzlemill.errors import InputError
from puzzlemill.formats.reading import ReadOptions
from puzzlemill.solvers.generator.request import Request, Span
from puzzlemill.solvers.kinds import KINDS, kind_named
from puzzlemill.solvers.literals import Fault, Size, quoted
from puzzlemill.solvers.maze.kind import MAX_TIME
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, tiles_of
from puzzlemill.solvers.sliding.parser import goal_for, parse_goal

_KINDS_OF = {
    "--goal": ("sliding",),
    "--depth": ("sliding",),
    "--density": ("mirrors", "maze"),
    "--time": ("maze",),
    "--no-revisit": ("maze",),
}
_SPAN = re.compile(r"\s*([0-9]{1,19})\s*(?:-\s*([0-9]{1,19})\s*)?")


def request_of(
    kind: str,
    size: str | None,
    count: int,
    seed: int | None,
    unsolvable: float,
    goal: str | None,
    depth: str | None,
    density: float | None,
    time: str | None,
    no_revisit: bool,
) -> Request:
    try:
        kind = kind_named(kind)
        for name, value in zip(
            _KINDS_OF, (goal, depth, density, time, no_revisit or None), strict=True
        ):
            if value is not None and kind not in _KINDS_OF[name]:
                raise Fault(f"{name} is for {' and '.join(_KINDS_OF[name])}, not for {kind}")
        if math.isnan(unsolvable + (density or 0)):
            raise Fault("--unsolvable and --density are numbers from 0 to 1")
        goal = parse_goal(DEFAULT_GOAL if goal is None else goal)
        shape = _shape(kind, size, goal)
        fixed = {"goal": goal_for(goal, *shape), "revisit": not no_revisit}
        return Request(
            kind,
            *shape,
            count,
            secrets.randbelow(10**9) if seed is None else seed,
            unsolvable,
            KINDS[kind].rules_of(fixed),
            {} if time is None else {"time": _span("--time", time)},
            None if depth is None else _span("--depth", depth),
            density,
        )
    except Fault as fault:
        raise InputError(str(fault)) from None


def _shape(kind: str, size: str | None, goal: str) -> Size:
    if shape := ReadOptions(size=size).shape:
        rows, cols = shape
    elif "/" in goal:
        rows = goal.rstrip("/").count("/") + 1
        cols = len(tiles_of(goal)) // rows
    else:
        rows, cols = KINDS[kind].default_shape
    if rows * cols > (limit := KINDS[kind].most_cells):
        raise InputError(f"--size {rows}x{cols} is over the limit of {limit:,} cells")
    return rows, cols


def _span(name: str, text: str) -> Span:
    if match := _SPAN.fullmatch(text):
        span = Span(int(match[1]), int(match[2] or match[1]))
        if span.least <= span.most <= MAX_TIME:
            return span
    raise InputError(
        f"{name} is a whole number to 10^18, or a rising range such as 10-20, not {quoted(text)}"
    )
