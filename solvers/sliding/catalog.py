"""Building the tables for a size and goal ahead of need."""

from collections.abc import Callable

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.goals import is_ordinary
from puzzlemill.solvers.sliding.metrics import SINGLE
from puzzlemill.solvers.sliding.patterns.plans import MOST_CELLS
from puzzlemill.solvers.sliding.symmetry import orientation_of
from puzzlemill.solvers.sliding.variants.variant import mapping_for, sample_board


def build(
    rows: int,
    cols: int,
    goal_label: str,
    budget: Budget,
    small: bool = False,
    metric: str = SINGLE,
    on_cost: Callable[[str], object] = lambda _: None,
) -> None:
    """`on_cost` is first told what the build takes, in words, unless that is only seconds.

    Raises ValueError, with the reason, for a size that has no tables.
    """
    if min(rows, cols) < 2:
        raise ValueError(f"{rows}x{cols} has no tables: a single row or column needs none")
    is_variant = metric != SINGLE or not is_ordinary(goal_label)
    if rows * cols > MOST_CELLS and not is_variant:
        raise ValueError(
            f"{rows}x{cols} has no tables: boards above {MOST_CELLS} cells are solved without"
        )
    [goal] = goals_of([goal_label], rows, cols)
    if is_variant:
        from puzzlemill.solvers.sliding.variants import catalog as variants

        variant = mapping_for(goal, sample_board(goal), metric != SINGLE).variant
        variants.build(variant, budget, small, on_cost)
    elif rows * cols <= complete.MAX_CELLS:
        table.load(orientation_of(goal), budget)
    else:
        from puzzlemill.solvers.sliding.patterns import catalog

        frame, tier = orientation_of(goal).frame, catalog.SMALL if small else catalog.LARGE
        cost, quick = catalog.cost(frame, tier), catalog.cost(frame, catalog.SMALL)
        on_cost(cost if cost == quick else f"{cost}; with --small, {quick}")
        catalog.build(frame, tier, budget)
