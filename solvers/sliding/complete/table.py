"""A complete table on disk."""

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.complete.layout import layout_of
from puzzlemill.solvers.sliding.symmetry import Orientation
from puzzlemill.solvers.tables import cache

VERSION = 1


def name_of(orientation: Orientation) -> str:
    rows, cols, home = orientation.frame
    return f"complete-{cols}x{rows}-blank{home}"


def exists(orientation: Orientation) -> bool:
    return cache.exists(name_of(orientation), VERSION)


def load(orientation: Orientation, budget: Budget) -> Array:
    def build(progress: cache.Progress) -> dict[str, Array]:
        from puzzlemill.solvers.sliding.complete import building

        return {"entries": building.build(layout_of(orientation), orientation.frame.home, progress)}

    return cache.load(name_of(orientation), VERSION, build, budget)["entries"]
