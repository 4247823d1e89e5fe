"""The tables. Times are seconds since 1970 on the database's clock.

There are no foreign keys: one on `result_rows` would more than halve the rate of COPY.
A transaction that locks rows of several tables takes chunks, searches, batches, then the rest.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    text,
)

from puzzlemill.models.results.fields import DECLARED

metadata = MetaData()
Serial = BigInteger().with_variant(Integer, "sqlite")

batches = Table(
    "batches",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", Text),
    Column("key", Text),
    Column("state", Text, nullable=False),
    Column("priority", Integer, nullable=False),
    Column("time_limit", Double),  # null for none
    Column("total", BigInteger, nullable=False, server_default="0"),
    Column("done", BigInteger, nullable=False, server_default="0"),
    Column("created_at", Double, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("served_at", Double, nullable=False, server_default="0"),  # the time of its last lease
    Column("load_token", Text),
    Column("load_expires_at", Double),
    Column("outline", JSON),  # what the loader learnt: see `new_rows.Outline`
    Column("added", Text),  # a copy of `outline["added"]` that a lease reads, joined by spaces
    Column("retries", Integer, nullable=False, server_default="0"),  # each extends its searches
    Column("slots", Integer, nullable=False, server_default="0"),  # of the workers that serve it
    Column("widest", BigInteger, nullable=False, server_default="0"),  # bytes in one result
    # Two past readings of `done`. The rate is taken from the older.
    Column("older_at", Double),
    Column("older_done", BigInteger),
    Column("newer_at", Double),
    Column("newer_done", BigInteger),
    Index("batches_by_key", "key", unique=True),
    Index("batches_by_state", "state"),
    sqlite_autoincrement=True,
)

sources = Table(
    "sources",
    metadata,
    Column("batch", BigInteger, primary_key=True),
    Column("file", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    sqlite_with_rowid=False,
)

# Work not yet done. A chunk is leased while it has a token, and is deleted with its commit.
# One with a token and no worker is staged by a retry, or waits for the parts of its search.
chunks = Table(
    "chunks",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("batch", BigInteger, nullable=False),
    Column("first_position", BigInteger, nullable=False),
    Column("size", Integer, nullable=False),
    Column("redo", Boolean, nullable=False),  # its positions have results, which it replaces
    Column("deaths", Integer, nullable=False, server_default="0"),
    Column("lapses", Integer, nullable=False, server_default="0"),
    Column("token", Text),
    Column("worker", Text),
    Column("pid", Integer),
    Column("expires_at", Double),
    Column("part", Text),  # of a shared search, if that is what the chunk is
    Column("place", Text, nullable=False, server_default=""),  # sorts the parts
    Index("chunks_in_order", "batch", "first_position", "place"),
    Index(
        "chunks_waiting",
        *("batch", "place", "first_position", "id"),
        sqlite_where=text("token IS NULL"),
        postgresql_where=text("token IS NULL"),
    ),
    Index(
        "chunks_leased",
        "worker",
        sqlite_where=text("worker IS NOT NULL"),
        postgresql_where=text("worker IS NOT NULL"),
    ),
    sqlite_autoincrement=True,
)

# Not a column of `chunks`, because SQLite would rewrite it each time a lease is renewed.
payloads = Table(
    "payloads",
    metadata,
    Column("chunk", Serial, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)

# Long searches that are open, and those that ran out of time and are kept for a retry.
searches = Table(
    "searches",
    metadata,
    Column("batch", BigInteger, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("began_at", Double, nullable=False),
    Column("seconds", Double, nullable=False),  # as in the state
    Column("retries", Integer, nullable=False),  # the batch's, when the search last got more time
    Column("tier_holder", Text),  # the last worker to serve it with its highest tier of tables
    Column("is_open", Boolean, nullable=False),
    Column("is_alone", Boolean, nullable=False),  # a part failed, so it is not shared again
    Column("ledger", BigInteger),  # a checksum of the ranges that are out; null if none is
    Column("returned", Text, nullable=False),  # the parts taken back from the queue, one a line
    Column("state", Text, nullable=False),
    Column("puzzle", Text, nullable=False),
    Index("searches_open", "is_open", "batch"),
)

# The searches that a worker leaves to others for now, since it lacks their tables.
abstentions = Table(
    "abstentions",
    metadata,
    Column("worker", Text, primary_key=True),
    Column("batch", BigInteger, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("until", Double, nullable=False),
)

_TYPES = {bool: Boolean, int: BigInteger, float: Double, str: Text, dict: Text}

# Users read the view `results`, which hides the columns at the end and adds the derived fields.
result_rows = Table(
    "result_rows",
    metadata,
    *(
        Column(name, _TYPES[field.type], nullable=not field.is_required)
        for name, field in DECLARED.items()
        if field.is_stored
    ),
    PrimaryKeyConstraint("batch", "position"),
    Column("file", Integer, nullable=False),
    Column("line", BigInteger, nullable=False),
    Column("rules", Text),  # a JSON object of the rules that have no column of their own
    # A retry needs these two again: the reader's part of the message, and what `check` grades.
    Column("warning", Text),
    Column("claim", Text),
    # Where the database refused some of the record's text: the whole record, packed, in base 64.
    Column("payload", Text),
)

# Ids are indexed within blocks of positions, so that random ids cost the ten millionth insert
# no more than the first. A lookup probes every block. PostgreSQL cannot index a long text whole.
ID_BLOCK_BITS = 16
ID_BLOCK = f"(position >> {ID_BLOCK_BITS})"
ID_PREFIX_LENGTH = 200
ID_PREFIX = f"substr(id, 1, {ID_PREFIX_LENGTH})"
Index(
    "result_rows_by_id",
    result_rows.c.batch,
    text(ID_BLOCK),
    text(ID_PREFIX),
    sqlite_where=text("id IS NOT NULL"),
    postgresql_where=text("id IS NOT NULL"),
)

# Running counts, so that `status` and `stats` never read the results.
tallies = Table(
    "tallies",
    metadata,
    Column("batch", BigInteger, primary_key=True),
    Column("facet", Text, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

proofs = Table(
    "proofs",
    metadata,
    Column("digest", LargeBinary, primary_key=True),  # of the puzzle and its rules
    Column("answer", BigInteger),  # null if unsolvable
    Column("lower_bound", BigInteger),
    Column("solution", Text, nullable=False),
    Column("solver_version", Text),  # null if it was stored before versions were
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("machine", Text, nullable=False),  # equal where process ids can be compared
    Column("pid", Integer, nullable=False),
    Column("version", Text, nullable=False),
    Column("slots", Integer, nullable=False),
    Column("batch", BigInteger),  # the only one that an embedded runner works
    Column("tables", JSON, nullable=False),
    Column("expires_at", Double, nullable=False),
)

table_requests = Table(
    "table_requests",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("worker", Text, nullable=False),
    Column("size", Text, nullable=False),
    Column("goal", Text, nullable=False),
)
