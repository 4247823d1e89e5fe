"""What a user asks `generate` for, and what a kind must offer to make it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.quota import Drawn, Quota
    from puzzlemill.solvers.generator.rng import Random
    from puzzlemill.solvers.puzzles import Puzzles

MAX_COUNT = 100_000_000


class Refused(ValueError):
    """The request cannot be met, for this reason."""


class Span(NamedTuple):
    least: int
    most: int

    def __str__(self) -> str:
        return str(self.least) if self.least == self.most else f"{self.least}-{self.most}"


class Request(NamedTuple):
    kind: str
    rows: int
    cols: int
    total: int
    seed: int
    unsolvable: float = 0.0  # a fraction of the total
    rules: str = ""  # those that all the puzzles share, as in `Puzzle.rules`
    ranges: Mapping[str, Span] = MappingProxyType({})  # of rules that are numbers, by name
    depth: Span | None = None  # the range of the answers
    density: float | None = None  # a cell's chance of being filled

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def size(self) -> str:
        return f"{self.rows}x{self.cols}"


class Generator(Protocol):
    """Each kind has a module with these two functions."""

    def draw(self, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
        """Rounds of random puzzles, until the quota is filled."""

    def puzzles_of(self, request: Request, drawn: Drawn) -> Puzzles:
        """The drawn cells in their one-line form, with their rules."""
