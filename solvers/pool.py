"""Threads that solve many puzzles, and share one long search when they would otherwise idle."""

from __future__ import annotations

import math
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.search import Outcome, Part, Search, Searcher

PIECES_A_CORE = 2
POLL_SECONDS = 0.2

T = TypeVar("T")


@dataclass(eq=False)
class _Shared:
    searcher: Searcher
    search: Search
    on_progress: Callable[[Search], None] | None
    future: Future[Search] = field(default_factory=Future)
    running: dict[Part, Budget] = field(default_factory=dict)

    def waiting(self) -> list[Part]:
        return [part for part in self.searcher.parts(self.search) if part not in self.running]


class Pool:
    """A free thread takes a search that nobody works, else a job, else a part of any search.

    Leaving the `with` block cancels whatever is unfinished.
    """

    def __init__(self, cores: int, time_limit: float, turn: float) -> None:
        self._idle = cores
        self._new_budget = partial(Budget, time_limit, hands_back=True)
        self._turn = turn
        self._threads = ThreadPoolExecutor(cores)
        self._lock = threading.Lock()
        self._jobs: deque[Callable[[Budget], None]] = deque()
        self._searches: list[_Shared] = []
        self._budgets: set[Budget] = set()
        self._closed = False

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
            for budget in self._budgets:
                budget.cancel()
        self._threads.shutdown(cancel_futures=True)

    def submit(self, job: Callable[[Budget], T]) -> Future[T]:
        """The job's budget lasts one turn, and hands unfinished searches back."""
        future: Future[T] = Future()

        def run(budget: Budget) -> None:
            try:
                future.set_result(job(budget))
            except BaseException as error:
                future.set_exception(error)

        with self._lock:
            self._jobs.append(run)
            self._dispatch()
        return future

    def search(
        self,
        searcher: Searcher,
        search: Search,
        on_progress: Callable[[Search], None] | None = None,
    ) -> Future[Search]:
        """Drive a search to its end. `on_progress` gets each new state, and must be quick."""
        shared = _Shared(searcher, search, on_progress)
        with self._lock:
            self._searches.append(shared)
            self._end_if_over(shared)
            self._dispatch()
        return shared.future

    def _dispatch(self) -> None:
        while self._idle and not self._closed:
            if unattended := next((one for one in self._searches if not one.running), None):
                self._start_part(unattended)
            elif self._jobs:
                self._start(self._jobs.popleft(), self._new_budget(self._turn))
            elif open_ := [one for one in self._searches if one.waiting()]:
                self._start_part(min(open_, key=lambda one: len(one.running)))
            else:
                # Have the ranges in hand split now, not at the end of their turns.
                for shared in self._searches:
                    for budget in shared.running.values():
                        budget.end_turn()
                return

    def _start_part(self, shared: _Shared) -> None:
        part = shared.waiting()[0]
        shared.running[part] = budget = self._new_budget()
        self._start(partial(self._work, shared, shared.search, part), budget)

    def _start(self, task: Callable[[Budget], None], budget: Budget) -> None:
        def run() -> None:
            task(budget)
            with self._lock:
                self._idle += 1
                self._budgets.remove(budget)
                self._dispatch()

        self._idle -= 1
        self._budgets.add(budget)
        self._threads.submit(run)

    def _work(self, shared: _Shared, search: Search, part: Part, budget: Budget) -> None:
        try:
            seconds = search.turn_seconds(len(shared.running))
            outcome = shared.searcher.work(search, part, budget, seconds)
            if (slots := self._idle + len(shared.running)) > 1:
                outcome = shared.searcher.split(search, outcome, PIECES_A_CORE * slots, budget)
            with self._lock:
                self._fold(shared, outcome)
        except BaseException as error:
            with self._lock:
                if not shared.future.done():
                    self._drop(shared)
                    shared.future.set_exception(error)

    def _fold(self, shared: _Shared, outcome: Outcome) -> None:
        if not shared.future.done():
            del shared.running[outcome.part]
            shared.search = shared.search.fold(outcome)
            if shared.on_progress:
                shared.on_progress(shared.search)
            self._end_if_over(shared)

    def _end_if_over(self, shared: _Shared) -> None:
        if shared.search.is_finished or not (shared.running or shared.waiting()):
            self._drop(shared)
            shared.future.set_result(shared.search)

    def _drop(self, shared: _Shared) -> None:
        self._searches.remove(shared)
        for budget in shared.running.values():
            budget.cancel()


def result(future: Future[T]) -> T:
    """Wait in short spells, so that Ctrl-C is heard on every system."""
    while not future.done():
        wait([future], POLL_SECONDS)
    return future.result()


def in_slices(work: Callable[[slice], None], count: int, size: int, cores: int) -> None:
    """Work through so many rows in slices, each short enough for Ctrl-C to wait for."""
    slices = [slice(first, first + size) for first in range(0, count, size)]
    if cores == 1 or len(slices) <= 1:
        for rows in slices:
            work(rows)
        return
    with Pool(cores, math.inf, math.inf) as pool:
        jobs = [pool.submit(partial(lambda rows, _: work(rows), rows)) for rows in slices]
        for job in jobs:
            result(job)
