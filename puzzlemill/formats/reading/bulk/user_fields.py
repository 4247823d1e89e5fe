"""The user's ids and fields, a column at a time."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from operator import eq
from typing import Any, NamedTuple

import numpy as np
import orjson

from puzzlemill.formats.reading import values
from puzzlemill.formats.reading.limits import MAX_NESTING
from puzzlemill.formats.reading.spelling import storable
from puzzlemill.solvers.columns import Array, OptionalTexts
from puzzlemill.worker.records import FieldTypes

Column = list[Any]  # of values that JSON has


class UserFields(NamedTuple):
    id: OptionalTexts
    extra: OptionalTexts
    types: FieldTypes


def of(ids: Column | None, columns: Mapping[str, Column]) -> UserFields | None:
    """None if a value may be nested too deeply."""
    strands: list[Iterable[str]] = []
    types: FieldTypes = {}
    for name, column in columns.items():
        types[name] = {values.TYPE_NAMES[kind] for kind in set(map(type, column))}
        texts = json_texts(column)
        if types[name] & {"list", "dict"} and any(map(_may_be_too_deep, texts)):
            return None
        strands += [repeat(f"{',' if strands else '{'}{values.dump(name)}:"), texts]
    extra: Any = list(map("".join, zip(*strands, repeat("}"), strict=False))) if strands else None
    if ids is None or _are_storable_texts(ids):
        return UserFields(ids, extra, types)
    kinds = set(map(type, ids))
    if kinds & {list, dict}:
        return None
    return UserFields(list(map(str if kinds == {int} else values.id_text, ids)), extra, types)


def json_texts(column: Column) -> list[str]:
    try:
        if type(column[0]) is int and set(map(type, column)) == {int}:
            return orjson.dumps(column)[1:-1].decode().split(",")
        return list(map(bytes.decode, map(orjson.dumps, column)))
    except TypeError:
        return list(map(values.dump, column))


def are_like(column: Column, row: int) -> Array:
    model = column[row]
    if isinstance(model, str):
        if column.count(model) == len(column):
            return np.ones(len(column), np.bool_)
        return np.fromiter(map(eq, column, repeat(model)), np.bool_, len(column))
    texts = json_texts(column)  # to Python, true and 1 are equal
    return np.fromiter(map(texts[row].__eq__, texts), np.bool_, len(texts))


def _are_storable_texts(column: Column) -> bool:
    try:
        joined = "".join(column)
    except TypeError:
        return False
    return storable(joined) == joined


def _may_be_too_deep(text: str) -> bool:
    return len(text) > MAX_NESTING and text.count("[") + text.count("{") >= MAX_NESTING
