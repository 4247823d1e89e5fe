"""From what a Python caller hands in to records."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from puzzlemill.errors import InputError
from puzzlemill.formats import Note
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.input import ReadOptions, read_frame, read_inputs, read_objects, read_stream

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records

NO_PUZZLE = "the input holds no puzzle"


class Upload(NamedTuple):
    file: BinaryIO
    name: str  # a label, never a path


def records_of(source: Any, options: ReadOptions, note: Note) -> Iterator[Records]:
    if isinstance(source, str | os.PathLike):
        return read_inputs([os.fspath(source)], options, note)
    if isinstance(source, Upload):
        return read_stream(*source, options, note)
    if isinstance(source, Mapping):
        return read_objects([source], options, note)
    if hasattr(source, "readinto"):
        name = str(getattr(source, "name", "stream"))
        Guard().check_readable(source, name)
        return read_stream(source, name, options, note)
    if isinstance(source, list | tuple) and source and isinstance(source[0], os.PathLike):
        return read_inputs(source, options, note)
    # A single column of a frame offers an Arrow stream too, but is read as an iterable of puzzles.
    is_table = any(hasattr(type(source), name) for name in ("columns", "schema"))
    if hasattr(source, "__arrow_c_stream__") and (is_table or not isinstance(source, Iterable)):
        return read_frame(source, options, note)
    if is_table or not isinstance(source, Iterable):  # a frame would give only its column names
        raise InputError(
            f"cannot read a {type(source).__name__}: give a path, an iterable of puzzles or"
            " records, or a data frame that offers an Arrow stream"
        )
    return read_objects(source, options, note)
