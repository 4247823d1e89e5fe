"""What `connect` gives: the way in to stored batches."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, Self

from puzzlemill.api import inputs
from puzzlemill.api import options as checks
from puzzlemill.api.backend import Backend
from puzzlemill.api.batch import Batch
from puzzlemill.api.filters import query_of
from puzzlemill.api.options import LARGEST
from puzzlemill.api.progress import Reporter
from puzzlemill.api.result import Result
from puzzlemill.api.selection import Selection
from puzzlemill.api.status import FINISHED, RECENT_BATCHES, BatchStatus, WorkerStatus, status_of
from puzzlemill.errors import InputError, NotFound
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.models import batches
from puzzlemill.models.queue import workers
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.kinds import STORED_NOTATION
from puzzlemill.solvers.literals import storable

# The keywords of `submit` that concern the batch, and not how its input is read.
_TERMS = ("name", "priority", "key", "time_limit", "workers", "fields")


def connect(url: str | None = None, *, progress: bool = True) -> Mill:
    """Open the database at `url`, else at PUZZLEMILL_DATABASE_URL, else the user's own file.

    The broker is the one at PUZZLEMILL_BROKER_URL. Without it, `Batch.wait` does the work.
    With `progress`, long calls draw a bar on a terminal or in a notebook.
    """
    return Mill(url, Reporter(bars=progress))


class Mill:
    """Get one from `connect`. Threads may share it."""

    def __init__(self, url: str | None = None, reporter: Reporter | None = None) -> None:
        self.backend = Backend(url, reporter or Reporter())
        self._database = self.backend.database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.backend.close()

    def submit(
        self,
        source: Any,
        *,
        name: str | None = None,
        priority: int = 0,
        key: str | None = None,
        time_limit: float | None = DEFAULT_TIME_LIMIT,
        workers: int | None = None,
        fields: Sequence[str] = (),
        **options: Any,
    ) -> Batch:
        """Store a batch from a path, a binary file, a data frame, or an iterable.

        The options are the command line's: `kind`, `format`, `size`, `column`, `strict`,
        `encoding`, and each rule, such as `goal`. `workers` is the number of cores that this
        batch's `wait` uses when there is no broker. `fields` adds to its results, as `--with` does.
        """
        from puzzlemill.api.submit import submit

        reading = checks.read_options(**options)
        records = inputs.records_of(source, reading, self.backend.reporter.note)
        return submit(self.backend, records, name, priority, key, time_limit, workers, fields)

    def check(
        self,
        source: Any,
        *,
        answer_column: str | None = None,
        solution_column: str | None = None,
        answers: Any = None,
        require: str | Iterable[str] = (),
        moves: str = STORED_NOTATION,
        extract: bool = False,
        symmetric: bool = False,
        **options: Any,
    ) -> Batch:
        """As `submit`, for a batch whose results have verdicts. The source may be a `Batch` too.

        `answers` is one student's output: a path to a file, folder or zip, or a binary file.
        """
        from puzzlemill.api.check import records_of, submissions

        terms = {name: options.pop(name) for name in _TERMS if name in options}
        if hasattr(answers, "readinto"):
            answers = inputs.Upload(answers, str(getattr(answers, "name", "answers")))
        upload, path = answers if isinstance(answers, inputs.Upload) else (None, answers)
        if not isinstance(path, str | os.PathLike | None):
            raise InputError("answers is one path or binary file; call check once for each student")
        paths, notation = () if path is None else (os.fspath(path),), checks.notation(moves)
        wanted = CheckOptions(
            answer_column, solution_column, paths, notation, require, extract, symmetric
        )
        reading, reporter = checks.read_options(**options), self.backend.reporter
        if not isinstance(source, Batch):
            records = inputs.records_of(source, wanted.reading(reading), reporter.note)
        elif reading == checks.read_options():
            source.wait(workers=terms.get("workers"))
            records = records_of(source)
        else:
            raise InputError("a stored batch keeps its rules, and takes no options for reading")
        with submissions(records, wanted, reporter, upload) as [submission]:
            return submission.submit(self.backend, **terms)

    def delete(self, *, older_than: str | timedelta, dry_run: bool = False) -> list[BatchStatus]:
        """Delete the batches that have ended and were submitted that long ago, and list them."""
        seconds, deleted = checks.age(older_than), []
        for listed_row, _ in reversed(batches.with_counts(self._database)):
            if listed_row.now - listed_row.created_at < seconds:
                continue
            # Deleting the batches before it took time, in which it may have been resumed.
            with suppress(NotFound):
                status = self.backend.status(listed_row.id)
                if status.state in FINISHED or status.message:  # only a broken load has a message
                    if not dry_run:
                        Batch(self.backend, status.batch).delete()
                    deleted.append(status)
        return deleted

    def batch(self, reference: int | str | None = None) -> Batch:
        """By id; or the latest of that name, or else of that student; or the latest of all."""
        if isinstance(reference, str):
            text = storable(reference)
            reference = int(text[:30]) if checks.is_id(text) else text
        elif reference is not None:
            reference = operator.index(reference)
        row = batches.find(self._database, reference)
        if row is None and isinstance(reference, str):
            for status in self.batches(None):
                if status.student == reference:
                    return Batch(self.backend, status.batch)
        if row is None:
            which = "no batch yet" if reference is None else f"no batch {reference!r}"
            raise NotFound(f"there is {which} in {self._database.name}")
        return Batch(self.backend, row.id)

    def batches(self, limit: int | None = RECENT_BATCHES) -> list[BatchStatus]:
        """The latest first."""
        if limit is not None:
            limit = checks.whole_number(limit, "limit", 0, LARGEST)
        found = batches.with_counts(self._database, limit=limit)
        return self.backend.with_searches([status_of(*each) for each in found])

    def workers(self) -> list[WorkerStatus]:
        """Those alive."""
        return [
            WorkerStatus(w.name, w.host, w.version, w.slots, w.busy, w.tables, w.batch)
            for w in workers.alive(self._database)
        ]

    def results(self, *, moves: str = STORED_NOTATION, **filters: Any) -> Iterator[Result]:
        """As `Batch.results`, over every batch."""
        return Selection(self.backend, None).results(query_of(**filters), checks.notation(moves))
