"""JSON that is not a record a line: an array of records or puzzles, or indented objects."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from puzzlemill.formats.input import bulk, records
from puzzlemill.formats.input.exports import is_result
from puzzlemill.formats.input.limits import MAX_LINE_BYTES, MEGABYTE, Unreadable
from puzzlemill.formats.input.recognition import holds_many, is_puzzle, unusual_goal, with_label
from puzzlemill.formats.input.records import Item, Record, from_puzzle, invalid
from puzzlemill.formats.input.roles import roles_of
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.kinds import goal_rules, shared_rules
from puzzlemill.solvers.literals import (
    JSON_DECODER,
    MAX_NESTING,
    TOO_DEEP,
    TOO_MANY_PARTS,
    Fault,
    has_too_many_parts,
    json_fault,
    load_json,
    quoted,
)

_SAMPLE = 8
_MAX_ROWS = 100_000
_BLOCK_CHARACTERS = 1 << 19
_OPENS_DOCUMENT = re.compile(r"\[\s*\{\s*\"|[\[{][ \t]*[\r\n]\s*[\[{\"\]]")
_ENCODED_TWICE = re.compile(r'"\s*[\[{]')
_WRAPS_RECORDS = re.compile(r":\s*\[\s*\{")
_NEXT_RECORD = re.compile(r"[\r\n][\[{]")
_BETWEEN = re.compile(r"(?:[\s,\x1a\ufeff]+|(?://|```)[^\r\n]*)*+")
_STRUCTURE = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{},]')
_ENDS = {"[": b"]", "{": b"}", '"': b'"'}
_MARGIN = 4096  # this near the end of what was read, a number or a comment may be cut short
_MAX_BROKEN_IN_A_ROW = 1000
_HOPELESS_NESTING = 100 * MAX_NESTING
_TOO_LONG = f"a JSON value is longer than the limit of {MAX_LINE_BYTES // MEGABYTE} MB"


class _Element(NamedTuple):
    value: Any  # a Fault, if it is not JSON
    line: int
    size: int


def detect(source: Source) -> bool:
    head = re.sub(r"\A(\s*(```|//).*)*\s*", "", source.head)
    if _ENCODED_TWICE.match(head):
        try:
            return _holds_puzzles(load_json(JSON_DECODER.raw_decode(head)[0]), source)
        except Fault:
            return False
        except ValueError:
            return not source.is_whole and "\n" not in head
    if not head.startswith(("[", "{")):
        return False
    try:
        value, end = JSON_DECODER.raw_decode(head)
    except (ValueError, RecursionError):
        if _OPENS_DOCUMENT.match(head):
            return True
        if _NEXT_RECORD.search(head):
            return False
        is_long_list = not source.is_whole and (head[0] == "[" or bool(_WRAPS_RECORDS.search(head)))
        return is_long_list or source.suffix == ".json"
    if "\n" in head[:end] or "\r" in head[:end]:
        return True
    if isinstance(value, list) and head[end:].strip():
        return False
    return value == [] or _holds_puzzles(value, source)


def _holds_puzzles(document: Any, source: Source) -> bool:
    if isinstance(document, dict):
        return _list_of_puzzles(document, source) is not None
    return holds_many(document[:_SAMPLE], source.options)


def read(source: Source) -> Iterator[Item]:
    source.detected("JSON")
    return _values(_Scanner(source.blocks()), source)


def _values(scanner: _Scanner, source: Source) -> Iterator[Item]:
    while mark := scanner.next_mark():
        if mark == "[":
            yield from _array(scanner, source)
            continue
        element = scanner.element()
        if isinstance(element.value, str) and element.value.lstrip().startswith(("[", "{")):
            inner = _Scanner(iter([element.value.encode(errors="replace")]), element.line)
            yield from _values(inner, source)
        else:
            yield from _object(element, source)


def _array(scanner: _Scanner, source: Source) -> Iterator[Item]:
    line, elements = scanner.line, scanner.elements()
    first: list[_Element] = []
    try:
        for element in elements:
            first.append(element)
            if len(first) == _SAMPLE or isinstance(element.value, dict):
                break
    except Unreadable:
        yield from _records(first, source)
        raise
    sample = [element.value for element in first]
    is_encoded_twice = any(isinstance(item, str) and item[:2] == '{"' for item in sample)
    if is_encoded_twice or holds_many(sample, source.options):
        yield from _in_blocks(chain(first, elements), source)
    elif first:
        yield _one_puzzle(chain(first, elements), line, source)


def _one_puzzle(elements: Iterator[_Element], line: int, source: Source) -> Record:
    rows, size = [], 0
    for element in elements:
        rows.append(element.value)
        if (size := size + element.size) > MAX_LINE_BYTES or len(rows) > _MAX_ROWS:
            raise Unreadable("the array is over the limit for one puzzle", line)
    return from_puzzle(rows, line, source)


def _in_blocks(elements: Iterator[_Element], source: Source) -> Iterator[Item]:
    block: list[_Element] = []
    size = 0
    try:
        for element in elements:
            block.append(element)
            if (size := size + element.size) > _BLOCK_CHARACTERS:
                yield from _records(block, source)
                block, size = [], 0
    except Unreadable:
        yield from _records(block, source)
        raise
    yield from _records(block, source)


def _records(block: list[_Element], source: Source) -> Iterator[Item]:
    items = [None if isinstance(element.value, Fault) else element.value for element in block]
    lines = np.array([element.line for element in block], np.int64)
    return bulk.read_values(items, lines, lambda row: _record(block[row], source), source)


def _record(element: _Element, source: Source) -> Record:
    if isinstance(element.value, Fault):
        return invalid("", element.line, element.value)
    return records.from_value(element.value, element.line, source)


def _object(element: _Element, source: Source) -> Iterator[Item]:
    """A record, or a wrapper such as {"goal": "snail", "levels": [...]}."""
    wrapper = element.value
    name = _list_of_puzzles(wrapper, source) if isinstance(wrapper, dict) else None
    if name is None:
        yield _record(element, source)
        return
    roles = roles_of(tuple(wrapper), name, source.options.goal_column)
    rules = {rule: wrapper[key] for rule, key in roles.stated.items()}
    for shared in shared_rules():  # its field stays in each record, so it goes there only if needed
        if not shared.is_changed_by(rules.get(shared.name)):
            rules.pop(shared.name, None)
    source.remark_once(
        f"the puzzles are those in {quoted(name)}; only rules are kept from beside it"
    )
    if "goal" in rules:
        source.remark_once("the goal is taken from the top of the document")
    key = source.options.column or "puzzle"
    items = wrapper[name]
    if rules:
        items = [rules | (item if isinstance(item, dict) else {key: item}) for item in items]
    if not roles.goal and not roles.lookalikes:
        yield from _in_blocks((_Element(item, element.line, 100) for item in items), source)
        return
    for item in items:
        record = records.from_value(item, element.line, source)
        own = roles_of(tuple(item), "").stated if isinstance(item, dict) else {}
        rule = records.goal_rule_of(record, or_pending=True)
        if roles.goal and rule and not record.has_goal and rule.name not in own:
            record = records.with_goal_field(record, wrapper, roles, source)
        records.remark_on_lookalikes(record, roles, source)
        yield record


def _list_of_puzzles(wrapper: dict[str, Any], source: Source) -> str | None:
    if is_result(wrapper) or roles_of(tuple(wrapper), source.options.column).puzzles:
        return None
    roles = roles_of(tuple(wrapper), "", source.options.goal_column)
    fields = [*roles.goal, *(roles.stated[r.name] for r in goal_rules() if r.name in roles.stated)]
    goal = (unusual_goal(wrapper[fields[0]]) if fields else None) or source.options.unusual_goal
    names = [
        name
        for name, items in wrapper.items()
        if isinstance(items, list)
        and holds_many(items[:_SAMPLE], source.options, goal)
        and any(_is_record(item, goal, source) for item in islice(items, _SAMPLE))
    ]
    return names[0] if len(names) == 1 else None


def _is_record(item: Any, goal: str | None, source: Source) -> bool:
    parts = item.values() if isinstance(item, dict) else [item]
    if any(is_puzzle(part, goal) or with_label(part, goal) for part in parts):
        return True
    # It may have an unusual goal of its own.
    record = records.from_value(item, 0, source.muted())
    return record.puzzle.valid and record.pending is not None


class _Scanner:
    """Parses the elements of an array one at a time, so that it need not fit in memory."""

    def __init__(self, blocks: Iterator[bytes], line: int = 1) -> None:
        self.line, self._broken = line, 0
        self._blocks, self._text, self._at = blocks, "", 0

    def next_mark(self) -> str:
        """The first character of what comes next; empty at the end."""
        while True:
            between = _BETWEEN.match(self._text, self._at)
            assert between
            if between.end() + _MARGIN < len(self._text) or not self._read_more():
                self._move_to(between.end())
                return self._text[self._at : self._at + 1]

    def elements(self) -> Iterator[_Element]:
        """The elements of the array that comes next."""
        self._at += 1
        while (mark := self.next_mark()) != "]":
            if not mark:
                raise Unreadable("the JSON array is cut short", self.line)
            yield self.element()
        self._at += 1

    def element(self) -> _Element:
        while True:
            try:
                value, end = JSON_DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                if self._may_be_cut_short(error) and self._read_more():
                    continue
                value, end = json_fault(error), self._end_of_broken(error)
            self._broken = self._broken + 1 if isinstance(value, Fault) else 0
            if self._broken > _MAX_BROKEN_IN_A_ROW:
                raise Unreadable(str(value), self.line)
            element = _Element(value, self.line, end - self._at)
            self._move_to(end)
            return element

    def _may_be_cut_short(self, error: Exception) -> bool:
        """Whether the error may only mean that the rest of the value has not been read yet."""
        is_short = len(self._text) - self._at < MEGABYTE
        if is_short or not isinstance(error, json.JSONDecodeError):
            return is_short
        return error.msg.startswith("Unterminated") or error.pos > len(error.doc) - 16

    def _end_of_broken(self, error: Exception) -> int:
        """Where an element that is not JSON ends, going by its brackets and quotes."""
        depth = 0
        for mark in _STRUCTURE.finditer(self._text, self._at):
            depth += (mark[0] in "[{") - (mark[0] in "]}")
            if depth > _HOPELESS_NESTING:
                raise Unreadable(TOO_DEEP, self.line)
            if depth < 0 or (depth == 0 and mark[0] == ","):
                return max(mark.start(), self._at + 1)
            if depth == 0 and mark[0] in "]}":
                return mark.end()
        raise Unreadable(str(json_fault(error)), self.line)

    def _read_more(self) -> bool:
        """False at the end. Each read is longer than the last, to parse a long value few times."""
        parts, size = [self._text[self._at :]], 0
        if len(parts[0]) > MAX_LINE_BYTES:
            raise Unreadable(_TOO_LONG, self.line)
        ends = _ENDS.get(parts[0][:1], b"") if len(parts[0]) > _MARGIN else b""
        may_end = not ends
        for block in self._blocks:
            parts.append(block.decode())
            size += len(block)
            may_end = may_end or ends in block
            if size + len(parts[0]) > MAX_LINE_BYTES:
                if not may_end:
                    raise Unreadable(_TOO_LONG, self.line)
                break
            if may_end and size > 3 * len(parts[0]):
                break
        if size:
            self._text, self._at = "".join(parts), 0
            if has_too_many_parts(self._text):
                raise Unreadable(TOO_MANY_PARTS, self.line)
        return size > 0

    def _move_to(self, end: int) -> None:
        self.line += self._text.count("\n", self._at, end) or self._text.count("\r", self._at, end)
        self._at = end
