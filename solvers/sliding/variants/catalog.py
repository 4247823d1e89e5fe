"""Which tables a variant is searched on, and when they are built.

A process first searches without tables, then on small ones. It builds the next set once it has
searched for long enough to repay that.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from types import ModuleType

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding.variants import additive, coarse, table
from puzzlemill.solvers.sliding.variants.heuristic import MOST_CELLS, Tables
from puzzlemill.solvers.sliding.variants.variant import MOST_ENTRIES, Variant

STARTER_SECONDS, FULL_SECONDS = 0.05, 2.0  # of search, before each set is built
QUICK_ENTRIES = 1 << 20  # a complete table of this size is built without any search
MOST_SEARCHED = 200  # more boards than this at once repay their complete table

_seconds_searched: defaultdict[int, float] = defaultdict(float)  # by the variant's hash


def charge(variant: Variant, seconds: float) -> None:
    _seconds_searched[hash(variant)] += seconds


def looks_up(variant: Variant, count: int) -> bool:
    """Whether so many boards are to be answered from a complete table."""
    if not variant.has_table:
        return False
    size = variant.table_size
    is_repaid = _seconds_searched[hash(variant)] > min(size * table.SECONDS_AN_ENTRY, FULL_SECONDS)
    return size <= QUICK_ENTRIES or count > MOST_SEARCHED or is_repaid or table.exists(variant)


def tables_for(variant: Variant, budget: Budget) -> Tables | None:
    """Those that IDA* should use now. None if it is to search without tables."""
    if variant.cells > MOST_CELLS:
        return None
    sort, seconds = _sort_of(variant), _seconds_searched[hash(variant)]
    is_full = not variant.has_table and (seconds > FULL_SECONDS or sort.is_built(variant, True))
    if is_full or seconds > STARTER_SECONDS or sort.is_built(variant, False):
        tables: Tables = sort.load(variant, is_full, budget)
        return tables
    return None


def build(variant: Variant, budget: Budget, small: bool, on_cost: Callable[[str], object]) -> None:
    """`on_cost` is first told what that takes, in words, unless it is only a moment."""
    if variant.cells > MOST_CELLS and not variant.has_table:
        raise ValueError(
            f"these rules have no tables above {MOST_CELLS} cells, unless the tiles have at most "
            f"{MOST_ENTRIES:,} arrangements"
        )
    sort = _sort_of(variant)
    size = variant.table_size if variant.has_table else sort.size_of(variant, not small)
    if size > 1e7:
        megabytes = 10 * math.ceil(size / 1e7)
        seconds = 5 * math.ceil(size * table.SECONDS_AN_ENTRY / 5)
        on_cost(f"about {megabytes:,} MB of disk and {seconds} s of CPU time")
    if variant.has_table:
        table.keep(variant, budget)
    else:
        sort.load(variant, not small, budget)


def _sort_of(variant: Variant) -> ModuleType:
    return coarse if variant.is_multi else additive
