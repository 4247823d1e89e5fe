"""One move of a board that is packed four bits a cell, and its effect on the index."""

from puzzlemill.solvers.sliding.bare import step
from puzzlemill.solvers.sliding.complete.layout import LABELS, Layout
from puzzlemill.solvers.sliding.symmetry import DOWN, UP


@step
def label_at(packed: int, cell: int) -> int:
    return packed >> 4 * cell & 15


@step
def index_change(layout: Layout, packed: int, blank: int, move: int) -> int:
    """A tile that moves up or down passes the one or two tiles between. This has no branch."""
    target = blank + layout.shift[move & 3]
    mover, first = label_at(packed, target) * LABELS, min(blank, target)
    change = layout.passing[mover + label_at(packed, first + 1)]
    change += layout.passing[mover + label_at(packed, first + 2)] * (layout.cols - 2)
    return int(target - blank + change * (int(move == UP) - int(move == DOWN)))
