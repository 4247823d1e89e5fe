"""Finding the records that repeat an earlier one, in memory that hardly grows with the batch.

Each record's digest goes to one of many files, chosen by the digest, so that equal records
meet in a file small enough to sort. The files are then read back in the order they were written.
"""

from pathlib import Path

import numpy as np
import xxhash

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import by_kind
from puzzlemill.solvers.puzzles import Puzzles

FIRST = 0  # in place of a position, for a record that repeats none
_BUCKETS = 128
_ENTRY = np.dtype([("high", "u8"), ("low", "u8"), ("position", "i8")])
_POSITION = np.dtype("i8")


class Duplicates:
    """Call `add` for each block, then `settle`, then `firsts` for the same blocks in order."""

    def __init__(self, folder: Path, symmetric: bool) -> None:
        self._symmetric = symmetric
        self._paths = [folder / f"bucket-{bucket}" for bucket in range(_BUCKETS)]
        self._total = 0
        self._read = [0] * _BUCKETS

    def add(self, puzzles: Puzzles) -> Array:
        """Return each record's bucket, which `firsts` needs again."""
        entries = _digests(puzzles, self._symmetric)
        entries["position"] = np.arange(self._total + 1, self._total + 1 + len(puzzles))
        self._total += len(puzzles)
        buckets: Array = (entries["high"] % _BUCKETS).astype(np.uint8)
        buckets[~puzzles.valid] = _BUCKETS
        for bucket, rows in _rows_by_bucket(buckets):
            with self._paths[bucket].open("ab") as file:
                file.write(entries[rows].tobytes())
        return buckets

    def settle(self) -> None:
        """Replace each entry with the position of the first that is like it."""
        for path in filter(Path.exists, self._paths):
            entries = np.fromfile(path, _ENTRY)
            order = np.lexsort((entries["low"], entries["high"]))  # stable
            high, low, position = (entries[name][order] for name in ("high", "low", "position"))
            is_first = np.append(True, (high[1:] != high[:-1]) | (low[1:] != low[:-1]))
            firsts = np.empty(len(entries), _POSITION)
            firsts[order] = np.where(is_first, FIRST, position[is_first][np.cumsum(is_first) - 1])
            path.write_bytes(firsts.tobytes())

    def rewind(self) -> None:
        self._read = [0] * _BUCKETS

    def firsts(self, buckets: Array) -> Array:
        firsts = np.full(len(buckets), FIRST, _POSITION)
        for bucket, rows in _rows_by_bucket(buckets):
            start = self._read[bucket] * _POSITION.itemsize
            firsts[rows] = np.fromfile(self._paths[bucket], _POSITION, len(rows), offset=start)
            self._read[bucket] += len(rows)
        return firsts


def _digests(puzzles: Puzzles, symmetric: bool) -> Array:
    """Of the puzzle and its rules. With 128 bits, no two differ and collide in practice."""

    def of(texts: list[bytes]) -> Array:
        return np.frombuffer(b"".join(map(xxhash.xxh3_128_digest, texts)), "u8").reshape(-1, 2)

    words = of(puzzles.text.data.tobytes().split(b"\n")[:-1])
    for kind, rows in by_kind(puzzles) if symmetric else ():
        if keys := kind.symmetry_keys(puzzles.take(rows)):
            words = words.copy()
            words[rows] = of(keys)
    rules = of([f"rules {text}".encode() for text in puzzles.rules.names])[puzzles.rules.codes]
    entries = np.empty(len(puzzles), _ENTRY)
    entries["high"], entries["low"] = (words ^ rules).T
    return entries


def _rows_by_bucket(buckets: Array) -> list[tuple[int, Array]]:
    ends = np.cumsum(np.bincount(buckets, minlength=_BUCKETS)[:_BUCKETS])
    groups = np.split(np.argsort(buckets, kind="stable"), ends)[:_BUCKETS]
    return [(bucket, rows) for bucket, rows in enumerate(groups) if len(rows)]
