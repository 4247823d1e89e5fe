"""Building the tables for a size and goal ahead of need."""

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.symmetry import orientation_of

MAX_TABLE_CELLS = 25


def build(rows: int, cols: int, goal_label: str, budget: Budget) -> None:
    """Raises ValueError, with the reason, for a size that has no tables."""
    if min(rows, cols) < 2:
        raise ValueError(f"{rows}x{cols} has no tables: a single row or column needs none")
    if rows * cols > MAX_TABLE_CELLS:
        raise ValueError(
            f"{rows}x{cols} has no tables: boards above {MAX_TABLE_CELLS} cells are solved without"
        )
    goal = goals_of([goal_label], rows, cols)[0]
    if rows * cols <= complete.MAX_CELLS:
        table.load(orientation_of(goal), budget)
    else:
        from puzzlemill.solvers.sliding.patterns import catalog

        catalog.build(orientation_of(goal).frame, budget)
