"""Boards of 13 to 16 cells.

Until the full tables are on disk, small ones that take a moment to build do the work. Both find
the same solution.
"""

import time
from collections import defaultdict
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import NEWLINE, Array, Labels, Texts
from puzzlemill.solvers.sliding.patterns import heuristic
from puzzlemill.solvers.sliding.patterns.ida import GIVEN_UP, OPEN, SOLVED, Ida, Results
from puzzlemill.solvers.sliding.patterns.plans import full_plan, starter_plan
from puzzlemill.solvers.sliding.symmetry import Frame, Orientation, orientation_of

NODES_A_SLICE = 1 << 19
PATIENCE_SECONDS = 2.0  # of search on the small tables, before a process builds the full ones

STATUS_OF = {OPEN: Status.PENDING, SOLVED: Status.SOLVED, GIVEN_UP: Status.UNDECIDED}

_seconds_on_starter: defaultdict[Frame, float] = defaultdict(float)


def solve(boards: Array, goal: Array, budget: Budget) -> Answers:
    """For solvable boards. One that runs out of time is undecided, with its proven bound."""
    orientation, seconds = orientation_of(goal), np.zeros(len(boards))
    frame, plan = orientation.frame, full_plan(orientation.frame)
    on_starter = not heuristic.is_built(plan)
    try:
        if on_starter:
            search = Ida(
                heuristic.build_in_memory(starter_plan(frame)), orientation.enter(boards, goal)
            )
        else:
            search = Ida(heuristic.load(plan, budget), orientation.enter(boards, goal))
    except Interrupted:
        return Answers.all(Status.PENDING, len(boards))
    end = len(boards)
    with suppress(Interrupted):
        while search.started < end or len(search.active):
            budget.raise_if_cancelled()
            if on_starter and search.started and _seconds_on_starter[frame] > PATIENCE_SECONDS:
                search.start_with(heuristic.load(plan, budget))
                on_starter = False
            spent = _search_a_slice(search, end, seconds)
            _seconds_on_starter[frame] += spent * on_starter
            for board in search.active[seconds[search.active] >= budget.time_limit]:
                search.give_up(board)
            if budget.turn_is_over:
                end = search.started
    return _answers(search.results, seconds, orientation)


def _search_a_slice(search: Ida, end: int, seconds: Array) -> float:
    """Boards are searched side by side, so they share the time by their nodes."""
    first = search.active.min(initial=search.started)
    nodes = search.results.nodes[first:]
    before, start = nodes[: search.started - first].copy(), time.monotonic()
    search.advance(NODES_A_SLICE, end)
    spent, gained = time.monotonic() - start, nodes[: search.started - first].copy()
    gained[: len(before)] -= before
    seconds[first : search.started] += spent * gained / max(gained.sum(), 1)
    return spent


def _answers(results: Results, seconds: Array, orientation: Orientation) -> Answers:
    solved = results.states == SOLVED
    lengths = np.where(solved, results.bounds, 0)
    letters = np.frombuffer(orientation.letters, np.uint8)[results.moves]
    letters[np.arange(len(letters)), lengths] = NEWLINE
    lines = letters[np.arange(letters.shape[1]) <= lengths[:, None]]
    return Answers(
        np.array([STATUS_OF[state] for state in sorted(STATUS_OF)], np.uint8)[results.states],
        np.where(solved, results.bounds, NONE),
        np.where(results.states == OPEN, NONE, results.bounds),
        Texts(lines, np.concatenate([[0], np.cumsum(lengths + 1)])),
        Labels.repeat("", len(solved)),
        seconds.astype(np.float32),
        results.nodes,
    )
