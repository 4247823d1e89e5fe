"""A result, drawn and explained."""

from puzzlemill.errors import InputError
from puzzlemill.models.results.fields import Result
from puzzlemill.solvers import kinds, svg
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.retry import puzzle_of

LONGEST_CAPTION = 44


def as_text(result: Result) -> list[str]:
    """The puzzle and its solution, step by step. An invalid puzzle has no lines."""
    puzzle = puzzle_of(result)
    return list(kinds.draw(puzzle, result.solution)) if puzzle.valid else []


def as_svg(result: Result, animate: bool = False) -> str:
    """With `animate`, the solution is played, if there is one."""
    if not (puzzle := puzzle_of(result)).valid:
        raise InputError(f"position {result.position} holds no puzzle to draw: {result.message}")
    kind = kinds.KINDS[puzzle.kind]
    solution = result.solution or ""
    is_long = len(solution) > LONGEST_CAPTION
    captions = [_outcome(result, kind), solution[:LONGEST_CAPTION] + "…" * is_long]
    return svg.document(kind.figure(puzzle, result.solution, animate), list(filter(None, captions)))


def why_unsolvable(result: Result) -> tuple[str, str] | None:
    """The reason, and a sentence that explains it. None for any other status."""
    if result.status != "unsolvable":
        return None
    kind = kinds.KINDS[(puzzle := puzzle_of(result)).kind]
    [reason] = kind.why_unsolvable(Puzzles.of([puzzle]))
    return reason, kind.reasons[reason]


def _outcome(result: Result, kind: kinds.Kind) -> str:
    if why := why_unsolvable(result):
        return f"unsolvable: {why[0]}"
    if result.answer is None:
        return result.status
    proof = {True: ", optimal", False: ", not proven optimal", None: ""}[result.optimal]
    return f"{result.answer:,} {kind.unit}{'s' * (result.answer != 1)}{proof}"
