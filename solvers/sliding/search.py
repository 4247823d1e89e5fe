"""Boards too large for a complete table."""

from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.sliding.cost import PATTERN_CELLS
from puzzlemill.solvers.sliding.solvability import solvable

RESCUE_SECONDS = 0.1


def solve(boards: Array, goal: Array, budget: Budget, insist: bool = False) -> Answers:
    """With `insist`, and no time limit, every answer is proven."""
    can = solvable(boards, goal)
    hopeless, places = np.flatnonzero(~can), np.flatnonzero(can)
    parts = [(hopeless, Answers.all(Status.UNSOLVABLE, len(hopeless)))] if len(hopeless) else []
    if len(places) and goal.size <= PATTERN_CELLS and budget.time_limit:
        parts.append((places, _by_patterns(boards[places], goal, budget)))
    elif len(places):
        parts.append((places, _one_by_one(boards[places], goal, budget, insist)))
    return Answers.gather(len(boards), parts)


def _by_patterns(boards: Array, goal: Array, budget: Budget) -> Answers:
    """A board whose proof ran out of time still gets a solution."""
    from puzzlemill.solvers.sliding.patterns import solve as patterns

    answers = patterns.solve(boards.astype(np.uint8), goal, budget)
    late = np.flatnonzero(answers.status == Status.UNDECIDED)
    if not len(late):
        return answers
    from puzzlemill.solvers.sliding.anytime import solve as anytime

    rescued, seconds = [Answer(Status.PENDING)] * len(late), min(budget.time_limit, RESCUE_SECONDS)
    with suppress(Interrupted):
        for at, row in enumerate(late):
            bound = int(answers.lower_bound[row])
            rescued[at] = anytime.solve(boards[row], goal, budget, seconds, bound)
    return Answers.gather(
        len(boards), [(np.arange(len(boards)), answers), (late, Answers.of(rescued))]
    )


def _one_by_one(boards: Array, goal: Array, budget: Budget, insist: bool) -> Answers:
    from puzzlemill.solvers.sliding.anytime import solve as anytime

    answers = []
    with suppress(Interrupted):
        for board in boards:
            answers.append(anytime.solve(board, goal, budget, budget.time_limit, insist=insist))
            if budget.turn_is_over:
                break
    return Answers.gather(len(boards), [(np.arange(len(answers)), Answers.of(answers))])
