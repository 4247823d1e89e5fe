"""The long search of one solvable board of a variant."""

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import END, Outcome, Part, Search
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding.anytime import schedule
from puzzlemill.solvers.sliding.symmetry import MOVES, Frame, spelt
from puzzlemill.solvers.sliding.variants import attempts, catalog
from puzzlemill.solvers.sliding.variants.ida import VariantProver
from puzzlemill.solvers.sliding.variants.variant import Variant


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
