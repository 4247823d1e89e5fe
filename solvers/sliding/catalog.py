"""Building the tables for a size and goal ahead of need."""

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.sliding import complete
from puzzlemill.solvers.sliding.arrays import goals_of
from puzzlemill.solvers.sliding.complete import table
from puzzlemill.solvers.sliding.patterns.plans import MOST_CELLS
from puzzlemill.solvers.sliding.symmetry import Orientation, orientation_of


def build(rows: int, cols: int, goal_label: str, budget: Budget, small: bool = False) -> None:
    """Raises ValueError, with the reason, for a size that has no tables."""
    orientation = _orientation(rows, cols, goal_label)
    if rows * cols <= complete.MAX_CELLS:
        table.load(orientation, budget)
    else:
        from puzzlemill.solvers.sliding.patterns import catalog

        catalog.build(orientation.frame, catalog.SMALL if small else catalog.LARGE, budget)


def cost(rows: int, cols: int, goal_label: str, small: bool) -> str | None:
    """What `build` takes, in words. None for a complete table, which is built in seconds."""
    frame = _orientation(rows, cols, goal_label).frame
    if rows * cols <= complete.MAX_CELLS:
        return None
    from puzzlemill.solvers.sliding.patterns import catalog

    words = catalog.cost(frame, catalog.SMALL if small else catalog.LARGE)
    quick = catalog.cost(frame, catalog.SMALL)
    return words if words == quick else f"{words}; with --small, {quick}"


def _orientation(rows: int, cols: int, goal_label: str) -> Orientation:
    if min(rows, cols) < 2:
        raise ValueError(f"{rows}x{cols} has no tables: a single row or column needs none")
    if rows * cols > MOST_CELLS:
        raise ValueError(
            f"{rows}x{cols} has no tables: boards above {MOST_CELLS} cells are solved without"
        )
    return orientation_of(goals_of([goal_label], rows, cols)[0])
