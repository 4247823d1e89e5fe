"""The command line."""

from puzzlemill.cli.process import main

__all__ = ["main"]
