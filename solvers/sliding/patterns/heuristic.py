"""A plan's tables, loaded and laid out for the kernels."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kernels import read_only
from puzzlemill.solvers.sliding.patterns.automaton import build_automaton
from puzzlemill.solvers.sliding.patterns.indexing import Grid, build_index
from puzzlemill.solvers.sliding.patterns.orders import half_orders
from puzzlemill.solvers.sliding.patterns.pdbgen import build_pattern
from puzzlemill.solvers.sliding.patterns.plans import Pattern, Plan, View
from puzzlemill.solvers.tables import cache
from puzzlemill.solvers.tables.files import Table

VERSION = 2
CELL_SLOTS = 32  # whole vectors, with room for every cell

# The words of a pattern's row.
BITS, ROW_BYTES, GOAL_KEY = range(3)
PATTERN_WORDS = 3
# The words of a view's row: its patterns, from and up to; then 32 bits for each cell, which hold
# the cell that stands for it in each pattern's table, the first pattern's lowest.
FIRST_PATTERN, END_PATTERN, IMAGES = range(3)
CELL_BITS = 5
VIEW_WORDS = IMAGES + CELL_SLOTS // 2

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
    # These also keep the memory behind the addresses from being freed.
    arrays: list[Array]
    bits: dict[Pattern, Array]


def load(plan: Plan, budget: Budget) -> Tables:
    """From the folder of tables. What is missing is built."""
    return _lay_out(plan, lambda name, build: cache.load(name, VERSION, build, budget))


@functools.cache
def build_in_memory(plan: Plan) -> Tables:
    """For tables so small that they are not worth a file."""

    def fetch(_name: str, build: cache.Build) -> Table:
        # Read-only like a mapped one, so that kernels compile once.
        return {key: read_only(array) for key, array in build(lambda _: None).items()}

    return _lay_out(plan, fetch)


def is_built(plan: Plan) -> bool:
    names = map(_pattern_name, plan.patterns)
    return all(cache.exists(name, VERSION) for name in names)


def _pattern_name(pattern: Pattern) -> str:
    return f"pattern-{pattern.rows}x{pattern.cols}-{pattern.mask:x}-{pattern.blank}"


def _lay_out(plan: Plan, fetch: Fetch) -> Tables:
    rows, cols, home = plan.frame
    tiles, depth = max(pattern.tiles for pattern in plan.patterns), plan.pruning_depth
    index = fetch(f"blocks-{rows}x{cols}-{tiles}", lambda _: build_index(rows, cols, tiles))
    pruning = fetch(
        f"pruning-{rows}x{cols}-{depth}", functools.partial(build_automaton, rows, cols, depth)
    )
    bits = {
        one: fetch(_pattern_name(one), functools.partial(build_pattern, one, index))["bits"]
        for one in plan.patterns
    }
    shared = [
        *(index[name] for name in ("low", "high", "blocks")),
        half_orders(),
        *(pruning[name] for name in ("starts", "next")),
    ]
    grid, longest = Grid.of(rows, cols), rows * cols * (rows + cols)
    no_views = Heuristic(grid, home, longest, 0, 0, 0, 0, *(array.ctypes.data for array in shared))
    return with_views(Tables(no_views, shared, bits), plan.views)


def with_views(tables: Tables, views: Sequence[View]) -> Tables:
    """Other views on the same tables."""
    view_rows = np.zeros((len(views), VIEW_WORDS), np.int64)
    pattern_rows: list[tuple[int, int, int]] = []
    for row, view in zip(view_rows, views, strict=True):
        row[[FIRST_PATTERN, END_PATTERN]] = len(pattern_rows), len(pattern_rows) + len(view)
        for number, (pattern, image) in enumerate(view):
            row[IMAGES:].view(np.int32)[: len(image)] |= np.array(image) << CELL_BITS * number
            bits, key = tables.bits[pattern], pattern.tiles << len(image) | pattern.mask
            pattern_rows.append((bits.ctypes.data, bits.strides[0], key))
    own = view_rows, np.array(pattern_rows, np.int64)
    heuristic = tables.heuristic._replace(
        view_count=len(views),
        pattern_count=len(pattern_rows),
        views=own[0].ctypes.data,
        patterns=own[1].ctypes.data,
    )
    return Tables(heuristic, [*own, *tables.arrays], tables.bits)
