"""One line of text as a record: JSON, a puzzle perhaps after a label, or a comment."""

import re

from puzzlemill.formats.reading import records
from puzzlemill.formats.reading.origin import Origin
from puzzlemill.formats.reading.recognition import kind_of
from puzzlemill.formats.reading.records import Record, from_puzzle, invalid
from puzzlemill.solvers.literals import Fault, load_json, plain

_LABEL = re.compile(r"(.{1,200})[=:]\s*(?=\S)|([^\d\[({\"'.#]{1,200})(?=\[)")
_NUMBER = re.compile(r"\d+")
_OBJECT = re.compile(r"\{\s*[\"'}A-Za-z]")


def from_line(line: str, number: int, origin: Origin) -> Record:
    """A JSON record, or a puzzle with or without a label."""
    if _OBJECT.match(line):
        try:
            return records.from_value(load_json(line), number, origin)
        except Fault as fault:
            return invalid(line, number, fault)
    line = plain(line)
    label = _label(line)
    record = from_puzzle(unlabelled(line), number, origin)
    if label and (label[1] or "").strip().isdigit():
        return record._replace(id=label[1].strip())
    return record


def is_comment(line: str) -> bool:
    """Also true of other lines that hold no record, such as a code fence."""
    if line.startswith("#"):
        return "/" not in line or not hash_is_a_cell(line)
    return line.startswith(("```", "//", "sep=")) or not line.strip(",; \t")


def hash_is_a_cell(line: str) -> bool:
    kind = kind_of(line)
    return kind is not None and kind.hash_sign == "cell"


def uncommented(line: str) -> str:
    puzzle, mark, _ = line.partition("#")
    kind = kind_of(puzzle) if mark and line[0] != "{" else None
    return puzzle.rstrip() if kind and kind.hash_sign == "comment" else line


def unlabelled(line: str) -> str:
    label = _label(line)
    text = line[label.end() :] if label else line
    if text.startswith(('"', "'")):
        text = text.rstrip(",;")
        return _unescaped(text[1:-1]) if text.endswith(text[0]) else text
    return text


def _label(line: str) -> re.Match[str] | None:
    """Words such as `board =` before a puzzle. Three numbers or a `/` may be a puzzle itself."""
    label = _LABEL.match(line)
    if label is None or len(_NUMBER.findall(label[0])) > 2 or "/" in label[0]:
        return None
    return label


def _unescaped(text: str) -> str:
    return text.replace("\\n", "\n").replace("\\/", "/")
