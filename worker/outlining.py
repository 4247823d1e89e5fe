"""Summing up a batch's records as they stream past."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import orjson
import xxhash

from puzzlemill.models.new_rows import NULL_WHEN, Outline
from puzzlemill.worker.chunk import Chunk
from puzzlemill.worker.records import FieldTypes, add_fields
from puzzlemill.worker.result_rows import record_columns


class Outliner:
    def __init__(self, with_fingerprint: bool, surplus: Callable[[], int]) -> None:
        """`surplus` counts a check's spare answers, and is asked after the last record."""
        self._surplus = surplus
        self.fields: FieldTypes = {}
        self.checked = False
        self._with_fingerprint = with_fingerprint
        self._constants: dict[str, Any] | None = None
        # A hash for each column, so that the fingerprint does not depend on where chunks end.
        self._hashes: defaultdict[str, xxhash.xxh3_128] = defaultdict(xxhash.xxh3_128)

    def add(self, chunk: Chunk) -> None:
        add_fields(self.fields, chunk.records.fields)
        self.checked |= chunk.records.claim is not None
        columns = record_columns(chunk)
        constants = {name: c for name, c in columns.items() if not isinstance(c, list)}
        before = constants if self._constants is None else self._constants
        self._constants = dict(before.items() & constants.items())
        if self._with_fingerprint:
            self._hashes["puzzle"].update(chunk.records.puzzles.text.data.data)
            del columns["file"]
            for name, column in columns.items():
                values = column if isinstance(column, list) else [column] * len(chunk)
                self._hashes[name].update(orjson.dumps(values)[1:-1] + b",")

    def outline(self) -> Outline:
        constants = {
            name: None if value == NULL_WHEN.get(name) else value
            for name, value in (self._constants or {}).items()
            if name != "claim"
        }
        if not self.checked:
            constants.update(verdict=None, duplicate_of=None)
        digests = b"".join(hash.digest() for _, hash in sorted(self._hashes.items()))
        return Outline(
            fingerprint=xxhash.xxh3_128_hexdigest(digests),
            fields=[(name, sorted(types)) for name, types in self.fields.items()],
            checked=self.checked,
            constants=constants,
            surplus=self._surplus(),
        )
