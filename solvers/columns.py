"""Many rows held as columns, so that no Python object is needed for each row."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
NEWLINE = ord("\n")
SHORT_RUN_BYTES = 64  # below which indexing each byte is quicker than slicing each run

# Array fields of `Columns`. The second item is the type in which `of` and `repeat` build them.
Bools = Annotated[Array, np.bool_]
UInt8s = Annotated[Array, np.uint8]
Int32s = Annotated[Array, np.int32]
Int64s = Annotated[Array, np.int64]
Floats = Annotated[Array, np.float32]
# A column that most inputs lack. None stands for a column of nothing but None.
OptionalTexts = list[str | None] | None


@dataclass(frozen=True)
class Texts:
    """One line of UTF-8 a row. Row i is data[offsets[i]:offsets[i + 1] - 1], then a newline.

    `data` is always read-only, so that a kernel which takes it compiles once.
    """

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    def __post_init__(self) -> None:
        frozen = self.data.view()
        frozen.flags.writeable = False
        object.__setattr__(self, "data", frozen)

    @staticmethod
    def from_lines(lines: bytes | Array) -> Texts:
        """From a buffer in which every row ends in a newline."""
        data = np.frombuffer(lines, np.uint8) if isinstance(lines, bytes) else lines
        return Texts(data, np.concatenate([[0], np.flatnonzero(data == NEWLINE) + 1]))

    @staticmethod
    def of(rows: Sequence[str]) -> Texts:
        texts = Texts.from_lines("\n".join([*rows, ""]).encode())
        if len(texts) != len(rows):
            raise ValueError("a row of text holds a newline")
        return texts

    @staticmethod
    def repeat(text: str, count: int) -> Texts:
        line = f"{text}\n".encode()
        return Texts(np.frombuffer(line * count, np.uint8), np.arange(count + 1) * len(line))

    @staticmethod
    def concat(parts: Sequence[Texts]) -> Texts:
        sizes = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return Texts(np.concatenate([part.data for part in parts]), np.cumsum(sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        return str(self.data[self.offsets[row] : self.offsets[row + 1] - 1].data, "utf-8")

    def to_list(self) -> list[str]:
        return str(self.data.data, "utf-8").split("\n")[:-1]

    def take(self, rows: Array) -> Texts:
        if not len(rows):
            return Texts.repeat("", 0)
        starts, ends = self.offsets[rows], self.offsets[rows + 1]
        offsets = np.concatenate([[0], np.cumsum(ends - starts)])
        breaks = np.flatnonzero(starts[1:] != ends[:-1]) + 1
        if not len(breaks):
            return Texts(self.data[starts[0] : ends[-1]], offsets)
        if offsets[-1] < SHORT_RUN_BYTES * len(breaks):
            shifts = np.repeat(starts - offsets[:-1], ends - starts)
            return Texts(self.data[shifts + np.arange(offsets[-1])], offsets)
        # Neighbouring rows are copied as one run.
        run_starts = starts[np.concatenate([[0], breaks])].tolist()
        run_ends = ends[np.concatenate([breaks - 1, [-1]])].tolist()
        view = self.data.data
        joined = b"".join([view[a:b] for a, b in zip(run_starts, run_ends, strict=True)])
        return Texts(np.frombuffer(joined, np.uint8), offsets)


@dataclass(frozen=True)
class Labels:
    """A column with few distinct texts. Row i is names[codes[i]]."""

    codes: NDArray[np.int32]
    names: Sequence[str]

    @staticmethod
    def of(rows: Sequence[str]) -> Labels:
        code_of: dict[str, int] = {}
        codes = [code_of.setdefault(row, len(code_of)) for row in rows]
        return Labels(np.array(codes, np.int32), list(code_of))

    @staticmethod
    def repeat(name: str, count: int) -> Labels:
        return Labels(np.zeros(count, np.int32), [name])

    @staticmethod
    def of_numbers(numbers: Array, name_of: Callable[[int], str]) -> Labels:
        distinct, codes = np.unique(numbers, return_inverse=True)
        return Labels(codes.astype(np.int32), list(map(name_of, distinct.tolist())))

    @staticmethod
    def concat(parts: Sequence[Labels]) -> Labels:
        code_of: dict[str, int] = {}
        codes = []
        for part in parts:
            recoded = [code_of.setdefault(name, len(code_of)) for name in part.names]
            codes.append(np.array(recoded, np.int32)[part.codes])
        return Labels(np.concatenate(codes), list(code_of))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.names[int(self.codes[row])]

    def equals(self, name: str) -> NDArray[np.bool_]:
        return np.array([known == name for known in self.names], np.bool_)[self.codes]

    def to_list(self) -> list[str]:
        rows: list[str] = np.array(self.names, object)[self.codes].tolist()
        return rows

    def take(self, rows: Array) -> Labels:
        if len(self.names) == 1:
            return Labels(self.codes[rows], self.names)
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Labels(codes.astype(np.int32), [self.names[code] for code in used.tolist()])


@dataclass(frozen=True)
class Columns:
    """The base of a dataclass whose fields are columns of one length.

    A column is an array, `Texts`, `Labels`, `OptionalTexts` or another `Columns`. The first one
    may not be optional. A field of another type describes all rows, and `take` keeps it as it is.
    """

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """From tuples that hold a value for each field."""
        types = cls._column_types().values()
        by_field = zip(*rows, strict=True) if rows else [()] * len(types)
        return cls(
            *(
                np.array(values, held) if issubclass(held, np.generic) else held.of(values)
                for held, values in zip(types, by_field, strict=True)
            )
        )

    @classmethod
    def repeat(cls, row: Sequence[Any], count: int, **columns: Any) -> Self:
        """One row so many times, except in the columns that are given."""
        for (name, held), value in zip(cls._column_types().items(), row, strict=True):
            if name not in columns:
                is_array = issubclass(held, np.generic)
                columns[name] = (
                    np.full(count, value, held) if is_array else held.repeat(value, count)
                )
        return cls(**columns)

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        columns: dict[str, Any] = {}
        for name, first in vars(parts[0]).items():
            pieces = [getattr(part, name) for part in parts]
            if isinstance(first, np.ndarray):
                columns[name] = np.concatenate(pieces)
            elif isinstance(first, Texts | Labels | Columns):
                columns[name] = first.concat(pieces)
            elif isinstance(first, list | None) and pieces.count(None) < len(pieces):
                columns[name] = []
                for part, piece in zip(parts, pieces, strict=True):
                    columns[name] += piece or [None] * len(part)
        return replace(parts[0], **columns)

    @classmethod
    @functools.cache
    def _column_types(cls) -> dict[str, Any]:
        """For each field, the type of an array's items, or else the column's class."""
        hints = get_type_hints(cls, include_extras=True)
        return {name: (get_args(hint) or [hint])[-1] for name, hint in hints.items()}

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def values_at(self, row: int) -> list[Any]:
        columns = vars(self).values()
        return [c.item(row) if isinstance(c, np.ndarray) else c[row] for c in columns]

    def take(self, rows: Array) -> Self:
        return type(self)(*(_take(column, rows) for column in vars(self).values()))


def _take(column: Any, rows: Array) -> Any:
    if isinstance(column, np.ndarray):
        return column[rows]
    if not isinstance(column, list):
        return column.take(rows) if isinstance(column, Texts | Labels | Columns) else column
    if len(rows) and (np.diff(rows) == 1).all():
        return column[rows[0] : rows[-1] + 1]
    return [column[row] for row in rows.tolist()]
