"""Puzzles in, answers out. No SQL and no queue."""

from puzzlemill.solvers.kinds import register
from puzzlemill.solvers.maze.kind import Maze
from puzzlemill.solvers.mirrors.kind import Mirrors
from puzzlemill.solvers.sliding.kind import Sliding

DEFAULT_TIME_LIMIT = 10.0  # seconds of search for each puzzle

register(Sliding())
register(Mirrors())
register(Maze())
