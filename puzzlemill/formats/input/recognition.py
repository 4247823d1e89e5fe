"""What a value looks like, before it is parsed. The kinds are asked.

An unusual goal changes what a puzzle looks like, so a function that is told of one goes by it.
"""

import re
from contextlib import suppress
from typing import Any

from puzzlemill.formats.input.options import ReadOptions
from puzzlemill.solvers.kinds import KINDS, Kind
from puzzlemill.solvers.literals import Fault, list_in, plain, whole_number, written

_SAMPLE = 400
_LONGEST_SPLIT = 20_000  # characters; a longer text is not searched for a label or a goal
_WORDS_AFTER = re.compile(r"([^A-WYZa-wyz]*[^A-WYZa-wyz\s,;|]) +(\(?[^\W\d_]{3}[^,;|\t]*)")
_NUMBER_AFTER = re.compile(r"(\d{9}) +(\d{1,3})", re.A)
_LABEL = re.compile(r"(.{1,200})[=:]\s*(?=\S)|([^\d\[({\"'.#]{1,200})(?=\[)")
_NUMBER = re.compile(r"\d+")
_ARROW = re.compile("[-=]+>|→")
_SEPARATORS = b" \t\r\n,;/|[](){}'\""


def kind_of(value: object) -> Kind | None:
    """The kind that a value looks like, even if it is no valid puzzle."""
    characters = plain(_first_cells(value)).encode(errors="replace")
    characters = characters.translate(None, _SEPARATORS).lower()
    for kind in reversed(KINDS.values()):
        if kind.recognises(value, characters):
            return kind
    return None


def is_puzzle(value: object, goal: str | None = None) -> bool:
    """Whether it is a valid puzzle of some kind, under its default rules or this unusual goal."""
    kind = kind_of(value)
    if kind is None:
        return False
    return kind.is_puzzle(value) or (goal is not None and kind.is_puzzle_for(value, goal))


def unusual_goal(value: object) -> str | None:
    """The value as a parsed goal, if it is a valid and unusual one."""
    for kind in KINDS.values():
        with suppress(Fault):
            if kind.goal_rule and not kind.is_usual_goal(goal := kind.goal_rule.parsed(value)):
                return goal
    return None


def is_unusual_pair(start: object, goal: object) -> bool:
    kind, parsed = kind_of(start), unusual_goal(goal)
    return bool(kind and parsed and _is_whole(start, parsed) and kind.is_puzzle_for(start, parsed))


def holds_many(first: list[Any], options: ReadOptions, goal: str | None = None) -> bool:
    """Whether a list with these first items holds puzzles, and not the rows or cells of one."""
    goal = goal or options.unusual_goal
    whole = 0 if options._is_goal else sum(_is_whole(item, goal) for item in first)
    if 2 * whole > len(first) or any(map(_has_rows, first)):
        return True
    if options.pairs and any(map(is_unusual_pair, first[::2], first[1::2])):
        return True
    lists = (item for item in first if isinstance(item, list))
    return any(with_label(item, goal) or two_puzzles(item, options.pairs) for item in lists)


def with_label(value: object, goal: str | None = None) -> tuple[object, Any] | None:
    """The puzzle and the label in `["012345678", 3]`, `[3, "012345678"]` or `012345678 easy`."""
    if isinstance(value, str) and len(value) < _LONGEST_SPLIT:
        words = _WORDS_AFTER.fullmatch(value) or _NUMBER_AFTER.fullmatch(value)
        value = list(words.groups()) if words else _as_list(value)
    if not isinstance(value, list) or not 1 < len(value) < 4:
        return None
    for puzzle, labels in ((value[0], value[1:]), (value[-1], value[:-1])):
        if all(map(_is_label, labels)) and _is_whole_puzzle(puzzle, goal):
            return puzzle, labels if len(labels) > 1 else labels[0]
    return None


def two_puzzles(value: object, or_goal: bool = False) -> tuple[object, object] | None:
    """The halves of a list or a line, if each is a puzzle, or with `or_goal` an unusual pair."""
    cuts = [value]
    if isinstance(value, str) and len(value) < _LONGEST_SPLIT:
        text = _ARROW.sub(" ", value)
        cuts = [_as_list(text)]
        for words in (text.replace("|", " ").split(), re.findall(r"[^\s,;|]+", text)):
            middle = len(words) // 2
            cuts.append([" ".join(words[:middle]), " ".join(words[middle:])])
    for cut in cuts:
        if not isinstance(cut, list) or len(cut) != 2:
            continue
        if all(map(_is_whole_puzzle, cut)) or (or_goal and is_unusual_pair(*cut)):
            return cut[0], cut[1]
    return None


def is_comment(line: str) -> bool:
    """Also true of other lines that hold no record, such as a code fence."""
    if line.startswith("#"):
        return "/" not in line or not hash_is_a_cell(line)
    return line.startswith(("```", "//", "sep=")) or not line.strip(",; \t")


def hash_is_a_cell(line: str) -> bool:
    kind = kind_of(line)
    return kind is not None and kind.hash_sign == "cell"


def unlabelled(line: str) -> str:
    label = label_of(line)
    text = line[label.end() :] if label else line
    if text.startswith(('"', "'")):
        text = text.rstrip(",;")
        if text.endswith(text[0]):
            return text[1:-1].replace("\\n", "\n").replace("\\/", "/")
    return text


def label_of(line: str) -> re.Match[str] | None:
    """Words such as `board =` before a puzzle. Three numbers or a `/` may be a puzzle itself."""
    label = _LABEL.match(line)
    if label is None or len(_NUMBER.findall(label[0])) > 2 or "/" in label[0]:
        return None
    return label


def _as_list(text: str) -> object:
    try:
        return list_in(text) if text.startswith(("[", "(")) else None
    except Fault:
        return None


def _is_whole(value: object, goal: str | None) -> bool:
    kind = kind_of(value)
    return kind is not None and kind.is_whole(value, goal if kind.goal_rule else None)


def _is_whole_puzzle(value: object, goal: str | None = None) -> bool:
    if (number := whole_number(value)) is not None and number < 10**5:
        return False  # more likely one tile of a big board
    return _is_whole(value, goal) and is_puzzle(value, goal)


def _is_label(value: object) -> bool:
    if isinstance(value, list | dict):
        return False
    is_drawn = isinstance(value, str) and whole_number(value) is None and kind_of(value)
    return not is_drawn and not _is_whole_puzzle(value)


def _has_rows(value: object) -> bool:
    if isinstance(value, list):
        return any(isinstance(row, list) or len(str(row).split()) > 1 for row in value[:2]) or (
            bool(value)
            and isinstance(value[0], str)
            and len(value[0]) > 1
            and not value[0].isdigit()
        )
    return isinstance(value, dict | tuple) or (isinstance(value, str | bytes) and "/" in str(value))


def _first_cells(value: object, depth: int = 0) -> str:
    if isinstance(value, (list, tuple)) and depth < 4:
        if len(value) < _SAMPLE and set(map(type, value)) == {str} and len(value[0]) < _SAMPLE:
            return "".join(value)[: 2 * _SAMPLE]
        cells = ""
        for item in value[:_SAMPLE]:
            cells += _first_cells(item, depth + 1)
            if len(cells) > _SAMPLE:
                break
        return cells
    return value[:_SAMPLE] if isinstance(value, str) else written(value, _SAMPLE)
