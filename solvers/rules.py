"""A rule: something besides the puzzle itself that decides its answer, such as a board's goal.

A kind declares each of its rules once, as a `Rule`. The option, the keyword, the query
parameter, the record's field and the result's column all take their name from it.

A puzzle carries its rules as one text, such as `revisit=false;time=9`. The names are in order
and defaults are left out. So equal rules have equal texts, which makes the text a key for proofs
and duplicates, and a rule added later changes the text of no older puzzle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from puzzlemill.solvers.literals import Fault, folded, quoted, truth, whole_number, written

Value = TypeVar("Value", str, int, bool)

NULL = -1  # the value of a number for which its rule's `null_word` was given


def _short_text(value: object) -> str | None:
    is_short = isinstance(value, str) and len(value) <= 1000 and ";" not in value
    return written(value) if is_short else None


_PARSERS: dict[type, tuple[Callable[[object], Any], str]] = {
    bool: (truth, "true or false"),
    int: (whole_number, "a whole number"),
    str: (_short_text, "a short text without a semicolon"),
}


@dataclass(frozen=True, eq=False)
class Rule(Generic[Value]):
    name: str
    type: type[Value]  # a text holds no semicolon and no line break
    default: Value | None  # None if every puzzle must state it
    help: str
    metavar: str | None = None
    limits: tuple[int, int] | None = None  # of a number, as the schema of the HTTP API states them
    choices: tuple[str, ...] = ()  # of a text, likewise
    # A word that may stand in place of a number with no default. It adds nothing to a puzzle's
    # rules, and results show null for it.
    null_word: str | None = None
    # How a table for people says a value other than the default.
    describe: Callable[[Value], str] | None = None
    # A later rule has a column only in batches that use it, so that old work gets old output.
    in_every_result: bool = False
    # For a later rule whose name users may have given to a field of their own. Such a field sets
    # the rule only if `accepts` its value and no option is given, and it always stays the user's.
    shares_field: bool = False
    # Reads a value as a user wrote it, or raises `Fault`. By default, any value of the type.
    parse: Callable[[object], Value] | None = None
    # For a value that depends on the puzzle's rows and columns: its final form, or a `Fault`.
    fit: Callable[[Value, int, int], Value] | None = None
    # A shortcut for files with a different value on each record. It is given one value as written
    # and as parsed, all the values as written, and the rows and columns. It returns what `parse`
    # and `fit` would make of those that it can do at once.
    fit_like: Callable[[bytes, Value, list[bytes], int, int], Mapping[bytes, Value]] | None = None
    # For a kind's `goal_rule`: other names of its field, without underscores. Such a field is used
    # if its value fits the puzzle and no option is given, and stays one of the user's.
    aliases: tuple[str, ...] = ()
    # Names of fields that users might expect to set this rule. Such a field draws a note.
    lookalikes: tuple[str, ...] = ()

    def parsed(self, written: object) -> Value:
        """The value of an option or of a record's field."""
        if self.null_word and isinstance(written, str) and folded(written[:40]) == self.null_word:
            return self.type(NULL)
        if self.parse:
            return self.parse(written)
        parse, expected = _PARSERS[self.type]
        if (value := parse(written)) is None:
            raise Fault(f"{self.name} is {expected}, not {quoted(written)}")
        return self.type(value)

    def accepts(self, written: object) -> bool:
        try:
            self.parsed(written)
        except Fault:
            return False
        return True

    def is_changed_by(self, written: object) -> bool:
        """Whether this is one of its values, and not the default."""
        return self.accepts(written) and self.parsed(written) != self.default

    def clause(self, value: Value | None) -> str:
        """What this value adds to a puzzle's rules: `name=value`, or nothing for the default."""
        if value is None or value == (NULL if self.null_word else self.default):
            return ""
        return f"{self.name}={str(value).lower() if self.type is bool else value}"

    def of(self, rules: str) -> Value:
        """Its value in the rules of a puzzle of its kind."""
        if (value := self.stated_in(rules)) is not None:
            return value
        if self.null_word:
            return self.type(NULL)
        raise KeyError(self.name)

    def stated_in(self, rules: str) -> Value | None:
        """As results show it: None for the `null_word`, and where a puzzle has no such rule."""
        _, stated, rest = f";{rules}".partition(f";{self.name}=")
        text = rest.partition(";")[0]
        return self.type(text == "true" if self.type is bool else text) if stated else self.default

    def option(self, value: Value) -> str:
        """What to type on the command line for this value."""
        flag = self.name.replace("_", "-")
        if self.type is bool:
            return f"--{flag}" if value else f"--no-{flag}"
        return f'--{flag} "{value}"' if self.type is str else f"--{flag} {value}"


def rules_text(values: Mapping[Rule[Any], Any]) -> str:
    return joined([rule.clause(value) for rule, value in values.items()])


def joined(clauses: Iterable[str]) -> str:
    """A puzzle's rules, from the clauses of its kind's rules."""
    return ";".join(sorted(filter(None, clauses)))
