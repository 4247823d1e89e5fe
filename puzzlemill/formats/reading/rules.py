"""The rules of a puzzle, from an option or from a record's own fields."""

import functools
import re

from puzzlemill.formats.reading import boards
from puzzlemill.formats.reading.limits import Fault
from puzzlemill.formats.reading.spelling import folded, plain, quoted, truth, whole_number
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.maze.kind import MAX_TIME
from puzzlemill.solvers.sliding.goals import GOAL_NAMES, goal_label, text_of, tiles_of

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,' _]\d{3})+", re.A)
_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+", re.A)


def kind(value: object) -> str:
    if isinstance(value, str) and folded(value) in KINDS:
        return folded(value)
    raise Fault(f"the kind is one of {', '.join(KINDS)}, not {quoted(value)}")


def time(value: object) -> int:
    if isinstance(value, str) and _POINT_OR_THOUSANDS.fullmatch(value.strip()):
        raise Fault(f"the time {quoted(value)} may mean thousands; write it without the point")
    grouped = isinstance(value, str) and _THOUSANDS.fullmatch(plain(value).strip())
    steps = whole_number(re.sub(r"\D", "", grouped[0]) if grouped else value)
    if steps is None or not 0 <= steps <= MAX_TIME:
        raise Fault(f"the time is a whole number from 0 to 10^18, not {quoted(value)}")
    return steps


def revisit(value: object) -> bool:
    allowed = truth(value)
    if allowed is None:
        raise Fault(f"revisit is true or false, not {quoted(value)}")
    return allowed


def goal(value: object) -> str:
    """A name or the one-line form. A flat goal stays flat, and takes each board's shape."""
    if isinstance(value, str) and (name := folded(value[:40]).replace("_", "-")) in GOAL_NAMES:
        return name
    if hasattr(value, "tolist"):  # a NumPy array
        value = value.tolist()
    try:
        drawing = boards.drawing_of(value)
        tiles, _ = boards.checked(drawing.tiles)
    except Fault as fault:
        names = ", ".join(GOAL_NAMES)
        raise Fault(f"the goal {quoted(value)} is not {names} or a board: {fault}") from None
    return text_of(tiles, drawing.shape[1]) if drawing.shape else " ".join(map(str, tiles))


@functools.lru_cache(maxsize=256)
def goal_for(goal: str, rows: int, cols: int) -> str:
    """The label of a checked goal, for a board of this shape."""
    if goal in GOAL_NAMES:
        return goal
    tiles = tiles_of(goal)
    height = goal.rstrip("/").count("/") + 1
    if len(tiles) != rows * cols or ("/" in goal and height != rows):
        shape = f"is {height}x{len(tiles) // height}" if "/" in goal else f"has {len(tiles)} cells"
        raise Fault(f"the goal {shape}, but the board is {rows}x{cols}")
    return goal_label(tiles, rows, cols)
