"""The database and the broker, as a `Mill` and all its batches share them."""

from __future__ import annotations

import functools
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from puzzlemill.api.progress import Reporter
from puzzlemill.api.status import LONG_SEARCH_SECONDS, BatchStatus, SearchStatus, status_of
from puzzlemill.errors import NotFound, Unavailable
from puzzlemill.formats import guard
from puzzlemill.formats.layout import Layout
from puzzlemill.models import batches, deletion, proofs
from puzzlemill.models.batches import BatchRow
from puzzlemill.models.queue import recovery, searches
from puzzlemill.models.results import tallies
from puzzlemill.models.upgrade import open_database

if TYPE_CHECKING:
    from puzzlemill.worker.broker import Broker


class Backend:
    def __init__(self, url: str | None, reporter: Reporter) -> None:
        self.database = open_database(url)
        if self.database.is_sqlite:
            guard.add_database_file(self.database.name)
        self.reporter = reporter
        self._broker_url = os.environ.get("PUZZLEMILL_BROKER_URL") or None

    def close(self) -> None:
        self.database.close()
        if broker := vars(self).pop("broker", None):
            broker.close()

    @property
    def has_broker(self) -> bool:
        """Unlike `broker`, this does not import Redis's client."""
        return self._broker_url is not None

    @functools.cached_property
    def broker(self) -> Broker | None:
        if self._broker_url is None:
            return None
        from puzzlemill.worker.broker import Broker

        return Broker(self._broker_url)

    def wake_workers(self) -> None:
        """This only saves time: workers look for waiting chunks every second anyway."""
        try:
            if self.broker:
                self.broker.top_up(self.database)
        except Unavailable as error:
            self.reporter.warn(f"{error}; the work is stored, and starts when the broker is back")

    def find(self, batch: int) -> tuple[BatchRow, dict[str, int]]:
        """The batch's row, and its counts by status."""
        for found in batches.with_counts(self.database, batch):
            return found
        raise NotFound(f"batch {batch} has been deleted")

    def layout(self, batch: int) -> Layout:
        outline = self.row(batch).outline
        return Layout.of([outline] if outline else [])

    def row(self, batch: int) -> BatchRow:
        return self.find(batch)[0]

    def status(self, batch: int) -> BatchStatus:
        return self.with_searches([status_of(*self.find(batch))])[0]

    def with_searches(self, statuses: list[BatchStatus]) -> list[BatchStatus]:
        """The same, each with its long searches filled in."""
        unfinished = {status.batch: status for status in statuses if status.state != "done"}
        only = min(unfinished) if len(unfinished) == 1 else None
        found = searches.long_ones(self.database, only, LONG_SEARCH_SECONDS) if unfinished else ()
        for batch, position, state, cores in found:
            from puzzlemill.solvers.search import Search  # which imports NumPy

            with suppress(KeyError, ValueError, TypeError):  # a damaged search restarts anyway
                search = SearchStatus.of(position, Search.from_json(state), cores)
                unfinished[batch].searches.append(search)
        return statuses

    def verdicts(self, batch: int) -> dict[str, int]:
        """How many results have each verdict. Empty unless the batch is a check."""
        return tallies.read(self.database, batch, "verdict")["verdict"]

    def hide(self, batch: int) -> None:
        """The first step of a delete. Its rows stay until `remove_hidden_slice` has taken them."""
        deletion.hide(self.database, batch)

    def remove_hidden_slice(self) -> bool:
        """Remove some rows of a deleted batch. False once none is left."""
        return deletion.remove_slice(self.database)

    def backlog(self) -> recovery.Backlog:
        return recovery.backlog(self.database)

    def clear_proofs(self) -> int:
        return proofs.clear(self.database)
