"""Sparing a few boards the wait for the largest complete tables.

The search finds the same solution as the table would: the first of the shortest.
"""

import time
from collections import Counter

from puzzlemill.solvers.answers import Answer, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.complete import MAX_CELLS, table
from puzzlemill.solvers.sliding.symmetry import Orientation

MOST_BOARDS = 200
STRETCH = 100_000  # of the prover's work
MOST_STRETCHES = 1000  # in one process, before it builds the table: a few seconds

_stretches: Counter[str] = Counter()


def is_worthwhile(orientation: Orientation, count: int) -> bool:
    return (
        orientation.frame.cells == MAX_CELLS
        and count <= MOST_BOARDS
        and not table.exists(orientation)
    )


def search(
    boards: Array, goals: Array, orientation: Orientation, budget: Budget
) -> list[Answer] | None:
    """For boards and a goal each. None once the table has become the cheaper way."""
    from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver
    from puzzlemill.solvers.sliding.solvability import solvable

    name, answers = table.name_of(orientation), []
    for board, goal in zip(boards, goals, strict=True):
        if not solvable(board[None], goal)[0]:
            answers.append(Answer(Status.UNSOLVABLE))
            continue
        prover = ManhattanProver(orientation.frame, orientation.enter(board, goal))
        prover.deepen(0)  # compiles, before the clock runs
        start, moves = time.monotonic(), None
        while moves is None:
            if _stretches[name] >= MOST_STRETCHES:
                return None
            _stretches[name] += 1
            budget.raise_if_cancelled()
            moves = prover.deepen(STRETCH)
        solution, spent = orientation.spell(moves), time.monotonic() - start
        answers.append(
            Answer(Status.SOLVED, len(moves), len(moves), solution, "", spent, prover.nodes)
        )
    return answers
