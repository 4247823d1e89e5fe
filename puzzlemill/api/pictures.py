"""A result, drawn."""

from puzzlemill.api.result import Result
from puzzlemill.solvers import kinds
from puzzlemill.worker.retry import puzzle_of


def as_text(result: Result) -> list[str]:
    """The puzzle and its solution, step by step. An invalid puzzle has no lines."""
    puzzle = puzzle_of(result)
    return list(kinds.draw(puzzle, result.solution)) if puzzle.valid else []
