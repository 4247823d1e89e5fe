"""What a cell, or a line of a judge's output, claims."""

import functools
import re
from typing import Literal

from puzzlemill.formats.writing.exact_json import json_text
from puzzlemill.models.results.query import STATUSES
from puzzlemill.solvers.kinds import KINDS, all_wordings
from puzzlemill.solvers.literals import plain, storable, whole_number, written
from puzzlemill.worker.claims import UNSOLVABLE, Claim, ClaimedAnswer

_LONGEST_WORDS = 60
_LARGEST_ANSWER = 2**63 - 1
_EXACT_IN_A_FLOAT = 2**53
_MOVE_LIST = re.compile(r"[\[('\" ]*(?:[UDLR0-9\])]|$)", re.IGNORECASE)
_CASE_NUMBER = re.compile(r"case *#? *[0-9]+ *: *", re.IGNORECASE)


def _folded(words: str) -> str:
    return " ".join(words.casefold().split()).rstrip(".!")


@functools.cache
def _meanings() -> dict[str, int | Literal[True]]:
    """The words that stand for a whole answer: those of every judge, and what programs print."""
    wordings = [w for k in KINDS.values() for w in (*k.default_wordings, *k.wordings.values())]
    return {
        **{_folded(wording.unsolvable): UNSOLVABLE for wording in wordings},
        **dict.fromkeys(["false", "impossible", "no solution", "not solvable"], UNSOLVABLE),
        **dict.fromkeys(["none", "inf", "infinity"], UNSOLVABLE),
        **{_folded(wording.solved): True for wording in wordings if "{" not in wording.solved},
        **dict.fromkeys(["true", "solved", "solvable"], True),
    }


@functools.cache
def _sentences() -> tuple[str, ...]:
    """How the lines begin of judges that answer in a sentence, as Princeton's does."""
    return tuple(
        _folded(line.removesuffix("{answer}"))
        for wording in all_wordings().values()
        if wording.solved.endswith(" {answer}")
        for line in (wording.solved, wording.unsolvable)
    )


def answer_in(cell: object) -> ClaimedAnswer:
    if isinstance(cell, str) and len(cell) < _LONGEST_WORDS:
        return _short_answer(cell)
    return _answer_in(_text(cell))


def solution_in(cell: object) -> str | int | None:
    if isinstance(cell, str) and not cell.strip("UDLR"):
        return cell or None
    text = _text(cell)
    return UNSOLVABLE if text and _says_unsolvable(text) else text or None


def claim_in(line: str, kind_name: str, moves: str) -> Claim:
    """A judge's line is an answer or a solution, by the look of it."""
    text = _text(line)
    if numbered := _CASE_NUMBER.match(text):
        text = text[numbered.end() :]
    if not text:
        return {"solution": ""}
    answer, kind = _answer_in(text), KINDS.get(kind_name)
    if answer is True and kind and kind.minimises:
        return {"answer": text}  # the question was how many
    is_one_move = kind and kind.lone_number_is_a_move(moves) and text.isdigit() and text != "0"
    is_list = isinstance(answer, str) and _MOVE_LIST.match(text) and text not in STATUSES
    return {"solution": text} if is_one_move or is_list else {"answer": answer}


def is_sentence(line: str) -> bool:
    """Such a judge prints other lines too: Princeton's shows the boards of the solution."""
    return line[:1].isalpha() and _folded(line[:_LONGEST_WORDS]).startswith(_sentences())


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return storable(plain(cell)).strip().replace("\N{MINUS SIGN}", "-")
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= _EXACT_IN_A_FLOAT:
        cell = int(cell)
    return "" if cell is None else storable(json_text(cell))


def _says_unsolvable(text: str) -> bool:
    return len(text) < _LONGEST_WORDS and _meanings().get(_folded(text)) == UNSOLVABLE


def _answer_in(text: str) -> ClaimedAnswer:
    return _short_answer(text) if len(text) < _LONGEST_WORDS else written(text, 40)


@functools.lru_cache(maxsize=4096)
def _short_answer(cell: str) -> ClaimedAnswer:
    text = _text(cell)
    words = _folded(text)
    if not text or words in _meanings():
        return _meanings().get(words)
    number = whole_number(functools.reduce(str.removeprefix, _sentences(), words))
    return number if number is not None and -1 <= number <= _LARGEST_ANSWER else written(text, 40)
