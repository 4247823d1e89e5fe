"""What the user may say about the input."""

import codecs
import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from puzzlemill.errors import InputError
from puzzlemill.solvers.kinds import KINDS, all_rules, goal_rules, kind_named
from puzzlemill.solvers.literals import Fault, Size, folded, quoted, size_of

# Each format's module under `readers/`. Detection tries them in this order.
READERS = {
    "parquet": "parquet",
    "npy": "npy",
    "xlsx": "xlsx",
    "pddl": "pddl",
    "positions": "positions",
    "json": "json_document",
    "jsonl": "json_lines",
    "grids": "grids",
    "csv": "delimited",
    "tsv": "delimited",
    "boards": "boards",
    "lines": "puzzle_lines",
}
FORMATS = tuple(READERS)
BINARY_FORMATS = ("parquet", "npy", "xlsx")


@dataclass(frozen=True)
class _Options:
    kind: str | None = None
    format: str | None = None
    size: str | None = None
    column: str | None = None
    goal_column: str | None = None
    pairs: bool = False
    strict: bool = False
    encoding: str | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)  # by name; a record's own rules win
    _graded: tuple[str, ...] = ()  # fields of our own results that `check` needs kept
    _rule_files: tuple[str, ...] = ()  # files that rules were read from; never written over
    _is_goal: bool = False  # the input is one unusual goal, which is checked as such afterwards


class ReadOptions(_Options):
    """Each rule of each kind is a keyword too. None leaves a thing to detection or its default."""

    def __init__(self, **options: Any) -> None:
        rules = dict(options.pop("rules", {}))
        for name, rule in all_rules().items():
            if (value := options.pop(name, None)) is not None:
                rules[name] = (
                    bool(value) if rule.type is bool else _parsed(name, rule.parsed, value)
                )
                if rules[name] is rule.default and rule.type is bool:  # a flag that was left alone
                    del rules[name]
        if options.get("kind") is not None:
            options["kind"] = _parsed("kind", kind_named, options["kind"])
        goal_column = options.get("goal_column")
        if not isinstance(goal_column, str | None):
            raise InputError(f"--goal-column is a name, not {quoted(goal_column)}")
        if goal_column and options.get("pairs"):
            raise InputError("--pairs and --goal-column both say where the goal is; give one")
        if goal_column and any(folded(goal_column) == rule.name for rule in goal_rules()):
            del options["goal_column"]  # that field is read anyway
        super().__init__(rules=rules, **options)
        if self.format is not None and self.format not in FORMATS:
            raise InputError(f"--format is one of {', '.join(FORMATS)}, not {quoted(self.format)}")
        if self.size is not None and self.shape is None:
            raise InputError(f"--size is ROWSxCOLS, such as 3x4, not {quoted(self.size)}")
        if self.column is not None and not isinstance(self.column, str):
            raise InputError(f"--column is a name, not {quoted(self.column)}")
        if self.encoding is not None:
            _check_encoding(self.encoding)

    @staticmethod
    def keywords() -> set[str]:
        public = (name for name in _Options.__dataclass_fields__ if not name.startswith("_"))
        return {*public, *all_rules()} - {"rules"}

    @functools.cached_property
    def unusual_goal(self) -> str | None:
        """Under such a goal other values are puzzles, so layouts are told apart by it."""
        stated = (
            (kind, self.rules.get(kind.goal_rule.name)) for kind in KINDS.values() if kind.goal_rule
        )
        return next((goal for kind, goal in stated if goal and not kind.is_usual_goal(goal)), None)

    @functools.cached_property
    def shape(self) -> Size | None:
        return None if self.size is None else size_of(self.size)


def _parsed(name: str, parse: Callable[[object], Any], value: object) -> Any:
    try:
        return parse(value)
    except Fault as fault:
        raise InputError(f"--{name.replace('_', '-')}: {fault}") from None


def _check_encoding(name: str) -> None:
    try:
        b"text".decode(name, "replace")
        codecs.getincrementaldecoder(name)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"--encoding: {quoted(name)} is not a known text encoding") from None
