"""Long searches on the queue. `solvers/search.py` says what a search, a part and an outcome are.

A search is worked in one of two ways, and may change between them after any turn:

- *Alone*: a slot leases its puzzle's chunk, works it for a turn, and stores the whole state.
- *Shared*, once the batch has fewer puzzles left than there are slots: each open range of the
  iteration becomes a chunk. The stored state then lists no ranges, so a commit costs the same
  however many slots take part. When the last range comes back, the state is made whole again.

The *ledger* guards the proof. It is a checksum of the ranges that were given out, less those that
were done. If it does not match the ranges that came back, one was lost, and the iteration is
searched again from its start.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import xxhash

from puzzlemill.models.database import Database, lease_seconds
from puzzlemill.models.queue import leases, searches, workers
from puzzlemill.models.queue.commits import Commit
from puzzlemill.models.queue.leases import Lease
from puzzlemill.models.queue.searches import NewPart, NewSearch, SearchRow, SharedSearch
from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.search import END, START, Outcome, Part, Search, Searcher
from puzzlemill.worker import turn
from puzzlemill.worker.chunk import Chunk

LONE_TURN = 2.0  # seconds, for a puzzle that is alone in its chunk and is not to be shared
# A range's turn is at least this long, or its lease and commit would cost too great a share.
LEAST_TURN = 0.25
# The commits of one search's parts pass one by one, so in a crowd each slot must commit less often.
TURN_A_SLOT, LONGEST_TURN = 0.02, 8.0
# While no other range waits, slots may be idle, so a range gets a hasty turn and is then cut up.
# That turn too grows with the number of slots, or their commits would only wait for each other.
HASTY_TURN, HASTY_TURN_A_SLOT = 0.03, 0.001
PIECES, MOST_PIECES = 3, 4  # into which the rest of a range is cut: as a rule, and in haste
OFFER_SECONDS = 3.0  # for which a new search is left to workers that may have its tables
LEDGER_SIZE = 1 << 63
# In place of the ranges that are done, while others are out: one that lies beyond the tree. It
# tells searchers that the iteration is under way, so that none of them chooses another tree for it.
UNDER_WAY = ((END * 2, END * 3),)

log = logging.getLogger("puzzlemill.worker")


class Abstained(Exception):
    """The worker leaves this search to others, who have its tables."""


def is_to_share(lease: Lease, just_finished: int = 0) -> bool:
    return 0 < lease.puzzles_left - just_finished < lease.slots


def turn_seconds(search: Search, slots: int, in_haste: bool) -> float:
    """How long to work a range."""
    if in_haste:
        return max(HASTY_TURN, min(HASTY_TURN_A_SLOT * slots, search.allowance / slots))
    least = min(max(LEAST_TURN, TURN_A_SLOT * slots), LONGEST_TURN, search.allowance / slots)
    return max(search.turn_seconds(slots), least)


def pieces_for(in_haste: bool) -> int:
    """How many pieces to cut the rest of a range into."""
    return MOST_PIECES if in_haste else PIECES


class ChunkSearches:
    """The searches of an ordinary chunk's puzzles, from what is stored to what is to be."""

    def __init__(self, database: Database, lease: Lease, chunk: Chunk) -> None:
        self._lease, self._chunk = lease, chunk
        self.resumed: dict[int, Search] = {}  # by row
        self._rows: dict[int, SearchRow] = {}
        if not (lease.redo or len(chunk) == 1):  # no other chunk can have one
            return
        found = searches.find(database, lease.batch, chunk.position.tolist())
        for position, stored in found.items():
            row = int(np.searchsorted(chunk.position, position))
            if (search := _whole(stored.row)) is None:
                continue
            if len(chunk) == 1:
                _abstain_if_outclassed(database, lease, stored, search, self._searcher(row))
            is_retried = stored.row.retries != lease.retries
            self.resumed[row] = search.extended(lease.time_limit) if is_retried else search
            self._rows[row] = stored.row._replace(is_alone=stored.row.is_alone and not is_retried)

    def solve(self, rows: Array, budget: Budget) -> Answers:
        """Of these rows: stored searches go on, and the other puzzles go to their solvers."""
        puzzles: Puzzles = self._chunk.take(rows).records.puzzles
        if not self.resumed:
            return turn.solve(puzzles, budget)
        is_resumed = np.isin(rows, list(self.resumed))
        parts = []
        for at in np.flatnonzero(is_resumed).tolist():
            parts.append((np.array([at]), Answers.of([self._carry_on(int(rows[at]), budget)])))
            if budget.turn_is_over:
                break
        if len(fresh := np.flatnonzero(~is_resumed)) and not (parts and budget.turn_is_over):
            parts.append((fresh, turn.solve(puzzles.take(fresh), budget)))
        return Answers.gather(len(rows), parts)

    def to_store(self, answers: Answers) -> list[NewSearch]:
        """Those that were handed back, and those whose time ran out, which a retry takes up."""
        lease, new = self._lease, []
        is_open = answers.status == Status.PENDING
        shares = is_to_share(lease, int((~is_open).sum()))
        for at in np.flatnonzero(~answers.search.equals("")).tolist():
            search, searcher = Search.from_json(answers.search[at]), self._searcher(at)
            row = self._rows.get(at) or SearchRow("", 0, 0, None)
            if searcher.table_tier() >= search.table_tier:
                row = row._replace(tier_holder=lease.worker)
            row = row._replace(retries=lease.retries, is_open=bool(is_open[at]))
            parts = _to_share(searcher.parts(search)) if shares and not row.is_alone else []
            puzzle = json.dumps(self._chunk.records.puzzles[at])
            row = _with_state(row._replace(returned=""), search, _ledger(parts))
            new.append(NewSearch(int(self._chunk.position[at]), puzzle, row, _packed(parts)))
        return new

    def to_remove(self, answers: Answers) -> list[int]:
        """The positions of stored searches that are of no more use."""
        is_over = (answers.status != Status.PENDING) & answers.search.equals("")
        return [int(self._chunk.position[row]) for row in self.resumed if is_over[row]]

    def _searcher(self, row: int) -> Searcher:
        puzzle = self._chunk.records.puzzles[row]
        return KINDS[puzzle.kind].searcher(puzzle)

    def _carry_on(self, row: int, budget: Budget) -> Answer:
        search, searcher = self.resumed[row], self._searcher(row)
        shares = is_to_share(self._lease) and not self._rows[row].is_alone
        # An attempt's turn takes seconds, so a long search must not hold up others in its chunk.
        needs_own_chunk = len(self._chunk) > 1 and search.allowance > turn.TURN_SECONDS
        with suppress(Interrupted):
            while parts := searcher.parts(search):
                if needs_own_chunk or (shares and _to_share(parts)):
                    break
                outcome = searcher.work(search, parts[0], budget, search.turn_seconds(1))
                search = search.fold(outcome)
                if budget.turn_is_over:
                    break
        answer = Answer(Status.PENDING) if searcher.parts(search) else search.result()
        return answer if search.is_finished else answer._replace(search=search.to_json())


def work_part(database: Database, lease: Lease, budget: Budget) -> Commit | None:
    """One turn on a part. None if it was cancelled before it gave anything."""
    position = lease.first_position
    stored = searches.find(database, lease.batch, [position]).get(position)
    search = stored and _parsed(stored.row)
    if not stored or not search or search.is_finished:
        return Commit(on_search=SharedSearch.end)
    part, searcher = _unpacked(lease.part or ""), _searcher_of(stored.puzzle)
    _abstain_if_outclassed(database, lease, stored, search, searcher)
    slots, in_haste = max(lease.slots, 1), not leases.standing(database, lease).others_wait
    try:
        outcome = searcher.work(search, part, budget, turn_seconds(search, slots, in_haste))
        in_haste |= budget.turn_is_over
        if not part.attempt and slots > 1:
            outcome = searcher.split(search, outcome, pieces_for(in_haste), budget)
    except Interrupted:
        return None
    step = _Step(lease, searcher, part, outcome)
    return Commit(on_search=step.commit, for_idle_slots=len(outcome.cuts) * in_haste)


def give_up_part(database: Database, lease: Lease) -> Commit:
    """The search goes on alone, where a fault that lasts fails its puzzle like any other."""
    position = lease.first_position
    with suppress(KeyError, ValueError, TypeError):
        searcher = _searcher_of(searches.find(database, lease.batch, [position])[position].puzzle)
        return Commit(on_search=_Step(lease, searcher, _unpacked(lease.part or ""), None).commit)
    return Commit(on_search=SharedSearch.end)


class _Step(NamedTuple):
    """What the end of a part's turn does to its search."""

    lease: Lease
    searcher: Searcher
    part: Part
    outcome: Outcome | None  # None if the part was given up

    def commit(self, shared: SharedSearch) -> None:
        row = shared.lock()
        before = row and _parsed(row)
        if not row or not before or before.is_finished:
            return shared.end()
        search = before.fold(self.outcome) if self.outcome else before
        outcome = None if search is before else self.outcome  # one that was refused covers nothing
        if self.outcome and self.outcome.table_tier >= search.table_tier:
            row = row._replace(tier_holder=self.lease.worker)
        row = row._replace(is_alone=row.is_alone or not self.outcome)
        if search.is_finished:
            shared.save(_with_state(row, search, None))
            return shared.end()
        if search.bound != before.bound:  # the part was the whole iteration
            row = _with_state(row, search, None)
        else:
            row = self._with_rest(shared, row, search, outcome, search.found != before.found)
        ranges_are_out, attempt_is_out = shared.queued()
        if ranges_are_out:
            parts = [part for part in self._wanted(search) if part.attempt and not row.is_alone]
        else:
            search = _whole(row) or search
            shares = is_to_share(self.lease) and not row.is_alone
            parts = _to_share(self.searcher.parts(search)) if shares else []
            row = _with_state(row._replace(returned=""), search, _ledger(parts))
        if attempt_is_out:  # which one is not known, so only this part's own is sure not to be
            own = self.part.attempt if outcome and outcome.state else 0
            parts = [part for part in parts if part.attempt in (0, own)]
        shared.add(_packed(parts))
        shared.save(row)
        if not (ranges_are_out or attempt_is_out or parts):
            shared.end()
        return None

    def _wanted(self, search: Search) -> list[Part]:
        """Any attempt that is due, and one range that stands for all if ranges are wanted."""
        return self.searcher.parts(search._replace(done=(), cuts=()))

    def _with_rest(
        self,
        shared: SharedSearch,
        row: SearchRow,
        search: Search,
        outcome: Outcome | None,
        is_found: bool,
    ) -> SearchRow:
        """Queue what is left of the range. Or, once the ranges are not wanted, take them back."""
        if row.ledger is None:  # only an attempt was out
            return _with_state(row, search, None)
        part, ledger, rest = self.part, row.ledger, []
        if not part.attempt:
            reached, cuts = (outcome.reached, outcome.cuts) if outcome else (part.start, ())
            edges = sorted({reached, *cuts, part.end})
            rest = [Part(part.bound, start, end) for start, end in pairwise(edges)]
            ledger -= _weight(part.start, reached)
        if row.returned or row.is_alone or is_found or not _ranges(self._wanted(search)):
            texts = [*(new.text for new in _packed(rest)), *shared.withdraw_ranges()]
            row = row._replace(returned=row.returned + "".join(f"{text}\n" for text in texts))
        else:
            shared.add(_packed(rest))
        return _with_state(row, search, ledger % LEDGER_SIZE)


def _whole(row: SearchRow) -> Search | None:
    """The state with its ranges, once none is in the queue. None if it is damaged."""
    if (search := _parsed(row)) is None or row.ledger is None:
        return search
    left: list[Part] = []
    with suppress(ValueError, TypeError):  # the ledger then shows that they are lost
        left = sorted(_ranges([_unpacked(text) for text in row.returned.split()]))
    if (_ledger(left) or 0) != row.ledger:
        log.warning("a part of a search was lost, so its iteration is searched again")
        return search._replace(done=(), done_nodes=0)
    gaps = [(part.start, part.end) for part in left if part.start < search.found]
    gaps += [(search.found, END)] * (search.found != END)
    if not gaps:
        return search._replace(done=()).fold(Outcome(Part(search.bound), END, 0.0))
    edges = [START, *chain.from_iterable(gaps), END]
    done = tuple((a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b)
    return search._replace(done=done, cuts=tuple(start for start, _ in gaps if start != START))


def _abstain_if_outclassed(
    database: Database,
    lease: Lease,
    stored: searches.StoredSearch,
    search: Search,
    searcher: Searcher,
) -> None:
    """Without the tables, a worker would use up the search's time and get next to nowhere."""
    tier = searcher.table_tier()
    is_served = stored.tier_holder_is_alive and stored.row.tier_holder != lease.worker
    if tier < search.table_tier and is_served and searcher.parts(search):
        leases.abstain(database, lease, lease_seconds())
        raise Abstained(
            f"batch {lease.batch}: position {lease.first_position} is left to workers that have"
            " its tables; `puzzlemill tables build SIZE --on-workers` lets this one join"
        )
    # Nobody knows yet who has them. Those that have some table that this worker lacks go first.
    is_new = search.advice and not tier and stored.age < OFFER_SECONDS and is_to_share(lease)
    if is_new and workers.lacks_tables(database, lease.worker):
        leases.abstain(database, lease, OFFER_SECONDS - stored.age)
        raise Abstained


def _parsed(row: SearchRow) -> Search | None:
    """None if it is damaged. The puzzle is then searched from the start."""
    with suppress(ValueError, TypeError):
        return Search.from_json(row.state)
    return None


def _with_state(row: SearchRow, search: Search, ledger: int | None) -> SearchRow:
    stored = search
    if ledger is not None and (search.done or search.cuts):
        stored = search._replace(done=UNDER_WAY, cuts=())
    return row._replace(state=stored.to_json(), seconds=search.seconds, ledger=ledger)


def _searcher_of(stored: str) -> Searcher:
    puzzle = Puzzle(*json.loads(stored))
    return KINDS[puzzle.kind].searcher(puzzle)


def _ranges(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not part.attempt]


def _to_share(parts: list[Part]) -> list[Part]:
    """The parts to queue for several slots. There are none if all that is left is one attempt."""
    return parts if _ranges(parts) or len(parts) > 1 else []


def _ledger(parts: Sequence[Part]) -> int | None:
    weights = [_weight(part.start, part.end) for part in _ranges(parts)]
    return sum(weights) % LEDGER_SIZE if weights else None


def _weight(start: str, end: str) -> int:
    """The weights of a range's pieces add up to its own, however it is cut."""
    return xxhash.xxh3_64_intdigest(end.encode()) - xxhash.xxh3_64_intdigest(start.encode())


def _packed(parts: Iterable[Part]) -> list[NewPart]:
    return [
        NewPart(
            searches.ATTEMPT_PLACE if part.attempt else searches.RANGE_PLACE + part.start,
            json.dumps(part, separators=(",", ":")),
        )
        for part in parts
    ]


def _unpacked(text: str) -> Part:
    return Part(*json.loads(text))
