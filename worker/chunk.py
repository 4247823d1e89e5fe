"""A chunk, and the bytes it is stored as.

A payload is a header's length (4 bytes), the header in JSON, the arrays that the header lists,
and the puzzles' text. An array that only counts up, or never changes, is just its first value
and its step. Queued chunks outlive an upgrade, so a change here needs a new FORMAT.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from puzzlemill.models.new_rows import NewChunk
from puzzlemill.solvers.columns import Array, Labels, Texts
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker import first_format
from puzzlemill.worker.records import Records

FORMAT = 2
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
    payload = b"".join([len(header).to_bytes(4, "little"), header, *parts, puzzles.text.data.data])
    return NewChunk(int(chunk.position[0]), len(chunk), payload)


def unpack(payload: bytes) -> Chunk:
    at = 4 + int.from_bytes(payload[:4], "little")
    header = orjson.loads(payload[4:at])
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
