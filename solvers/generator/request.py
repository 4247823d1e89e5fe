"""What a user asks `generate` for, and what a kind must offer to make it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.quota import Drawn, Quota
    from puzzlemill.solvers.generator.rng import Random
    from puzzlemill.solvers.literals import Size
    from puzzlemill.solvers.puzzles import Puzzles

MAX_COUNT = 100_000_000
SORTS = ("depth", "size")


class Refused(ValueError):
    """The request cannot be met, for this reason."""

    def __init__(self, reason: str, available: int = 0) -> None:
        super().__init__(reason)
        self.available = available  # a smaller count that could be met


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
    reason: str | None = None  # why the unsolvable ones are unsolvable: one of `Kind.reasons`
    one_solution: bool = False  # only puzzles that have no second optimal solution
    smallest: Size | None = None  # makes a range of sizes, of which `rows` and `cols` are the end
    squares: bool = False  # that range holds only squares
    extremes: bool = False  # the kind's extreme cases, in place of random puzzles
    sort: str | None = None  # one of SORTS
    workers: int = 1
    rule_files: tuple[str, ...] = ()  # files that rules were read from; never written over

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def size(self) -> str:
        return f"{self.rows}x{self.cols}"


class Generator(Protocol):
    """Each kind has a module with these functions. Their requests have one size."""

    def draw(self, request: Request, quota: Quota, rng: Random) -> Iterator[Drawn]:
        """Rounds of random puzzles, until the quota is filled."""

    def extremes(self, request: Request, rng: Random) -> Iterator[tuple[str, Drawn]]:
        """The cases that programs tend to get wrong, each with a few words on what it is."""

    def puzzles_of(self, request: Request, drawn: Drawn) -> Puzzles:
        """The drawn cells in their one-line form, with their rules."""
