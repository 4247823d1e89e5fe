"""Deciding what becomes of a leased chunk. Storing that is the slot's job."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from puzzlemill.errors import DamagedChunk, Unusable
from puzzlemill.models import batches
from puzzlemill.models.database import Database
from puzzlemill.models.new_rows import NewResults
from puzzlemill.models.queue import blame
from puzzlemill.models.queue import chunks as chunk_rows
from puzzlemill.models.queue.commits import UNKNOWN_FILE, Commit
from puzzlemill.models.queue.leases import Lease
from puzzlemill.models.results import exports
from puzzlemill.models.results.fields import CHECK_FIELDS, DECLARED
from puzzlemill.solvers.answers import Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.worker import proof_cache, retry, turn
from puzzlemill.worker.chunk import Chunk, pack, to_text, unpack
from puzzlemill.worker.result_rows import SUMMED, results_of, tally_of, widest_of
from puzzlemill.worker.searches import ChunkSearches

# What a `failed` row leaves out, tried in order until the database takes one. The last leaves
# only numbers and a few ASCII words, so nothing that the user wrote can have it refused.
_PUZZLE = ("puzzle", "rules", *(n for n, f in DECLARED.items() if f.is_rule and f.type is str))
_FIELDS = ("id", "extra", "claim", "warning")
OMISSIONS = ((), _PUZZLE, _FIELDS, _PUZZLE + _FIELDS)


def decide(database: Database, lease: Lease, chunk: Chunk, budget: Budget) -> Commit | None:
    """Solve the chunk, and say what to store. None if it was cancelled before any answer."""
    troubled = lease.deaths >= blame.DEATHS_TO_SPLIT or lease.lapses >= blame.LAPSES_TO_SPLIT
    if troubled and len(chunk) > 1:
        return split(lease, chunk)
    searches = ChunkSearches(database, lease, chunk)
    anew = any(DECLARED[name].searches_anew for name in lease.added if name in DECLARED)
    solve = partial(searches.solve, budget=budget)
    answers, proofs, reused = proof_cache.solve(database, chunk.records.puzzles, solve, anew)
    answers = turn.with_fields(chunk.records.puzzles, answers, lease.added, budget)
    done = np.flatnonzero(answers.status != Status.PENDING)
    kept = searches.to_store(answers)
    if not (len(done) or kept):
        return None
    # Each open search gets a chunk to itself.
    is_open = (answers.status == Status.PENDING) & ~answers.search.equals("")
    rest = [*np.flatnonzero(is_open)[:, None], *turn.remainder(answers)]
    commit = Commit(
        proofs=proofs,
        remainder=[pack(chunk.take(rows)) for rows in rest],
        searches=kept,
        searches_over=searches.to_remove(answers),
        for_idle_slots=len(rest) + sum(len(one.parts) - 1 for one in kept if one.parts) - 1,
    )
    if not len(done):
        return commit
    if rest:
        chunk, answers = chunk.take(done), answers.take(done)
    old_rows = exports.rows_at(database, lease.batch, chunk.position.tolist()) if lease.redo else ()
    if lease.redo and len(old_rows) != len(chunk):
        raise DamagedChunk("the results that it was to replace are gone")
    old = retry.answers_of(old_rows)
    if lease.redo:
        answers = retry.best_of(old, answers, np.isin(done, list(searches.resumed)))
    results = results_of(chunk, answers, lease.added)
    tally = tally_of(chunk, answers, results.columns)
    tally["flag", "reused"] = reused
    if lease.redo:
        graded = [name for name in (*CHECK_FIELDS, *SUMMED) if name in results.columns]
        before = {name: [getattr(row, name) for row in old_rows] for name in graded}
        tally.subtract(tally_of(chunk, old, before))
    return replace(commit, results=results, tally=tally, widest=widest_of(chunk, answers))


def split(lease: Lease, chunk: Chunk) -> Commit:
    """Hand it back in pieces, to find the puzzle at fault."""
    pieces = [pack(chunk.take(rows)) for rows in turn.split(np.arange(len(chunk)))]
    lapses = min(lease.lapses, blame.LAPSES_TO_SPLIT - 1)
    return Commit(remainder=pieces, remainder_lapses=lapses, for_idle_slots=len(pieces) - 1)


def cause_of_failure(lease: Lease) -> str | None:
    """Why a puzzle that is alone in its chunk is not to be run again."""
    if lease.size > 1:
        return None
    if lease.deaths >= blame.DEATHS_TO_FAIL:
        return f"the worker's process died {lease.deaths} times on this puzzle alone"
    if (trials := lease.lapses - blame.LAPSES_TO_SUSPECT) >= blame.TRIALS_TO_FAIL:
        return f"{trials} workers in a row vanished while they ran this puzzle alone"
    return None


def failure(lease: Lease, chunk: Chunk, cause: str, omitted: tuple[str, ...]) -> Commit:
    """For a chunk of one puzzle. A row that omits anything keeps the record for `retry`."""
    if lease.redo:
        return Commit(unchanged=1)
    answers, shown = Answers.all(Status.FAILED, 1, _ascii(cause)), chunk
    extras: dict[str, Any] = dict.fromkeys(omitted)
    if "claim" in omitted:
        shown = replace(chunk, records=replace(chunk.records, claim=None, message=None))
        extras["verdict"] = chunk.records.claim and ["unknown"]
    if omitted:
        extras["payload"] = to_text(chunk)
    columns = {**results_of(shown, answers, lease.added).columns, **extras}
    tally = tally_of(chunk, answers, columns)
    return Commit(NewResults(1, columns), tally, widest_of(chunk, answers))


def loss(database: Database, lease: Lease, damage: DamagedChunk) -> Commit | None:
    """A `failed` row for each puzzle of a chunk that cannot be read. None if the batch is gone."""
    if lease.redo:
        return Commit(unchanged=lease.size)
    batch = batches.find(database, lease.batch)
    if batch is None:
        return None
    constants = batch.outline["constants"]
    columns = {
        "position": _positions_of_lost(database, lease, batch.total),
        "file": constants.get("file", UNKNOWN_FILE),
        "line": 0,
        "kind": constants.get("kind"),
        "status": "failed",
        "solution": "",
        "verdict": "unknown" if batch.outline["checked"] else None,
        "message": _ascii(f"its stored chunk cannot be read: {damage}; submit this record again"),
    }
    facets = [facet for facet in ("status", "kind", "verdict") if columns[facet]]
    tally = Counter({(facet, columns[facet]): lease.size for facet in facets})
    return Commit(NewResults(lease.size, columns), tally)


def _positions_of_lost(database: Database, lease: Lease, total: int) -> list[int]:
    """A chunk's positions need not be adjacent. They are those that nothing else accounts for.

    Chunks are read before results, so one that is committed meanwhile is still seen. Two
    damaged chunks may swap positions, which is harmless since neither has anything to put there.
    """
    first, last, span = lease.first_position, 0, lease.size
    while last < total:
        last, span = min(first + span - 1, total), 4 * span
        free = set(range(first, last + 1))
        for payload in chunk_rows.payloads_up_to(database, lease.batch, last, lease.chunk):
            try:
                free.difference_update(unpack(payload).position.tolist())
            except DamagedChunk:
                continue
        free.difference_update(chunk_rows.answered(database, lease.batch, first, last))
        if len(free) >= lease.size:
            return sorted(free)[: lease.size]
    raise Unusable(f"batch {lease.batch} has a damaged chunk that matches none of its positions")


def _ascii(text: str) -> str:
    return text.encode("ascii", "backslashreplace").decode().replace("\0", " ")
