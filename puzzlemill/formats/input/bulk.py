"""Reads many records at once, with no Python object for each puzzle.

A reader hands over a block of records in columns, and a function that reads any one row in the
ordinary way. That function reads a model row. The model's kind then parses at once all the rows
that are written like it, and the function reads the rest. So nothing here decides what a record
means, and the result is the same as without this module.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise, repeat
from operator import eq, itemgetter
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.formats.input import records, values
from puzzlemill.formats.input.exports import is_result
from puzzlemill.formats.input.limits import BLOCK_RECORDS
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.records import Item, Record
from puzzlemill.formats.input.roles import Roles, roles_of
from puzzlemill.formats.input.values import Column
from puzzlemill.solvers.columns import Array, Labels, Texts
from puzzlemill.solvers.kinds import KINDS, Kind
from puzzlemill.solvers.literals import MAX_NESTING, Fault, is_empty, storable
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.rules import Rule, joined
from puzzlemill.worker.records import FieldTypes, Records

MIN_RECORDS = 64  # in a block; fewer are quicker to read one at a time
_MIN_RUN = 6
_MODELS_TRIED = 5
_AT_FAULT = "\n"  # stands for a rule that cannot be used; no real one holds a line break

# Reads the record in one row of a block. None if the row holds none, as a comment does.
ReadRow = Callable[[int], Record | None]


class Block(NamedTuple):
    puzzles: bytes | Array  # a line of text for each row, or a row of integers
    lines: Array
    ids: Column | None = None
    others: Mapping[str, Column] = {}


class _Match(NamedTuple):
    model: Record
    rows: Array  # those that are like the model
    texts: Array  # the one-line form for each of those rows, as a matrix of bytes
    rules: Labels | None  # for every row of the block; None if all have the model's


def read(block: Block, read_row: ReadRow, origin: Origin) -> Iterator[Item]:
    count, done = len(block.lines), 0
    is_worth_it = count >= MIN_RECORDS and not origin.options.pairs
    if is_worth_it and (match := _best_match(block, read_row, origin)):
        for start, stop in _runs(match.rows):
            rows = slice(first := int(match.rows[start]), first + stop - start)
            if run := _records(block, rows, match.texts[start:stop], match, origin):
                yield from one_by_one(read_row, rows.start, done)
                yield run
                done = rows.stop
    yield from one_by_one(read_row, count, done)


def read_values(
    items: list[Any], lines: Array, read_row: ReadRow, origin: Origin
) -> Iterator[Item]:
    """For JSON values, each of which is a record or a bare puzzle."""
    block = _block_of_values(items, lines, origin) if len(items) >= MIN_RECORDS else None
    return read(block, read_row, origin) if block else one_by_one(read_row, len(items))


def one_by_one(read_row: ReadRow, stop: int, start: int = 0) -> Iterator[Record]:
    return filter(None, map(read_row, range(start, stop)))


def clear_roles(model: dict[str, Any], origin: Origin) -> Roles | None:
    """The roles of a record's fields, or None unless just one of them may hold the puzzle."""
    roles = roles_of(tuple(model), origin.options.column, origin.options.goal_column)
    return roles if len(roles.puzzles) == 1 and not is_result(model) else None


def block_of(columns: dict[str, list[Any]], roles: Roles, lines: Array) -> Block:
    puzzles = values.lines_of(columns.pop(roles.puzzles[0]))
    return Block(puzzles, lines, None if roles.id is None else columns.pop(roles.id), columns)


def _block_of_values(items: list[Any], lines: Array, origin: Origin) -> Block | None:
    model = items[len(items) // 2]
    if not isinstance(model, dict):
        return Block(values.lines_of(items), lines)
    names = tuple(model)
    roles = clear_roles(model, origin)
    if roles is None:
        return None
    columns = _columns(items, names, ordered=len(names) > 2 + (roles.id is not None))
    if columns is None:
        # A record with other fields is replaced by an empty one, so that `read_row` gets it.
        blank = dict.fromkeys(names)
        items = [item if type(item) is dict and tuple(item) == names else blank for item in items]
        columns = _columns(items, names, ordered=False)
        assert columns
    return block_of(columns, roles, lines)


def _columns(
    items: list[Any], names: tuple[str, ...], ordered: bool
) -> dict[str, list[Any]] | None:
    """None unless every item has just these fields."""
    try:
        columns = {name: list(map(itemgetter(name), items)) for name in names}
    except (KeyError, TypeError):
        return None
    if ordered:
        return columns if all(map(names.__eq__, map(tuple, items))) else None
    return columns if sum(map(len, items)) == len(items) * len(names) else None


def _best_match(block: Block, read_row: ReadRow, origin: Origin) -> _Match | None:
    count, best = len(block.lines), None
    for turn in range(_MODELS_TRIED):
        match = _match(block, count * (2 * turn + 1) // (2 * _MODELS_TRIED), read_row, origin)
        if match and len(match.rows) > (len(best.rows) if best else 0):
            best = match
            if 2 * len(best.rows) > count:
                break
    return best


def _match(block: Block, row: int, read_row: ReadRow, origin: Origin) -> _Match | None:
    model = read_row(row)
    if model is None or not model.puzzle.valid or model.assumption:
        return None
    if records.lacks_goal(model, origin) or (model.extra or {}).keys() - block.others.keys():
        return None
    kind = KINDS[model.puzzle.kind]
    found = kind.parse_like(model.puzzle, row, block.puzzles)
    if found is None:
        return None
    usable, varying = np.ones(len(block.lines), np.bool_), {}
    roles = roles_of(tuple(block.others), "", origin.options.goal_column)
    for name, field in roles.stated.items():
        alike = _are_like(block.others[field], row)
        if name in ("kind", "size"):
            usable &= alike
        elif not alike.all():
            varying[name] = block.others[field]
    if roles.goal and kind.goal_rule:
        columns = [block.others[field] for field in roles.goal]
        goals = list(map(list, zip(*columns, strict=True))) if columns[1:] else columns[0]
        if not model.has_goal:
            if kind.goal_rule.name not in origin.options.rules or is_empty(goals[row]):
                usable &= _are_like(goals, row)
        elif not _are_like(goals, row).all():
            varying[kind.goal_rule.name] = goals
    rules = _rules(kind, varying, model.puzzle, origin)
    if rules:
        usable &= np.array([_AT_FAULT not in text for text in rules.names])[rules.codes]
    rows, texts = found
    if not usable.all():
        rows, texts = rows[usable[rows]], texts[usable[rows]]
    return _Match(model, rows, texts, rules)


def _rules(kind: Kind, varying: dict[str, Column], model: Puzzle, origin: Origin) -> Labels | None:
    """Each row's rules: the model's, except for those whose fields vary."""
    if not any(rule.name in varying for rule in kind.rules):
        return None
    clauses: list[Any] = [
        _clauses(rule, varying[rule.name], model, origin)
        if rule.name in varying
        else repeat(rule.clause(rule.of(model.rules)))
        for rule in kind.rules
    ]
    each = clauses[0] if len(clauses) == 1 else list(map(joined, zip(*clauses, strict=False)))
    return Labels.of(each)


def _clauses(rule: Rule[Any], column: Column, model: Puzzle, origin: Origin) -> list[str]:
    """One rule's clause for each row. Values that are written alike are parsed only once."""
    lines = values.lines_of(column).split(b"\n")[:-1]
    distinct = dict(zip(lines, column, strict=True))
    clauses: dict[bytes, str] = {}
    kind = KINDS[model.kind]
    tries = _MODELS_TRIED if len(distinct) > MIN_RECORDS else 0
    for line, written in distinct.items():
        if line in clauses:
            continue
        try:
            value = records.rule_value(rule, written, origin)
            if value is None or (origin.options.goal_column and is_empty(written)):
                raise Fault("the rule is missing")
            fitted = rule.fit(value, model.rows, model.cols) if rule.fit else value
            if rule is kind.goal_rule and not _admits_the_same(kind, fitted, rule.of(model.rules)):
                raise Fault("the puzzle was checked against the model's goal only")
            clauses[line] = rule.clause(fitted)
        except Fault:
            clauses[line] = _AT_FAULT
            continue
        if tries and rule.fit_like and not is_empty(written):
            tries -= 1
            alike = rule.fit_like(line, value, list(distinct), model.rows, model.cols)
            clauses.update(zip(alike, map(rule.clause, alike.values()), strict=True))
    return list(map(clauses.__getitem__, lines))


def _admits_the_same(kind: Kind, goal: str, other: str) -> bool:
    return goal == other or (kind.is_usual_goal(other) and kind.is_usual_goal(goal))


def _runs(rows: Array) -> Iterator[tuple[int, int]]:
    """Where each run of consecutive rows starts and stops, as places in `rows`."""
    breaks = np.flatnonzero(np.diff(rows) != 1) + 1
    for start, stop in pairwise([0, *breaks.tolist(), len(rows)]):
        if stop - start >= _MIN_RUN:
            yield from pairwise([*range(start, stop, BLOCK_RECORDS), stop])


def _records(
    block: Block, rows: slice, texts: Array, match: _Match, origin: Origin
) -> Records | None:
    """None if a field or an id may be nested too deeply, which `read_row` then checks."""
    strands: list[Iterable[str]] = []
    types: FieldTypes = {}
    for name in match.model.extra or ():
        column = block.others[name][rows]
        types[name] = {values.TYPE_NAMES[kind] for kind in set(map(type, column))}
        cells = values.json_texts(column)
        if types[name] & {"list", "dict"} and any(map(_may_be_too_deep, cells)):
            return None
        strands += [repeat(f"{',' if strands else '{'}{values.dump(name)}:"), cells]
    extra: Any = list(map("".join, zip(*strands, repeat("}"), strict=False))) if strands else None
    ids = None if block.ids is None else block.ids[rows]
    if ids is not None and not _are_storable_texts(ids):
        id_types = set(map(type, ids))
        if id_types & {list, dict}:
            return None
        ids = list(map(str if id_types == {int} else values.id_text, ids))
    count, length = texts.shape
    if records.has_unusual_goal(match.model.puzzle):  # only then may their lengths differ
        lines = Texts.from_lines(texts[texts != 0])
    else:
        lines = Texts(texts.ravel(), np.arange(0, (count + 1) * length, length))
    puzzles = Puzzles.like(match.model.puzzle, lines)
    if match.rules:
        puzzles = replace(puzzles, rules=match.rules.take(np.arange(rows.start, rows.stop)))
    files = Labels.repeat(origin.name, count)
    return Records(puzzles, files, block.lines[rows], id=ids, extra=extra, fields=types)


def _are_like(column: Column, row: int) -> Array:
    model = column[row]
    if isinstance(model, str):
        if column.count(model) == len(column):
            return np.ones(len(column), np.bool_)
        return np.fromiter(map(eq, column, repeat(model)), np.bool_, len(column))
    texts = values.json_texts(column)  # compared as JSON, since Python holds True equal to 1
    return np.fromiter(map(texts[row].__eq__, texts), np.bool_, len(texts))


def _are_storable_texts(column: Column) -> bool:
    try:
        joined = "".join(column)
    except TypeError:
        return False
    return storable(joined) == joined


def _may_be_too_deep(text: str) -> bool:
    return len(text) > MAX_NESTING and text.count("[") + text.count("{") >= MAX_NESTING
