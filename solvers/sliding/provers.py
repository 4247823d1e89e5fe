"""What the searches of a board have in common: working a range, cutting one, and carrying on."""

import time
from abc import abstractmethod
from contextlib import suppress
from typing import Protocol

import numpy as np

from puzzlemill.solvers.answers import NONE, Answer, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.search import Outcome, Part, Search, Searcher

FARTHEST = 40_000_000  # as a bound. A solution is up to five times as long, and is held in memory.
GLANCE = 2_000  # the prover's work before the first solution, whatever the limit
SECOND_LOOK = 100_000  # and before tables are loaded, or a beam is compiled
NODES_A_SLICE = 1 << 17  # between two looks at the clock
LONGEST_ATTEMPT = 1.0  # seconds

STOP = -1  # follows a path's last move in a kernel, and so sorts it before its extensions
PAST_EVERY_MOVE = 4
ZERO = ord("0")

PROBE_NODES, PROBE_NODES_A_PIECE = 10_000, 200  # a tree of so many nodes is enough to cut by
FEWEST_NODES_A_PIECE = 8
MOST_GROWTH = 30  # a probe is abandoned at so many times the nodes that are enough
LOOKS_A_PIECE = 4


class Prover(Protocol):
    """IDA* on one board, one range of one iteration at a time."""

    estimate: int  # the heuristic's bound for the board

    def open(self, part: Part) -> None:
        """Begin on this range, whatever was in hand."""

    def advance(self, work: int) -> bool:
        """Search about so many nodes. True once the range is done or has given a solution."""

    def solution(self) -> Array | None: ...

    def position(self) -> tuple[str, int]:
        """The first path that is still to be searched, and the range's nodes before it."""


class IdaSearcher(Searcher):
    def split(self, search: Search, outcome: Outcome, pieces: int, budget: Budget) -> Outcome:
        rest = outcome.part._replace(start=outcome.reached)
        if rest.start == rest.end or outcome.answer != NONE or budget.cancelled:
            return outcome
        start = time.monotonic()
        prover = self.prover(search._replace(backward=outcome.backward), budget)
        found = cuts(prover, rest, pieces)
        return outcome._replace(cuts=found, seconds=outcome.seconds + time.monotonic() - start)

    @abstractmethod
    def prover(self, search: Search, budget: Budget) -> Prover: ...


def work(prover: Prover, part: Part, budget: Budget, seconds: float) -> tuple[str, int, float]:
    """One turn on a range: the path that it reached, the nodes before that, and the time taken."""
    start = time.monotonic()
    prover.open(part)
    while not prover.advance(NODES_A_SLICE):
        is_late = budget.wants_search_back or time.monotonic() - start >= seconds
        if is_late and prover.position()[0] > part.start:
            break
    return *prover.position(), time.monotonic() - start


def carry_on(searcher: Searcher, search: Search, budget: Budget) -> Answer:
    """Work the search on this thread, until it is over or the budget wants it back."""
    with suppress(Interrupted):
        while (parts := searcher.parts(search)) and not budget.wants_search_back:
            # An attempt's turn can take seconds, which would hold up the puzzles behind it.
            if parts[0].attempt and budget.hands_back and search.allowance > LONGEST_ATTEMPT:
                break
            search = search.fold(searcher.work(search, parts[0], budget, search.turn_seconds(1)))
    answer = Answer(Status.PENDING) if searcher.parts(search) else search.result()
    is_kept = budget.hands_back and not search.is_finished
    return answer._replace(search=search.to_json()) if is_kept else answer


def too_far(bound: int) -> Answer:
    message = f"it can be solved, but its {bound:,} or more moves are too many to list"
    return Answer(Status.UNDECIDED, lower_bound=bound, message=message)


def moves_of(path: str) -> Array:
    """For a kernel. Two STOPs follow, so that it may look one move ahead."""
    moves = np.minimum(np.frombuffer(path.encode(), np.uint8) - ZERO, PAST_EVERY_MOVE)
    return np.append(moves, [STOP, STOP]).astype(np.int8)


def path_of(moves: Array) -> str:
    return (moves + ZERO).astype(np.uint8).tobytes().decode()


def cuts(prover: Prover, part: Part, pieces: int) -> tuple[str, ...]:
    """Paths that divide the range about evenly.

    The same range is far smaller under a lower bound, and its nodes lie in much the same places.
    """
    enough, probe, size = max(PROBE_NODES, PROBE_NODES_A_PIECE * pieces), part, 0
    for bound in range(prover.estimate, part.bound, 2):
        prover.open(part._replace(bound=bound))
        if size >= enough or not prover.advance(MOST_GROWTH * enough):
            break
        probe, size = part._replace(bound=bound), prover.position()[1]
    if size < FEWEST_NODES_A_PIECE * pieces:
        return _branches(part)[: pieces - 1]
    prover.open(probe)
    found: dict[int, str] = {}
    while not prover.advance(size // (LOOKS_A_PIECE * pieces)):
        path, nodes = prover.position()
        found.setdefault(nodes * pieces // size, path)
    return tuple(path for piece, path in found.items() if 0 < piece < pieces)


def _branches(part: Part) -> tuple[str, ...]:
    """The paths in the range that leave the way to its start, those nearest the root first."""
    later = (
        part.start[:depth] + str(move)
        for depth, taken in enumerate(part.start)
        for move in range(int(taken) + 1, PAST_EVERY_MOVE)
    )
    return tuple(path for path in later if path < part.end)
