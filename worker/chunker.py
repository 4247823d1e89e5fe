"""Cutting records into chunks that are bounded in work, in rows and in bytes."""

from collections.abc import Iterable, Iterator

import numpy as np

from puzzlemill.solvers import kinds
from puzzlemill.solvers.columns import Array
from puzzlemill.worker.chunk import Chunk
from puzzlemill.worker.records import Records

CHUNK_SECONDS = 0.5
CHUNK_ROWS = 40_000
CHUNK_BYTES = 8 << 20
LEAST_SEARCH_SECONDS = 0.005  # a first solution takes time, even with no time to search
# A search may take a hundred times its estimate, so even a few hundred searches get many chunks.
SEARCH_SECONDS = 0.001
SEARCH_CHUNKS, FEWEST_SEARCHES = 8, 16


def cut(records: Records, time_limit: float) -> Iterator[Array]:
    """The rows of each chunk, in order."""
    seconds = np.minimum(kinds.cost(records.puzzles), max(time_limit, LEAST_SEARCH_SECONDS))
    shares = np.maximum(seconds / CHUNK_SECONDS, record_bytes(records) / CHUNK_BYTES)
    if searches := np.count_nonzero(is_search := seconds >= SEARCH_SECONDS):
        shares = np.maximum(shares, is_search / max(searches / SEARCH_CHUNKS, FEWEST_SEARCHES))
    filled = np.cumsum(np.clip(shares, 1 / CHUNK_ROWS, 1.5))
    start = 0
    while start < len(records):
        room = (filled[start - 1] if start else 0) + 1 + 1e-9
        end = max(start + 1, int(np.searchsorted(filled, room)))
        yield np.arange(start, end)
        start = end


def record_bytes(records: Records) -> Array:
    size = np.diff(records.puzzles.text.offsets)
    for column in (records.id, records.extra, records.claim):
        if column is not None:
            texts = column if all(column) else [text or "" for text in column]
            size = size + np.fromiter(map(len, texts), np.int64, len(size))  # type: ignore[arg-type]
    return size


class Numbering:
    """Gives a batch's records their positions, and its files their numbers."""

    def __init__(self) -> None:
        self.total = 0
        self._files: dict[str, int] = {}
        self._new_files: dict[int, str] = {}

    def chunks(self, blocks: Iterable[Records], time_limit: float) -> Iterator[Chunk]:
        for records in _merge_small(blocks):
            position = np.arange(self.total + 1, self.total + 1 + len(records))
            numbers = np.array([self._number(name) for name in records.file.names])
            whole = Chunk(records, position, numbers[records.file.codes])
            self.total += len(records)
            for rows in cut(records, time_limit):
                yield whole.take(rows)

    def take_new_files(self) -> dict[int, str]:
        new, self._new_files = self._new_files, {}
        return new

    def _number(self, name: str) -> int:
        if name not in self._files:
            self._new_files[len(self._files)] = name
        return self._files.setdefault(name, len(self._files))


def _merge_small(blocks: Iterable[Records]) -> Iterator[Records]:
    """A folder of one-puzzle files should not become a chunk for each."""
    held: list[Records] = []
    rows = size = 0
    for block in filter(len, blocks):
        held.append(block)
        rows += len(block)
        size += int(record_bytes(block).sum())
        if rows >= CHUNK_ROWS // 4 or size >= CHUNK_BYTES // 4:
            yield Records.concat(held)
            held, rows, size = [], 0, 0
    if held:
        yield Records.concat(held)
