"""Loading records into a new batch, or matching them with the batch that has their key."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from puzzlemill.api import options as checks
from puzzlemill.api.backend import Backend
from puzzlemill.api.batch import Batch
from puzzlemill.api.inputs import NO_PUZZLE
from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.models import batches, deletion, loads
from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.loads import Load
from puzzlemill.models.new_rows import NewChunk
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.worker.chunk import Chunk, pack
from puzzlemill.worker.chunker import Numbering
from puzzlemill.worker.loops import repeating
from puzzlemill.worker.outline import Outliner
from puzzlemill.worker.records import Records

WRITE_BYTES = 4 << 20
WRITE_CHUNKS = 500
POLL_SECONDS = 0.1


class BatchTerms(NamedTuple):
    name: str | None
    key: str | None
    priority: int
    time_limit: float


def submit(
    backend: Backend,
    records: Iterable[Records],
    name: str | None = None,
    priority: int = 0,
    key: str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    workers: int | None = None,
    fields: object = None,
    about: Callable[[], dict[str, Any]] = dict,
) -> Batch:
    """Store and queue a batch.

    `about` is asked after the last record, for what a check adds to the batch's outline.
    """
    terms = BatchTerms(
        checks.name(name), checks.key(key), checks.priority(priority), checks.seconds(time_limit)
    )
    outliner = Outliner(checks.fields(fields), key is not None, about)
    # These raise for a wrong setting or a broker that is out of reach, before anything is stored.
    checks.cores(workers)
    if backend.broker:
        backend.broker.depth()
    batch = _store(backend.database, backend.reporter.counted(records), terms, outliner)
    backend.wake_workers()
    return Batch(backend, batch, workers)


def _store(
    database: Database, records: Iterable[Records], terms: BatchTerms, outliner: Outliner
) -> int:
    """Return the batch's id. After an error, all that this call stored is removed."""
    numbering = Numbering()
    chunks = outliner.watch(numbering.chunks(records, terms.time_limit))
    first = next(chunks, None)
    if first is None:
        raise InputError(NO_PUZZLE)
    chunks = chain([first], chunks)
    del first
    load = loads.begin(database, *terms)
    if load.token is not None:
        try:
            with repeating(lambda: loads.extend(database, load, [], {}), lease_seconds() / 4):
                whole = _write(database, load, chunks, numbering)
            if whole and loads.finish(database, load, numbering.total, outliner.outline()):
                return load.batch
        except BaseException:
            _discard(database, load)
            raise
        if _discard(database, load) or terms.key is None:
            raise PuzzlemillError(
                f"batch {load.batch} was deleted, or lost a part in a crash of the database, while"
                " it was loading; nothing is stored: submit it again"
            )
    deque(chunks, 0)  # the key has a batch already, so the input is read only for its fingerprint
    if _fingerprint_when_whole(database, load.batch) != outliner.outline()["fingerprint"]:
        raise InputError(
            f"the key {terms.key!r} belongs to batch {load.batch}, which has other input, rules"
            " or fields; use another key, or delete that batch"
        )
    return load.batch


def _write(database: Database, load: Load, chunks: Iterable[Chunk], numbering: Numbering) -> bool:
    held: list[NewChunk] = []
    size = 0
    for packed in map(pack, chunks):
        held.append(packed)
        size += len(packed.payload)
        if size >= WRITE_BYTES or len(held) >= WRITE_CHUNKS:
            if not loads.extend(database, load, held, numbering.take_new_files()):
                return False
            held, size = [], 0
    return loads.extend(database, load, held, numbering.take_new_files())


def _discard(database: Database, load: Load) -> bool:
    """False if the load is no longer ours, or the database is out of reach."""
    with suppress(PuzzlemillError):
        if loads.abandon(database, load):
            while deletion.remove_slice(database):
                pass
            return True
    return False


def _fingerprint_when_whole(database: Database, batch: int) -> str:
    """Waits while another submit with the same key is still loading the batch."""
    while (row := batches.find(database, batch)) and row.state == "loading":
        if row.load_expires_at < row.now:
            break
        time.sleep(POLL_SECONDS)
    if row is None or row.state == "loading":
        raise PuzzlemillError(
            f"batch {batch} was deleted, or taken over by a submit with the same key that did not"
            " finish; submit it again"
        )
    return str(row.outline["fingerprint"])
