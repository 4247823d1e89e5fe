"""A chunk, and the bytes it is stored as.

A payload is a header's length (4 bytes), the header in JSON, the arrays that the header lists,
and the puzzles' text. An array that only counts up, or never changes, is just its first value
and its step. Queued chunks outlive an upgrade, so a change here needs a new FORMAT.

The header's first field is a checksum of all that follows it. Format 1 has none.
"""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import xxhash
from numpy.typing import NDArray

from puzzlemill.errors import DamagedChunk
from puzzlemill.models.new_rows import NewChunk
from puzzlemill.solvers.columns import NEWLINE, Array, Labels, Texts
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker import first_format
from puzzlemill.worker.records import Records

FORMAT = 2
CHECKSUM_FIELD = b'{"checksum":"%016x",'
CHECKED_FROM = 4 + len(CHECKSUM_FIELD % 0)
OPTIONAL_COLUMNS = ("id", "extra", "message", "claim")


@dataclass(frozen=True)
class Chunk:
    records: Records
    position: NDArray[np.int64]
    file: NDArray[np.int64]  # the number that the batch gave to each record's file

    def __len__(self) -> int:
        return len(self.position)

    def take(self, rows: Array) -> Chunk:
        if len(rows) == len(self):
            return self
        return Chunk(self.records.take(rows), self.position[rows], self.file[rows])


def pack(chunk: Chunk) -> NewChunk:
    records, puzzles = chunk.records, chunk.records.puzzles
    labels = {"file": records.file, "kind": puzzles.kind, "rules": puzzles.rules}
    arrays = {
        "position": chunk.position,
        "file_number": chunk.file,
        "line": records.line,
        "offsets": puzzles.text.offsets,
        **{name: getattr(puzzles, name) for name in ("rows", "cols", "valid")},
        **{name: column.codes for name, column in labels.items()},
    }
    parts: list[Any] = []
    header = orjson.dumps(
        {
            "format": FORMAT,
            "arrays": {name: _describe(array, parts) for name, array in arrays.items()},
            "names": {name: list(column.names) for name, column in labels.items()},
            **{name: getattr(records, name) for name in OPTIONAL_COLUMNS},
        }
    )
    checked = b"".join([header[1:], *parts, puzzles.text.data.data])
    field = CHECKSUM_FIELD % xxhash.xxh3_64_intdigest(checked)
    payload = b"".join([(len(field) + len(header) - 1).to_bytes(4, "little"), field, checked])
    return NewChunk(int(chunk.position[0]), len(chunk), payload)


def unpack(payload: bytes | None) -> Chunk:
    if payload is None:
        raise DamagedChunk("its payload is missing")
    try:
        at = 4 + int.from_bytes(payload[:4], "little")
        header = orjson.loads(payload[4:at])
        if header["format"] not in (1, FORMAT):
            raise DamagedChunk(f"its payload has the unknown format {header['format']!r:.20}")
        checksum = xxhash.xxh3_64_intdigest(memoryview(payload)[CHECKED_FROM:])
        if header["format"] == 1 or int(header["checksum"], 16) == checksum:
            chunk = _unpack(payload, header, at)
            if _is_whole(chunk):
                return chunk
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        pass
    raise DamagedChunk("its payload is damaged")


def to_text(chunk: Chunk) -> str:
    return base64.b64encode(pack(chunk).payload).decode()


def from_text(text: str) -> Chunk:
    return unpack(base64.b64decode(text))


def _is_whole(chunk: Chunk) -> bool:
    """Kernels check no bounds, so a payload with no checksum must at least have its shape."""
    text = chunk.records.puzzles.text
    if len(text) != len(chunk) or text.offsets[-1] != len(text.data):
        return False
    return bool((text.data[text.offsets[1:] - 1] == NEWLINE).all())


def _unpack(payload: bytes, header: dict[str, Any], at: int) -> Chunk:
    arrays: dict[str, Array] = {}
    for name, (dtype, count, *line) in header["arrays"].items():
        if line:
            arrays[name] = (line[0] + line[1] * np.arange(count)).astype(dtype)
        else:
            arrays[name] = np.frombuffer(payload, dtype, count, at).copy()
            at += arrays[name].nbytes
    labels = {name: Labels(arrays[name], names) for name, names in header["names"].items()}
    puzzles = Puzzles(
        labels["kind"],
        Texts(np.frombuffer(payload, np.uint8, offset=at), arrays["offsets"]),
        arrays["rows"],
        arrays["cols"],
        first_format.rules_in(labels, arrays) if header["format"] == 1 else labels["rules"],
        arrays["valid"],
    )
    optional = {name: header[name] for name in OPTIONAL_COLUMNS}
    records = Records(puzzles, labels["file"], arrays["line"], **optional)
    return Chunk(records, arrays["position"], arrays["file_number"])


def _describe(array: Array, parts: list[Any]) -> Sequence[Any]:
    steps = np.diff(array.astype(np.int64, copy=False))
    step = int(steps[0]) if len(steps) else 0
    if (steps == step).all():
        return array.dtype.str, len(array), int(array[0]), step
    parts.append(array.tobytes())
    return array.dtype.str, len(array)
