"""The boards of one variant: a first look at each, then its long search."""

import time
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import NONE, Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import END, START, Outcome, Part, Search
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding.anytime import schedule
from puzzlemill.solvers.sliding.symmetry import MOVES, Frame, spelt
from puzzlemill.solvers.sliding.variants import attempts, catalog, lookup, table
from puzzlemill.solvers.sliding.variants.heuristic import MOST_CELLS
from puzzlemill.solvers.sliding.variants.ida import VariantProver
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


class VariantSearcher(provers.IdaSearcher):
    """Every process builds the tables that it needs, so they all have the same tier."""

    def __init__(self, variant: Variant, letters: bytes, board: Array) -> None:
        self._variant, self._letters, self._board = variant, letters, board
        self._frame = Frame(variant.rows, variant.cols, 0)

    def parts(self, search: Search) -> list[Part]:
        return [] if search.is_finished else schedule.parts(search, self._frame)

    def work(self, search: Search, part: Part, budget: Budget, seconds: float) -> Outcome:
        if part.attempt:
            solution, spent = self._attempt(search, part.attempt, budget)
            return Outcome(
                part, END, spent, 0, attempts.length_of(self._variant, solution), solution
            )
        prover = self.prover(search, budget)
        reached, nodes, spent = provers.work(prover, part, budget, seconds)
        catalog.charge(self._variant, spent)
        if (steps := prover.solution()) is None:
            return Outcome(part, reached, spent, nodes, NONE)
        return Outcome(part, reached, spent, nodes, part.bound, spelt(steps, self._letters))

    def table_tier(self) -> int:
        return 0

    def first_solution(self, budget: Budget) -> str:
        return self._for_user(attempts.first_solution(self._variant, self._board, budget))

    def _attempt(self, search: Search, number: int, budget: Budget) -> tuple[str, float]:
        best = search.solution or self.first_solution(budget)
        best = best.translate(str.maketrans(self._letters.decode(), MOVES))
        way = (
            schedule.seconds_for_attempt(search, self._frame),
            schedule.is_backward(number, self._frame),
        )
        best, spent = attempts.shorten(self._variant, self._board, best, *way, budget)
        return self._for_user(best), spent

    def _for_user(self, solution: str) -> str:
        return solution.translate(str.maketrans(MOVES, self._letters.decode()))

    def prover(self, search: Search, budget: Budget) -> VariantProver:
        return VariantProver(self._variant, self._board, catalog.tables_for(self._variant, budget))
