"""From what a Python caller hands in to records."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.reading import ReadOptions, read_inputs, read_objects, read_stream

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records

NO_PUZZLE = "the input holds no puzzle"


def records_of(
    source: Any, options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
    if isinstance(source, str | os.PathLike):
        return read_inputs([os.fspath(source)], options, note)
    if isinstance(source, Mapping):
        return read_objects([source], options, note)
    if hasattr(source, "readinto"):
        name = str(getattr(source, "name", "stream"))
        Guard().check_readable(source, name)
        return read_stream(source, name, options, note)
    if isinstance(source, list | tuple) and source and isinstance(source[0], os.PathLike):
        return read_inputs(source, options, note)
    if hasattr(source, "columns") or not isinstance(source, Iterable):
        # A data frame would iterate over its column names.
        raise InputError(
            f"cannot read a {type(source).__name__}: give a path, or an iterable of puzzles or"
            ' records (from a data frame, frame.to_dict("records"))'
        )
    return read_objects(source, options, note)
