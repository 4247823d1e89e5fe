"""What a record of `check` carries to the worker.

It is stored as JSON and outlives an upgrade, so a key may be added but never changed.
"""

from typing import Literal, TypedDict

UNSOLVABLE = -1
NOT_GIVEN = ""

# A number; UNSOLVABLE; True for "solvable"; NOT_GIVEN; or a text that means none of these.
# None is an empty cell, which is how many files say that there is no answer to give.
ClaimedAnswer = int | Literal[True] | str | None


class Claim(TypedDict, total=False):
    """A key that is left out claims nothing."""

    answer: ClaimedAnswer
    solution: str | int | None  # as the user wrote it; UNSOLVABLE; or None for an empty cell
    moves: str  # the notation of a board's solution, where it is not the blank's directions
    solvable: bool  # it is required to be
    unique: bool  # it is required to be
    one_solution: bool  # it is required to have just one optimal solution
    duplicate_of: int
    taken: str  # under --extract: what was found in the text, and where
