"""Alembic's scripts. A released one is never changed."""

# Listed here so that opening a current database does not have to import Alembic.
REVISIONS = ("0001", "0002")
VERSION_TABLE = "puzzlemill_version"
