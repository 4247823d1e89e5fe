"""Alembic runs this inside the locked transaction that `upgrade.migrate` has begun."""

from alembic import context

from puzzlemill.models.migrations import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
