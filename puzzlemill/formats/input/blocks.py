"""Gathers the records of many files into blocks of bounded size.

What can only be judged for a file as a whole is judged here: whether it held any puzzle, whether
a parser's assumption holds, and whether a kind has a hint to give.
"""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

import numpy as np

from puzzlemill.errors import InputError
from puzzlemill.formats.input import pairs, values
from puzzlemill.formats.input.limits import BLOCK_BYTES, BLOCK_RECORDS, Unreadable
from puzzlemill.formats.input.origin import Notes, Origin
from puzzlemill.formats.input.records import Item, Record, count_of, invalid, lacks_goal, refused
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.columns import Labels, OptionalTexts
from puzzlemill.solvers.kinds import KINDS, Sample
from puzzlemill.solvers.literals import load_json, quoted
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.worker.records import FieldTypes, Records, add_fields

_HINT_SAMPLE = 40
_HINT_SEARCH = 1000  # the records among which that sample is looked for

# An origin and its items, which must be read before the next file is asked for.
File = tuple[Origin, Iterator[Item]]


def gather(files: Iterable[File], notes: Notes) -> Iterator[Records]:
    block = _NextBlock()
    for name, item in _items(files, block.declared):
        if not block.has_room_for(item):
            yield block.take()
        block.add(name, item)
        del item  # a big grid is not kept while the next is read
        if block.size >= BLOCK_BYTES or block.count >= BLOCK_RECORDS:
            yield block.take()
    if block.count:
        yield block.take()
    notes.close()


def _items(files: Iterable[File], declared: FieldTypes) -> Iterator[tuple[str, Item]]:
    """Each item with its file's name. An unreadable file is one invalid record among others."""
    failures: list[tuple[str, Record]] = []
    any_record = False
    for origin, items in files:
        last_line = 0
        try:
            for item in _with_hints(_settled(_with_goals(items, origin), origin), origin):
                yield from failures
                failures.clear()
                any_record = True
                if not last_line:
                    add_fields(declared, origin.declared)
                last_line = item.line if isinstance(item, Record) else int(item.line[-1])
                yield origin.name + (item.part if isinstance(item, Record) else ""), item
            if not last_line:
                raise Unreadable("it holds no puzzle")
        except Unreadable as error:
            cause = f"{error}; the rest of the file was not read" if last_line else str(error)
            failures.append((origin.name, invalid("", error.line or last_line + 1, cause)))
    if not any_record:
        raise InputError(_nothing_read(failures))
    yield from failures


def _nothing_read(failures: list[tuple[str, Record]]) -> str:
    if not failures:
        return "the input holds no puzzle"
    name, first = failures[0]
    place = f"{name}:{first.line}" if first.line > 1 else name
    others = f" (nor was a puzzle read from {len(failures) - 1:,} more)" * (len(failures) > 1)
    return " ".join(f"{place}: {first.message}{others}".split())


def _settled(items: Iterator[Item], origin: Origin) -> Iterator[Item]:
    """Refuses a parser's `Assumption` if another puzzle of its kind in the file does without."""
    doing_without: set[str] = set()
    for item in items:
        if isinstance(item, Record) and item.assumption and item.puzzle.kind not in doing_without:
            for held in _held_back(item, items, origin, doing_without):
                yield _judged(held, doing_without)
        else:
            doing_without.add(_kind_without_assumption(item))
            yield _judged(item, doing_without)


def _held_back(
    first: Record, items: Iterator[Item], origin: Origin, doing_without: set[str]
) -> Iterator[Item]:
    """Keeps the items from `first` on in a file, until it is known if its assumption holds."""
    assert first.assumption
    with tempfile.SpooledTemporaryFile(BLOCK_BYTES) as waiting:
        try:
            for item in chain([first], items):
                pickle.dump(item, waiting)
                doing_without.add(_kind_without_assumption(item))
                if first.puzzle.kind in doing_without:
                    break
            else:
                origin.remark_once(first.assumption.note)
        except Unreadable:
            yield from _unpickled(waiting)
            raise
        yield from _unpickled(waiting)


def _unpickled(waiting: IO[bytes]) -> Iterator[Item]:
    end = waiting.tell()
    waiting.seek(0)
    while waiting.tell() < end:
        yield pickle.load(waiting)


def _kind_without_assumption(item: Item) -> str:
    if isinstance(item, Records):
        return item.puzzles.kind[0]
    return item.puzzle.kind if item.puzzle.valid and not item.assumption else ""


def _judged(item: Item, doing_without: set[str]) -> Item:
    if isinstance(item, Record) and item.assumption and item.puzzle.kind in doing_without:
        _, fault, as_written = item.assumption
        return refused(item._replace(puzzle=item.puzzle._replace(text=as_written)), fault)
    return item


def _with_goals(items: Iterator[Item], origin: Origin) -> Iterator[Item]:
    """Joins starts to goals under `--pairs`. Under `--goal-column`, refuses a record with none."""
    if origin.options.pairs:
        return pairs.paired(items, origin)
    if not origin.options.goal_column:
        return items
    cause = f"it has no goal in a field {quoted(origin.options.goal_column)}, and --goal gives none"
    return (
        refused(item, cause) if isinstance(item, Record) and lacks_goal(item, origin) else item
        for item in items
    )


def _with_hints(items: Iterator[Item], origin: Origin) -> Iterator[Item]:
    """Shows each kind the file's first puzzles, and passes on what it has to say."""
    samples: dict[str, list[tuple[Puzzle, dict[str, Any]]]] = {}
    seen = 0
    for item in items:
        for puzzle, fields in _first_of(item):
            if puzzle.valid and KINDS[puzzle.kind].may_need_hint(puzzle, origin.options.rules):
                samples.setdefault(puzzle.kind, []).append((puzzle, fields))
        seen += count_of(item)
        yield item
        if seen > _HINT_SAMPLE and (samples or seen > _HINT_SEARCH):
            break
    needs_none = origin.states_goals or origin.options._is_goal
    for kind, sample in () if needs_none else samples.items():
        puzzles, extras = zip(*sample[:_HINT_SAMPLE], strict=True)
        is_whole, is_file = seen == len(puzzles), isinstance(origin, Source)
        about = origin.name, origin.comments, origin.count
        if hint := KINDS[kind].hint(Sample(puzzles, extras, is_whole, is_file, *about)):
            origin.remark("hint", hint)
    yield from items


def _first_of(item: Item) -> Iterator[tuple[Puzzle, dict[str, Any]]]:
    if isinstance(item, Record):
        yield item.puzzle, item.extra or {}
        return
    for row in range(min(len(item), _HINT_SAMPLE)):
        yield item.puzzles[row], load_json(item.extra[row] or "{}") if item.extra else {}


class _NextBlock:
    def __init__(self) -> None:
        self.count = self.size = 0
        self.declared: FieldTypes = {}
        self._parts: list[Records] = []
        self._singles: list[tuple[str, Record, str | None]] = []
        self._fields: FieldTypes = {}

    def has_room_for(self, item: Item) -> bool:
        if isinstance(item, Record):
            return not self.count or len(item.puzzle.text) < BLOCK_BYTES // 2
        return not self.count or self.count + len(item) <= BLOCK_RECORDS

    def add(self, name: str, item: Item) -> None:
        if isinstance(item, Records):
            self._close_singles()
            self._parts.append(item)
            self.count += len(item)
            self.size += len(item.puzzles.text.data)
            self.size += sum(map(len, filter(None, item.extra or ())))
            return
        extra = values.dump(item.extra) if item.extra else None
        for field, value in (item.extra or {}).items():
            self._fields.setdefault(field, set()).add(values.TYPE_NAMES[type(value)])
        self._singles.append((name, item._replace(extra=None) if extra else item, extra))
        self.count += 1
        self.size += len(item.puzzle.text) + len(extra or "") + len(item.id or "")

    def take(self) -> Records:
        self._close_singles()
        parts, self._parts = self._parts, []
        self.count = self.size = 0
        records = Records.concat(parts)
        for name in records.fields.keys() & self.declared.keys():
            records.fields[name] |= self.declared[name]
        return records

    def _close_singles(self) -> None:
        if not self._singles:
            return
        names, records, extras = zip(*self._singles, strict=True)
        self._parts.append(
            Records(
                Puzzles.of([record.puzzle for record in records]),
                Labels.of(names),
                np.array([record.line for record in records], np.int64),
                id=_optional([record.id for record in records]),
                extra=_optional(list(extras)),
                message=_optional([record.message for record in records]),
                fields=self._fields,
            )
        )
        self._singles, self._fields = [], {}


def _optional(column: list[str | None]) -> OptionalTexts:
    return None if column.count(None) == len(column) else column
