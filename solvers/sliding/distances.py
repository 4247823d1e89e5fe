"""Optimal lengths for an array of boards."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.answers import NONE, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.machine import core_count
from puzzlemill.solvers.pool import Pool, result
from puzzlemill.solvers.search import Search
from puzzlemill.solvers.sliding import complete, lines, shallow
from puzzlemill.solvers.sliding.complete import lookup, table
from puzzlemill.solvers.sliding.complete import solve as small
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL
from puzzlemill.solvers.sliding.symmetry import orientation_of
from puzzlemill.solvers.sliding.validation import as_boards, as_goal, check_boards, malformed

LOOKUPS_AT_ONCE = 1 << 18
SEARCHES_AT_ONCE = 64
SHARES_A_WORKER = 16
TURN_SECONDS = 0.3

Progress = Callable[[int, int], object]


def distances(
    boards: Any,
    goal: Any = DEFAULT_GOAL,
    workers: int | None = None,
    on_progress: Progress = lambda done, total: None,
) -> NDArray[np.int32]:
    """The fewest moves for each of the boards (n, rows, cols), or -1 where there is no solution.

    `goal` is a name, a board in the one-line form, or an array. There is no time limit.
    A malformed board raises ValueError with its index. While boards are searched, `on_progress`
    is told how many are done.
    """
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be at least 1, not {workers}")
    boards = as_boards(boards)
    lengths = np.empty(len(boards), np.int32)
    if not len(boards):
        return lengths
    goal = as_goal(goal, *boards.shape[1:])
    workers = workers or core_count()
    if min(goal.shape) == 1 or goal.size > complete.MAX_CELLS:
        check_boards(boards)
    # The calling thread mostly waits, so Ctrl-C reaches it.
    with Pool(workers, math.inf, TURN_SECONDS) as pool:
        if min(goal.shape) == 1:
            lengths[:] = lines.lengths(boards, goal)
        elif goal.size <= complete.MAX_CELLS:
            _look_up(boards, goal, lengths, pool)
        else:
            _search(boards, goal, lengths, pool, workers, on_progress)
    return lengths


def _look_up(boards: Array, goal: Array, lengths: Array, pool: Pool) -> None:
    orientation, budget = orientation_of(goal), Budget(math.inf)
    if small.is_quicker_to_search(orientation, len(boards)):
        check_boards(boards)
        goals = np.broadcast_to(goal, boards.shape)
        if searched := shallow.prove(boards, goals, orientation, budget, small.SEARCH_WORK):
            lengths[:] = [answer.answer for answer in searched]
            return
    entries = table.load(orientation, budget)

    def work(first: int, _: Budget) -> None:
        some = boards[first : first + LOOKUPS_AT_ONCE]
        if some.dtype != np.uint8 and not 0 <= some.min() <= some.max() < goal.size:
            check_boards(some, first)
        flat = np.ascontiguousarray(some, np.uint8).reshape(len(some), -1)
        fault = lookup.measure(flat, goal, orientation, entries, lengths[first:])
        if fault != NONE:
            raise malformed(some[fault], first + fault)

    if len(boards) <= LOOKUPS_AT_ONCE:
        work(0, budget)
        return
    for job in [pool.submit(partial(work, at)) for at in range(0, len(boards), LOOKUPS_AT_ONCE)]:
        result(job)  # in order, so that the earliest error is raised


def _search(
    boards: Array, goal: Array, lengths: Array, pool: Pool, workers: int, on_progress: Progress
) -> None:
    from puzzlemill.solvers.sliding import search
    from puzzlemill.solvers.sliding.searcher import BoardSearcher

    def work(rows: Array, budget: Budget) -> int:
        answers = search.solve(boards[rows].astype(np.uint16), goal, budget, insist=True)
        budget.raise_if_cancelled()
        lengths[rows] = answers.answer
        is_begun = ~answers.search.equals("")
        for at in np.flatnonzero(is_begun).tolist():
            state = Search.from_json(answers.search[at])
            searches[rows[at]] = pool.search(BoardSearcher(boards[rows[at]], goal), state)
        if len(rest := rows[(answers.status == Status.PENDING) & ~is_begun]):
            jobs.append(pool.submit(partial(work, rest)))
        return len(rows) - len(rest) - int(is_begun.sum())

    searches: dict[int, Future[Search]] = {}
    jobs: deque[Future[int]] = deque()
    size = max(1, min(SEARCHES_AT_ONCE, len(boards) // (workers * SHARES_A_WORKER)))
    for rows in np.split(np.arange(len(boards)), range(size, len(boards), size)):
        jobs.append(pool.submit(partial(work, rows)))
    on_progress(done := 0, len(boards))
    while jobs:
        on_progress(done := done + result(jobs.popleft()), len(boards))
    for row, future in searches.items():
        lengths[row] = result(future).answer
        on_progress(done := done + 1, len(boards))
