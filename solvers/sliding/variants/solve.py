"""The boards of one variant, from their first look to an answer or a hand-back."""

import time
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import START, Search
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding.symmetry import spelt
from puzzlemill.solvers.sliding.variants import attempts, catalog, lookup, table
from puzzlemill.solvers.sliding.variants.heuristic import MOST_CELLS
from puzzlemill.solvers.sliding.variants.ida import VariantProver
from puzzlemill.solvers.sliding.variants.searcher import VariantSearcher
from puzzlemill.solvers.sliding.variants.variant import Variant, are_goals, solvable


def solve(
    variant: Variant, letters: bytes, boards: Array, budget: Budget, insist: bool = False
) -> Answers:
    """For flat boards of classes. With `insist`, and no time limit, every answer is proven."""
    can = solvable(variant, boards)
    hopeless, rows = np.flatnonzero(~can), np.flatnonzero(can)
    parts = [(hopeless, Answers.all(Status.UNSOLVABLE, len(hopeless)))] if len(hopeless) else []
    singles: list[Answer] = []
    with suppress(Interrupted):
        while len(left := rows[len(singles) :]) and not (singles and budget.turn_is_over):
            if catalog.looks_up(variant, len(left)):
                parts.append(
                    (left, lookup.solve(table.load(variant, budget), boards[left], letters))
                )
                break
            if answer := _solve_one(variant, letters, boards[left[0]], budget, insist):
                singles.append(answer)
    if singles:
        parts.append((rows[: len(singles)], Answers.of(singles)))
    return Answers.gather(len(boards), parts)


def _solve_one(
    variant: Variant, letters: bytes, board: Array, budget: Budget, insist: bool
) -> Answer | None:
    """None if it is to begin again, since the search has repaid better tables."""
    if are_goals(variant, board):
        return Answer(Status.SOLVED, 0, 0)
    tables = catalog.tables_for(variant, budget)
    prover, spent = VariantProver(variant, board, tables), 0.0
    prover.deepen(0)  # compiles, before the clock runs
    while True:
        budget.raise_if_cancelled()
        start = time.monotonic()
        steps = prover.deepen(provers.GLANCE + (provers.SECOND_LOOK if budget.time_limit else 0))
        catalog.charge(variant, seconds := time.monotonic() - start)
        spent += seconds
        if steps is not None:
            solution, bound = spelt(steps, letters), prover.bound
            return Answer(Status.SOLVED, bound, bound, solution, "", spent, prover.nodes)
        if not variant.has_table:
            break
        if catalog.looks_up(variant, 1) or (not tables and catalog.tables_for(variant, budget)):
            return None
    path, nodes = prover.position()
    search = Search(
        prover.bound,
        budget.time_limit,
        nodes=prover.nodes,
        seconds=spent,
        proof_seconds=spent,
        iterations=tuple(prover.iterations),
        step=variant.step,
        wants_first=variant.cells <= MOST_CELLS and budget.time_limit > 0,
        insists=insist,
        done=((START, path),) if path else (),
        done_nodes=nodes,
    )
    searcher = VariantSearcher(variant, letters, board)
    if not search.wants_first:
        if not insist and attempts.distance_of(variant, board) > provers.FARTHEST:
            return provers.too_far(prover.bound)
        solution = searcher.first_solution(budget)
        search = search._replace(answer=attempts.length_of(variant, solution), solution=solution)
    return provers.carry_on(searcher, search, budget) if budget.time_limit else search.result()
