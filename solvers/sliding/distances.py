"""Optimal lengths for an array of boards."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.machine import core_count
from puzzlemill.solvers.sliding import complete, lines
from puzzlemill.solvers.sliding.checking import as_boards, as_goal, check_boards, malformed
from puzzlemill.solvers.sliding.complete import lookup, sparing, table
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL
from puzzlemill.solvers.sliding.symmetry import orientation_of

LOOKUPS_AT_ONCE = 1 << 18
SEARCHES_AT_ONCE = 64
SHARES_A_WORKER = 16
POLL_SECONDS = 0.2


def distances(
    boards: Any, goal: Any = DEFAULT_GOAL, workers: int | None = None
) -> NDArray[np.int32]:
    """The fewest moves for each of the boards (n, rows, cols), or -1 where there is no solution.

    `goal` is a name, a board in the one-line form, or an array. There is no time limit.
    A malformed board raises ValueError with its index.
    """
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be at least 1, not {workers}")
    boards = as_boards(boards)
    lengths = np.empty(len(boards), np.int32)
    if not len(boards):
        return lengths
    goal = as_goal(goal, *boards.shape[1:])
    workers, budget = workers or core_count(), Budget(math.inf)
    if min(goal.shape) == 1:
        check_boards(boards)
        lengths[:] = lines.lengths(boards, goal)
    elif goal.size <= complete.MAX_CELLS:
        _look_up(boards, goal, lengths, workers, budget)
    else:
        check_boards(boards)
        _search(boards, goal, lengths, workers, budget)
    return lengths


def _look_up(boards: Array, goal: Array, lengths: Array, workers: int, budget: Budget) -> None:
    orientation = orientation_of(goal)
    if sparing.is_worthwhile(orientation, len(boards)):
        check_boards(boards)
        if searched := sparing.search(
            boards, np.broadcast_to(goal, boards.shape), orientation, budget
        ):
            lengths[:] = [answer.answer for answer in searched]
            return
    entries = table.load(orientation, budget)

    def work(share: slice) -> None:
        some = boards[share]
        if some.dtype != np.uint8 and not 0 <= some.min() <= some.max() < goal.size:
            check_boards(some, share.start)
        flat = np.ascontiguousarray(some, np.uint8).reshape(len(some), -1)
        fault = lookup.measure(flat, goal, orientation, entries, lengths[share])
        if fault != NONE:
            raise malformed(some[fault], share.start + fault)

    _share_out(work, len(boards), LOOKUPS_AT_ONCE, workers, budget)


def _search(boards: Array, goal: Array, lengths: Array, workers: int, budget: Budget) -> None:
    from puzzlemill.solvers.sliding import search

    def work(share: slice) -> None:
        some = boards[share].astype(np.uint16)
        lengths[share] = search.solve(some, goal, budget, insist=True).answer

    size = max(1, min(SEARCHES_AT_ONCE, len(boards) // (workers * SHARES_A_WORKER)))
    _share_out(work, len(boards), size, workers, budget)


def _share_out(
    work: Callable[[slice], None], count: int, size: int, workers: int, budget: Budget
) -> None:
    """The calling thread only waits, so Ctrl-C reaches it. The earliest error is raised."""
    if count <= size and size == LOOKUPS_AT_ONCE:
        return work(slice(0, count))
    with ThreadPoolExecutor(workers) as pool:
        try:
            for task in [pool.submit(work, slice(at, at + size)) for at in range(0, count, size)]:
                while not task.done():
                    wait([task], POLL_SECONDS)
                task.result()
        finally:
            budget.cancel()
            pool.shutdown(cancel_futures=True)
    return None
