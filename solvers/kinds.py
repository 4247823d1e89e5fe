"""What a kind of puzzle must be able to do, and the kinds that are registered.

Code outside a kind's package never names the kind: it looks it up in `KINDS` and asks it. Every
command imports every kind's `kind.py`, so that file reaches the modules that need NumPy and
Numba through `lazy`, and `--help` stays quick.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from puzzlemill.solvers.literals import Fault, Size, folded, quoted
from puzzlemill.solvers.rules import Rule, rules_text

if TYPE_CHECKING:
    from puzzlemill.solvers.answers import Answers
    from puzzlemill.solvers.budget import Budget
    from puzzlemill.solvers.columns import Array
    from puzzlemill.solvers.generator.request import Generator
    from puzzlemill.solvers.puzzles import Puzzle, Puzzles
    from puzzlemill.solvers.search import Searcher
    from puzzlemill.solvers.svg import Figure

MAX_GRID_CELLS = 25_000_000
STORED_NOTATION = "blank"  # the name that `--moves` has for solutions as they are stored
# Why a puzzle is unsolvable, as the field `reason` has it
PARITY, DISTANCE, NO_WAY, SEARCH = "parity", "distance", "no way through", "search"


class Replay(NamedTuple):
    """What came of following a solution."""

    length: int  # the legal moves made, so a fault is at move `length + 1`
    arrived: bool  # every move was legal, and they solve the puzzle
    fault: str = ""  # why the next move is illegal


class Written(NamedTuple):
    """A solution as a person or a program wrote it."""

    text: str
    notation: str


class Wording(NamedTuple):
    """The line that a judge expects for a puzzle."""

    solved: str  # may hold {answer}, {moves} and {lower_moves}
    unsolvable: str
    between: str = ""  # what separates one puzzle's line from the next, besides the newline


class JudgeLayout(NamedTuple):
    """How a judge's input file holds its puzzles."""

    text: Callable[[str, int, int, str], str]  # from a puzzle's text, rows, columns and rules
    head: str = ""  # before the first puzzle; may hold {count}
    gap: str = ""  # between two puzzles
    end: str = ""
    square: Size | None = None  # the usual size, for a layout that can only hold squares


class WarmUp(NamedTuple):
    """A tiny job that calls some kernels the way real work does, and so has them compiled."""

    name: str  # shown to the user, and unique among all kinds
    group: str  # `puzzlemill compile` takes these
    run: Callable[[], object]


NUMBER = Wording("{answer}", "-1")


@dataclass(slots=True)
class ParseContext:
    """What a parser may know besides the puzzle itself."""

    own_size: Size | None = None  # the record's field `size`
    default_size: Size | None = None  # `--size`
    note: Callable[[str], object] = lambda _: None  # tells the user, once for each file
    used_own_size: bool = False  # set by the parser; otherwise `size` stays a field of the user's


class Assumption(NamedTuple):
    """A way of reading that is accepted only if every puzzle of the kind in its file needs it."""

    note: str  # for the user, if it is accepted
    fault: str  # why the puzzle is invalid, if it is not
    as_written: str


class Doubt(NamedTuple):
    """A fault that an unusual goal may excuse, such as a repeated tile."""

    fault: str  # why the puzzle is invalid under a usual goal
    notes: tuple[str, ...] = ()  # for the user, if its goal does excuse it


class GoalFault(Fault):
    """A fault of an unusual goal, or of a puzzle under one. It is reported ahead of a `Doubt`."""


class Parsed(NamedTuple):
    text: str  # the one-line form
    rows: int
    cols: int
    assumption: Assumption | None = None
    doubt: Doubt | None = None


class Sample(NamedTuple):
    """A file's first puzzles of one kind, with what else may show the rules they were made for."""

    puzzles: Sequence[Puzzle]
    fields: Sequence[Mapping[str, Any]]  # the user's, for each puzzle
    is_whole: bool  # whether the file holds nothing else
    is_file: bool  # and not arguments or Python objects
    file_name: str
    comments: str
    stated_count: int | None  # at the top of the file


class Kind(ABC):
    """Apart from those that read, methods are given only valid puzzles of their own kind."""

    name: str
    rules: Sequence[Rule[Any]] = ()
    most_cells = MAX_GRID_CELLS
    # True if the answer is the least length of a solution. If False, any solution is a right one,
    # and results have no lower bound, unless a puzzle's rules ask for the shortest.
    minimises = True
    undecided_is_solvable = False  # whether a puzzle that ran out of time still has a solution
    counts_solutions = False  # whether it can fill the field `solution_count`
    example = ""  # a record in JSON, for the schema of the HTTP API

    # Reading. A `value` is what a user gave as a puzzle: a text, a number, or nested lists.

    noun = "a puzzle"  # one of this kind, in messages
    field_names: Sequence[str] = ()  # that may hold the puzzle, besides `puzzle` and the like
    # The rule whose value is another puzzle of this kind. Files may hold it beside the puzzle, and
    # `--pairs` and `--goal-column` say where.
    goal_rule: Rule[str] | None = None
    # What `#` is on a line of text: the start of a comment, one of the cells, or a mistake.
    hash_sign: Literal["comment", "cell", "stray"] = "comment"

    @abstractmethod
    def recognises(self, value: object, characters: bytes) -> bool:
        """Whether the value looks like this kind, even if it has faults.

        `characters` are its first few hundred, in lower case, without spaces, brackets, quotes
        or separators. The kind that was registered last is asked first.
        """

    @abstractmethod
    def parse(self, value: object, context: ParseContext) -> Parsed:
        """The puzzle in its one-line form. Raises `Fault` with the cause if it is not valid.

        Its goal may be found later in the file, so a fault that a goal may excuse is a `Doubt`.
        """

    def is_usual_goal(self, goal: str) -> bool:
        """Whether the puzzles that are valid under it are those that parse without a doubt."""
        return True

    def check_against(self, text: str, goal: str) -> None:  # noqa: B027
        """Raises `GoalFault` unless a parsed puzzle is valid under an unusual goal of its size."""

    def is_puzzle(self, value: object) -> bool:
        """Whether a value is surely a valid puzzle. Readers find a file's layout by asking this."""
        try:
            self.parse(value, ParseContext())
        except Fault:
            return False
        return True

    def is_whole(self, value: object, goal: str | None) -> bool:
        """Whether a list's item is a puzzle, not a row of one. `goal` is given if it is unusual."""
        return False

    def is_puzzle_for(self, value: object, goal: str) -> bool:
        """As `is_puzzle`, under an unusual goal."""
        return False

    def is_never_a_path(self, text: str) -> bool:
        """Whether an argument that names no file is a puzzle, however like a path it looks."""
        return self.is_puzzle(text)

    def parse_like(
        self, model: Puzzle, row: int, written: bytes | Array
    ) -> tuple[Array, Array] | None:
        """A shortcut for big files: parse at once the valid puzzles that are written like one.

        `written` has a line of text or a row of integers for each puzzle, and `model` was parsed
        from the one at `row`. The result is the rows taken, and a matrix of bytes with the
        one-line form and a newline for each. They are valid under the model's goal, and if that
        is unusual they may be padded with NUL. Other rows are parsed one at a time.
        """
        return None

    def may_need_hint(self, puzzle: Puzzle, options: Mapping[str, Any]) -> bool:
        """Whether a puzzle belongs in the sample for `hint`, under the rules given as options."""
        return False

    def hint(self, sample: Sample) -> str | None:
        """A note for the user, if a file's first puzzles seem to be meant for other rules."""
        return None

    def shape(self, text: str) -> tuple[int, int]:
        """The rows and columns of a puzzle in its one-line form."""
        return text.rstrip("/").count("/") + 1, len(text.partition("/")[0])

    def rule_values(self, rules: str) -> dict[str, Any]:
        """Each of this kind's rules by name, with the value that a result shows for it."""
        return {rule.name: rule.stated_in(rules) for rule in self.rules}

    def rules_of(self, values: Mapping[str, Any]) -> str:
        """A puzzle's `rules`, from values by name. Names of no rule of this kind are ignored."""
        return rules_text({rule: values.get(rule.name) for rule in self.rules})

    def rules_for(self, values: Mapping[str, Any], size: Size) -> str:
        """As `rules_of`, with each value fitted to the size. Raises `Fault` if one does not fit."""
        fitted = {r.name: r.fit(values.get(r.name, r.default), *size) for r in self.rules if r.fit}
        return self.rules_of({**values, **fitted})

    # Solving

    # Why a puzzle of this kind may be unsolvable, each with a sentence that explains it.
    reasons: Mapping[str, str] = MappingProxyType({SEARCH: "a finished search found no solution"})

    @abstractmethod
    def cost(self, puzzles: Puzzles) -> Array:
        """The seconds that each puzzle is likely to take. Chunks are sized by it."""

    @abstractmethod
    def solve(self, puzzles: Puzzles, budget: Budget) -> Answers:
        """An answer for each puzzle. Those that the budget does not reach are left pending."""

    def why_unsolvable(self, puzzles: Puzzles) -> list[str]:
        """One of `reasons` for each puzzle. All of them are known to be unsolvable."""
        return [next(iter(self.reasons))] * len(puzzles)

    def add_fields(
        self, puzzles: Puzzles, answers: Answers, names: Collection[str], budget: Budget
    ) -> Answers:
        """Fill in those of the named fields that take further search, where this kind has them.

        A puzzle that the budget does not reach becomes pending, but one at least is finished.
        """
        return answers

    def searcher(self, puzzle: Puzzle) -> Searcher:
        """What carries on a search that `solve` handed back. Only kinds that do so need it."""
        raise NotImplementedError

    def preload(self) -> None:
        """Import Numba and the solver. A worker calls this, so that its children need not."""
        import_module("puzzlemill.solvers.jit")
        _ = self.solve  # looking up a `lazy.Method` imports its module

    def warm_ups(self) -> Sequence[WarmUp]:
        """Between them they call every kernel of this kind. The slowest to compile comes first."""
        return ()

    def solve_sample(self, text: str, **rules: Any) -> Answers:
        """Solve one puzzle in its one-line form, for a warm-up."""
        from puzzlemill.solvers.budget import Budget
        from puzzlemill.solvers.puzzles import Puzzle, Puzzles

        puzzle = Puzzle(self.name, text, *self.shape(text), self.rules_of(rules))
        return self.solve(Puzzles.of([puzzle]), Budget())

    # Replaying and drawing

    unit = "move"  # what the answer counts

    @abstractmethod
    def replay(self, puzzle: Puzzle, solution: str) -> Replay:
        """Follow a solution that is written the way `solve` writes it."""

    def replay_written(self, puzzles: Puzzles, solutions: Sequence[Written], /) -> list[Replay]:
        """Follow the solutions that `check` was given, one for each puzzle."""
        return [self.replay(puzzles[row], text) for row, (text, _) in enumerate(solutions)]

    def legal_part(self, puzzle: Puzzle, written: Written, /) -> str | None:
        """The moves before the first fault, as `solve` writes them; None if not known."""
        return None

    def first_wasted_move(self, puzzle: Puzzle, solution: str, answer: int) -> int | None:
        """The first move, from 1, that no optimal solution makes; None if that is not known."""
        return None

    def lengths_share_parity(self, rules: str) -> bool:
        """Whether the solutions of one puzzle are all of even length, or all of odd."""
        return False

    def counts_runs(self, rules: str) -> bool:
        """Whether a run of one letter in a solution is a single move."""
        return False

    def after_first_move(self, puzzle: Puzzle, solution: str) -> tuple[Puzzle, str] | None:
        """The puzzle that is left after one move, and the rest of the solution. None if no move
        leaves a puzzle of the same sort."""
        return None

    def symmetry_keys(self, puzzles: Puzzles) -> list[bytes] | None:
        """For `check --symmetric`: a key for each puzzle, which its turned and mirrored copies
        share. None if the kind has no such copies."""
        return None

    def draw(self, puzzle: Puzzle, solution: str | None) -> Iterator[str]:
        """The lines that `show` prints."""
        yield from puzzle.text.rstrip("/").split("/")

    def figure(self, puzzle: Puzzle, solution: str | None, animate: bool) -> Figure:
        """The picture in an SVG file. By default it is the puzzle's text, and stands still."""
        from puzzlemill.solvers import svg

        rows = [row[: svg.MOST_BLOCKS] for row in islice(self.draw(puzzle, None), svg.MOST_BLOCKS)]
        cells = [(r, c, cell) for r, row in enumerate(rows) for c, cell in enumerate(row)]
        labels = [svg.label(*cell, svg.CELL / 2, svg.INK) for cell in cells]
        return svg.Figure(len(rows), max(map(len, rows)), labels)

    # Generating

    default_shape = 8, 8
    # Which of `depth`, `density`, `reason` and `one_solution` apply to this kind.
    generator_options: Sequence[str] = ()
    generator: Generator | None = None  # None if `generate` cannot make this kind

    # Wording

    notations: Sequence[str] = (STORED_NOTATION,)  # the choices of `--moves`
    numeric_notations: Sequence[str] = ()  # in which a lone number is a solution, not an answer
    # How `check` states an answer that is no minimum, when a claim contradicts it.
    answer_in_words = "the answer is {}"
    wordings: Mapping[str, Wording] = MappingProxyType({})  # the choices of `--wording`
    default_wordings: Sequence[Wording] = (NUMBER,)  # all that `wording` gives without that option
    judge_layout = JudgeLayout(lambda text, *_: text + "\n")  # without `--layout`
    judge_layouts: Mapping[str, JudgeLayout] = MappingProxyType({})  # the choices of `--layout`

    def in_notation(self, text: str, solution: str, notation: str, /) -> str:
        """A stored solution of the puzzle `text`, rewritten in one of `notations`."""
        return solution

    def next_moves_in_notation(self, text: str, next_moves: str, notation: str, /) -> str:
        """The same for the field `next_moves`."""
        return next_moves

    def wording(self, rules: Mapping[str, Any]) -> Wording:
        """The judge's line when `--wording` names none of this kind's."""
        return self.default_wordings[0]


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    KINDS[kind.name] = kind


def kind_named(value: object) -> str:
    """The name of the kind that an option or a record's field `kind` states."""
    if isinstance(value, str) and folded(value) in KINDS:
        return folded(value)
    raise Fault(f"the kind is one of {', '.join(KINDS)}, not {quoted(value)}")


def all_rules() -> dict[str, Rule[Any]]:
    """The rules of every kind, by name. Kinds that use one name share one `Rule`."""
    return {rule.name: rule for kind in KINDS.values() for rule in kind.rules}


def goal_rules() -> list[Rule[str]]:
    return list(dict.fromkeys(kind.goal_rule for kind in KINDS.values() if kind.goal_rule))


def shared_rules() -> list[Rule[Any]]:
    return [rule for rule in all_rules().values() if rule.shares_field]


def all_notations() -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for kind in KINDS.values() for name in kind.notations))


def all_wordings() -> dict[str, Wording]:
    return {name: wording for kind in KINDS.values() for name, wording in kind.wordings.items()}


def by_kind(puzzles: Puzzles) -> Iterator[tuple[Kind, Array]]:
    """The rows of the valid puzzles of each kind that there is among them."""
    for kind in KINDS.values():
        [rows] = (puzzles.valid & puzzles.kind.equals(kind.name)).nonzero()
        if len(rows):
            yield kind, rows


def rule_column(puzzles: Puzzles, rule: Rule[Any], absent: Any = None) -> Any:
    """A rule's value for each puzzle, or `absent`: a list, or the one value that all have."""
    import numpy as np

    stated = [*map(rule.stated_in, puzzles.rules.names), None]
    values = np.array([absent if value is None else value for value in stated], object)
    places = np.full(len(puzzles), -1)
    for kind, rows in by_kind(puzzles):
        if rule in kind.rules:
            places[rows] = puzzles.rules.codes[rows]
    if (places == places[0]).all():
        return values[places[0]]
    column = values[places].tolist()
    return column[0] if column.count(column[0]) == len(column) else column


def solve(puzzles: Puzzles, budget: Budget) -> Answers:
    """Answers for any mix of kinds, and of valid and invalid puzzles."""
    from puzzlemill.solvers.answers import Answers, Status
    from puzzlemill.solvers.budget import Interrupted

    [invalid] = (~puzzles.valid).nonzero()
    parts = [(invalid, Answers.all(Status.INVALID, len(invalid)))] if len(invalid) else []
    for kind, rows in by_kind(puzzles):
        if parts and budget.turn_is_over:
            break
        try:
            parts.append((rows, kind.solve(puzzles.take(rows), budget)))
        except Interrupted:
            break
    return Answers.gather(len(puzzles), parts)


def add_fields(
    puzzles: Puzzles, answers: Answers, names: Collection[str], budget: Budget
) -> Answers:
    """`Kind.add_fields`, for any mix of kinds."""
    import numpy as np

    parts = [(np.arange(len(answers)), answers)]
    for kind, rows in by_kind(puzzles):
        if len(rows := rows[answers.status[rows].nonzero()]):  # those that are not pending
            parts.append(
                (rows, kind.add_fields(puzzles.take(rows), answers.take(rows), names, budget))
            )
    return answers.gather(len(answers), parts)


def cost(puzzles: Puzzles) -> Array:
    seconds = puzzles.valid * 0.0
    for kind, rows in by_kind(puzzles):
        seconds[rows] = kind.cost(puzzles.take(rows))
    return seconds


def replay(puzzle: Puzzle, solution: str) -> Replay:
    return KINDS[puzzle.kind].replay(puzzle, solution)


def draw(puzzle: Puzzle, solution: str | None) -> Iterator[str]:
    return KINDS[puzzle.kind].draw(puzzle, solution)
