"""Optimal lengths, and optimal first moves, for an array of boards."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlemill.solvers.answers import NONE, Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array, Texts
from puzzlemill.solvers.machine import core_count
from puzzlemill.solvers.pool import Pool, result
from puzzlemill.solvers.search import Search, Searcher
from puzzlemill.solvers.sliding import complete, lines
from puzzlemill.solvers.sliding.complete import lookup, table
from puzzlemill.solvers.sliding.complete import solve as small
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, text_of
from puzzlemill.solvers.sliding.symmetry import MOVES, orientation_of
from puzzlemill.solvers.sliding.validation import (
    as_boards,
    as_goal,
    check_against,
    check_boards,
    malformed,
)
from puzzlemill.solvers.sliding.variants.variant import Group, are_ordinary, groups_of, solvable

LOOKUPS_AT_ONCE = 1 << 18
SEARCHES_AT_ONCE = 64
SHARES_A_WORKER = 16
TURN_SECONDS = 0.3
COLUMNS = b"UDLR"  # of `next_moves`

Progress = Callable[[int, int], object]


def distances(
    boards: Any,
    goal: Any = DEFAULT_GOAL,
    workers: int | None = None,
    on_progress: Progress = lambda done, total: None,
    is_multi: bool = False,
) -> NDArray[np.int32]:
    """The fewest moves for each of the boards (n, rows, cols), or -1 where there is no solution.

    `goal` is a name, a board in the one-line form, or an array. There is no time limit.
    A malformed board raises ValueError with its index. While boards are searched, `on_progress`
    is told how many are done.
    """
    job = _Job(boards, goal, is_multi, workers, on_progress)
    lengths = np.empty(len(job.boards), np.int32)
    with job.pool:
        if not len(lengths):
            return lengths
        if min(job.goal.shape) == 1:
            lengths[:] = lines.solve(*job.as_lines()).answer
        elif not job.look_up(lookup.measure, lengths):
            for group in job.groups():
                lengths[group.places] = job.measure(group)[0]
    return lengths


def next_moves(
    boards: Any,
    goal: Any = DEFAULT_GOAL,
    workers: int | None = None,
    on_progress: Progress = lambda done, total: None,
    is_multi: bool = False,
) -> NDArray[np.bool_]:
    """Like `distances`: whether the blank's move U, D, L or R begins an optimal solution."""
    job = _Job(boards, goal, is_multi, workers, on_progress)
    marks = np.zeros((len(job.boards), len(COLUMNS)), np.bool_)
    with job.pool:
        if not len(marks):
            return marks
        if min(job.goal.shape) == 1:
            shifts, is_best = lines.best_shifts(*job.as_lines())
            for way in -1, 1:
                column = COLUMNS.index(lines.steps(job.boards, way).encode())
                marks[:, column] = (is_best & (np.sign(shifts) == way)).any(axis=1)
        elif not job.look_up(lookup.mark_next_moves, marks):
            for group in job.groups():
                job.mark(group, marks)
    return marks


class _Job:
    """The calling thread mostly waits for the pool, so Ctrl-C reaches it."""

    def __init__(
        self, boards: Any, goal: Any, is_multi: bool, workers: int | None, on_progress: Progress
    ) -> None:
        if workers is not None and workers < 1:
            raise ValueError(f"workers must be at least 1, not {workers}")
        self.boards = as_boards(boards)
        self.goal = as_goal(goal, *self.boards.shape[1:]) if len(self.boards) else self.boards
        self._is_multi = np.broadcast_to(is_multi, len(self.boards))
        self._workers, self._on_progress, self._done = workers or core_count(), on_progress, 0
        self.pool = Pool(self._workers, math.inf, TURN_SECONDS)

    def as_lines(self) -> tuple[Array, Array, Array]:
        check_against(self.boards, self.goal)
        return self.boards.astype(np.uint16), self.goal, self._is_multi

    def groups(self) -> Iterator[Group]:
        check_against(self.boards, self.goal)
        flat = self.boards.reshape(len(self.boards), -1).astype(np.uint16)
        return groups_of(flat, self.goal[None], np.zeros(len(flat), np.int64), self._is_multi)

    def look_up(self, fill: Callable[..., int], results: Array) -> bool:
        """False if the boards are not for the ordinary complete tables."""
        boards, goal = self.boards, self.goal
        if goal.size > complete.MAX_CELLS or self._is_multi[0] or not are_ordinary(goal[None])[0]:
            return False
        if small.is_quicker_to_search(orientation := orientation_of(goal), len(boards)):
            return False
        entries = table.load(orientation, Budget())

        def work(first: int, _: object = None) -> None:
            some = boards[first : first + LOOKUPS_AT_ONCE]
            if some.dtype != np.uint8 and not 0 <= some.min() <= some.max() < goal.size:
                check_boards(some, first)
            flat = np.ascontiguousarray(some, np.uint8).reshape(len(some), -1)
            if (fault := fill(flat, goal, orientation, entries, results[first:])) != NONE:
                raise malformed(some[fault], first + fault)

        if len(boards) <= LOOKUPS_AT_ONCE:
            work(0)
            return True
        starts = range(0, len(boards), LOOKUPS_AT_ONCE)
        for job in [self.pool.submit(partial(work, first)) for first in starts]:
            result(job)  # in order, so that the earliest error is raised
        return True

    def measure(self, group: Group) -> tuple[Array, Array]:
        """The boards' depths, and an optimal solution of each that was searched for."""
        from puzzlemill.solvers.sliding.variants import catalog, lookup, table

        variant, count = group.variant, len(group.places)
        depths, solutions = np.full(count, NONE), np.full(count, "", object)
        if variant.is_ordinary or not catalog.looks_up(variant, count):
            self._search(group, depths, solutions)
            return depths, solutions

        def work(rows: Array, budget: Budget) -> None:
            rows = rows[solvable(variant, group.boards[rows])]
            depths[rows] = lookup.depths(table.load(variant, budget), group.boards[rows])

        self._in_slices(work, count, max(LOOKUPS_AT_ONCE * 16 // variant.cells, 1))
        return depths, solutions

    def mark(self, group: Group, marks: Array) -> None:
        from puzzlemill.solvers.sliding.gauge import Gauge
        from puzzlemill.solvers.sliding.optimal_moves import first_layer, letters_of

        depths, solutions = self.measure(group)
        columns = np.frombuffer(bytes.maketrans(COLUMNS, bytes(range(4))), np.uint8)

        def work(rows: Array, budget: Budget) -> None:
            some = group._replace(places=group.places[rows], boards=group.boards[rows])
            known = solutions[rows].tolist()
            layer = first_layer(some, depths[rows], known, Gauge(group.variant, budget))
            marks[some.places[layer.owners], columns[letters_of(some, layer)[0]]] = True

        was_searched = any(solutions)
        size = self._share(len(depths)) if was_searched else LOOKUPS_AT_ONCE // group.variant.cells
        self._in_slices(work, len(depths), size)

    def _share(self, count: int) -> int:
        return max(1, min(SEARCHES_AT_ONCE, count // (self._workers * SHARES_A_WORKER)))

    def _in_slices(self, work: Callable[[Array, Budget], None], count: int, size: int) -> None:
        slices = np.split(np.arange(count), range(size, count, size))
        for job in [self.pool.submit(partial(work, rows)) for rows in slices]:
            result(job)

    def _search(self, group: Group, depths: Array, solutions: Array) -> None:
        def work(rows: Array, budget: Budget) -> int:
            answers = _solve(group, rows, budget)
            budget.raise_if_cancelled()
            depths[rows], solutions[rows] = answers.answer, answers.solution.to_list()
            is_begun = ~answers.search.equals("")
            for at in np.flatnonzero(is_begun).tolist():
                state = Search.from_json(answers.search[at])
                searches[rows[at]] = self.pool.search(_searcher(group, rows[at]), state)
            if len(rest := rows[(answers.status == Status.PENDING) & ~is_begun]):
                jobs.append(self.pool.submit(partial(work, rest)))
            return len(rows) - len(rest) - int(is_begun.sum())

        searches: dict[int, Future[Search]] = {}
        size = self._share(len(depths))
        slices = np.split(np.arange(len(depths)), range(size, len(depths), size))
        jobs: deque[Future[int]] = deque()
        jobs += [self.pool.submit(partial(work, rows)) for rows in slices]
        self._report(0)
        while jobs:
            self._report(result(jobs.popleft()))
        for row, future in searches.items():
            depths[row], solutions[row] = result(future).answer, result(future).solution
            self._report(1)
        if group.variant.is_ordinary:  # its solvers were given the boards as the variant has them
            letters = str.maketrans(MOVES, group.letters.decode())
            solutions[:] = [solution.translate(letters) for solution in solutions]

    def _report(self, more: int) -> None:
        self._done += more
        self._on_progress(self._done, len(self.boards))


def _solve(group: Group, rows: Array, budget: Budget) -> Answers:
    from puzzlemill.solvers.sliding import search
    from puzzlemill.solvers.sliding.variants import solve as variants

    variant = group.variant
    if not variant.is_ordinary:
        return variants.solve(variant, group.letters, group.boards[rows], budget, insist=True)
    goal = variant.goal_array().reshape(variant.rows, variant.cols)
    boards = group.boards[rows].reshape(-1, *goal.shape)
    if goal.size > complete.MAX_CELLS:
        return search.solve(boards, goal, budget, insist=True)
    texts = Texts.of([text_of(board, variant.cols) for board in group.boards[rows].tolist()])
    return small.solve(texts, goal[None], np.zeros(len(rows), np.int64), budget)


def _searcher(group: Group, row: int) -> Searcher:
    from puzzlemill.solvers.sliding.search import BoardSearcher
    from puzzlemill.solvers.sliding.variants.solve import VariantSearcher

    variant, board = group.variant, group.boards[row]
    if not variant.is_ordinary:
        return VariantSearcher(variant, group.letters, board)
    shape = variant.rows, variant.cols
    return BoardSearcher(board.reshape(shape), variant.goal_array().reshape(shape))
