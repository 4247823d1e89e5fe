"""Files, streams and Python objects in; `Records` out, in input order and in bounded blocks.

A record goes one way, and import-linter holds the modules to it:

    bytes     `paths` finds the files, and `containers` unpacks them and picks a reader
    text      `encodings` and `text` give that reader lines of UTF-8
    rows      the reader, under `readers/`, finds each record; `sheets/` helps with headers
    records   `records` tells the puzzle, its rules and the user's fields apart
    puzzle    the kind parses it, in `solvers/`

`bulk` takes the last two steps for many rows at once, and `blocks` gathers what comes out.
Importing this package loads neither NumPy nor Numba.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from puzzlemill.formats.reading.options import FORMATS, ReadOptions
from puzzlemill.formats.reading.origin import Notes, Origin

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records

__all__ = ["FORMATS", "ReadOptions", "read_frame", "read_inputs", "read_objects", "read_stream"]


def read_inputs(
    inputs: Sequence[str | Path], options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
    """Read files, folders, `-` and puzzles typed in place. A missing path is refused at once."""
    from puzzlemill.formats.reading import blocks, paths

    notes = Notes(note)
    return blocks.gather(paths.read(inputs, options, notes), notes)


def read_stream(
    stream: BinaryIO, name: str, options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
    """Read an upload. Its name is a label, and is never opened."""
    from puzzlemill.formats.reading import blocks, containers

    notes = Notes(note)
    return blocks.gather(containers.read(stream, Origin(name, options, notes)), notes)


def read_objects(
    items: Iterable[object], options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
    """Read Python puzzles and records. A string is a puzzle, never a path."""
    from puzzlemill.formats.reading import blocks
    from puzzlemill.formats.reading.readers import objects

    notes = Notes(note)
    origin = Origin("python", options, notes)
    return blocks.gather([(origin, objects.read(items, origin))], notes)


def read_frame(
    stream: Any, options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
    """Read a data frame, given as a `pyarrow.RecordBatchReader`."""
    from puzzlemill.formats.reading import blocks
    from puzzlemill.formats.reading.readers import parquet

    notes = Notes(note)
    origin = Origin("frame", options, notes)
    return blocks.gather([(origin, parquet.read_frame(stream, origin))], notes)
