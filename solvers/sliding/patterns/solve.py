"""Many boards of 13 to 16 cells, side by side on one core."""

import time
from contextlib import suppress

import numpy as np

from puzzlemill.solvers.answers import NONE, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import NEWLINE, Array, Texts
from puzzlemill.solvers.search import START, Search
from puzzlemill.solvers.sliding.patterns import catalog, heuristic
from puzzlemill.solvers.sliding.patterns.ida import SOLVED, Ida, Results
from puzzlemill.solvers.sliding.patterns.plans import full_plan, starter_plan
from puzzlemill.solvers.sliding.symmetry import Orientation, orientation_of

NODES_A_SLICE = 1 << 19
ORDINARY_SECONDS = 0.05  # a board is not handed back before it has had so long


def solve(boards: Array, goal: Array, budget: Budget) -> tuple[Answers, dict[int, Search]]:
    """For solvable boards. One that is stopped midway is pending, and has a search by its row."""
    orientation, seconds = orientation_of(goal), np.zeros(len(boards))
    frame, plan = orientation.frame, full_plan(orientation.frame)
    on_starter = not heuristic.is_built(plan)
    try:
        if on_starter:
            tables = heuristic.build_in_memory(starter_plan(frame))
        else:
            tables = heuristic.load(plan, budget)
    except Interrupted:
        return Answers.all(Status.PENDING, len(boards)), {}
    ida, end = Ida(tables, orientation.enter(boards, goal)), len(boards)
    unfinished: dict[int, Search] = {}

    def stop_those_past(limit: float) -> None:
        for board in ida.active[seconds[ida.active] >= limit].tolist():
            unfinished[board] = _stop(ida, board, float(seconds[board]), budget.time_limit)

    with suppress(Interrupted):
        while ida.started < end or len(ida.active):
            budget.raise_if_cancelled()
            if on_starter and ida.started and catalog.is_worth_building(frame):
                ida.start_with(heuristic.load(plan, budget))
                on_starter = False
            catalog.charge(frame, _search_a_slice(ida, end, seconds))
            stop_those_past(budget.time_limit)
            if budget.turn_is_over:
                end = ida.started
            if budget.wants_search_back:
                stop_those_past(ORDINARY_SECONDS)
    stop_those_past(ORDINARY_SECONDS)
    return _answers(ida.results, seconds, orientation), unfinished


def _search_a_slice(ida: Ida, end: int, seconds: Array) -> float:
    """Boards are searched side by side, so they share the time by their nodes."""
    first = ida.active.min(initial=ida.started)
    nodes = ida.results.nodes[first:]
    before, start = nodes[: ida.started - first].copy(), time.monotonic()
    ida.advance(NODES_A_SLICE, end)
    spent, gained = time.monotonic() - start, nodes[: ida.started - first].copy()
    gained[: len(before)] -= before
    seconds[first : ida.started] += spent * gained / max(gained.sum(), 1)
    return spent


def _stop(ida: Ida, board: int, seconds: float, limit: float) -> Search:
    path, nodes, iterations = ida.position(board)
    ida.stop(board)
    return Search(
        int(ida.results.bounds[board]),
        limit,
        nodes=int(ida.results.nodes[board]),
        seconds=seconds,
        proof_seconds=seconds,
        iterations=iterations,
        wants_first=True,
        done=((START, path),),
        done_nodes=nodes,
    )


def _answers(results: Results, seconds: Array, orientation: Orientation) -> Answers:
    solved = results.states == SOLVED
    lengths = np.where(solved, results.bounds, 0)
    letters = np.frombuffer(orientation.letters, np.uint8)[results.moves]
    letters[np.arange(len(letters)), lengths] = NEWLINE
    lines = letters[np.arange(letters.shape[1]) <= lengths[:, None]]
    answers = Answers.proven(
        np.where(solved, lengths, NONE), Texts(lines, np.concatenate([[0], np.cumsum(lengths + 1)]))
    )
    answers.status[~solved] = Status.PENDING
    answers.seconds[:], answers.nodes[:] = seconds, results.nodes
    return answers
