"""Records kept on disk, since answers can be matched to them only once all have been counted.

Records that repeat an earlier one are found too, in memory that hardly grows with the batch.
Each record's digest goes to one of many files, chosen by the digest, so that equal records meet in
a file small enough to sort. The files are then read back in the order they were written.
"""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import xxhash

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import by_kind
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.records import FieldTypes, Records, add_fields

FIRST = 0  # in place of a position, for a record that repeats none
_BUCKETS = 128
_MOST_RULES = 64  # that are kept for each kind: every record may have a goal of its own
_ENTRY = np.dtype([("high", "u8"), ("low", "u8"), ("position", "i8")])
_POSITION = np.dtype("i8")


class Spool:
    def __init__(self, blocks: Iterable[Records], folder: Path, symmetric: bool = False) -> None:
        """Read the blocks to their end. The folder must be private, as pickles are kept in it."""
        self.fields: FieldTypes = {}
        self.files: Counter[str] = Counter()  # the number of records from each, in order
        self.kinds: set[str] = set()
        self.rules: defaultdict[str, set[str]] = defaultdict(set)  # by kind: the first that occur
        self._path = folder / "records"
        self._blocks = 0
        self._buckets = [folder / f"bucket-{bucket}" for bucket in range(_BUCKETS)]
        with self._path.open("wb") as file:
            for records in filter(len, blocks):
                buckets = self._file_digests(records.puzzles, symmetric)
                add_fields(self.fields, records.fields)
                self.kinds.update(filter(None, records.puzzles.kind.names))
                self._note_rules(records.puzzles)
                for code, count in enumerate(np.bincount(records.file.codes).tolist()):
                    if count:
                        self.files[records.file.names[code]] += count
                pickle.dump((records, buckets), file, pickle.HIGHEST_PROTOCOL)
                self._blocks += 1
        for path in filter(Path.exists, self._buckets):
            path.write_bytes(_firsts(np.fromfile(path, _ENTRY)).tobytes())

    def __iter__(self) -> Iterator[tuple[Records, Array]]:
        """Each block, with the position that each of its records repeats."""
        read = [0] * _BUCKETS  # bytes of each bucket
        with self._path.open("rb") as file:
            for _ in range(self._blocks):
                records, buckets = pickle.load(file)
                firsts = np.full(len(buckets), FIRST, _POSITION)
                for bucket, rows in _rows_by_bucket(buckets):
                    path = self._buckets[bucket]
                    firsts[rows] = np.fromfile(path, _POSITION, len(rows), offset=read[bucket])
                    read[bucket] += len(rows) * _POSITION.itemsize
                yield records, firsts

    def _note_rules(self, puzzles: Puzzles) -> None:
        for kind, rows in by_kind(puzzles):
            known = self.rules[kind.name]
            codes = np.flatnonzero(np.bincount(puzzles.rules.codes[rows]))
            known.update(puzzles.rules.names[code] for code in codes[: _MOST_RULES - len(known)])

    def _file_digests(self, puzzles: Puzzles, symmetric: bool) -> Array:
        """Add the next block's digests to their buckets, and return each record's bucket."""
        entries = _digests(puzzles, symmetric)
        entries["position"] = self.files.total() + 1 + np.arange(len(puzzles))
        buckets: Array = (entries["high"] % _BUCKETS).astype(np.uint8)
        buckets[~puzzles.valid] = _BUCKETS
        for bucket, rows in _rows_by_bucket(buckets):
            with self._buckets[bucket].open("ab") as file:
                file.write(entries[rows].tobytes())
        return buckets


def _firsts(entries: Array) -> Array:
    """For each entry, the position of the first that is like it."""
    order = np.lexsort((entries["low"], entries["high"]))  # stable
    high, low, position = (entries[name][order] for name in ("high", "low", "position"))
    is_first = np.append(True, (high[1:] != high[:-1]) | (low[1:] != low[:-1]))
    firsts = np.empty(len(entries), _POSITION)
    firsts[order] = np.where(is_first, FIRST, position[is_first][np.cumsum(is_first) - 1])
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
