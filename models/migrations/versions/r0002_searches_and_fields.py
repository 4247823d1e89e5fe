"""Proofs carry the solver's version, and results gain further rules and fields."""

import sqlalchemy as sa
from alembic import op

from puzzlemill.models.migrations.versions.r0001_first_schema import RESULTS_VIEW

revision = "0002"
down_revision = "0001"

# Each becomes a column of `result_rows`, and of the view.
NEW_FIELDS = {
    "reason": sa.Text,
    "nodes": sa.BigInteger,
    "seconds": sa.Double,
    "steps": sa.BigInteger,
    "excess": sa.BigInteger,
}
# The rules that the view shows, each with its type in SQL. They are read from the column `rules`.
NEW_RULES: dict[str, str] = {}


def upgrade() -> None:
    op.add_column("proofs", sa.Column("solver_version", sa.Text))
    op.add_column("batches", sa.Column("added", sa.Text))
    for name, type in {"payload": sa.Text, "rules": sa.Text, **NEW_FIELDS}.items():
        op.add_column("result_rows", sa.Column(name, type))
    _extend_view()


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
