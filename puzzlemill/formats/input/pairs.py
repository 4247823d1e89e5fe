"""Puzzles that stand in a file as the goals of others.

A file shows that in one of two ways: by a heading such as `Goal:`, or by a count at its top that
is half the number of its puzzles. Otherwise the user says so with `--pairs`.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from puzzlemill.formats.input.limits import BLOCK_BYTES, BLOCK_RECORDS, Unreadable
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.recognition import unusual_goal
from puzzlemill.formats.input.records import (
    Item,
    Record,
    count_of,
    goal_rule_of,
    refused,
    with_goal,
)
from puzzlemill.solvers.kinds import KINDS, GoalFault
from puzzlemill.solvers.literals import Fault

_Item = TypeVar("_Item", bound=Item)

_HEADED = "the puzzle that is headed as one"
LATE_HEADING = "a goal this far down is read as one more start; move it to the top, or give --goal"
GOAL_HEADING = re.compile(
    r"[-=*\s\[]*(the )?(goal|target|(final|end)(?=[ _]?(state|config))|end(?=:))"
    r"([ _]?(state|board|puzzle|grid|config\w*))?( ?\d{1,6}(?=:))?"
    r"( is)?\s*([:=]|[-*\s\]]*$)",
    re.I,
)


def has_headings(first_lines: Iterable[str]) -> bool:
    return any(map(GOAL_HEADING.match, first_lines))


def paired(items: Iterable[Item], origin: Origin) -> Iterator[Record]:
    """Each start under the goal that follows it. Puzzles that take no goal pass through."""
    start = None
    for record in _one_by_one(items):
        kind = KINDS.get(record.puzzle.kind)
        stands_alone = record.has_goal or (kind and not kind.goal_rule)
        if start:
            yield _under_goal(start, None if stands_alone else record, origin)
        if stands_alone:
            yield record
        start = None if start or stands_alone else record
    if start:
        yield _under_goal(start, None, origin)


def under_headings(
    records: Iterable[Record], headings: deque[int], origin: Origin
) -> Iterator[Record]:
    """The reader adds the line of each `GOAL_HEADING` to `headings` as it comes to it.

    If the file begins with a goal, each goal is for the puzzles below it. If not, for those above.
    """
    goal, goals_lead, any_start = None, False, False
    waiting: list[Record] = []

    def released() -> Iterator[Record]:
        for start in waiting:
            yield _under_goal(start, goal, origin, _HEADED) if goal else start
        waiting.clear()

    try:
        for record in records:
            is_goal = False
            while headings and headings[0] <= record.line:
                is_goal = bool(headings.popleft())
            if is_goal:
                goal, goals_lead = record, goals_lead or not any_start
            else:
                any_start = True
                waiting.append(record)
            if is_goal or goals_lead or len(waiting) > BLOCK_RECORDS:
                yield from released()
    except Unreadable:
        yield from released()
        raise
    yield from released()
    if goal and not any_start:
        yield goal  # as in a file for `--goal FILE`


def under_count(
    items: Iterator[_Item], count: int | None, origin: Origin
) -> Iterator[_Item | Record]:
    """The items below a count. If they are just twice as many, they are starts and goals."""
    origin.count = count
    if count is None:
        yield from items
        return
    held: list[_Item] = []
    try:
        are_pairs = _are_pairs(items, count, held, origin)
    except Unreadable:
        yield from held
        raise
    if are_pairs:
        origin.remark_once("the count is half the puzzles, so each second one is read as a goal")
        yield from paired(held, origin)
        return
    found = sum(map(count_of, held))
    last = held[-1] if held else None
    yield from held
    for last in items:
        found += count_of(last)
        yield last
    is_alone = found == (2 if origin.options.pairs else 1)
    is_size = is_alone and isinstance(last, Record) and last.puzzle.rows == count
    if found != 2 * count or not found:
        origin.compare_count(None if is_size else count, found)
    elif not origin.options.pairs:
        origin.compare_count(count, found, "; if they are starts and goals in turn, give --pairs")


def _are_pairs(items: Iterator[_Item], count: int, held: list[_Item], origin: Origin) -> bool:
    """Whether there are just twice `count` items. It reads at most a block, into `held`."""
    if origin.options.pairs or not 0 < 2 * count <= BLOCK_RECORDS:
        return False
    found = size = 0
    for item in items:
        held.append(item)
        found += count_of(item)
        size += len(item.puzzle.text if isinstance(item, Record) else item.puzzles.text.data)
        if found > 2 * count or size > BLOCK_BYTES:
            return False
    if found < 2 * count or origin.states_goals:
        return False
    rule = next(filter(None, map(goal_rule_of, _one_by_one(held))), None)
    return rule is not None and rule.name not in origin.options.rules


def _under_goal(start: Record, goal: Record | None, origin: Origin, found_in: str = "") -> Record:
    if goal is None:
        cause = "no goal follows it, as --pairs says"
    elif goal.puzzle.valid:
        return with_goal(start, goal.puzzle.text, origin, found_in)
    elif goal.pending:  # it was read as a puzzle, and may be invalid only as one
        return _with_pending_goal(start, goal, goal.pending.puzzle.text, origin, found_in)
    elif not goal.puzzle.kind and unusual_goal(goal.puzzle.text):  # it is nearly all `?`
        return with_goal(start, goal.puzzle.text, origin, found_in)
    else:
        cause = _invalid_goal(goal, goal.message)
    return refused(start, cause) if start.puzzle.valid else start


def _with_pending_goal(
    start: Record, goal: Record, text: str, origin: Origin, found_in: str
) -> Record:
    rule = goal_rule_of(goal, or_pending=True)
    try:
        if rule:
            rule.parsed(text)
    except Fault as fault:
        is_news = isinstance(fault, GoalFault) and not str(fault).endswith(str(goal.message))
        if start.puzzle.valid or (start.pending and is_news):
            return refused(start, _invalid_goal(goal, fault if is_news else goal.message))
        return start
    return with_goal(start, text, origin, found_in)


def _invalid_goal(goal: Record, cause: object) -> str:
    return f"its goal, on line {goal.line}, is not valid: {cause}"


def _one_by_one(items: Iterable[Item]) -> Iterator[Record]:
    """A run has no fields here: only text has a count, and `--pairs` turns `bulk` off."""
    for item in items:
        if isinstance(item, Record):
            yield item
            continue
        for row, line in enumerate(item.line.tolist()):
            yield Record(item.puzzles[row], line, item.id[row] if item.id else None)
