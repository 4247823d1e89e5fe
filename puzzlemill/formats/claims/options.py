"""What `check` is told. The command line loads this for `--help`, so it imports nothing heavy."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from puzzlemill.errors import InputError
from puzzlemill.formats.input import ReadOptions
from puzzlemill.solvers.kinds import STORED_NOTATION

REQUIREMENTS = ("solvable", "unique", "moves", "one-solution")


@dataclass
class CheckOptions:
    answer_column: str | None = None
    solution_column: str | None = None
    answers: tuple[str, ...] = ()  # a path for each student
    moves: str = STORED_NOTATION
    require: Iterable[str] = ()  # one text or several, in which commas may join words
    extract: bool = False
    symmetric: bool = False

    def __post_init__(self) -> None:
        texts = [self.require] if isinstance(self.require, str) else self.require or ()
        self.require = {word.strip().lower() for text in texts for word in str(text).split(",")}
        if unknown := self.require - set(REQUIREMENTS):
            raise InputError(f"--require takes {', '.join(REQUIREMENTS)}; not {min(unknown)!r}")
        if not all(isinstance(name, str) for name in self.columns):
            raise InputError("--answer-column and --solution-column each take a field's name")
        if self.answers and self.columns:
            raise InputError("give --answers or the columns to grade, not both")
        if self.extract and not (self.answers or self.columns):
            raise InputError("--extract needs the text: name it with --solution-column")

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(n for n in (self.answer_column, self.solution_column) if n is not None)

    @property
    def is_empty(self) -> bool:
        return not (self.columns or self.answers or self.require or self.symmetric)

    def fields(self, asked: Iterable[str]) -> tuple[str, ...]:
        """Those of `--with`, and any that a requirement is graded from."""
        needed = ["solution_count"] if "one-solution" in self.require else []
        return tuple(dict.fromkeys([*asked, *needed]))

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Readers drop the results in one of our own exports, unless those are to be graded."""
        graded = tuple(name for name in self.columns if name in ("answer", "solution"))
        return replace(options, _graded=graded)
