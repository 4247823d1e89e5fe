"""A stored batch: waiting for it, reading it and steering it."""

import math
from collections.abc import Iterator
from typing import Any

from puzzlemill.api import options as checks
from puzzlemill.api.backend import Backend
from puzzlemill.api.filters import Query, query_of
from puzzlemill.api.options import LARGEST
from puzzlemill.api.result import Result
from puzzlemill.api.selection import Selection
from puzzlemill.api.status import BatchStats, BatchStatus, by_status, count_by_file, sums_by_depth
from puzzlemill.api.wait import wait
from puzzlemill.errors import NotFound, PuzzlemillError
from puzzlemill.formats.output import WriteOptions
from puzzlemill.models.batches import BatchRow
from puzzlemill.models.queue import control
from puzzlemill.models.results import exports, tallies
from puzzlemill.solvers.kinds import KINDS, STORED_NOTATION


class Batch:
    """Get one from `Mill.submit` or `Mill.batch`."""

    def __init__(self, backend: Backend, id: int, workers: int | None = None) -> None:
        self.id = id
        self.backend = backend
        self._database = backend.database
        self._workers = workers

    def __repr__(self) -> str:
        return f"<puzzlemill batch {self.id}>"

    def status(self) -> BatchStatus:
        return self.backend.status(self.id)

    def wait(self, timeout: float | None = None, *, workers: int | None = None) -> BatchStatus:
        """Block until it is done or cancelled. Without a broker this call does the work."""
        seconds = checks.seconds(timeout, "--timeout")
        cores = checks.cores(self._workers if workers is None else workers)
        return wait(self.backend, self.id, seconds, cores)

    def results(self, *, moves: str = STORED_NOTATION, **filters: Any) -> Iterator[Result]:
        """Those stored so far, in input order.

        The filters are `status`, `kind`, `id`, `min_answer`, `max_answer`, `unproven`, `puzzle`,
        `verdict`, `sort`, `descending` and `limit`. `moves` is the notation of the solutions.
        """
        return Selection(self.backend, [self.id]).results(
            query_of(**filters), checks.notation(moves)
        )

    def result(self, position: int) -> Result:
        selection = Selection(self.backend, [self.id])
        position = checks.whole_number(position, "a position", -LARGEST, LARGEST)
        if not 1 <= position <= (total := selection.statuses[0].total):
            raise NotFound(f"batch {self.id} has positions 1 to {total}, not {position}")
        for result in list(selection.results(Query(position=position))):
            return result
        raise NotFound(f"position {position} of batch {self.id} has no result yet")

    def stats(self, *, by_file: bool = False) -> BatchStats:
        """`by_file` adds a check's verdicts for each input file, which takes a pass over them."""
        row = self.backend.row(self.id)
        counted = tallies.read(self._database, self.id)
        exports.confirm_present(self._database, [row])
        histogram = {
            kind: dict(sorted((int(answer), count) for answer, count in answers.items()))
            for kind in KINDS
            if (answers := counted[f"answer:{kind}"])
        }
        return BatchStats(
            batch=self.id,
            total=row.total,
            done=row.done,
            counts=by_status(counted["status"]),
            kinds=counted["kind"],
            unproven=counted["flag"].get("unproven", 0),
            histogram=histogram,
            verdicts=counted["verdict"],
            duplicates=counted["flag"].get("duplicate", 0),
            surplus=(row.outline or {}).get("surplus", 0),
            **sums_by_depth(counted["depth"]),
            by_file=self._verdicts_by_file() if by_file else None,
        )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The results as a data frame, with the columns of a Parquet export. It waits for them.

        The table is built here and not in the consumer's callbacks, which would wrap an error
        or a Ctrl-C in an exception of the consumer's own.
        """
        WriteOptions("parquet")  # raises if pyarrow is missing
        from puzzlemill.formats.output.parquet import arrow_table

        status = self.status()
        if status.state not in ("done", "paused", "cancelled"):
            status = self.wait()
        if status.state != "done":
            raise PuzzlemillError(
                f"batch {self.id} is {status.state}, so a frame would lack rows; resume it, or"
                " take those so far from results()"
            )
        selection = Selection(self.backend, [self.id])
        pages = self.backend.reporter.counted(selection.pages(), "fetching")
        return arrow_table(pages, selection.layout).__arrow_c_stream__(requested_schema)

    def pause(self) -> None:
        """Start no more chunks. Those in hand are finished."""
        control.pause(self._database, self._loaded_row().id)

    def resume(self) -> None:
        """Go on after a pause or a cancel."""
        control.resume(self._database, self._loaded_row().id)
        self.backend.wake_workers()

    def cancel(self) -> None:
        """Stop now, running searches included. The results so far are kept."""
        control.cancel(self._database, self._loaded_row().id)

    def retry(self, time_limit: float | None = None) -> int:
        """Queue what failed, is undecided or is unproven, and return how many now wait.

        Without a `time_limit` the batch keeps its own.
        """
        from puzzlemill.worker.retry import chunks_to_retry

        row = self._loaded_row()
        own = math.inf if row.time_limit is None else row.time_limit
        limit = own if time_limit is None else checks.seconds(time_limit)
        again = chunks_to_retry(self._database, row, limit)
        waiting = control.requeue(self._database, self.id, limit, again)
        self.backend.wake_workers()
        return waiting

    def delete(self) -> None:
        """The batch vanishes at once. Its rows go in slices, so that other batches go on."""
        self.backend.hide(self.backend.row(self.id).id)
        while self.backend.remove_hidden_slice():
            pass

    def _verdicts_by_file(self) -> dict[str, dict[str, int]]:
        counts: dict[str, dict[str, int]] = {}
        for page in Selection(self.backend, [self.id]).pages():
            count_by_file(counts, page)
        return counts

    def _loaded_row(self) -> BatchRow:
        row = self.backend.row(self.id)
        if row.state == "loading":
            raise PuzzlemillError(f"batch {self.id} is not loaded yet; only `delete` applies to it")
        return row
