"""Proofs carry the solver's version, and a failed result can keep a record that was refused."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("proofs", sa.Column("solver_version", sa.Text))
    op.add_column("result_rows", sa.Column("payload", sa.Text))
