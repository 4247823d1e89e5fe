"""What `check` is told. The command line loads this for `--help`, so it imports nothing heavy."""

from dataclasses import dataclass, replace

from puzzlemill.errors import InputError
from puzzlemill.formats.reading import ReadOptions
from puzzlemill.solvers.kinds import STORED_NOTATION

REQUIREMENTS = ("solvable", "unique")


@dataclass(frozen=True)
class CheckOptions:
    answer_column: str | None = None
    solution_column: str | None = None
    answers: tuple[str, ...] = ()
    moves: str = STORED_NOTATION
    require: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if unknown := self.require - set(REQUIREMENTS):
            raise InputError(f"--require takes {' and '.join(REQUIREMENTS)}, not {min(unknown)!r}")
        if self.answers and self.columns:
            raise InputError("give --answers or the columns to grade, not both")

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(n for n in (self.answer_column, self.solution_column) if n is not None)

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Readers drop the results in one of our own exports, unless those are to be graded."""
        graded = tuple(name for name in self.columns if name in ("answer", "solution"))
        return replace(options, _graded=graded)

    @property
    def is_empty(self) -> bool:
        return not (self.columns or self.answers or self.require)
