"""What a cell, or a line of a judge's output, claims."""

import functools
import re
from typing import Literal

from puzzlemill.formats.writing.exact_json import json_text
from puzzlemill.formats.writing.wordings import MAZE, MAZE_WITHOUT_REVISITS, NUMBER, WORDINGS
from puzzlemill.models.query import STATUSES
from puzzlemill.solvers.literals import plain, storable, whole_number, written
from puzzlemill.worker.grading.claims import UNSOLVABLE, Claim, ClaimedAnswer

_LONGEST_WORDS = 60
_LARGEST_ANSWER = 2**63 - 1
_EXACT_IN_A_FLOAT = 2**53
_MOVE_LIST = re.compile(r"[\[('\" ]*(?:[UDLR0-9\])]|$)", re.IGNORECASE)
_CASE_NUMBER = re.compile(r"case *#? *[0-9]+ *: *", re.IGNORECASE)


def _folded(words: str) -> str:
    return " ".join(words.casefold().split()).rstrip(".!")


_MAZES = (MAZE, MAZE_WITHOUT_REVISITS)
_MEANINGS: dict[str, int | Literal[True]] = {
    **{_folded(w.unsolvable): UNSOLVABLE for w in (NUMBER, *_MAZES, *WORDINGS.values())},
    **dict.fromkeys(["false", "impossible", "no solution", "not solvable"], UNSOLVABLE),
    **dict.fromkeys(["none", "inf", "infinity"], UNSOLVABLE),  # as a program prints it
    **{_folded(wording.solved): True for wording in _MAZES},
    **dict.fromkeys(["true", "solved", "solvable"], True),
}
_SENTENCE = _folded(WORDINGS["princeton"].solved.removesuffix("{answer}"))
_SENTENCES = (_SENTENCE, _folded(WORDINGS["princeton"].unsolvable))


def answer_in(cell: object) -> ClaimedAnswer:
    if isinstance(cell, str) and len(cell) < _LONGEST_WORDS:
        return _short_answer(cell)
    return _answer_in(_text(cell))


def solution_in(cell: object) -> str | int | None:
    if isinstance(cell, str) and not cell.strip("UDLR"):
        return cell or None
    text = _text(cell)
    return UNSOLVABLE if text and _says_unsolvable(text) else text or None


def claim_in(line: str, kind: str, moves: str) -> Claim:
    """A judge's line is an answer or a solution, by the look of it."""
    text = _text(line)
    if numbered := _CASE_NUMBER.match(text):
        text = text[numbered.end() :]
    if not text:
        return {"solution": ""}
    answer = _answer_in(text)
    if answer is True and kind != "maze":
        return {"answer": text}  # the question was how many
    is_one_tile = kind == "sliding" and moves == "numbers" and text.isdigit() and text != "0"
    is_list = isinstance(answer, str) and _MOVE_LIST.match(text) and text not in STATUSES
    return {"solution": text} if is_one_tile or is_list else {"answer": answer}


def is_sentence(line: str) -> bool:
    """Whether it is Princeton's wording, in which the boards of a solution may follow."""
    return line[:1] in "MmNn" and _folded(line[:_LONGEST_WORDS]).startswith(_SENTENCES)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return storable(plain(cell)).strip().replace("\N{MINUS SIGN}", "-")
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= _EXACT_IN_A_FLOAT:
        cell = int(cell)
    return "" if cell is None else storable(json_text(cell))


def _says_unsolvable(text: str) -> bool:
    return len(text) < _LONGEST_WORDS and _MEANINGS.get(_folded(text)) == UNSOLVABLE


def _answer_in(text: str) -> ClaimedAnswer:
    return _short_answer(text) if len(text) < _LONGEST_WORDS else written(text, 40)


@functools.lru_cache(maxsize=4096)
def _short_answer(cell: str) -> ClaimedAnswer:
    text = _text(cell)
    words = _folded(text)
    if not text or words in _MEANINGS:
        return _MEANINGS.get(words)
    number = whole_number(words.removeprefix(_SENTENCE))
    return number if number is not None and -1 <= number <= _LARGEST_ANSWER else written(text, 40)
