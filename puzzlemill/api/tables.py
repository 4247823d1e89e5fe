"""Building the precomputed tables for boards, here or on the workers."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from puzzlemill.api.progress import Reporter
from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.solvers.literals import Fault, size_of
from puzzlemill.solvers.sliding.metrics import SINGLE, parse_metric
from puzzlemill.solvers.sliding.parser import goal_for, parse_goal

if TYPE_CHECKING:
    from puzzlemill.api.backend import Backend


class TableRequest(NamedTuple):
    rows: int
    cols: int
    goal: str
    small: bool  # the quick set, where a size has two
    metric: str

    @property
    def size(self) -> str:
        return f"{self.rows}x{self.cols}"


def request_of(size: str, goal: str, small: bool = False, metric: str = SINGLE) -> TableRequest:
    shape = size_of(size)
    if shape is None:
        raise InputError(f"SIZE is ROWSxCOLS, such as 4x4, not {size!r}")
    try:
        goal = goal_for(parse_goal(goal), *shape)
    except Fault as fault:
        raise InputError(f"--goal: {fault}") from None
    try:
        return TableRequest(*shape, goal, small, parse_metric(metric))
    except Fault as fault:
        raise InputError(f"--metric: {fault}") from None


def build(request: TableRequest, reporter: Reporter) -> None:
    from puzzlemill.solvers.budget import Budget
    from puzzlemill.solvers.sliding import catalog

    def note(cost: str) -> None:
        reporter.note(f"the tables for {request.size} take {cost}")

    (rows, cols, goal, small, metric), budget = request, Budget()
    # On a thread, so that Ctrl-C is heard in the middle of a kernel.
    with reporter.first_use(), ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(catalog.build, rows, cols, goal, budget, small, metric, note).result()
        except ValueError as error:
            raise PuzzlemillError(str(error)) from None
        finally:
            budget.cancel()


def ask_workers(backend: Backend, request: TableRequest) -> int:
    """Return how many were asked. Each builds the tables in its own time."""
    from puzzlemill.models.queue import workers

    names = [worker.name for worker in workers.alive(backend.database) if worker.batch is None]
    if not names:
        raise PuzzlemillError("no worker is alive to build them")
    small = "--small " if request.small else ""
    metric = "" if request.metric == SINGLE else f"--metric {request.metric} "
    workers.request_tables(backend.database, names, small + metric + request.size, request.goal)
    return len(names)
