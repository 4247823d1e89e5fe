"""Answers with no database and no broker."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from puzzlemill.api import options as checks
from puzzlemill.api.progress import Reporter
from puzzlemill.api.result import Result, results_in
from puzzlemill.errors import InputError
from puzzlemill.formats import output
from puzzlemill.formats.input import read_objects
from puzzlemill.formats.layout import Layout
from puzzlemill.models.results.page import Page
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.kinds import STORED_NOTATION
from puzzlemill.solvers.literals import Fault

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


def solve(
    puzzle: Any,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    workers: int | None = None,
    fields: Sequence[str] = (),
    moves: str = STORED_NOTATION,
    progress: bool = True,
    **options: Any,
) -> Result:
    """Solve one puzzle or record. One that is malformed has the status `invalid`.

    The options are those of the command line: `kind`, `size`, `column`, `goal`, `metric`, `time`,
    `revisit` (or `no_revisit`) and `strict`. A long search is shared among `workers` cores.
    `fields` adds to the result, as `--with` does.
    """
    from puzzlemill.worker.chunker import Numbering
    from puzzlemill.worker.outline import Outliner
    from puzzlemill.worker.result_rows import unstored_page
    from puzzlemill.worker.unstored import solve_in_order

    limit, notation = checks.seconds(time_limit), checks.notation(moves)
    reporter = Reporter(bars=progress)
    cores = checks.cores(workers)
    records = read_objects([puzzle], checks.read_options(**options), reporter.note)
    outliner = Outliner(asked := checks.fields(fields))
    chunks = outliner.watch(Numbering().chunks(records, limit))
    with reporter.first_use(), reporter.clock("solving"):
        [(chunk, answers)] = solve_in_order(chunks, limit, cores, asked)
    outline = outliner.outline()
    [result] = results_in(unstored_page(chunk, answers, outline["added"]), Layout.of([outline]))
    return in_notation(result, notation)


def in_notation(result: Result, moves: str) -> Result:
    names = [name for name in ("kind", "puzzle", "solution", "next_moves") if hasattr(result, name)]
    page = output.in_notation(Page(**{name: [getattr(result, name)] for name in names}), moves)
    return replace(result, **{name: page.column(name)[0] for name in names})


def distances(
    boards: ArrayLike,
    goal: Any = "blank-last",
    *,
    metric: str = "single",
    workers: int | None = None,
    progress: bool = True,
) -> NDArray[Any]:
    """The fewest moves for each board of an array (n, rows, cols), or -1 if it is unsolvable.

    Square boards may also come flat, as (n, cells). There is no time limit. A malformed board
    raises ValueError, with its index.
    """
    from puzzlemill.solvers.sliding import distances as sliding

    return _on_array(sliding.distances, boards, goal, metric, workers, progress)


def next_moves(
    boards: ArrayLike,
    goal: Any = "blank-last",
    *,
    metric: str = "single",
    workers: int | None = None,
    progress: bool = True,
) -> NDArray[Any]:
    """Booleans (n, 4): whether the blank's move U, D, L or R begins an optimal solution.

    It takes what `distances` takes. A board that is unsolvable, or at its goal, has no such move.
    """
    from puzzlemill.solvers.sliding import distances as sliding

    return _on_array(sliding.next_moves, boards, goal, metric, workers, progress)


def _on_array(
    function: Callable[..., NDArray[Any]],
    boards: ArrayLike,
    goal: Any,
    metric: str,
    workers: int | None,
    progress: bool,
) -> NDArray[Any]:
    from puzzlemill.solvers.sliding.metrics import MULTI, parse_metric

    try:
        is_multi = parse_metric(metric) == MULTI
    except Fault as fault:
        raise InputError(str(fault)) from None
    reporter = Reporter(bars=progress)
    with reporter.first_use(), reporter.bar("solving") as bar:
        return function(boards, goal, checks.cores(workers), bar.show, is_multi)
