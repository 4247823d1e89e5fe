"""Stored results that match a query, read back in pages of bounded size."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, Row, Select, case, func, literal_column, select

from puzzlemill.errors import NotFound
from puzzlemill.models import schema
from puzzlemill.models.batches import BatchRow
from puzzlemill.models.database import Database
from puzzlemill.models.dialects import Bytes, JsonArray, JsonMember
from puzzlemill.models.results import spans
from puzzlemill.models.results.fields import ASKED_FIELDS, DECLARED
from puzzlemill.models.results.page import STORED, Page, Query, page_of
from puzzlemill.models.results.spans import RowSpan
from puzzlemill.models.schema import ID_BLOCK_BITS, ID_PREFIX_LENGTH, result_rows, sources

PAGE_ROWS = 8192
PAGE_BYTES = 16 << 20
PACKED_ROW_BYTES = 16 << 10  # for wider rows, JSON costs more than the driver's row objects
FETCHERS = 2

row = result_rows.c
UNPROVEN = (row.lower_bound != func.coalesce(row.answer, -1)) | (row.status == "undecided")
WORTH_RETRYING = UNPROVEN | (row.status == "failed")
_with_file_name = result_rows.join(
    sources, (sources.c.batch == row.batch) & (sources.c.file == row.file)
)
# A subquery, because with a join the planner may start from `sources` and then have to sort.
_file_name = (
    select(sources.c.name)
    .where(sources.c.batch == row.batch, sources.c.file == row.file)
    .scalar_subquery()
)
_whole_rows = select(*(row[name] for name in STORED), _file_name)


def pages(database: Database, batches: Sequence[BatchRow], query: Query) -> Iterator[Page]:
    """Raises `NotFound`, at the latest after the last page, if a batch is deleted meanwhile."""
    whole_scan = query.limit is None and query.id is None and query.position is None
    in_order = query.sort == "position" and not (query.descending or query.offset)
    if whole_scan and in_order:
        for batch in sorted(batches, key=lambda batch: batch.id):
            yield from _span_by_span(database, batch, query)
            confirm_present(database, [batch])
    elif batches:
        yield from _by_cursor(database, batches, query)
        confirm_present(database, batches)


def confirm_present(database: Database, batches: Sequence[BatchRow]) -> None:
    """Call this after reading. A deleted batch is hidden before it loses any row, so if it is
    still visible, the read missed nothing."""
    wanted, batch = {batch.id for batch in batches}, schema.batches.c
    among = batch.id.between(min(wanted), max(wanted))
    with database.read() as connection:
        present = set(connection.scalars(select(batch.id).where(among, batch.state != "deleting")))
    if gone := wanted - present:
        raise _deleted(min(gone))


def stored_rows(
    connection: Connection, batch: BatchRow, *which: ColumnElement[bool]
) -> Iterator[Sequence[Row[Any]]]:
    """Whole rows of `result_rows`, with `file_name`, in input order."""
    query = select(result_rows, sources.c.name.label("file_name")).select_from(_with_file_name)
    query = query.where(row.batch == batch.id, *which).order_by(row.position)
    ahead = select(row.position).where(row.batch == batch.id, *which).order_by(row.position)
    last = 0
    while found := connection.scalars(ahead.where(row.position > last).limit(PAGE_ROWS)).all():
        last = found[-1]
        for span in _spans(connection, batch, found[0], last, *which):
            if rows := connection.execute(query.where(span.holds())).all():
                yield rows


def rows_at(database: Database, batch: int, positions: Sequence[int]) -> Sequence[Row[Any]]:
    query = select(result_rows).where(row.batch == batch, row.position.in_(positions))
    with database.read() as connection:
        return connection.execute(query.order_by(row.position)).all()


def _deleted(batch: int) -> NotFound:
    return NotFound(f"batch {batch} was deleted while it was being read")


def _spans(
    connection: Connection, batch: BatchRow, first: int, last: int, *which: ColumnElement[bool]
) -> list[RowSpan]:
    window = RowSpan(first, last)
    return list(
        spans.cut(connection, batch.id, batch.widest, window, PAGE_ROWS, PAGE_BYTES, *which)
    )


def _by_cursor(database: Database, batches: Sequence[BatchRow], query: Query) -> Iterator[Page]:
    """One statement, for any order. Wide rows come as stubs, and are fetched a page at a time."""
    narrow = PAGE_BYTES // PAGE_ROWS
    any_wide = any(batch.widest > narrow for batch in batches)
    statement = (
        (_stubs(narrow) if any_wide else _whole_rows)
        .where(row.batch.in_([batch.id for batch in batches]))
        .where(*_conditions(query, max(batch.total for batch in batches)))
        .order_by(*_order(query))
        .offset(query.offset or None)
        .limit(query.limit)
        .execution_options(yield_per=PAGE_ROWS)
    )
    with database.read_at_leisure() as connection:
        for rows in connection.execute(statement).partitions():
            wide = {at: r[-1] for at, r in enumerate(rows) if r[-1] > narrow} if any_wide else {}
            for first, last, _ in spans.split(RowSpan(0, len(rows) - 1), wide.items(), PAGE_BYTES):
                stubs = [at for at in range(first, last + 1) if at in wide]
                whole = dict(
                    zip(stubs, _in_full(connection, [rows[at] for at in stubs]), strict=True)
                )
                yield _page_of_rows([whole.get(at, rows[at]) for at in range(first, last + 1)])


def _stubs(narrow: int) -> Select[Any]:
    """The columns of `_whole_rows` without their long texts, and then the row's size."""
    columns = [
        case((Bytes(row[name]) <= narrow, row[name])) if name in spans.TEXTS else row[name]
        for name in STORED
    ]
    return select(*columns, _file_name, spans.ROW_BYTES)


def _in_full(connection: Connection, stubs: Sequence[Row[Any]]) -> list[Row[Any]]:
    found: dict[tuple[int, int], Any] = {}
    for batch in {stub.batch for stub in stubs}:
        positions = [stub.position for stub in stubs if stub.batch == batch]
        chosen = _whole_rows.where(row.batch == batch, row.position.in_(positions))
        rows = connection.execute(chosen).all()
        if len(rows) < len(positions):
            raise _deleted(batch)
        found |= {(batch, whole.position): whole for whole in rows}
    return [found[stub.batch, stub.position] for stub in stubs]


def _page_of_rows(rows: Sequence[Sequence[Any]]) -> Page:
    # Not strict, since the rows that were read as stubs end in their size.
    columns = map(list, zip(*rows, strict=False))
    stored = dict(zip((*STORED, "file_name"), columns, strict=False))
    if None in stored["file_name"]:
        raise _deleted(stored["batch"][stored["file_name"].index(None)])
    return page_of(stored)


def _span_by_span(database: Database, batch: BatchRow, query: Query) -> Iterator[Page]:
    """A short statement for each page, so that a slow reader holds no connection."""
    ahead: deque[Future[Page | None]] = deque()
    with ThreadPoolExecutor(FETCHERS) as pool:
        for first in range(1, batch.total + 1, PAGE_ROWS):
            with database.read() as connection:
                parts = _spans(connection, batch, first, first + PAGE_ROWS - 1)
            for span in parts:
                is_wide = span.wide_bytes > PACKED_ROW_BYTES * (span.last - span.first + 1)
                fetch = _fetch_rows if is_wide else _fetch_columns
                ahead.append(pool.submit(fetch, database, batch, query, span))
                if len(ahead) > FETCHERS and (page := ahead.popleft().result()):
                    yield page
        yield from filter(None, (future.result() for future in ahead))


def _fetch_rows(database: Database, batch: BatchRow, query: Query, span: RowSpan) -> Page | None:
    chosen = _whole_rows.where(row.batch == batch.id, span.holds())
    chosen = chosen.where(*_conditions(query, span.last)).order_by(row.position)
    with database.read() as connection:
        rows = connection.execute(chosen).all()
    return _page_of_rows(rows) if rows else None


def _fetch_columns(database: Database, batch: BatchRow, query: Query, span: RowSpan) -> Page | None:
    """The database packs each column of a page into one JSON array, free of the GIL."""
    added = set(batch.outline.get("added", ()))
    absent = set(ASKED_FIELDS) - added | ({"rules"} if added <= DECLARED.keys() else set())
    constants = {**dict.fromkeys(absent), **batch.outline["constants"], "batch": batch.id}
    varying = [name for name in (*STORED, "file") if name not in constants]
    rows = (
        select(*(row[name] for name in varying))
        .where(row.batch == batch.id, span.holds())
        .where(*_conditions(query, span.last))
        .order_by(row.position)
        .limit(PAGE_ROWS)  # keeps SQLite from dropping the order
        .subquery()
    )
    with database.read() as connection:
        arrays = map(JsonArray, rows.c)
        count, *packed = connection.execute(select(func.count(), *arrays)).one()
        if not count:
            return None
        stored = {name: [value] * count for name, value in constants.items()}
        stored.update(zip(varying, map(orjson.loads, packed), strict=True))
        stored["file_name"] = _file_names(connection, batch.id, stored["file"])
    return page_of(stored)


def _file_names(connection: Connection, batch: int, files: list[int]) -> list[str]:
    one_file = files.count(files[0]) == len(files)
    span = (files[0], files[0]) if one_file else (min(files), max(files))
    named = select(sources.c.file, sources.c.name)
    found = connection.execute(named.where(sources.c.batch == batch, sources.c.file.between(*span)))
    name_of = {source.file: source.name for source in found}
    if not name_of:
        raise _deleted(batch)
    return [name_of[files[0]]] * len(files) if one_file else [name_of[file] for file in files]


def _conditions(query: Query, last_position: int) -> Iterator[ColumnElement[bool]]:
    for name in ("kind", "puzzle", "position"):
        if (value := getattr(query, name)) is not None:
            yield row[name] == value
    for name in ("status", "verdict"):
        if values := getattr(query, name):
            yield row[name].in_(values)
    if query.min_answer is not None:
        yield row.answer >= query.min_answer
    if query.max_answer is not None:
        yield row.answer <= query.max_answer
    if query.unproven:
        yield UNPROVEN
    if query.after is not None:
        yield row.position < query.after if query.descending else row.position > query.after
    if query.id is not None:
        yield from _by_id(query.id, last_position)


def _order(query: Query) -> list[ColumnElement[Any]]:
    """Nulls come last, and ties are in input order."""
    keys = _sort_keys(query.sort)
    place: list[ColumnElement[Any]] = [row.batch, row.position]
    if query.id is not None:
        # Adding 0 keeps the planner from scanning the whole batch in order, past the id's index.
        place[1] = row.position + 0
    if not keys:
        return [key.desc() for key in place] if query.descending else place
    return [(key.desc() if query.descending else key).nulls_last() for key in keys] + place


def _sort_keys(name: str) -> list[ColumnElement[Any]]:
    if name not in DECLARED:
        return [JsonMember(row.rules, name)]
    order = DECLARED[name].order
    return [row[name]] if order is None else [literal_column(f"({sql})") for sql in order]


def _by_id(id: str, last_position: int) -> Iterator[ColumnElement[bool]]:
    # The planner uses the index only if these are spelt as in it, constants included.
    block: ColumnElement[int] = literal_column(f"(result_rows.position >> {ID_BLOCK_BITS})")
    prefix: ColumnElement[str] = literal_column(f"substr(result_rows.id, 1, {ID_PREFIX_LENGTH})")
    yield block.in_(range((last_position >> ID_BLOCK_BITS) + 1))
    yield prefix == id[:ID_PREFIX_LENGTH]
    yield row.id.is_not(None)
    # Given a plain `id = ?`, SQLite puts that value into the prefix, which then misses the index.
    yield row.id.concat("") == id
