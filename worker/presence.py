"""A worker's sign of life, and the chores that concern the whole cluster.

Those take longer as the cluster grows, so only a few workers do them: the *stewards*. When one
falls silent, the next by name takes its place.
"""

import logging
import os
import secrets
import socket
import time
import uuid
from contextlib import suppress
from pathlib import Path

from puzzlemill.errors import Unavailable
from puzzlemill.models import deletion
from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.queue import recovery, workers
from puzzlemill.solvers.tables import folder
from puzzlemill.version import VERSION

CHORE_SECONDS = 1.0

log = logging.getLogger("puzzlemill.worker")


class Presence:
    def __init__(self, database: Database, slots: int, only_batch: int | None = None) -> None:
        host, pid = socket.gethostname(), os.getpid()
        self.name = f"{host}-{pid}-{secrets.token_hex(2)}"
        self._identity = workers.Identity(
            self.name, host, _machine(), pid, VERSION, slots, only_batch
        )
        self._database = database
        self._sessions = recovery.SessionWatch(database)
        self._announced_at = -float("inf")
        self._attended_at = time.monotonic()
        self._held_back = False
        self.is_steward = True  # a newcomer does one round, and so buries its own predecessor
        self._tables: list[str] = []
        self._folder_changed_at = 0

    def attend(self) -> bool:
        """Call this about once every CHORE_SECONDS. True if it gave a sign of life.

        That is four times in a lease. In between, only a steward asks the database anything.
        """
        has_announced = self._announce()
        if self.is_steward:
            self._tend_cluster()
        if has_announced:
            self.is_steward = self.name in workers.stewards(self._database)
        self._attended_at = time.monotonic()
        return has_announced

    @property
    def was_absent(self) -> bool:
        """Whether so long has passed since `attend` that the others may take it for dead."""
        return time.monotonic() - self._attended_at > lease_seconds() / 2 + CHORE_SECONDS

    def end_frozen_sessions(self) -> None:
        """Call this as often as `attend`, from a thread that no frozen session can block."""
        if self.is_steward and (ended := self._sessions.end_frozen()):
            log.warning("ended %d frozen database session(s)", ended)

    def finish_deletes(self) -> None:
        """Carry on, a slice at a time, a delete that was cut short."""
        if self.is_steward:
            deletion.remove_slice(self._database)

    def leave(self) -> None:
        with suppress(Unavailable):  # its leases then expire
            workers.retire(self._database, self.name)

    def _tend_cluster(self) -> None:
        self._bury_neighbours()
        workers.recount_slots(self._database)
        # After an outage every lease has run out. Their holders get a round to renew them.
        self._held_back = self.was_absent and not self._held_back
        if not self._held_back and (freed := recovery.free_expired(self._database)):
            log.warning("freed %d expired lease(s)", freed)

    def _announce(self) -> bool:
        tables, is_due = self._tables, time.monotonic() - self._announced_at > lease_seconds() / 4
        with suppress(OSError):  # the sign of life matters more than the list
            changed_at = folder.folder().stat().st_mtime_ns
            if is_due or changed_at != self._folder_changed_at:
                tables = sorted(table.name for table in folder.listing())
                self._folder_changed_at = changed_at
        if tables == self._tables and not is_due:
            return False
        if tables != self._tables or not workers.prolong(self._database, self.name):
            workers.announce(self._database, self._identity, tables)
        self._announced_at, self._tables = time.monotonic(), tables
        return True

    def _bury_neighbours(self) -> None:
        """A worker that died on this machine need not be waited for."""
        for name, pid in workers.on_machine(self._database, self._identity.machine).items():
            if name != self.name and not is_running(pid):
                workers.retire(self._database, name, crashed=True)


def is_running(pid: int) -> bool:
    import psutil

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


def _machine() -> str:
    """Equal for two processes only if they see the same process ids, which containers do not."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {os.readlink('/proc/self/ns/pid')} {os.getuid()}"
    except OSError:
        return f"{socket.gethostname()} {uuid.getnode()}"
