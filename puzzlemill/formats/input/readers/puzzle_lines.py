"""One puzzle a line, perhaps after a label or an index, and perhaps under a count."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import filterfalse, islice, pairwise, takewhile
from typing import cast

from puzzlemill.formats.input import bulk, pairs, recognition, values
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.recognition import is_comment, is_puzzle, kind_of, unlabelled
from puzzlemill.formats.input.records import Item, Record, from_line
from puzzlemill.formats.input.text import LineReader, Source, TextBlock, once_a_source
from puzzlemill.solvers.literals import plain, quoted, storable, whole_number

_INDEX = re.compile(r"([^\s,;\[({]{1,100}?)[.):]?[\s,;]+(?=\S)")
_PLAIN_INDEX = re.compile(r" *([0-9A-Za-z]{1,100})[.):]?[ \t,;]+(.*)\n|.*\n")
_LAST_NUMBER = re.compile(r"[\s,;]-?\d+$")
_ROW_OF_HASHES = re.compile(r"[.#]+")
_GAP = re.compile(r" *(\r\n|\r(?!\n)|\n)[ \t,;]*[\r\n]")
_HEADING_WORDS = (
    "depth|level|case|test|puzzle|board|problem|instance|example|sample|set|group|round|stage"
    "|length|distance|size|difficulty|step|move"
)
_HEADING = re.compile(
    r"(?!.*[,;|\t/])(?=.*[^\W\d_]{3})("
    rf"[a-z ]*\b({_HEADING_WORDS})s?[ _]?[#=:]? ?\d{{1,4}}\b[a-z ()]*[:.]?"  # Depth 4
    r"|\d{1,3}[ -]moves?|.*:|[-=*]{2}.*|\[[a-z][\w ]*\]"  # 12 moves, Mine:, == Mine ==, [mine]
    r"|(very )?(easy|medium|hard|(un)?solvable)( [a-z]+)?|(the )?end( of [a-z]+)?\.?|eof)",
    re.I,
)
_START_HEADING = re.compile(r"start( state| board)?|initial (state|board)", re.I)
_DIGITS_AND_GAP = re.compile(rb"^(?=[1-8 ]{8,9}$)[1-8]* ?[1-8]*$", re.M)
_SAMPLE = 30
_MAX_COUNT_DIGITS = 12


def detect(source: Source) -> bool:
    if not source.is_whole and len(source.head_lines) < 2:
        return True  # the head is one long line or a long gap, so it shows nothing
    if source.options._is_goal:
        return True  # one that is nearly all `?` looks like no kind
    lines = _content(source)
    drawn = [text for text in map(unlabelled, lines) if kind_of(text) and len(text) > 2]
    valid = any(is_puzzle(text) for text in drawn)
    return valid or 2 * len(drawn) > len(lines) or is_indexed(source)


def read(source: Source) -> Iterator[Item]:
    count, title, goal_headings = _count(source), _title(source), deque[int]()
    lines = source.plain_lines()
    for _ in range(bool(title) + (count is not None)):
        source.add_comment(" ".join(takewhile(_is_aside, lines.filled())))
    items = _items(lines, source, goal_headings)
    if title:
        source.add_comment(title)
        source.remark("title", f"skipped the title {quoted(title)}")
    if pairs.has_headings(source.head_lines):
        items = pairs.under_headings(cast(Iterator[Record], items), goal_headings, source)
    return pairs.under_count(items, count, source)


def _items(lines: LineReader, source: Source, goal_headings: deque[int]) -> Iterator[Item]:
    def record(line: str, number: int) -> Record | None:
        if is_comment(line) and not (hashes_are_cells and _ROW_OF_HASHES.fullmatch(line)):
            source.add_comment(line)
            return None
        if pairs.GOAL_HEADING.match(line):
            goal_headings.append(number)
            if not has_goals and not source.options.pairs:
                source.remark_once(pairs.LATE_HEADING)
        if _is_heading(line):
            source.add_comment(line)
            source.remark_once("skipped the headings among the puzzles")
            return None
        return _record(_uncommented(line), number, source, indexed)

    content, indexed = _content(source), is_indexed(source)
    source.detected("one puzzle a line" + ", after an index" * indexed)
    has_goals = pairs.has_headings(source.head_lines)
    hashes_are_cells = any(map(recognition.hash_is_a_cell, content))
    has_gaps = any(len(line) == 9 and " " in line and is_puzzle(line) for line in content)
    for block in lines.blocks():
        if has_gaps:
            block.respell(_DIGITS_AND_GAP, lambda line: line[0].ljust(9).replace(b" ", b"0"))
        if has_goals:  # the headings must be met in order
            yield from bulk.one_by_one(block.row_reader(record), len(block.lines))
        else:
            columns = _indexed(block) if indexed else bulk.Block(block.text, block.lines)
            yield from bulk.read(columns, block.row_reader(record), source)


def _is_heading(line: str) -> bool:
    """Such as `Depth 4`, `Mine:` or `END`. Other words may be a damaged record, so are kept."""
    if len(line) <= 80 and _HEADING.fullmatch(line) and not is_puzzle(unlabelled(line)):
        return True
    return bool(pairs.GOAL_HEADING.fullmatch(line) or _START_HEADING.fullmatch(line))


def _uncommented(line: str) -> str:
    puzzle, mark, _ = line.partition("#")
    kind = kind_of(puzzle) if mark and line[0] != "{" else None
    return puzzle.rstrip() if kind and kind.hash_sign == "comment" else line


def _is_aside(line: str) -> bool:
    return is_comment(line) or _is_heading(line)


@once_a_source
def is_indexed(source: Source) -> bool:
    """Whether lines start with an index. One line alone might just have a number too many."""
    origin, lines = source.muted(), _content(source)
    goal = source.options.unusual_goal
    without = sum(
        bool(is_puzzle(unlabelled(line), goal) or recognition.with_label(line, goal))
        for line in lines
    )
    are_pairs = [bool(recognition.two_puzzles(line, source.options.pairs)) for line in lines[:5]]
    if 2 * without > len(lines) or 2 * sum(are_pairs) > len(are_pairs):
        return False
    with_index = sum(_record(line, 0, origin, indexed=True).puzzle.valid for line in lines)
    # A board followed by its answer also looks indexed, if that answer equals its first tile.
    shortened = (_LAST_NUMBER.sub("", line) for line in lines)
    with_answer = sum(from_line(line, 0, origin).puzzle.valid for line in shortened)
    if with_answer > with_index:
        return False
    # Under an unusual goal either end may do for a tile, so the index has to count up.
    if goal and with_answer and not _counts_up(lines[_count(source) is not None :]):
        return False
    return with_index > without and 2 * with_index >= len(lines) - (_count(source) is not None)


def _counts_up(lines: list[str]) -> bool:
    numbers = [whole_number(index[1]) for index in map(_INDEX.match, lines) if index]
    return len(numbers) > 1 and all(a is not None and b == a + 1 for a, b in pairwise(numbers))


def starts_with_puzzles(source: Source) -> bool:
    return all(_validity(source)[:2]) and is_mostly_valid(source)


def is_mostly_valid(source: Source) -> bool:
    valid = _validity(source)
    return 2 * sum(valid) > len(valid)


@once_a_source
def _validity(source: Source) -> list[bool]:
    """Which of the first lines are puzzles."""
    origin, indexed = source.muted(), is_indexed(source)
    lines = _content(source)[_count(source) is not None :]
    return [_record(line, 0, origin, indexed).puzzle.valid for line in lines]


def _record(line: str, number: int, origin: Origin, indexed: bool) -> Record:
    index = _INDEX.match(line) if indexed else None
    if index is None:
        return from_line(line, number, origin)
    return from_line(line[index.end() :], number, origin)._replace(id=storable(index[1]))


def _indexed(block: TextBlock) -> bulk.Block:
    """A line without a plain index gets an empty puzzle, so that it is read one at a time."""
    pairs = _PLAIN_INDEX.findall(block.text.decode()) if len(block.lines) > 1 else [("", "")]
    puzzles = values.lines_of([puzzle for _, puzzle in pairs])
    return bulk.Block(puzzles, block.lines, [index for index, _ in pairs])


@once_a_source
def _content(source: Source) -> list[str]:
    """The first lines that are neither comments nor a title."""
    lines = list(islice(filterfalse(_is_aside, source.head_lines), _SAMPLE))
    return list(map(_uncommented, lines[bool(_title(source)) :]))


@once_a_source
def _title(source: Source) -> str:
    """Words at the top, above an empty line or a count. Anywhere else they are a bad record."""
    first, second, *_ = [*islice(filterfalse(_is_aside, source.head_lines), 2), "", ""]
    if not second or not first[0].isalpha() or kind_of(unlabelled(first)):
        return ""
    below = plain(source.head[:4000]).partition(first)[2]
    return first if _GAP.match(below) or (second.isdigit() and len(second) < 4) else ""


def _count(source: Source) -> int | None:
    """The count at the top: a lone number that is too short to be one of the puzzles."""
    first, second, *_ = [line.rstrip(",; \t") for line in _content(source)[:2]] + ["", ""]
    if not (first.isascii() and first.isdigit()) or len(first) > _MAX_COUNT_DIGITS:
        return None
    if second.isdigit():
        is_count = len(first) < len(second) - 2 or len(first) < 3
    else:
        is_count = len(first) < 4 or (bool(second) and (len(first) < 8 or first.endswith("00")))
    return int(first) if is_count else None
