"""A connection to the database, and to the broker if there is one."""

from __future__ import annotations

import functools
import logging
import operator
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self

from puzzlemill.api import inputs
from puzzlemill.api import options as checks
from puzzlemill.api.batch import Batch, results_of
from puzzlemill.api.filters import LARGEST, query_of
from puzzlemill.api.result import Result
from puzzlemill.api.status import BatchStatus, WorkerStatus, status_of
from puzzlemill.errors import NotFound, Unavailable
from puzzlemill.formats import guard
from puzzlemill.models import batches, workers
from puzzlemill.models.batches import BatchRow
from puzzlemill.models.migrating import open_database
from puzzlemill.solvers import DEFAULT_TIME_LIMIT, machine

if TYPE_CHECKING:
    from puzzlemill.worker.broker import Broker
    from puzzlemill.worker.records import Records

RECENT_BATCHES = 20


def connect(url: str | None = None) -> Mill:
    """Open the database at `url`, else at PUZZLEMILL_DATABASE_URL, else the user's own file.

    The broker is the one at PUZZLEMILL_BROKER_URL. Without it, `Batch.wait` does the work.
    """
    return Mill(url)


class Mill:
    """Get one from `connect`. Threads may share it."""

    def __init__(self, url: str | None = None) -> None:
        self._database = open_database(url)
        if self._database.is_sqlite:
            guard.add_database_file(self._database.name)
        self._broker_url = os.environ.get("PUZZLEMILL_BROKER_URL") or None
        self._warn: Callable[[str], object] = logging.getLogger("puzzlemill").warning

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()
        if broker := vars(self).pop("_broker", None):
            broker.close()

    def submit(
        self,
        source: Any,
        *,
        name: str | None = None,
        priority: int = 0,
        key: str | None = None,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        workers: int | None = None,
        **options: Any,
    ) -> Batch:
        """Store a batch from a path, a binary file, or an iterable of puzzles or records.

        The options are those of the command line: `kind`, `format`, `size`, `column`, `goal`,
        `time`, `revisit` (or `no_revisit`), `strict` and `encoding`. `workers` is the number of
        cores that this batch's `wait` uses when there is no broker.
        """
        checks.cores(workers)
        records = inputs.records_of(source, inputs.read_options(**options))
        batch = self._submit_records(
            records, name=name, priority=priority, key=key, time_limit=time_limit
        )
        return Batch(self, batch.id, workers)

    def batch(self, reference: int | str | None = None) -> Batch:
        """By id, or the latest of that name, or the latest of all."""
        if isinstance(reference, str):
            text = checks.UNSTORABLE.sub("\ufffd", reference)
            reference = int(text[:30]) if checks.is_id(text) else text
        elif reference is not None:
            reference = operator.index(reference)
        row = batches.find(self._database, reference)
        if row is None:
            which = "no batch yet" if reference is None else f"no batch {reference!r}"
            raise NotFound(f"there is {which} in {self._database.name}")
        return Batch(self, row.id)

    def batches(self, limit: int | None = RECENT_BATCHES) -> list[BatchStatus]:
        """The latest first."""
        if limit is not None:
            limit = checks.whole_number(limit, "limit", 0, LARGEST)
        return [status_of(*found) for found in batches.with_counts(self._database, limit=limit)]

    def workers(self) -> list[WorkerStatus]:
        """Those alive."""
        return [
            WorkerStatus(w.name, w.host, w.version, w.slots, w.busy, w.tables, w.batch)
            for w in workers.alive(self._database)
        ]

    def results(self, **filters: Any) -> Iterator[Result]:
        """As `Batch.results`, over every batch."""
        return results_of(self, self._rows(), query_of(**filters))

    def _submit_records(
        self,
        records: Iterable[Records],
        *,
        name: str | None = None,
        priority: int = 0,
        key: str | None = None,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        surplus: Callable[[], int] = lambda: 0,
    ) -> Batch:
        from puzzlemill.api.storing import Terms, store

        machine.stated_bytes_a_core()  # a wrong setting is better told before anything is stored
        terms = Terms(
            checks.name(name),
            checks.key(key),
            checks.priority(priority),
            checks.seconds(time_limit),
        )
        if self._broker:
            self._broker.depth()  # a wrong address is better told before anything is stored
        batch = Batch(self, store(self._database, records, terms, surplus))
        self._wake_workers()
        return batch

    def _wake_workers(self) -> None:
        """Only a short cut: workers look for waiting chunks every second anyway."""
        try:
            if self._broker:
                self._broker.top_up(self._database)
        except Unavailable as error:
            self._warn(f"{error}; the work is stored, and starts when the broker is back")

    def _rows(self) -> list[BatchRow]:
        return [row for row, _ in batches.with_counts(self._database)]

    @functools.cached_property
    def _broker(self) -> Broker | None:
        if self._broker_url is None:
            return None
        from puzzlemill.worker.broker import Broker

        return Broker(self._broker_url)
