"""One turn of solving a chunk, and the cutting up of what is left."""

import logging
import math
from collections.abc import Sequence

import numpy as np

from puzzlemill.models.errors import ErrorClass, classify, describe
from puzzlemill.models.results.fields import DECLARED
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzles

TURN_SECONDS = 0.3
MOST_PIECES = 16

log = logging.getLogger("puzzlemill.worker")


def solve(puzzles: Puzzles, budget: Budget) -> Answers:
    """A solver's exception fails the puzzle that raised it, and no other."""
    try:
        return kinds.solve(puzzles, budget)
    except Exception as error:
        if classify(error) is not ErrorClass.PUZZLES:
            raise
        if len(puzzles) == 1:
            return failure(error)
    first, second = np.array_split(np.arange(len(puzzles)), 2)
    parts = [(first, solve(puzzles.take(first), budget))]
    if not budget.turn_is_over:
        parts.append((second, solve(puzzles.take(second), budget)))
    return Answers.gather(len(puzzles), parts)


def with_fields(
    puzzles: Puzzles, answers: Answers, added: Sequence[str], budget: Budget
) -> Answers:
    """With those of a batch's added fields that take more search. It may hand puzzles back."""
    names = [name for name in added if name in DECLARED and DECLARED[name].takes_more_search]
    return kinds.add_fields(puzzles, answers, names, budget) if names else answers


def failure(error: Exception) -> Answers:
    """The answer of the one puzzle whose solver raised this."""
    log.debug("a solver failed", exc_info=error)
    return Answers.all(Status.FAILED, 1, f"the solver failed: {describe(error)}")


def remainder(answers: Answers) -> list[Array]:
    """The rows not yet begun, in pieces about as big as what this turn got done."""
    pending = np.flatnonzero((answers.status == Status.PENDING) & answers.search.equals(""))
    done = len(answers) - len(pending)
    return split(pending, max(2, math.ceil(len(pending) / max(done, 1))))


def split(rows: Array, pieces: int = MOST_PIECES) -> list[Array]:
    return np.array_split(rows, min(pieces, MOST_PIECES, len(rows))) if len(rows) else []
