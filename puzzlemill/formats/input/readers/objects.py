"""Puzzles and records that are Python objects."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from puzzlemill.formats.input import bulk, records, values
from puzzlemill.formats.input.limits import BLOCK_RECORDS, MEGABYTE
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.records import Item, Record, from_line, invalid
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.literals import Fault


def read(items: Iterable[Any], origin: Origin) -> Iterator[Item]:
    if isinstance(items, np.ndarray):
        for start in range(0, len(items), BLOCK_RECORDS):
            yield from read_array(items[start : start + BLOCK_RECORDS], start + 1, origin)
    else:
        yield from _read(items, 1, origin)


def read_array(array: Array, first: int, origin: Origin) -> Iterator[Item]:
    """A puzzle or a record in each row."""
    if array.dtype.kind in "iuf" and array.ndim in (2, 3) and array.size:
        with np.errstate(invalid="ignore"):
            tiles = array.reshape(len(array), -1)
            if array.dtype.kind == "f":
                tiles = np.where(tiles % 1 == 0, tiles, -1).astype(np.int64)

        def read_row(row: int) -> Record:
            return _record(_kept(array[row], first + row), first + row, origin)

        return bulk.read(bulk.Block(tiles, np.arange(first, first + len(array))), read_row, origin)
    return _read(values_of(array), first, origin)


def values_of(array: Array) -> list[Any]:
    if array.dtype.kind == "S":
        array = np.char.decode(array, "latin-1")
    if names := array.dtype.names:
        return [dict(zip(names, row, strict=True)) for row in array.ravel().tolist()]
    return list(array.tolist())


def _read(items: Iterable[Any], first: int, origin: Origin) -> Iterator[Item]:
    block: list[Any] = []
    size = 0
    for place, item in enumerate(items, first):
        # A copy is kept, since a generator may change an object and yield it again.
        block.append(kept := item if type(item) is str else _kept(item, place))
        if (size := size + _weight(kept)) > MEGABYTE:
            yield from _records(block, first, origin)
            block, size, first = [], 0, place + 1
    yield from _records(block, first, origin)


def _records(block: list[Any], first: int, origin: Origin) -> Iterator[Item]:
    items = [None if isinstance(item, Record) else item for item in block]
    lines = np.arange(first, first + len(block))
    return bulk.read_values(
        items, lines, lambda row: _record(block[row], first + row, origin), origin
    )


def _kept(item: Any, place: int) -> Any:
    """A copy of the item as JSON would hold it, or else an invalid record."""
    try:
        return values.simple(item)
    except Fault as fault:
        identity = item.get("id") if isinstance(item, Mapping) else None
        name = values.id_text(identity) if isinstance(identity, str) else None
        return invalid("", place, fault)._replace(id=name)


def _record(item: Any, place: int, origin: Origin) -> Record:
    if isinstance(item, Record):
        return item
    if isinstance(item, str):
        return from_line(item.strip(), place, origin)
    return records.from_value(item, place, origin)


def _weight(value: Any) -> int:
    """Roughly the bytes of a value, so that a block is not filled with big grids."""
    if type(value) is dict:
        return sum(map(_weight, value.values())) + 50
    if type(value) is list and value:
        return len(value) * _weight(value[0])
    return len(value) + 20 if type(value) is str else 8
