"""Searches are kept and shared, results gain rules and fields, and proofs carry a version."""

import sqlalchemy as sa
from alembic import op

from puzzlemill.models.migrations.versions.r0001_first_schema import RESULTS_VIEW

revision = "0002"
down_revision = "0001"

# Each becomes a column of `result_rows`, and of the view.
NEW_FIELDS = {
    "next_moves": sa.Text,
    "solution_count": sa.BigInteger,
    "reason": sa.Text,
    "nodes": sa.BigInteger,
    "seconds": sa.Double,
    "steps": sa.BigInteger,
    "excess": sa.BigInteger,
}
# The rules that the view shows, each with its type in SQL. They are read from the column `rules`.
NEW_RULES = {"metric": "text"}


def upgrade() -> None:
    op.add_column("proofs", sa.Column("solver_version", sa.Text))
    op.add_column("batches", sa.Column("added", sa.Text))
    for name, type in {"payload": sa.Text, "rules": sa.Text, **NEW_FIELDS}.items():
        op.add_column("result_rows", sa.Column(name, type))
    _extend_view()
    _extend_queue()
    _create_searches()


def _extend_queue() -> None:
    for name in ("retries", "slots"):
        op.add_column("batches", sa.Column(name, sa.Integer, nullable=False, server_default="0"))
    op.add_column("chunks", sa.Column("part", sa.Text))
    op.add_column("chunks", sa.Column("place", sa.Text, nullable=False, server_default=""))
    op.drop_index("chunks_in_order")
    op.create_index("chunks_in_order", "chunks", ["batch", "first_position", "place"])
    op.execute(
        "CREATE INDEX chunks_waiting ON chunks (batch, place, first_position, id)"
        " WHERE token IS NULL"
    )
    op.execute("ALTER TABLE workers DROP COLUMN leased_at")


def _create_searches() -> None:
    op.create_table(
        "searches",
        sa.Column("batch", sa.BigInteger, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        sa.Column("began_at", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("retries", sa.Integer, nullable=False),
        sa.Column("tier_holder", sa.Text),
        sa.Column("is_open", sa.Boolean, nullable=False),
        sa.Column("is_alone", sa.Boolean, nullable=False),
        sa.Column("ledger", sa.BigInteger),
        sa.Column("returned", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("puzzle", sa.Text, nullable=False),
    )
    op.create_index("searches_open", "searches", ["is_open", "batch"])
    op.create_table(
        "abstentions",
        sa.Column("worker", sa.Text, primary_key=True),
        sa.Column("batch", sa.BigInteger, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        sa.Column("until", sa.Double, nullable=False),
    )


def _extend_view() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP VIEW results")
        view, rule = RESULTS_VIEW, "json_extract(r.rules, '$.{name}') AS {name}"
    else:
        # Replacing it keeps the grants on it, and the user's own views that read it.
        view = RESULTS_VIEW.replace("CREATE", "CREATE OR REPLACE")
        rule = "CAST(CAST(r.rules AS json) ->> '{name}' AS {type}) AS {name}"
    columns = [f"r.{name}" for name in NEW_FIELDS]
    columns += [rule.format(name=name, type=type) for name, type in NEW_RULES.items()]
    op.execute(view.replace("\nFROM", f", {', '.join(columns)}\nFROM"))
