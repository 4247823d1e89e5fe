"""Long searches in the database: their states, and the chunks that are their parts.

An open search has a row here, and its puzzle is alone in an ordinary chunk. While the search is
shared, that chunk has the token SHARED and no worker, so nobody leases it, and the work is in
*parts*: chunks of size 0 at the same position. The last part's commit frees the puzzle's chunk.

Nothing here looks inside a state or a part. `worker/searches.py` does.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from puzzlemill.models.database import Database, Statement
from puzzlemill.models.dialects import InLine, Now, upsert
from puzzlemill.models.schema import batches, chunks, searches, workers

SHARED = "shared"
# A part's `place` sorts it among the waiting chunks: after whole puzzles, whose place is empty.
ATTEMPT_PLACE, RANGE_PLACE = "0", "1"
PLACE_LENGTH = 100
POSITIONS_PER_QUERY = 5000


class NewPart(NamedTuple):
    place: str
    text: str


class SearchRow(NamedTuple):
    """The columns that a commit changes. The schema says what each is for."""

    state: str
    seconds: float
    retries: int
    tier_holder: str | None
    is_open: bool = True
    is_alone: bool = False
    ledger: int | None = None
    returned: str = ""


class NewSearch(NamedTuple):
    position: int
    puzzle: str
    row: SearchRow
    parts: Sequence[NewPart] = ()  # any, if it is to be shared


class StoredSearch(NamedTuple):
    puzzle: str
    age: float  # seconds since it was first stored
    tier_holder_is_alive: bool
    row: SearchRow


_is_it = (searches.c.batch == bindparam("of")) & (searches.c.position == bindparam("at"))
_is_its_chunk = (chunks.c.batch == bindparam("of")) & (chunks.c.first_position == bindparam("at"))
_row = searches.c[SearchRow._fields]
_holder_is_alive = exists().where(
    workers.c.name == searches.c.tier_holder, workers.c.expires_at > Now()
)
_stored = select(
    searches.c.position,
    searches.c.puzzle,
    Now() - searches.c.began_at,
    _holder_is_alive,
    *_row,
)
_FIND_ONE = Statement(_stored.where(_is_it))
_LOCK = Statement(select(*_row).where(InLine(bindparam("line")), _is_it).with_for_update())
_SAVE = Statement(
    update(searches).where(_is_it).values({n: bindparam(f"new_{n}") for n in SearchRow._fields})
)
_ADD_PART = Statement(
    insert(chunks)
    .values(batch=bindparam("of"), first_position=bindparam("at"), size=0, redo=False)
    .values(place=bindparam("order"), part=bindparam("text"))
    .inline()
)
_is_range, _is_attempt = chunks.c.place >= RANGE_PLACE, chunks.c.place == ATTEMPT_PLACE
_QUEUED = Statement(select(*(exists().where(_is_its_chunk, c) for c in (_is_range, _is_attempt))))


def find(database: Database, batch: int, positions: Sequence[int]) -> dict[int, StoredSearch]:
    rows: list[Any] = []
    with database.read() as connection:
        if len(positions) == 1:
            rows += _FIND_ONE.run(connection, of=batch, at=positions[0]).fetchall()
        else:
            for among in _among(batch, positions):
                rows += connection.execute(_stored.where(among))
    return {r[0]: StoredSearch(r[1], r[2], r[3], SearchRow(*r[4:])) for r in rows}


def put(connection: Connection, batch: int, new: Sequence[NewSearch]) -> None:
    """Call it once the chunks of their puzzles are in."""
    if not new:
        return
    statement = upsert(connection, searches).values(batch=batch, began_at=Now())
    latest = {name: statement.excluded[name] for name in SearchRow._fields}
    connection.execute(
        statement.on_conflict_do_update(index_elements=searches.primary_key, set_=latest),
        [{"position": one.position, "puzzle": one.puzzle, **one.row._asdict()} for one in new],
    )
    for one in new:
        if one.parts:
            shared = SharedSearch(connection, batch, one.position)
            shared.set_token(None, SHARED)
            shared.add(one.parts)


def remove(connection: Connection, batch: int, positions: Sequence[int]) -> None:
    for among in _among(batch, positions):
        connection.execute(delete(searches).where(among))


def _among(batch: int, positions: Sequence[int]) -> Iterator[ColumnElement[bool]]:
    for at in range(0, len(positions), POSITIONS_PER_QUERY):
        some = positions[at : at + POSITIONS_PER_QUERY]
        yield (searches.c.batch == batch) & searches.c.position.in_(some)


def recall_parts(connection: Connection, batch: int) -> None:
    """Move every part of the batch back into its search. The caller has locked all its chunks."""
    parts = delete(chunks).where(chunks.c.batch == batch, chunks.c.part.is_not(None))
    texts: defaultdict[int, str] = defaultdict(str)
    for position, text in connection.execute(parts.returning(*chunks.c["first_position", "part"])):
        texts[position] += f"{text}\n"
    for position, text in texts.items():
        longer = update(searches).where(_is_it).values(returned=searches.c.returned + text)
        connection.execute(longer, {"of": batch, "at": position})


def holds_up_a_batch(database: Database, batch: int, position: int) -> bool:
    """Whether this is a stored search, and a batch of no lower priority has yet to start."""
    ours = select(batches.c.priority).where(batches.c.id == batch).correlate(None)
    rivals = (batches.c.state == "queued") & (batches.c.id != batch)
    waits = exists().where(rivals, batches.c.priority >= ours.scalar_subquery())
    with database.read() as connection:
        query = select(waits).where(_is_it).select_from(searches)
        return bool(connection.scalar(query, {"of": batch, "at": position}))


def long_ones(database: Database, batch: int | None, seconds: float) -> Sequence[Any]:
    """The batch, position, state and busy slots of each open search of over so many seconds."""
    its = (chunks.c.batch == searches.c.batch) & (chunks.c.first_position == searches.c.position)
    busy = select(func.count()).where(its, chunks.c.worker.is_not(None)).scalar_subquery()
    query = select(*searches.c["batch", "position", "state"], busy)
    query = query.where(searches.c.is_open, searches.c.seconds > seconds, exists().where(its))
    if batch is not None:
        query = query.where(searches.c.batch == batch)
    with database.read() as connection:
        return connection.execute(query.order_by(*searches.primary_key)).all()


class SharedSearch:
    """One search and its parts, inside the transaction that commits a part.

    Such commits take the search's row one after another. So of two last parts that end together,
    the second sees that the first is gone, and exactly one of them finds no part left.
    """

    def __init__(self, connection: Connection, batch: int, position: int) -> None:
        self._connection, self._key = connection, {"of": batch, "at": position}
        # Negative, since batches have the other numbers. Two searches may well share one.
        self._line = -1 - hash((batch, position)) % (1 << 30)

    def lock(self) -> SearchRow | None:
        rows = _LOCK.run(self._connection, **self._key, line=self._line).fetchall()
        return SearchRow(*rows[0]) if rows else None

    def save(self, row: SearchRow) -> None:
        values = {f"new_{name}": value for name, value in row._asdict().items()}
        _SAVE.run(self._connection, **self._key, **values)

    def add(self, parts: Sequence[NewPart]) -> None:
        rows = [{**self._key, "order": p.place[:PLACE_LENGTH], "text": p.text} for p in parts]
        _ADD_PART.run_for_each(self._connection, rows)

    def queued(self) -> tuple[bool, bool]:
        """Whether any range waits or is being worked, and whether an attempt does."""
        [(ranges, attempt)] = _QUEUED.run(self._connection, **self._key).fetchall()
        return ranges, attempt

    def withdraw_ranges(self) -> list[str]:
        """Take those that wait out of the queue."""
        return self._remove(_is_range, chunks.c.token.is_(None))

    def end(self) -> None:
        """Drop all parts, and let the puzzle's own chunk be leased again."""
        self._remove(chunks.c.part.is_not(None))
        self.set_token(SHARED, None)

    def set_token(self, old: str | None, new: str | None) -> None:
        own = update(chunks).where(_is_its_chunk, chunks.c.place == "", chunks.c.token == old)
        self._connection.execute(own.values(token=new), self._key)

    def _remove(self, *which: ColumnElement[bool]) -> list[str]:
        # Whoever has locked a part may be waiting for the search's row, so it is passed over.
        ids = select(chunks.c.id).where(_is_its_chunk, *which).with_for_update(skip_locked=True)
        removed = delete(chunks).where(chunks.c.id.in_(ids.correlate(None)))
        return list(self._connection.scalars(removed.returning(chunks.c.part), self._key))
