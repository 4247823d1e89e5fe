"""The command line."""

from puzzlemill.cli.group import main

__all__ = ["main"]
