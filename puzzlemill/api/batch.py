"""A stored batch: waiting for it, reading it and steering it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from puzzlemill.api import options as checks
from puzzlemill.api.filters import LARGEST, query_of
from puzzlemill.api.result import Result, results_in
from puzzlemill.api.status import BatchStats, BatchStatus, by_status, status_of
from puzzlemill.errors import NotFound, PuzzlemillError
from puzzlemill.formats.writing import Layout
from puzzlemill.models import batches, control, deleting, reading, tallies
from puzzlemill.models.batches import BatchRow
from puzzlemill.models.page import Page
from puzzlemill.models.query import Query
from puzzlemill.solvers.kinds import KINDS

if TYPE_CHECKING:
    from puzzlemill.api.mill import Mill
    from puzzlemill.worker.records import Records


class Batch:
    """Get one from `Mill.submit` or `Mill.batch`."""

    def __init__(self, mill: Mill, id: int, workers: int | None = None) -> None:
        self.id = id
        self._mill = mill
        self._database = mill._database
        self._workers = workers

    def __repr__(self) -> str:
        return f"<puzzlemill batch {self.id}>"

    def status(self) -> BatchStatus:
        for row, counts in batches.with_counts(self._database, self.id):
            return status_of(row, counts)
        raise self._gone()

    def wait(self, timeout: float | None = None, *, workers: int | None = None) -> BatchStatus:
        """Until it is done or cancelled. Without a broker this call does the work."""
        return self._wait(timeout, self._workers if workers is None else workers)

    def results(self, **filters: Any) -> Iterator[Result]:
        """Those stored so far, in input order.

        The filters are `status`, `kind`, `id`, `min_answer`, `max_answer`, `unproven`, `puzzle`,
        `verdict`, `sort`, `descending` and `limit`.
        """
        return results_of(self._mill, [self._row()], query_of(**filters))

    def result(self, position: int) -> Result:
        row = self._row()
        position = checks.whole_number(position, "a position", -LARGEST, LARGEST)
        if not 1 <= position <= row.total:
            raise NotFound(f"batch {self.id} has positions 1 to {row.total}, not {position}")
        for result in list(results_of(self._mill, [row], Query(position=position))):
            return result
        raise NotFound(f"position {position} of batch {self.id} has no result yet")

    def stats(self) -> BatchStats:
        facets = ["status", "kind", "verdict", "flag", *(f"answer:{kind}" for kind in KINDS)]
        row = self._row()
        counted = tallies.read(self._database, self.id, facets)
        reading.confirm_present(self._database, [row])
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
        )

    def pause(self) -> None:
        """Start no more chunks. Those in hand are finished."""
        control.pause(self._database, self._whole_row().id)

    def resume(self) -> None:
        """Go on after a pause or a cancel."""
        control.resume(self._database, self._whole_row().id)
        self._mill._wake_workers()

    def cancel(self) -> None:
        """Stop now, running searches included. The results so far are kept."""
        control.cancel(self._database, self._whole_row().id)

    def retry(self, time_limit: float | None = None) -> int:
        """Queue what failed, is undecided or is unproven, and return how many now wait.

        Without a `time_limit` the batch keeps its own.
        """
        from puzzlemill.worker.redoing import chunks_to_retry

        row = self._whole_row()
        own = math.inf if row.time_limit is None else row.time_limit
        limit = own if time_limit is None else checks.seconds(time_limit)
        again = chunks_to_retry(self._database, row, limit)
        waiting = control.requeue(self._database, self.id, limit, again)
        self._mill._wake_workers()
        return waiting

    def delete(self) -> None:
        """The batch vanishes at once. Its rows go in slices, so that other batches go on."""
        deleting.hide(self._database, self._row().id)
        while deleting.remove_slice(self._database):
            pass

    def _wait(
        self,
        timeout: float | None,
        workers: int | None,
        watch: Callable[[BatchStatus], object] = lambda _: None,
    ) -> BatchStatus:
        from puzzlemill.api.waiting import wait

        return wait(self, checks.seconds(timeout, "--timeout"), checks.cores(workers), watch)

    def _pages(self, query: Query) -> Iterator[Page]:
        return pages_of(self._mill, [self._row()], query)

    def _layout(self) -> Layout:
        return layout_of([self._row()])

    def _records(self) -> Iterator[Records]:
        """The records that have a result, as they were read."""
        from puzzlemill.worker.redoing import chunk_of

        row = self._whole_row()
        fields = layout_of([row]).fields
        with self._database.read_at_leisure() as connection:
            for rows in reading.stored_rows(connection, row):
                records = chunk_of(rows).records
                records.fields.update(fields)
                yield records
        reading.confirm_present(self._database, [row])

    def _row(self) -> BatchRow:
        row = batches.find(self._database, self.id)
        if row is None:
            raise self._gone()
        return row

    def _whole_row(self) -> BatchRow:
        row = self._row()
        if row.state == "loading":
            raise PuzzlemillError(f"batch {self.id} is not loaded yet; only `delete` applies to it")
        return row

    def _gone(self) -> NotFound:
        return NotFound(f"batch {self.id} has been deleted")


def pages_of(mill: Mill, rows: Sequence[BatchRow], query: Query) -> Iterator[Page]:
    return reading.pages(mill._database, [row for row in rows if row.outline], query)


def results_of(mill: Mill, rows: Sequence[BatchRow], query: Query) -> Iterator[Result]:
    checked = layout_of(rows).checked
    return (result for page in pages_of(mill, rows, query) for result in results_in(page, checked))


def layout_of(rows: Sequence[BatchRow]) -> Layout:
    outlines = [row.outline for row in sorted(rows, key=lambda row: row.id) if row.outline]
    fields: dict[str, set[str]] = {}
    for outline in outlines:
        for name, types in outline["fields"]:
            fields.setdefault(name, set()).update(types)
    return Layout(fields, any(outline["checked"] for outline in outlines))
