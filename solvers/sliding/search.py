"""Boards too large for a complete table, from their first look to an answer or a hand-back."""

import time
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import Search
from puzzlemill.solvers.sliding.patterns import catalog
from puzzlemill.solvers.sliding.patterns import solve as patterns
from puzzlemill.solvers.sliding.patterns.plans import SMALL_CELLS
from puzzlemill.solvers.sliding.provers import FARTHEST, GLANCE, SECOND_LOOK, carry_on, too_far
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import orientation_of


def solve(boards: Array, goal: Array, budget: Budget, insist: bool = False) -> Answers:
    """With `insist`, and no time limit, every answer is proven."""
    can = solvable(boards, goal)
    hopeless, places = np.flatnonzero(~can), np.flatnonzero(can)
    parts = [(hopeless, Answers.all(Status.UNSOLVABLE, len(hopeless)))] if len(hopeless) else []
    singles: dict[int, Answer] = {}
    if len(places) and goal.size <= SMALL_CELLS and budget.time_limit:
        answers, unfinished = patterns.solve(boards[places], goal, budget)
        parts.append((places, answers))
        for at, search in unfinished.items():
            row = int(places[at])
            singles[row] = _carry_on(boards[row], goal, search._replace(insists=insist), budget)
    else:
        with suppress(Interrupted):
            for row in places.tolist():
                singles[row] = _solve_one(boards[row], goal, budget, insist)
                if budget.turn_is_over:
                    break
    if singles:
        parts.append((np.array(list(singles)), Answers.of(list(singles.values()))))
    return Answers.gather(len(boards), parts)


def _solve_one(board: Array, goal: Array, budget: Budget, insist: bool) -> Answer:
    from puzzlemill.solvers.sliding.anytime import attempts, ida

    orientation = orientation_of(goal)
    prover = ida.ManhattanProver(orientation.frame, orientation.enter(board, goal))
    if (bound := prover.estimate) > FARTHEST and not insist:
        return too_far(bound)
    prover.deepen(0)  # compiles, before the clock runs
    start = time.monotonic()
    moves = prover.deepen(GLANCE + (SECOND_LOOK if budget.time_limit else 0))
    spent = time.monotonic() - start
    budget.raise_if_cancelled()
    if moves is not None:
        solution = orientation.spell(moves)
        return Answer(Status.SOLVED, len(moves), len(moves), solution, "", spent, prover.nodes)
    solution = attempts.first_solution(board, goal, budget)
    search = Search(
        prover.bound,
        budget.time_limit,
        len(solution),
        solution,
        prover.nodes,
        spent,
        spent,
        tuple(prover.iterations),
        table_tier=catalog.tier(orientation.frame),
        insists=insist,
        advice=catalog.advice(*goal.shape),
    )
    return _carry_on(board, goal, search, budget) if budget.time_limit else search.result()


def _carry_on(board: Array, goal: Array, search: Search, budget: Budget) -> Answer:
    from puzzlemill.solvers.sliding.searcher import BoardSearcher

    return carry_on(BoardSearcher(board, goal), search, budget)
