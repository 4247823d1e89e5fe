"""Stored results on their way out: to a program, a file or a client."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import TYPE_CHECKING

from puzzlemill.api.backend import Backend
from puzzlemill.api.filters import EVERYTHING, Page, Query
from puzzlemill.api.result import Result, results_in
from puzzlemill.api.status import status_of
from puzzlemill.formats.output import Layout, in_notation
from puzzlemill.models import batches
from puzzlemill.models.results import exports
from puzzlemill.solvers.kinds import STORED_NOTATION

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records


class Selection:
    """The results of some batches. `None` selects every batch."""

    def __init__(self, backend: Backend, ids: Sequence[int] | None) -> None:
        self._database = backend.database
        found = batches.with_counts(self._database) if ids is None else list(map(backend.find, ids))
        self.statuses = [status_of(row, counts) for row, counts in found]
        # A batch that is still loading has no outline, and no results.
        self._rows = sorted((row for row, _ in found if row.outline), key=lambda row: row.id)
        self.layout = Layout.of([row.outline for row in self._rows])

    def pages(self, query: Query = EVERYTHING) -> Generator[Page, None, None]:
        """Closing the generator frees its database connection."""
        yield from exports.pages(self._database, self._rows, query)

    def results(self, query: Query, moves: str = STORED_NOTATION) -> Iterator[Result]:
        for page in self.pages(query):
            yield from results_in(in_notation(page, moves), self.layout)

    def records(self) -> Iterator[Records]:
        """The records that have a result, as they were read."""
        from puzzlemill.worker.retry import chunk_of

        for row in self._rows:
            with self._database.read_at_leisure() as connection:
                for rows in exports.stored_rows(connection, row):
                    records = chunk_of(rows).records
                    records.fields.update(self.layout.fields)
                    yield records
            exports.confirm_present(self._database, [row])
