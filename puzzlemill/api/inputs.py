"""From what a Python caller hands in to records."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.input import (
    ReadOptions,
    read_frame,
    read_inputs,
    read_objects,
    read_stream,
)

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records

NO_PUZZLE = "the input holds no puzzle"


class Upload(NamedTuple):
    file: BinaryIO
    name: str  # a label, never a path


def records_of(
    source: Any, options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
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
    # A single column has such a stream too, but is an iterable of puzzles.
    is_table = any(hasattr(type(source), name) for name in ("columns", "schema"))
    if hasattr(source, "__arrow_c_stream__") and (is_table or not isinstance(source, Iterable)):
        return _records_of_frame(source, options, note)
    if is_table or not isinstance(source, Iterable):  # a frame would give only its column names
        raise InputError(
            f"cannot read a {type(source).__name__}: give a path, an iterable of puzzles or"
            " records, or a data frame that offers an Arrow stream"
        )
    return read_objects(source, options, note)


def _records_of_frame(
    frame: Any, options: ReadOptions, note: Callable[[str], object]
) -> Iterator[Records]:
    if find_spec("pyarrow") is None:
        raise PuzzlemillError("data frames need an extra: pip install 'puzzlemill[parquet]'")
    import pyarrow as pa

    try:
        stream = pa.RecordBatchReader.from_stream(frame)
    except (pa.ArrowException, OverflowError, ValueError) as error:
        # A column of pandas may hold any objects, such as NumPy matrices, and Arrow's may not.
        if not hasattr(frame, "iloc") or not frame.columns.is_unique:
            raise InputError(f"cannot read this {type(frame).__name__}: {error}") from None
        return read_objects(frame.to_dict("records"), options, note)
    return read_frame(stream, options, note)
