"""NumPy's array files. Nothing is ever unpickled."""

import io
import math
import sys
import warnings
from collections.abc import Iterator
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from puzzlemill.formats.input.limits import MAX_LINE_BYTES, MEGABYTE, Unreadable
from puzzlemill.formats.input.readers import objects
from puzzlemill.formats.input.recognition import holds_many
from puzzlemill.formats.input.records import Item, from_puzzle
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.columns import Array

_SAMPLE = 8


def detect(source: Source) -> bool:
    return source.magic.startswith(npy.MAGIC_PREFIX)


def read(source: Source) -> Iterator[Item]:
    with source.seekable() as file:
        array = _ArrayFile(file)
        source.detected(f"a NumPy array of shape {array.shape}")
        count = array.shape[0]
        sample = array.rows(0, min(count, _SAMPLE, array.rows_in(MEGABYTE)))
        if not (
            sample.dtype.names or sample.ndim > 2 or holds_many(sample.tolist(), source.options)
        ):
            if count > array.rows_in(2 * MAX_LINE_BYTES):
                raise Unreadable("the array holds neither boards nor one puzzle")
            yield from_puzzle(objects.values_of(array.rows(0, count)), 1, source)
            return
        for start in range(0, count, step := array.rows_in(MEGABYTE // 2)):
            rows = array.rows(start, min(step, count - start))
            yield from objects.read_array(rows, start + 1, source)


class _ArrayFile:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.shape, self._by_columns, self._dtype = _header(file)
        self._start = file.tell()
        if self._dtype.hasobject:
            raise Unreadable("it holds pickled objects, which are not safe to open")
        if not self.shape or min(self.shape) <= 0 or not self._dtype.itemsize:
            raise Unreadable("it holds no puzzle")
        self._row_bytes = math.prod(self.shape[1:]) * self._dtype.itemsize
        if self._row_bytes > 2 * MAX_LINE_BYTES:
            raise Unreadable(f"an array of shape {self.shape} holds puzzles over the limit")

    def rows_in(self, size: int) -> int:
        return max(1, size // self._row_bytes)

    def rows(self, start: int, count: int) -> Array:
        shape = (count, *self.shape[1:])
        if not self._by_columns:
            data = self._read(start * self._row_bytes, count * self._row_bytes)
            return _checked(np.frombuffer(data, self._dtype).reshape(shape))
        size = self._dtype.itemsize
        places = range(start * size, self.shape[0] * self._row_bytes, self.shape[0] * size)
        data = b"".join(self._read(place, count * size) for place in places)
        return _checked(np.frombuffer(data, self._dtype).reshape(shape, order="F"))

    def _read(self, place: int, size: int) -> bytes:
        if self._start + place + size > self._file.seek(0, 2):
            raise Unreadable("the array is cut short")
        self._file.seek(self._start + place)
        return self._file.read(size)


def _checked(array: Array) -> Array:
    """Refuses codes beyond Unicode, of which NumPy would make a broken string."""
    for name in array.dtype.names or ():
        _checked(array[name])
    if array.dtype.kind == "U":
        codes = np.frombuffer(array.tobytes(), f"{array.dtype.byteorder}u4")
        if (codes > sys.maxunicode).any():
            raise Unreadable("the text in the array is damaged")
    return array


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            version = npy.read_magic(file)[0]
            if version == 1:
                return npy.read_array_header_1_0(file)
            # Version 3 is version 2 in UTF-8, and NumPy has no public function to read it.
            text = file.read(min(int.from_bytes(file.read(4), "little"), MEGABYTE))
            if version == 3:
                text = text.decode().encode("ascii", "backslashreplace")
            return npy.read_array_header_2_0(io.BytesIO(len(text).to_bytes(4, "little") + text))
    except (ValueError, SyntaxError, TypeError, TokenError, RecursionError, OverflowError):
        raise Unreadable("it is not a NumPy array file, or is damaged") from None
