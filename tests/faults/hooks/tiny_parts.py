"""Boards that have a complete table, searched instead, in parts of a few hundred nodes."""

import math
import time

from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.search import Search
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding import search as searchers
from puzzlemill.solvers.sliding.anytime.ida import ManhattanProver
from puzzlemill.solvers.sliding.symmetry import orientation_of

BOARDS = ("0 7 2 1/4 3 6 5", "7 0 2 1/4 3 6 5", "4 7 2 1/0 3 6 5")  # the farthest of 2x4
NODES_A_SLICE = 1000


class TinySearcher(searchers.BoardSearcher):
    pause = 0.0  # after each turn, so that a search lasts without much CPU
    tier = 0
    skips = False  # a sabotage: parts are passed off as done, with none of their nodes searched

    def work(self, search, part, budget, seconds):
        outcome = super().work(search, part, budget, 0)
        time.sleep(self.pause)
        if self.skips and part.start and outcome.reached == part.end:
            outcome = outcome._replace(nodes=0)
        return outcome._replace(seconds=1.0)

    def split(self, search, outcome, pieces, budget):
        return super().split(search, outcome, pieces, budget)._replace(seconds=1.0)

    def table_tier(self):
        return self.tier

    def prover(self, search, budget):
        orientation = orientation_of(self._goal)
        return ManhattanProver(orientation.frame, orientation.enter(self._board, self._goal))

    def begin(self, limit=math.inf):
        bound = self.prover(None, None).estimate
        return Search(bound, limit, wants_first=True, insists=True, table_tier=self.tier)


def install(set_attribute=setattr):
    def solve(puzzles, budget):
        if puzzles[0].text not in BOARDS:
            return real_solve(puzzles, budget)
        begun = [searchers.searcher_of(puzzles[row]) for row in range(len(puzzles))]
        states = [searcher.begin(budget.time_limit).to_json() for searcher in begun]
        return Answers.of([Answer(Status.PENDING, search=state) for state in states])

    real_solve = kinds.solve
    set_attribute(kinds, "solve", solve)
    set_attribute(searchers, "BoardSearcher", TinySearcher)
    set_attribute(provers, "NODES_A_SLICE", NODES_A_SLICE)


def unsplit(board):
    """The finished search of one core that never cuts a range."""
    from puzzlemill.solvers.puzzles import Puzzle

    real = searchers.searcher_of(Puzzle("sliding", board, 2, 4))
    searcher = TinySearcher(real._board, real._goal)
    search = searcher.begin()
    while parts := searcher.parts(search):
        whole = super(TinySearcher, searcher).work(search, parts[0], Budget(), math.inf)
        search = search.fold(whole)
    return search
