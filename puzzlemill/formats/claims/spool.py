"""Records kept on disk, since what is claimed of the first can depend on the last."""

import pickle
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from puzzlemill.formats.claims.duplicates import Duplicates
from puzzlemill.solvers.columns import Array
from puzzlemill.worker.records import FieldTypes, Records, add_fields


class Spool:
    def __init__(self, blocks: Iterable[Records], folder: Path, symmetric: bool = False) -> None:
        """Read the blocks to their end. The folder must be private, as pickles are kept in it."""
        self.fields: FieldTypes = {}
        self.files: Counter[str] = Counter()  # the number of records from each, in order
        self.kinds: set[str] = set()
        self._path = folder / "records"
        self._blocks = 0
        self._duplicates = Duplicates(folder, symmetric)
        with self._path.open("wb") as file:
            for records in filter(len, blocks):
                add_fields(self.fields, records.fields)
                self.kinds.update(filter(None, records.puzzles.kind.names))
                for code, count in enumerate(np.bincount(records.file.codes).tolist()):
                    if count:
                        self.files[records.file.names[code]] += count
                buckets = self._duplicates.add(records.puzzles)
                pickle.dump((records, buckets), file, pickle.HIGHEST_PROTOCOL)
                self._blocks += 1
        self._duplicates.settle()

    def __iter__(self) -> Iterator[tuple[Records, Array]]:
        """Each block, with the position that each of its records repeats."""
        self._duplicates.rewind()
        with self._path.open("rb") as file:
            for _ in range(self._blocks):
                records, buckets = pickle.load(file)
                yield records, self._duplicates.firsts(buckets)
