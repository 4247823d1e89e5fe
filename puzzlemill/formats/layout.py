"""Which fields a set of results has: the declared ones, the kinds' rules, and the user's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from puzzlemill.models.results.fields import ASKED_FIELDS, CHECK_FIELDS, DECLARED, FIELDS, Field
from puzzlemill.solvers.kinds import all_rules

if TYPE_CHECKING:
    from puzzlemill.models.new_rows import Outline
    from puzzlemill.worker.records import FieldTypes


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
    more: str = ""  # the command that gets the rows which a table leaves out
    added: frozenset[str] = frozenset()  # the rules in use, and the fields that were asked for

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
        present = {*FIELDS, *CHECK_FIELDS * self.checked, *self.added}
        present.update(name for name, rule in all_rules().items() if rule.in_every_result)
        return {name: field for name, field in all_fields().items() if name in present}
