"""What a solver gives back: one answer, or many in columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array, Columns, Floats, Int64s, Labels, Texts, UInt8s

NONE = -1  # in a column of numbers
NOT_KNOWN = "?"  # in `next_moves`


class Status(IntEnum):
    PENDING = 0  # not started, or interrupted: the puzzle is handed back, and never stored
    SOLVED = 1
    UNSOLVABLE = 2
    UNDECIDED = 3
    INVALID = 4
    FAILED = 5


class Answer(NamedTuple):
    """An answer is optimal exactly when `lower_bound` equals it. A maze has no lower bound."""

    status: Status
    answer: int = NONE
    lower_bound: int = NONE
    solution: str = ""
    message: str = ""
    seconds: float = 0.0  # of search; it tells which proofs are worth keeping
    nodes: int = 0  # that the search expanded
    search: str = ""  # the state of an unfinished search, where the budget hands it back
    # These come from `Kind.add_fields`.
    next_moves: str = NOT_KNOWN
    solution_count: int = NONE


@dataclass(frozen=True)
class Answers(Columns):
    """The fields of `Answer`, a column each."""

    status: UInt8s
    answer: Int64s
    lower_bound: Int64s
    solution: Texts
    message: Labels
    seconds: Floats
    nodes: Int64s
    search: Labels
    next_moves: Labels
    solution_count: Int64s

    @staticmethod
    def all(status: Status, count: int, message: str = "", **columns: Any) -> Answers:
        """Answers with this status and message, and no value but in the columns given."""
        return Answers.repeat(Answer(status, message=message), count, **columns)

    @staticmethod
    def proven(answer: Array, solution: Texts) -> Answers:
        """From a kernel's output, in which NONE means unsolvable."""
        answers = Answers.all(Status.SOLVED, len(answer), solution=solution)
        answers.status[answer == NONE] = Status.UNSOLVABLE
        answers.answer[:] = answers.lower_bound[:] = answer
        return answers

    @staticmethod
    def gather(count: int, parts: Sequence[tuple[Array, Answers]]) -> Answers:
        """Put each part at its rows. A later part wins, and a row in none is pending."""
        if len(parts) == 1 and np.array_equal(parts[0][0], np.arange(count)):
            return parts[0][1]
        origin, start = np.zeros(count, np.int64), 1
        for rows, part in parts:
            origin[rows] = np.arange(start, start + len(part))
            start += len(part)
        pool = [Answers.all(Status.PENDING, 1), *(part for _, part in parts)]
        return Answers.concat(pool).take(origin)

    def __getitem__(self, row: int) -> Answer:
        status, *rest = self.values_at(row)
        return Answer(Status(status), *rest)
