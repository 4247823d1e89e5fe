"""Ordinary boards too large for a complete table: a first look at each, then its long search.

`solvers/search.py` says how a long search is driven.
"""

import time
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import NONE, Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.search import END, Outcome, Part, Search, Searcher
from puzzlemill.solvers.sliding import provers
from puzzlemill.solvers.sliding.anytime import attempts, ida, schedule
from puzzlemill.solvers.sliding.arrays import boards_of, goals_of
from puzzlemill.solvers.sliding.goals import is_ordinary
from puzzlemill.solvers.sliding.kind import GOAL, METRIC
from puzzlemill.solvers.sliding.metrics import MULTI
from puzzlemill.solvers.sliding.patterns import catalog, heuristic, selection
from puzzlemill.solvers.sliding.patterns import solve as patterns
from puzzlemill.solvers.sliding.patterns.heuristic import Tables
from puzzlemill.solvers.sliding.patterns.ida import TableProver
from puzzlemill.solvers.sliding.patterns.plans import SMALL_CELLS, tiling_plan
from puzzlemill.solvers.sliding.solvability import solvable
from puzzlemill.solvers.sliding.symmetry import OPPOSITE, Frame, orientation_of
from puzzlemill.solvers.sliding.variants.variant import groups_in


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
            searcher = BoardSearcher(boards[row], goal)
            singles[row] = provers.carry_on(searcher, search._replace(insists=insist), budget)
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
    orientation = orientation_of(goal)
    prover = ida.ManhattanProver(orientation.frame, orientation.enter(board, goal))
    if (bound := prover.estimate) > provers.FARTHEST and not insist:
        return provers.too_far(bound)
    prover.deepen(0)  # compiles, before the clock runs
    start = time.monotonic()
    moves = prover.deepen(provers.GLANCE + (provers.SECOND_LOOK if budget.time_limit else 0))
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
    searcher = BoardSearcher(board, goal)
    return provers.carry_on(searcher, search, budget) if budget.time_limit else search.result()


def searcher_of(puzzle: Puzzle) -> Searcher:
    if not is_ordinary(GOAL.of(puzzle.rules)) or METRIC.of(puzzle.rules) == MULTI:
        from puzzlemill.solvers.sliding.variants.solve import VariantSearcher

        [group] = groups_in(Puzzles.of([puzzle]), np.arange(1), puzzle.rows, puzzle.cols)
        return VariantSearcher(group.variant, group.letters, group.boards[0])
    [board] = boards_of(Texts.of([puzzle.text]), puzzle.rows, puzzle.cols)
    [goal] = goals_of([GOAL.of(puzzle.rules)], puzzle.rows, puzzle.cols)
    return BoardSearcher(board, goal)


class BoardSearcher(provers.IdaSearcher):
    def __init__(self, board: Array, goal: Array) -> None:
        self._board, self._goal = board, goal
        self._frame = orientation_of(goal).frame
        # Large tables are dozens of files, too many to look for at every turn.
        self._large_tables: dict[Frame, Tables] = {}

    def parts(self, search: Search) -> list[Part]:
        return [] if search.is_finished else schedule.parts(search, self._frame)

    def work(self, search: Search, part: Part, budget: Budget, seconds: float) -> Outcome:
        tier = self.table_tier()
        if part.attempt:
            solution, spent, state = self._attempt(search, part.attempt, budget)
            return Outcome(part, END, spent, 0, len(solution), solution, tier, state=state)
        # Load and compile before the clock runs.
        if tier == catalog.LARGE:
            for backward in False, True:
                self.prover(search._replace(bound=0, backward=backward), budget)
        else:
            self.prover(search, budget)
        start = time.monotonic()
        if tier == catalog.LARGE and not search.done:
            search = search._replace(backward=self._is_easier_backward(search.bound, budget))
        prover = self.prover(search, budget)
        reached, nodes, _ = provers.work(prover, part, budget, seconds)
        catalog.charge(self._frame, spent := time.monotonic() - start)
        if (moves := prover.solution()) is None:
            solution = ""
        elif search.backward:
            solution = orientation_of(self._board).spell(np.uint8(OPPOSITE) - moves[::-1])
        else:
            solution = orientation_of(self._goal).spell(moves)
        answer = NONE if moves is None else len(solution)
        return Outcome(part, reached, spent, nodes, answer, solution, tier, search.backward)

    def table_tier(self) -> int:
        tier = self._tier(self._frame)
        if tier == catalog.LARGE and self._tier(orientation_of(self._board).frame) < tier:
            return catalog.SMALL  # their build is under way
        return tier

    def _attempt(self, search: Search, number: int, budget: Budget) -> attempts.Turn:
        best = search.solution or attempts.first_solution(self._board, self._goal, budget)
        seconds = schedule.seconds_for_attempt(search, self._frame)
        backward = schedule.is_backward(number, self._frame)
        state = search.pause_of(number).state
        return attempts.shorten(self._board, self._goal, best, seconds, backward, budget, state)

    def _problem(self, backward: bool) -> tuple[Frame, Array]:
        start, goal = (self._goal, self._board) if backward else (self._board, self._goal)
        orientation = orientation_of(goal)
        return orientation.frame, orientation.enter(start, goal)

    def _tier(self, frame: Frame) -> int:
        return catalog.LARGE if frame in self._large_tables else catalog.tier(frame)

    def _selector(self, backward: bool, budget: Budget) -> tuple[selection.Selector, Tables]:
        frame, homes = self._problem(backward)
        if frame not in self._large_tables:
            self._large_tables[frame] = heuristic.load(tiling_plan(frame), budget)
        selector = selection.selector_for(frame, homes.astype(np.uint8).tobytes())
        return selector, self._large_tables[frame]

    def _is_easier_backward(self, bound: int, budget: Budget) -> bool:
        """The way back from the goal is as long, but its tree can be many times smaller."""
        ways = (self._selector(way, budget) for way in (False, True))
        forward, backward = (selector.choose(tables, bound).reach for selector, tables in ways)
        return backward > forward

    def prover(self, search: Search, budget: Budget) -> provers.Prover:
        frame, homes = self._problem(search.backward)
        tier = self._tier(frame)
        if tier == catalog.LARGE:
            selector, tables = self._selector(search.backward, budget)
            return selector.prover(tables, search.bound)
        if tier == catalog.SMALL or frame.cells <= SMALL_CELLS:
            return TableProver(catalog.tables_for(frame, budget), homes)
        return ida.ManhattanProver(frame, homes)
