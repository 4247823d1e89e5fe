"""A plan's tables, loaded and laid out for the kernels."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.patterns.automaton import build_automaton
from puzzlemill.solvers.sliding.patterns.indexing import Grid, build_index
from puzzlemill.solvers.sliding.patterns.orders import half_orders
from puzzlemill.solvers.sliding.patterns.pdbgen import build_pattern
from puzzlemill.solvers.sliding.patterns.plans import Pattern, Plan
from puzzlemill.solvers.tables import cache
from puzzlemill.solvers.tables.files import Table

VERSION = 2
CELL_SLOTS = 32  # whole vectors, with room for every cell

# The words of a pattern's row.
BITS, ROW_BYTES, GOAL_KEY = range(3)
PATTERN_WORDS = 3
# The words of a view's row: its patterns, from and up to; then, in 32 bits for each cell, the cell
# that stands for it in the view's tables.
FIRST_PATTERN, END_PATTERN, IMAGE = range(3)
VIEW_WORDS = IMAGE + CELL_SLOTS // 2

Fetch = Callable[[str, cache.Build], Table]


class Heuristic(NamedTuple):
    """All that a kernel needs. The arrays are given by their addresses."""

    grid: Grid
    home: int
    longest: int  # more moves than any board needs
    view_count: int
    pattern_count: int
    views: int
    patterns: int
    low: int
    high: int
    blocks: int
    half_orders: int
    starts: int
    automaton: int


class Tables(NamedTuple):
    heuristic: Heuristic
    arrays: list[Array]  # held so that the memory behind those addresses is not freed


def load(plan: Plan, budget: Budget) -> Tables:
    """From the folder of tables. What is missing is built."""
    return _lay_out(plan, lambda name, build: cache.load(name, VERSION, build, budget))


@functools.cache
def build_in_memory(plan: Plan) -> Tables:
    """For tables so small that they are not worth a file."""

    def fetch(_name: str, build: cache.Build) -> Table:
        table = build(lambda _: None)
        for array in table.values():
            array.flags.writeable = False  # like a mapped one, so that kernels compile once
        return table

    return _lay_out(plan, fetch)


def first_views(tables: Tables, count: int) -> Heuristic:
    """A weaker heuristic that is quicker to look up. The caller keeps `tables`."""
    rows = tables.arrays[0][:count]
    return tables.heuristic._replace(view_count=len(rows), pattern_count=int(rows[-1, END_PATTERN]))


def is_built(plan: Plan) -> bool:
    names = {_pattern_name(pattern) for view in plan.views for pattern in view.patterns}
    return all(cache.exists(name, VERSION) for name in names)


def _pattern_name(pattern: Pattern) -> str:
    return f"pattern-{pattern.rows}x{pattern.cols}-{pattern.mask:x}-{pattern.blank}"


def _lay_out(plan: Plan, fetch: Fetch) -> Tables:
    rows, cols, home = plan.frame
    patterns = [pattern for view in plan.views for pattern in view.patterns]
    tiles, depth = max(pattern.tiles for pattern in patterns), plan.pruning_depth
    index = fetch(f"blocks-{rows}x{cols}-{tiles}", lambda _: build_index(rows, cols, tiles))
    pruning = fetch(
        f"pruning-{rows}x{cols}-{depth}", functools.partial(build_automaton, rows, cols, depth)
    )
    built = {
        pattern: fetch(_pattern_name(pattern), functools.partial(build_pattern, pattern, index))
        for pattern in dict.fromkeys(patterns)
    }
    bits = [built[pattern]["bits"] for pattern in patterns]
    arrays = [
        _view_rows(plan),
        np.array(list(map(_pattern_row, patterns, bits)), np.int64),
        *(index[name] for name in ("low", "high", "blocks")),
        half_orders(),
        *(pruning[name] for name in ("starts", "next")),
    ]
    addresses = [array.ctypes.data for array in arrays]
    grid, longest = Grid.of(rows, cols), rows * cols * (rows + cols)
    heuristic = Heuristic(grid, home, longest, len(plan.views), len(patterns), *addresses)
    return Tables(heuristic, arrays + bits)


def _pattern_row(pattern: Pattern, bits: Array) -> tuple[int, ...]:
    key = pattern.tiles << pattern.rows * pattern.cols | pattern.mask
    return bits.ctypes.data, bits.strides[0], key


def _view_rows(plan: Plan) -> Array:
    rows, first = np.zeros((len(plan.views), VIEW_WORDS), np.int64), 0
    for row, view in zip(rows, plan.views, strict=True):
        row[[FIRST_PATTERN, END_PATTERN]] = first, first + len(view.patterns)
        row[IMAGE:].view(np.int32)[: len(view.image)] = view.image
        first += len(view.patterns)
    return rows
