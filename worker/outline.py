"""A batch's outline: what is learnt from its records as they stream past, before any is solved."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import orjson
import xxhash

from puzzlemill.errors import InputError
from puzzlemill.models.new_rows import Outline
from puzzlemill.models.results.fields import CHECK_FIELDS, DECLARED, NULL_WHEN
from puzzlemill.solvers import kinds
from puzzlemill.solvers.literals import folded, load_json
from puzzlemill.solvers.rules import Rule
from puzzlemill.worker.chunk import Chunk
from puzzlemill.worker.records import FieldTypes, add_fields
from puzzlemill.worker.result_rows import record_columns


class Outliner:
    def __init__(
        self,
        asked: Sequence[str],
        with_fingerprint: bool = False,
        about: Callable[[], Any] = dict,
    ) -> None:
        """`asked` is from `--with`. `about` gives a check's `surplus` and `student`, at the end."""
        self._added = set(asked)
        self._graded = [name for name in asked if DECLARED[name].needs_check]
        self._with_fingerprint, self._about = with_fingerprint, about
        self._fields: FieldTypes = {}
        self._checked = False
        self._constants: dict[str, Any] | None = None
        # A hash for each column, so that the fingerprint does not depend on where chunks end.
        self._hashes: defaultdict[str, xxhash.xxh3_128] = defaultdict(xxhash.xxh3_128)
        for name in asked:
            self._hashes[name].update(name.encode())

    def watch(self, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
        """The same chunks, each noted as it passes."""
        for chunk in chunks:
            self._note_columns(chunk)
            self._note_later_rules(chunk)
            yield chunk

    def outline(self) -> Outline:
        constants = {
            name: None if value == NULL_WHEN.get(name) else value
            for name, value in (self._constants or {}).items()
            if name != "claim"
        }
        if not self._checked:
            constants |= dict.fromkeys(CHECK_FIELDS)
        digests = b"".join(hash.digest() for _, hash in sorted(self._hashes.items()))
        outline = Outline(
            fingerprint=xxhash.xxh3_128_hexdigest(digests),
            fields=[(name, sorted(types)) for name, types in self._fields.items()],
            checked=self._checked,
            constants=constants,
            surplus=0,
            added=sorted(self._added),
        )
        outline.update(self._about())
        return outline

    def _note_columns(self, chunk: Chunk) -> None:
        add_fields(self._fields, chunk.records.fields)
        self._checked |= chunk.records.claim is not None
        if self._graded and not self._checked:
            raise InputError(
                f"--with {self._graded[0]} describes a given solution, so it needs a check"
            )
        columns = record_columns(chunk)
        constants = {name: c for name, c in columns.items() if not isinstance(c, list)}
        before = constants if self._constants is None else self._constants
        self._constants = dict(before.items() & constants.items())
        if self._with_fingerprint:
            self._hashes["puzzle"].update(chunk.records.puzzles.text.data.data)
            del columns["file"]
            for name, column in columns.items():
                self._hashes[name].update(orjson.dumps(_listed(column, chunk))[1:-1] + b",")

    def _note_later_rules(self, chunk: Chunk) -> None:
        """A default adds nothing to the fingerprint, so the keys of older batches still match."""
        for name, rule in kinds.all_rules().items():
            if name in DECLARED:
                continue
            column = kinds.rule_column(chunk.records.puzzles, rule, rule.default)
            if rule.in_every_result or column != rule.default:
                self._added.add(name)
            elif rule.shares_field and name not in self._added and _is_overruled(rule, chunk):
                self._added.add(name)  # or the user's field would be read back as the rule
            if self._with_fingerprint and column != rule.default:
                pairs = zip(chunk.position.tolist(), _listed(column, chunk), strict=True)
                stated = [(name, at, value) for at, value in pairs if value != rule.default]
                self._hashes[name].update(orjson.dumps(stated)[1:-1] + b",")


def _is_overruled(rule: Rule[Any], chunk: Chunk) -> bool:
    """For a chunk under the rule's default: whether a field of the user's says otherwise."""
    records = chunk.records
    fields = [name for name in records.fields if folded(name) == rule.name]
    if not records.extra or not any("str" in records.fields[name] for name in fields):
        return False
    rows = [rows for kind, rows in kinds.by_kind(records.puzzles) if rule in kind.rules]
    extras = {records.extra[row] for some in rows for row in some.tolist()}
    values = (extra.get(name) for extra in map(load_json, filter(None, extras)) for name in fields)
    return any(map(rule.is_changed_by, {value for value in values if isinstance(value, str)}))


def _listed(column: Any, chunk: Chunk) -> list[Any]:
    return column if isinstance(column, list) else [column] * len(chunk)
