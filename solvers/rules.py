"""A rule: something besides the puzzle itself that decides its answer, such as a board's goal.

A kind declares each of its rules once, as a `Rule`. The option, the keyword, the query
parameter, the record's field and the result's column all take their name from it.

A puzzle carries its rules as one text, such as `revisit=false;time=9`. The names are in order
and defaults are left out. So equal rules have equal texts, which makes the text a key for proofs
and duplicates, and a rule added later changes the text of no older puzzle.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Value = TypeVar("Value", str, int, bool)


@dataclass(frozen=True, eq=False)
class Rule(Generic[Value]):
    name: str
    type: type[Value]  # a text holds no semicolon and no line break
    default: Value | None  # None if every puzzle must state it
    help: str
    metavar: str | None = None
    # How a table for people says a value other than the default.
    describe: Callable[[Value], str] | None = None
    # A later rule has a column only in batches that use it, so that old work gets old output.
    in_every_result: bool = False

    def of(self, rules: str) -> Value:
        """Its value in the rules of a puzzle of its kind."""
        if (value := self.stated_in(rules)) is None:
            raise KeyError(self.name)
        return value

    def stated_in(self, rules: str) -> Value | None:
        """As `of`, but None where the rules of another kind's puzzle leave it without a value."""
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
    return ";".join(
        f"{rule.name}={str(value).lower() if rule.type is bool else value}"
        for rule, value in sorted(values.items(), key=lambda pair: pair[0].name)
        if value is not None and value != rule.default
    )
