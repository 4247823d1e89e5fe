"""Boards of up to 12 cells, in at least two rows and columns."""

from puzzlemill.solvers.answers import Answers
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.sliding.arrays import boards_of
from puzzlemill.solvers.sliding.complete import few, sparing, table
from puzzlemill.solvers.sliding.symmetry import orientation_of

FEW = 64


def solve(texts: Texts, goals: Array, goal_of: Array, budget: Budget) -> Answers:
    """`goal_of` gives each board's goal. Those it names all have their blank in one cell."""
    orientation = orientation_of(goals[goal_of[0]])
    if sparing.is_worthwhile(orientation, len(texts)):
        boards = boards_of(texts, *goals.shape[1:])
        if searched := sparing.search(boards, goals[goal_of], orientation, budget):
            return Answers.of(searched)
    entries = table.load(orientation, budget)
    if len(texts) <= FEW:
        pairs = zip(boards_of(texts, *goals.shape[1:]), goals[goal_of], strict=True)
        return Answers.of([few.solve(board, goal, orientation, entries) for board, goal in pairs])
    from puzzlemill.solvers.sliding.complete import lookup

    return lookup.solve(texts, goals.reshape(len(goals), -1), goal_of, orientation, entries)
