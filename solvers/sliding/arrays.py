"""Boards and goals as arrays, from their one-line form."""

from collections.abc import Iterator, Sequence

import numpy as np

from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding.goals import ANY, GOAL_NAMES, goal_tiles, text_of
from puzzlemill.solvers.sliding.kind import GOAL


def boards_of(texts: Texts, rows: int, cols: int) -> Array:
    numbers = texts.data.tobytes().replace(b"/", b" ").replace(b"?", b"%d" % ANY)
    return np.fromstring(numbers, np.uint16, sep=" ").reshape(-1, rows, cols)


def goals_of(labels: Sequence[str], rows: int, cols: int) -> Array:
    texts = [
        text_of(goal_tiles(label, rows, cols), cols) if label in GOAL_NAMES else label
        for label in labels
    ]
    return boards_of(Texts.of(texts), rows, cols)


def groups(keys: Array) -> list[Array]:
    """The places of equal keys, each group in order, and the groups in the order of their keys."""
    if not len(keys):
        return []
    if (keys == keys[0]).all():
        return [np.arange(len(keys))]
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


def by_shape(puzzles: Puzzles) -> Iterator[tuple[Array, int, int]]:
    """The places, rows and columns of the boards of each shape, smallest first."""
    cells = puzzles.rows.astype(np.int64) * puzzles.cols
    for places in groups(cells << 32 | puzzles.rows):
        yield places, int(puzzles.rows[places[0]]), int(puzzles.cols[places[0]])


def goals_at(puzzles: Puzzles, places: Array, rows: int, cols: int) -> tuple[Array, Array]:
    """The distinct goals of these boards of one shape, and each board's index among them."""
    rules = puzzles.rules.take(places)
    lines, clause = "\n".join([*rules.names, ""]), f"{GOAL.name}="
    if lines.count(clause) == len(rules.names) and ";" not in lines:
        # Each is a goal and no other rule. There may be thousands, so they are read as one text.
        lines = lines.replace(clause, "")
        for name in filter(lines.__contains__, GOAL_NAMES):
            lines = lines.replace(name, text_of(goal_tiles(name, rows, cols), cols))
        return boards_of(Texts.from_lines(lines.encode()), rows, cols), rules.codes
    return goals_of(list(map(GOAL.of, rules.names)), rows, cols), rules.codes
