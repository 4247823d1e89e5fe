"""Building the tables for a size and goal ahead of need."""

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.goals import is_ordinary
from puzzlemill.solvers.sliding.metrics import SINGLE
from puzzlemill.solvers.sliding.patterns.plans import MOST_CELLS
from puzzlemill.solvers.sliding.symmetry import Orientation, orientation_of
from puzzlemill.solvers.sliding.variants.variant import Variant, mapping_for, sample_board


def build(
    rows: int, cols: int, goal_label: str, budget: Budget, small: bool = False, metric: str = SINGLE
) -> None:
    """Raises ValueError, with the reason, for a size that has no tables."""
    if variant := _variant(rows, cols, goal_label, metric):
        from puzzlemill.solvers.sliding.variants import catalog as variants

        return variants.build(variant, budget, small)
    orientation = _orientation(rows, cols, goal_label)
    if rows * cols <= complete.MAX_CELLS:
        table.load(orientation, budget)
    else:
        from puzzlemill.solvers.sliding.patterns import catalog

        catalog.build(orientation.frame, catalog.SMALL if small else catalog.LARGE, budget)
    return None


def cost(rows: int, cols: int, goal_label: str, small: bool, metric: str = SINGLE) -> str | None:
    """What `build` takes, in words. None for tables that are built in seconds."""
    if variant := _variant(rows, cols, goal_label, metric):
        from puzzlemill.solvers.sliding.variants import catalog as variants

        return variants.cost(variant, small)
    frame = _orientation(rows, cols, goal_label).frame
    if rows * cols <= complete.MAX_CELLS:
        return None
    from puzzlemill.solvers.sliding.patterns import catalog

    words = catalog.cost(frame, catalog.SMALL if small else catalog.LARGE)
    quick = catalog.cost(frame, catalog.SMALL)
    return words if words == quick else f"{words}; with --small, {quick}"


def _variant(rows: int, cols: int, goal_label: str, metric: str) -> Variant | None:
    """None for the ordinary rules."""
    if min(rows, cols) < 2:
        raise ValueError(f"{rows}x{cols} has no tables: a single row or column needs none")
    if metric == SINGLE and is_ordinary(goal_label):
        return None
    [goal] = goals_of([goal_label], rows, cols)
    return mapping_for(goal, sample_board(goal), metric != SINGLE).variant


def _orientation(rows: int, cols: int, goal_label: str) -> Orientation:
    if rows * cols > MOST_CELLS:
        raise ValueError(
            f"{rows}x{cols} has no tables: boards above {MOST_CELLS} cells are solved without"
        )
    return orientation_of(goals_of([goal_label], rows, cols)[0])
