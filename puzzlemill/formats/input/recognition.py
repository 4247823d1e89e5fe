"""What a value looks like, before it is parsed. The kinds are asked."""

import re
from typing import Any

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


def is_puzzle(value: object) -> bool:
    """Whether it is a valid puzzle of some kind, leaving its rules aside."""
    kind = kind_of(value)
    return kind is not None and kind.is_puzzle(value)


def holds_many(first: list[Any]) -> bool:
    """Whether a list with these first items holds puzzles, and not the rows or cells of one."""
    whole = sum(kind.is_whole(item) for item in first if (kind := kind_of(item)))
    if 2 * whole > len(first) or any(map(_has_rows, first)):
        return True
    return any(isinstance(item, list) and (with_label(item) or two_puzzles(item)) for item in first)


def with_label(value: object) -> tuple[object, Any] | None:
    """The puzzle and the label in `["012345678", 3]`, `[3, "012345678"]` or `012345678 easy`."""
    if isinstance(value, str) and len(value) < _LONGEST_SPLIT:
        words = _WORDS_AFTER.fullmatch(value) or _NUMBER_AFTER.fullmatch(value)
        value = list(words.groups()) if words else _as_list(value)
    if not isinstance(value, list) or not 1 < len(value) < 4:
        return None
    for puzzle, labels in ((value[0], value[1:]), (value[-1], value[:-1])):
        if all(map(_is_label, labels)) and _is_whole_puzzle(puzzle):
            return puzzle, labels if len(labels) > 1 else labels[0]
    return None


def two_puzzles(value: object) -> tuple[object, object] | None:
    """The halves of a list or a line, if each is a puzzle."""
    cuts = [value]
    if isinstance(value, str) and len(value) < _LONGEST_SPLIT:
        text = _ARROW.sub(" ", value)
        cuts = [_as_list(text)]
        for words in (text.replace("|", " ").split(), re.findall(r"[^\s,;|]+", text)):
            middle = len(words) // 2
            cuts.append([" ".join(words[:middle]), " ".join(words[middle:])])
    for cut in cuts:
        if isinstance(cut, list) and len(cut) == 2 and all(map(_is_whole_puzzle, cut)):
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


def _is_whole_puzzle(value: object) -> bool:
    if (number := whole_number(value)) is not None and number < 10**5:
        return False  # more likely one tile of a big board
    kind = kind_of(value)
    return kind is not None and kind.is_whole(value) and kind.is_puzzle(value)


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
