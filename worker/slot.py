"""Working one chunk: lease, solve, commit. Celery tasks and the embedded runner both call this."""

import logging
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress

from puzzlemill.errors import DamagedChunk, PuzzlemillError, Unusable
from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.errors import ErrorClass, classify, describe
from puzzlemill.models.queue import blame, commits, leases
from puzzlemill.models.queue.commits import Commit
from puzzlemill.models.queue.leases import Holder, Lease
from puzzlemill.models.queue.searches import holds_up_a_batch
from puzzlemill.solvers.budget import Budget
from puzzlemill.worker import outcomes, searches
from puzzlemill.worker.chunk import Chunk, unpack
from puzzlemill.worker.loops import repeating
from puzzlemill.worker.searches import Abstained
from puzzlemill.worker.turn import TURN_SECONDS

CHECK_SECONDS = 0.4  # how soon a part hears of a cancel, or of idle slots
CHUNK_CHECK_SECONDS = 0.8  # for any other chunk. Most end sooner, and so cost no look at all.
RETRY_SECONDS = 0.5
LONGEST_HOLD_UP = 3.0  # seconds for which a search may keep a new batch from starting

log = logging.getLogger("puzzlemill.worker")


class Slot:
    """A place where one chunk at a time is worked.

    With `leases_ahead`, each commit also leases the next chunk, which saves a transaction and lets
    a thread on SQLite solve while another inserts. Whoever then stops calling `work_chunk` must
    free the worker's chunks.
    """

    def __init__(
        self,
        database: Database,
        worker: str,
        only_batch: int | None = None,
        on_trouble: Callable[[str], None] = log.warning,
        leases_ahead: bool = False,
    ) -> None:
        self._database = database
        self._holder = Holder(worker, os.getpid(), only_batch)
        self._on_trouble = on_trouble
        self._leases_ahead = leases_ahead
        self._next: Lease | None = None
        self._budget = Budget()
        self._unreturned: Lease | None = None
        self._began_at = self._renewed_at = self._harmless_at = 0.0
        self._is_committing = False
        self.stopped = False

    def stop(self) -> None:
        """Hand the chunk back as soon as may be. Any thread may call this."""
        self.stopped = True
        self._budget.cancel()

    def work_chunk(self) -> Commit | None:
        """None if no chunk waits. An error that is raised here is no puzzle's fault."""
        self._give_back()
        lease, self._next = self._next or leases.take(self._database, self._holder), None
        if lease is None:
            return None
        self._unreturned = lease
        self._began_at = self._renewed_at = self._harmless_at = time.monotonic()
        try:
            outcome = self._work(lease)
        finally:
            with suppress(PuzzlemillError):  # the next `work_chunk` tries again, and raises
                self._give_back()
        self._report(lease, outcome, time.monotonic() - self._began_at)
        return outcome or Commit()

    def _work(self, lease: Lease) -> Commit | None:
        self._budget = budget = Budget(lease.time_limit, _turn_seconds(lease), hands_back=True)
        beat = min(CHECK_SECONDS if lease.part else CHUNK_CHECK_SECONDS, lease_seconds() / 3)
        with repeating(lambda: self._keep(lease, budget), beat):
            if lease.lapses >= blame.LAPSES_TO_SUSPECT and not self._await_trial(lease, budget):
                return None
            try:
                if lease.part:
                    outcome = self._finish_part(lease, budget)
                else:
                    outcome = self._finish(lease, self._load(lease), budget)
            except DamagedChunk as damage:
                outcome = self._write_off(lease, damage)
            except Abstained as reason:
                if str(reason):
                    self._on_trouble(str(reason))
                return None
        if outcome:
            self._unreturned = None
        return outcome

    def _finish_part(self, lease: Lease, budget: Budget) -> Commit | None:
        if self.stopped:
            return None
        if not (cause := outcomes.cause_of_failure(lease)):
            try:
                return self._commit(lease, searches.work_part(self._database, lease, budget))
            except Exception as error:
                if classify(error) is not ErrorClass.PUZZLES or isinstance(error, Abstained):
                    raise
                cause = describe(error)
        self._on_trouble(f"batch {lease.batch}: a search goes on unshared, since {cause}")
        return self._commit(lease, searches.give_up_part(self._database, lease))

    def _load(self, lease: Lease) -> Chunk:
        chunk = unpack(leases.payload(self._database, lease))
        if (len(chunk), chunk.position[0]) != (lease.size, lease.first_position):
            raise DamagedChunk("its payload is another chunk's")
        return chunk

    def _finish(self, lease: Lease, chunk: Chunk, budget: Budget) -> Commit | None:
        if self.stopped:
            return None
        if cause := outcomes.cause_of_failure(lease):
            return self._fail(lease, chunk, cause)
        try:
            return self._commit(lease, outcomes.decide(self._database, lease, chunk, budget))
        except Exception as error:
            if classify(error) is not ErrorClass.PUZZLES or isinstance(
                error, DamagedChunk | Abstained
            ):
                raise
            cause = describe(error)
        if len(chunk) > 1:
            return self._commit(lease, outcomes.split(lease, chunk))
        return self._fail(lease, chunk, cause)

    def _fail(self, lease: Lease, chunk: Chunk, cause: str) -> Commit | None:
        """Store the fullest `failed` row that the database takes."""
        for omitted in outcomes.OMISSIONS:
            try:
                outcome = self._commit(lease, outcomes.failure(lease, chunk, cause, omitted))
            except Exception as error:
                if classify(error) is not ErrorClass.PUZZLES:
                    raise
                refusal = describe(error)
            else:
                self._on_trouble(f"batch {lease.batch}: a puzzle failed: {cause}")
                return outcome
        raise Unusable(f"not even a bare `failed` result can be stored: {refusal}")

    def _write_off(self, lease: Lease, damage: DamagedChunk) -> Commit | None:
        # A payload is also missing once another worker has finished its chunk.
        if not leases.standing(self._database, lease).is_held:
            return None
        if outcome := self._commit(lease, outcomes.loss(self._database, lease, damage)):
            fate = "keep their earlier results" if lease.redo else "are failed"
            self._on_trouble(f"batch {lease.batch}: a chunk's puzzles {fate}, since {damage}")
        return outcome

    def _await_trial(self, lease: Lease, budget: Budget) -> bool:
        while not leases.begin_trial(self._database, lease, lease.worker):
            if budget.cancelled or self.stopped:
                return False
            time.sleep(CHECK_SECONDS)
        return True

    def _keep(self, lease: Lease, budget: Budget) -> None:
        if self._is_committing:  # which locks the chunk's row, so the lease cannot be taken away
            return
        is_held, others_wait = leases.standing(self._database, lease)
        if lease.part and not others_wait:
            budget.end_turn()  # slots may be idle, so the range is cut up now
        if not is_held or self._is_in_the_way(lease):
            budget.cancel()
        elif time.monotonic() - self._renewed_at > lease_seconds() / 4:
            leases.renew(self._database, lease)
            self._renewed_at = time.monotonic()

    def _is_in_the_way(self, lease: Lease) -> bool:
        """An attempt's turn is long and cannot be cut short, so it is dropped and made again."""
        now, place = time.monotonic(), (lease.batch, lease.first_position)
        is_overdue = self._holder.only_batch is None and now - self._began_at > LONGEST_HOLD_UP / 2
        if not (is_overdue and holds_up_a_batch(self._database, *place)):
            self._harmless_at = now
        return now - self._harmless_at > LONGEST_HOLD_UP

    def _commit(self, lease: Lease, outcome: Commit | None) -> Commit | None:
        """The outcome, if it was stored. An outage is sat out.

        If a commit landed unseen, the fence stops its repeat.
        """
        while outcome:
            try:
                holder = self._holder if self._leases_ahead and not self.stopped else None
                self._is_committing = True
                try:
                    is_stored, self._next = commits.commit(self._database, lease, outcome, holder)
                finally:
                    self._is_committing = False
                return outcome if is_stored else None
            except PuzzlemillError as error:
                if self.stopped or classify(error) is not ErrorClass.PASSING:
                    raise
                self._on_trouble(f"{error}; trying again")
                time.sleep(RETRY_SECONDS)
        return None

    def _give_back(self) -> None:
        if self._unreturned:
            leases.give_back(self._database, self._unreturned)
            self._unreturned = None

    def _report(self, lease: Lease, outcome: Commit | None, seconds: float) -> None:
        if outcome is None:
            what = "dropped"
        elif lease.part:
            what = f"part_of={lease.first_position}"
        else:
            left = sum(chunk.size for chunk in outcome.remainder)
            what = f"results={outcome.count} handed_back={left}"
            if reused := outcome.tally["flag", "reused"]:
                what += f" proofs_reused={reused}"
        place = f"batch={lease.batch} chunk={lease.chunk} worker={lease.worker}"
        log.info("%s %s seconds=%.2f", place, what, seconds)


def _turn_seconds(lease: Lease) -> float:
    if lease.part:
        return math.inf  # its turn depends on its search
    is_lone = lease.size == 1 and not searches.is_to_share(lease)
    return searches.LONE_TURN if is_lone else TURN_SECONDS
