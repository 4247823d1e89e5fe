"""One line of text as a record: JSON, a puzzle perhaps after a label, or a comment."""

import re
from contextlib import suppress

from puzzlemill.formats.reading import records
from puzzlemill.formats.reading.origin import Origin
from puzzlemill.formats.reading.recognition import is_puzzle, kind_of
from puzzlemill.formats.reading.records import Record, from_bare, invalid
from puzzlemill.solvers.literals import Fault, load_json, plain

_LABEL = re.compile(r"(.{1,200})[=:]\s*(?=\S)|([^\d\[({\"'.#]{1,200})(?=\[)")
_NUMBER = re.compile(r"\d+")
_ENCODED_TWICE = re.compile(r'"\s*[\[{][^"]*\\"')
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
_OBJECT = re.compile(r"\{\s*[\"'}A-Za-z]")


def from_line(line: str, number: int, origin: Origin) -> Record:
    """A JSON record, or a puzzle with or without a label."""
    if _OBJECT.match(line):
        try:
            return records.from_value(load_json(line), number, origin)
        except Fault as fault:
            return invalid(line, number, fault)
    if _ENCODED_TWICE.match(line):
        with suppress(Fault):
            return from_line(load_json(line).strip(), number, origin)
    line = plain(line)
    label = _label(line)
    record = from_bare(unlabelled(line), number, origin)
    if label and (label[1] or "").strip().isdigit():
        return record._replace(id=label[1].strip())
    return record


def is_comment(line: str) -> bool:
    """Also true of other lines that hold no record, such as a code fence."""
    if line.startswith("#"):
        return "/" not in line or not hash_is_a_cell(line)
    return line.startswith(("```", "//", "sep=")) or not line.strip(",; \t")


def is_heading(line: str) -> bool:
    """Such as `Depth 4`, `Mine:` or `END`. Other words may be a damaged record, so are kept."""
    return len(line) <= 80 and bool(_HEADING.fullmatch(line)) and not is_puzzle(unlabelled(line))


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
