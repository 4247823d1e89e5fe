"""The SQL that SQLite and PostgreSQL spell differently."""

from importlib import import_module
from typing import Any

from sqlalchemy import BigInteger, Boolean, Connection, Double, Table, Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement


class _Function(FunctionElement[Any]):
    """A subclass gives a template for each database, with its arguments as {0}, {1} and so on."""

    inherit_cache = True
    sqlite: str
    postgresql: str


@compiles(_Function, "sqlite", "postgresql")
def _compile(function: _Function, compiler: Any, **options: Any) -> str:
    template: str = getattr(function, compiler.dialect.name)
    return template.format(*(compiler.process(each, **options) for each in function.clauses))


class Now(_Function):
    """Seconds since 1970. Hosts need not agree on the time, since only this clock counts."""

    type, inherit_cache = Double(), True
    sqlite = "((julianday('now') - 2440587.5) * 86400.0)"
    postgresql = "date_part('epoch', clock_timestamp())"  # now() is when the transaction began


class Bytes(_Function):
    """The size of a text. PostgreSQL knows it without reading the text."""

    type, inherit_cache = BigInteger(), True
    sqlite = "length(CAST({0} AS BLOB))"
    postgresql = "octet_length({0})"


class JsonArray(_Function):
    """An aggregate of a column's values, as the text of a JSON array."""

    type, inherit_cache = Text(), True
    sqlite = "json_group_array({0})"
    postgresql = "CAST(json_agg({0}) AS text)"


class JsonMember(_Function):
    """A member of the JSON object in a text, in a form that sorts by its value."""

    inherit_cache = True
    sqlite = "json_extract({0}, '$.' || {1})"
    postgresql = "(CAST({0} AS jsonb) -> CAST({1} AS text))"


class InLine(_Function):
    """True, once the transactions that asked for this number earlier have ended.

    PostgreSQL wakes all who wait for a row each time that it changes, but here only the next.
    """

    type, inherit_cache = Boolean(), True
    sqlite = "({0} IS NOT NULL)"
    postgresql = (
        "((SELECT pg_advisory_xact_lock((CAST(1886747139 AS bigint) << 32) + {0})) IS NOT NULL)"
    )


def upsert(connection: Connection, table: Table) -> Any:
    """An INSERT that takes `on_conflict_do_...`."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)
