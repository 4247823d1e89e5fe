"""The fields that a set of results has, and the columns that the user's own fields become."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import TYPE_CHECKING, Any

from puzzlemill.models.results.fields import ASKED_FIELDS, CHECK_FIELDS, DECLARED, FIELDS, Field
from puzzlemill.models.results.page import Page
from puzzlemill.solvers.kinds import all_rules

if TYPE_CHECKING:
    from puzzlemill.models.new_rows import Outline
    from puzzlemill.worker.records import FieldTypes


PREFIX = "extra."
_PREFIXES = re.compile(f"^(?:{re.escape(PREFIX)})*")
# With more of the user's fields than this, pages are cut to this many rows. If every record has
# fields of its own, a short page uses few of them, and its other columns need no cells.
_MANY = 256


def all_fields() -> dict[str, Field]:
    """Every field that a result can have, in order."""
    rules = {name: Field(name, rule.type, is_rule=True) for name, rule in all_rules().items()}
    names = dict.fromkeys([*FIELDS, *CHECK_FIELDS, *rules, *ASKED_FIELDS])
    return {name: DECLARED.get(name) or rules[name] for name in names}


@dataclass(frozen=True)
class Layout:
    """What must be known of the results before the first is written."""

    fields: FieldTypes = field(default_factory=dict)  # the user's
    checked: bool = False  # the results have verdicts
    total: int | None = None
    more: str = "add --to jsonl, or -o FILE"  # how to get the rows that a table leaves out
    added: frozenset[str] = frozenset()  # the rules in use, and the fields that were asked for
    instead: tuple[Field, ...] = ()  # the fields of rows that are not results, such as new puzzles

    @staticmethod
    def of(outlines: Sequence[Outline], total: int | None = None) -> Layout:
        fields: FieldTypes = {}
        for outline in outlines:
            for name, types in outline["fields"]:
                fields.setdefault(name, set()).update(types)
        added = frozenset(name for outline in outlines for name in outline.get("added", ()))
        return Layout(fields, any(outline["checked"] for outline in outlines), total, added=added)

    @property
    def ours(self) -> dict[str, Field]:
        """Our own fields, in order."""
        if self.instead:
            return {field.name: field for field in self.instead}
        present = {*FIELDS, *CHECK_FIELDS * self.checked, *self.added}
        present.update(name for name, rule in all_rules().items() if rule.in_every_result)
        return {name: field for name, field in all_fields().items() if name in present}

    @property
    def our_columns(self) -> list[Field]:
        """In a sheet, the user's fields take the place of `extra`."""
        return [field for field in self.ours.values() if field.name != "extra"]

    @property
    def user_headings(self) -> list[str]:
        """A name that is also one of ours gets `PREFIX`. So does `extra.answer`, to stay apart."""
        headings, taken, ours = [], set(self.fields), self.ours
        for name in self.fields:
            heading = encodable(name)
            while heading != name and heading in taken:
                heading += "_"
            taken.add(heading)
            headings.append(PREFIX + heading if unprefixed(name) in ours else heading)
        return headings

    def shortened(self, pages: Iterable[Page]) -> Iterator[Page]:
        """The same rows, in pages so short that a cell for each row and field takes little room."""
        if len(self.fields) <= _MANY:
            return iter(pages)
        return (p.take(slice(at, at + _MANY)) for p in pages for at in range(0, len(p), _MANY))


def unprefixed(heading: str) -> str:
    return _PREFIXES.sub("", heading)


def encodable(text: str) -> str:
    """With a backslash escape for a lone surrogate, which JSON can hold and UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def user_columns(records: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """The values of each field that some record has, with None where a record lacks it."""
    return {name: column_of(records, name) for name in set().union(*records)}


def column_of(records: list[dict[str, Any]], name: str) -> list[Any]:
    return list(map(dict.get, records, repeat(name)))
