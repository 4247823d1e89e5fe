"""One puzzle's long search, as small values that many workers can share and a database can keep.

The search is IDA*. An *iteration* looks for a solution of exactly `bound` moves, in a tree whose
nodes are sorted by their paths: strings of digits, compared as strings. A `Part` is a range of
those paths, or else an *attempt* at a shorter solution. A `Search` is the whole state. It records
which ranges are done, and its parts are derived from the gaps between them. So a part that is lost
is simply offered again, and the bound rises only when one range, from START to END, is done.

A solver whose budget `hands_back` puts an unfinished search in the `search` column of its answers,
as JSON. The row is pending if the search has time left. Otherwise the row has its answer, and the
search serves a retry, after `extended`. Whoever holds a search drives it like this:

    searcher = KINDS[puzzle.kind].searcher(puzzle)
    while parts := searcher.parts(search):          # any number may be worked at once
        outcome = searcher.work(search, parts[0], budget, search.turn_seconds(slots))
        if slots > 1:
            outcome = searcher.split(search, outcome, pieces, budget)
        search = search.fold(outcome)               # one at a time, into the newest state
    return search.result()

Rules for working parts side by side:

- A part keeps its value until its own outcome is folded, so it can serve as a key.
- Give out parts in the order of `parts`, and split what is left of one after each turn while the
  search is shared. Otherwise cores run far past the solution in the last iteration.
- A part may leave `parts` while it is worked. Fold its outcome all the same, unless the search
  `is_finished`. The search is over when it is finished, or no part is offered or being worked.
- A process whose `table_tier()` is below the search's is far slower than those that have the
  tables. It should leave the search to them.

Searchers need not have the same tables, nor prune alike. Each rule that prunes spares the first
optimal solution in the order of paths, so whoever works its range finds it.
"""

from __future__ import annotations

import json
import math
from abc import ABC, abstractmethod
from itertools import pairwise
from typing import NamedTuple

from puzzlemill.solvers.answers import NONE, Answer, Status
from puzzlemill.solvers.budget import Budget

START, END = "", "~"  # before and after every path
LEAST_GROWTH, MOST_GROWTH = 3, 20  # of the nodes, from one iteration to the next
MOST_ITERATIONS = 100  # that an estimate looks ahead, so that it stays a finite number
SHORTEST_TURN, LONGEST_TURN = 0.01, 3.0  # seconds
LONE_TURN, SHARED_TURN = 0.2, 0.04  # of the search so far: what all slots spend in one turn


class Part(NamedTuple):
    """The paths from `start` up to, and not including, `end`. Or an attempt, numbered from 1."""

    bound: int = 0
    start: str = START
    end: str = END
    attempt: int = 0
    turn: int = 0  # how often that attempt has paused


class Outcome(NamedTuple):
    """What came of working a part for one turn."""

    part: Part
    reached: str  # all before it is done. It is the path of a range's solution, if one was found.
    seconds: float
    nodes: int = 0  # from the part's start up to `reached`
    answer: int = NONE
    solution: str = ""
    table_tier: int = 0
    backward: bool = False
    cuts: tuple[str, ...] = ()  # paths at which to divide what is left
    state: str = ""  # of an attempt that has paused, and is to go on


class Pause(NamedTuple):
    """An attempt between two of its turns."""

    number: int
    turns: int = 0
    seconds: float = 0.0
    state: str = ""  # only its searcher looks inside


class Attempt(NamedTuple):
    """A finished attempt at a shorter solution."""

    number: int
    seconds: float
    answer: int  # the search's, once the attempt was folded


class Search(NamedTuple):
    bound: int  # proven: no solution is shorter
    limit: float  # of `seconds`
    answer: int = NONE  # the length of the best solution so far
    solution: str = ""
    nodes: int = 0
    seconds: float = 0.0  # summed over all cores
    proof_seconds: float = 0.0  # those spent on ranges
    iterations: tuple[int, ...] = ()  # the nodes of finished ones, the latest last
    attempts: tuple[Attempt, ...] = ()
    table_tier: int = 0  # of the best tables that have served it; 0 for none
    is_retry: bool = False
    # Fixed when the search begins:
    step: int = 2  # from one bound to the next
    wants_first: bool = False  # only the first optimal solution in the order of paths will do
    insists: bool = False  # it goes on with a proof that seems out of reach
    advice: str = ""  # the message of an answer that was left unproven without tables
    # The iteration in hand:
    backward: bool = False  # paths lead from the goal to the start. The first outcome decides it.
    done: tuple[tuple[str, str], ...] = ()  # sorted ranges that do not touch
    done_nodes: int = 0
    cuts: tuple[str, ...] = ()
    found: str = END  # the first path known to be a solution; nothing after it matters
    # Attempts in hand:
    pauses: tuple[Pause, ...] = ()

    def to_json(self) -> str:
        limit = None if math.isinf(self.limit) else self.limit
        return json.dumps({**self._asdict(), "limit": limit}, separators=(",", ":"))

    @staticmethod
    def from_json(text: str) -> Search:
        search = Search(**json.loads(text))
        return search._replace(
            limit=math.inf if search.limit is None else search.limit,
            iterations=tuple(search.iterations),
            attempts=tuple(Attempt(*attempt) for attempt in search.attempts),
            done=tuple((start, end) for start, end in search.done),
            cuts=tuple(search.cuts),
            pauses=tuple(Pause(*pause) for pause in search.pauses),
        )

    @property
    def is_finished(self) -> bool:
        """Whether more time would change nothing."""
        return self.answer == self.bound and not (self.wants_first and self.ranges())

    @property
    def allowance(self) -> float:
        """The seconds that it may still spend."""
        return max(self.limit - self.seconds, 0.0)

    def extended(self, seconds: float) -> Search:
        return self._replace(limit=self.seconds + seconds, is_retry=True)

    def turn_seconds(self, slots: int) -> float:
        """How long to work a range, when so many slots share the search."""
        share = SHARED_TURN if slots > 1 else LONE_TURN
        seconds = min(share * self.seconds, self.allowance) / slots
        return min(max(seconds, SHORTEST_TURN), LONGEST_TURN)

    def ranges(self) -> list[Part]:
        """All that is left of the iteration, in order."""
        starts = {start for start, _ in self.done}
        edges = {START, self.found, *self.cuts, *starts, *(end for _, end in self.done)}
        return [
            Part(self.bound, start, end)
            for start, end in pairwise(sorted(edges))
            if start not in starts and end <= self.found
        ]

    def pause_of(self, attempt: int) -> Pause:
        """One of no turns, if that attempt has not paused."""
        return next((pause for pause in self.pauses if pause.number == attempt), Pause(attempt))

    def next_turn(self, attempt: int) -> Part:
        return Part(attempt=attempt, turn=self.pause_of(attempt).turns)

    def fold(self, outcome: Outcome) -> Search:
        """The state after the outcome. One that repeats any earlier work changes nothing."""
        part = outcome.part
        if self.is_finished or self._repeats(outcome):
            return self
        search = self._replace(
            nodes=self.nodes + outcome.nodes,
            seconds=self.seconds + outcome.seconds,
            table_tier=max(self.table_tier, outcome.table_tier),
        )
        is_first = not part.attempt and outcome.reached < self.found
        if outcome.answer != NONE and (is_first or not 0 <= self.answer <= outcome.answer):
            search = search._replace(answer=outcome.answer, solution=outcome.solution)
        if not part.attempt:
            return search._covered(outcome)._deepened()
        seconds = self.pause_of(part.attempt).seconds + outcome.seconds
        others = tuple(pause for pause in self.pauses if pause.number != part.attempt)
        if outcome.state:
            pause = Pause(part.attempt, part.turn + 1, seconds, outcome.state)
            return search._replace(pauses=(*others, pause))
        attempt = Attempt(part.attempt, seconds, search.answer)
        return search._replace(attempts=(*self.attempts, attempt), pauses=others)

    def seconds_left(self, optimum: float | None = None) -> float | None:
        """An estimate of the seconds to a proof, summed over cores. None while there is no basis.

        It supposes the best solution so far to be optimal, unless another `optimum` is given.
        """
        if self.is_finished:
            return 0.0
        if not self.iterations or not self.nodes:
            return None
        recent = [size + 1 for size in self.iterations[-3:]]
        growth = (recent[-1] / recent[0]) ** (1 / max(len(recent) - 1, 1))
        growth = min(max(growth, LEAST_GROWTH), MOST_GROWTH)
        size = max(recent[-1] * growth, 1.1 * self.done_nodes)
        count = ((self.answer if optimum is None else optimum) - self.bound) / self.step
        count = min(max(count, 1), MOST_ITERATIONS)
        nodes = size * (growth**count - 1) / (growth - 1) - self.done_nodes
        return float(nodes * self.proof_seconds / self.nodes)

    def result(self) -> Answer:
        """The answer as it stands."""
        status = Status.UNDECIDED if self.answer == NONE else Status.SOLVED
        message = "" if self.answer == self.bound or self.table_tier else self.advice
        return Answer(
            status, self.answer, self.bound, self.solution, message, self.seconds, self.nodes
        )

    def _repeats(self, outcome: Outcome) -> bool:
        """Whether it is work already done, or is for another bound or direction of search."""
        part = outcome.part
        if part.attempt:
            is_over = any(attempt.number == part.attempt for attempt in self.attempts)
            return is_over or part.turn != self.pause_of(part.attempt).turns
        overlaps = (start < outcome.reached and part.start < end for start, end in self.done)
        is_other_tree = bool(self.done) and outcome.backward != self.backward
        return part.bound != self.bound or is_other_tree or any(overlaps)

    def _covered(self, outcome: Outcome) -> Search:
        done: list[tuple[str, str]] = []
        for start, end in sorted([*self.done, (outcome.part.start, outcome.reached)]):
            if done and done[-1][1] == start:
                done[-1] = done[-1][0], end
            elif start < end:
                done.append((start, end))
        cuts = sorted({*self.cuts, *outcome.cuts}, reverse=True)
        outside = []
        for start, end in done:
            while cuts and cuts[-1] <= end:
                outside += [cut] if (cut := cuts.pop()) < start else []
        return self._replace(
            proof_seconds=self.proof_seconds + outcome.seconds,
            backward=outcome.backward,
            done=tuple(done),
            done_nodes=self.done_nodes + outcome.nodes,
            cuts=(*outside, *reversed(cuts)),
            found=self.found if outcome.answer == NONE else min(self.found, outcome.reached),
        )

    def _deepened(self) -> Search:
        if self.done != ((START, END),):
            return self
        if self.answer == self.bound:
            raise ValueError(f"the search missed a known solution of {self.answer} moves")
        iterations = (*self.iterations, self.done_nodes)
        return self._replace(
            bound=self.bound + self.step, iterations=iterations, done=(), done_nodes=0, cuts=()
        )


class Searcher(ABC):
    """Works the searches of one puzzle. It keeps no state of theirs, and threads may share it."""

    @abstractmethod
    def parts(self, search: Search) -> list[Part]:
        """What is worth working now, the most urgent first. It loads no table."""

    @abstractmethod
    def work(self, search: Search, part: Part, budget: Budget, seconds: float) -> Outcome:
        """Work a range for so many seconds, or until the budget `wants_search_back`.

        An attempt takes the time that it needs, but if the budget `hands_back`, one of over ten
        seconds should pause: its outcome then has a `state`, and `parts` offers its `next_turn`.
        A cancel raises Interrupted only during an attempt or while tables are loaded; the part is
        then still to be done.
        """

    @abstractmethod
    def split(self, search: Search, outcome: Outcome, pieces: int, budget: Budget) -> Outcome:
        """The outcome, with the rest of its range cut into up to `pieces` of similar size."""

    @abstractmethod
    def table_tier(self) -> int:
        """How good this machine's tables for the puzzle are. It builds none."""
