"""What a cell, or a line of a judge's output, claims."""

import functools
import re
from enum import Enum, auto
from typing import Literal

from puzzlemill.formats.claims import free_text
from puzzlemill.formats.exact_json import json_text
from puzzlemill.models.results.page import STATUSES
from puzzlemill.solvers.directions import ARROWS, DIRECTION
from puzzlemill.solvers.kinds import KINDS, Kind, all_wordings
from puzzlemill.solvers.literals import EXACT_IN_A_FLOAT, plain, storable, whole_number, written
from puzzlemill.worker.records import NOT_GIVEN, UNSOLVABLE, Claim, ClaimedAnswer

_LONGEST_WORDS = 60
_LARGEST_ANSWER = 2**63 - 1
_I = re.IGNORECASE
_MOVE_LIST = re.compile(rf"[\[('\" ]*(?:[UDLR0-9{ARROWS}<>^\])]|[v_x]+(?![a-z])|->|$)", _I)
# A line of moves, or of a drawn board, which may have a caption such as `Step 2:`.
_ONLY_MOVES = re.compile(
    rf"(?:(?:step|move|state|board) ?#?[0-9]+)?"
    rf"(?:{DIRECTION}|[0-9vx_\s,;:.\[\]()'\"*×/<>^|+\N{{VARIATION SELECTOR-16}}-])*+",
    _I,
)
_LABEL = re.compile(
    r"(?:[a-z]+[ _]){0,4}(?:moves|steps|solution|path|length|cost|depth|answer)[a-z_ ]{0,12}[:=] *",
    _I,
)
_UNIT = re.compile(r"(?<=[0-9]) (?:moves?|steps?)\b", _I)
_LENGTH_FIRST = re.compile(r"([0-9]{1,19}|yes)( (?:moves?|steps?):? *| *[:=] *|[, \t]+)(.+)", _I)
_TILES_WITH_DIRECTIONS = re.compile(
    rf"(?:[0-9]+(?:[ :]*{DIRECTION}|UU+|DD+|LL+|RR+)(?:[ ,;-]+|$))+", _I
)
_PLACES = re.compile(r"\(?[0-9]+, ?[0-9]+\)?(?:,? \(?[0-9]+, ?[0-9]+\)?)*")
_CASE_NUMBER = re.compile(r"case *#? *[0-9]+ *: *", re.IGNORECASE)


class LineSort(Enum):
    """What a line of a judge's output holds."""

    SOLVED = auto()  # a length above 0, or a yes
    ZERO = auto()
    MOVES = auto()
    OTHER = auto()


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
    """The opening words of each judge that answers in a sentence, as Princeton's does."""
    return tuple(
        _folded(line.removesuffix("{answer}"))
        for wording in all_wordings().values()
        if wording.solved.endswith(" {answer}")
        for line in (wording.solved, wording.unsolvable)
    )


def answer_in(cell: object) -> ClaimedAnswer:
    text = cell if isinstance(cell, str) and len(cell) < _LONGEST_WORDS else _text(cell)
    return _short_answer(text) if len(text) < _LONGEST_WORDS else written(text, 40)


def solution_in(cell: object) -> Claim:
    """The cell may put the length before the moves, and then claims both."""
    if isinstance(cell, str) and not cell.strip("UDLR"):
        return {"solution": cell or None}
    text = _text(cell)
    if text and _says_unsolvable(text):
        return {"solution": UNSOLVABLE}
    return _length_and_moves(text) or {"solution": text or None}


def claim_in(lines: str, kind_name: str, moves: str) -> Claim:
    """A judge's lines for one puzzle are an answer, a solution or both, by the look of them."""
    whole = _text(lines)
    if not (text := _bare(whole)):
        return {"solution": ""}
    head, _, rest = text.partition("\n")
    if rest and sort_of(head) is not LineSort.MOVES:
        rest = "\n".join(map(_bare, rest.split("\n")))
        # One board alone is no solution: it only repeats the puzzle.
        is_echo = len(re.findall(r"\b0\b", rest)) == 1 and not re.search("[a-z]", rest, _I)
        answer = answer_in(_UNIT.sub("", head))
        only_answer = is_echo or answer == UNSOLVABLE
        return {"answer": answer} if only_answer else {"answer": answer, "solution": rest}
    answer, kind = answer_in(_UNIT.sub("", text)), KINDS.get(kind_name)
    if answer is True and kind and kind.minimises:
        return {"answer": text}  # "yes" does not answer how many, so it is kept as text
    is_one_move = kind and moves in kind.numeric_notations and text.isdigit() and text != "0"
    if is_one_move and not _LABEL.match(whole):
        return {"solution": text}
    is_list = isinstance(answer, str) and text not in STATUSES and (rest or _MOVE_LIST.match(text))
    return _length_and_moves(text) or ({"solution": text} if is_list else {"answer": answer})


def extracted_answer(cell: object) -> Claim:
    """As `answer_in`, for a model's free text. The claim says what was taken from it."""
    if not isinstance(cell, str) or not isinstance(answer_in(cell), str):
        return {"answer": answer_in(cell)}
    if found := free_text.answer_in(_text(cell)):
        return {"answer": answer_in(found.text), "taken": _taken(found)}
    return {"answer": NOT_GIVEN, "taken": "found no answer in the text"}


def extracted_solution(cell: object) -> Claim:
    """As `solution_in`, for a model's free text."""
    text = _text(cell)
    if all(map(_is_plain, text.split("\n"))) or _says_unsolvable(text):
        return solution_in(cell)
    if found := free_text.moves_in(text):
        moves = UNSOLVABLE if found.text == free_text.NO_SOLUTION else found.text
        return {"solution": moves, "taken": _taken(found)}
    return {"solution": "", "taken": "found no moves in the text"}


def is_free_text(lines: str) -> bool:
    """Whether any line is neither an answer nor plain moves."""
    texts = [_bare(line) for line in _text(lines).split("\n")]
    return not all(
        not isinstance(answer_in(text), str) or _is_plain(text) for text in filter(None, texts)
    )


def _is_plain(text: str) -> bool:
    """Moves alone. An item of a numbered list is not, since its number would pass for a tile."""
    return bool(_ONLY_MOVES.fullmatch(text)) and not re.search(r"^[-*+] |[0-9][.:)] ", text)


def _taken(found: free_text.Extract) -> str:
    return f"took {written(found.text, _LONGEST_WORDS)!r} from {found.place}"


def sort_of(line: str) -> LineSort:
    if not line.strip("UDLR"):
        return LineSort.MOVES
    text = _bare(_text(line))
    if len(text) > 5 and text.isdigit() and sorted(text) == list("0123456789"[: len(text)]):
        return LineSort.MOVES  # a board without spaces
    answer = answer_in(_UNIT.sub("", text))
    if isinstance(answer, int):
        return LineSort.SOLVED if answer > 0 else LineSort.ZERO if answer == 0 else LineSort.OTHER
    is_moves = _ONLY_MOVES.fullmatch(text) and not _length_and_moves(text)
    return LineSort.MOVES if is_moves else LineSort.OTHER


def other_rule(line: str, kind: Kind, rules: str) -> str | None:
    """A warning, if a judge would use these words only under other rules than the puzzle's."""
    values, words = kind.rule_values(rules), _folded(_bare(line.partition("\n")[0]))
    for rule in (rule for rule in kind.rules if rule.type is bool):
        other = not values[rule.name]
        own, theirs = kind.wording(values), kind.wording({**values, rule.name: other})
        if own != theirs and words in (_folded(theirs.solved), _folded(theirs.unsolvable)):
            flag = rule.option(not rule.default)
            advice = f"without {flag}" if other == rule.default else f"with {flag}"
            return (
                f"{theirs.solved} and {theirs.unsolvable} are a judge's words for puzzles solved"
                f" {advice}; these were graded under the opposite rule"
            )
    return None


def _bare(text: str) -> str:
    """Without `Case 1:` or a label such as `Moves:` before it."""
    for prefix in (_CASE_NUMBER, _LABEL):
        if found := prefix.match(text):
            text = text[found.end() :].lstrip()
    return text


def _length_and_moves(text: str) -> Claim | None:
    """For `7 UUURDDD`. Both `5 4 1` and `5 R 4 D` begin with a tile, and not with a length."""
    if not (found := _LENGTH_FIRST.fullmatch(text)):
        return None
    length, gap, moves = found.groups()
    if gap.strip(", \t") or moves.startswith("[") or not length.isdigit():
        is_length = not _TILES_WITH_DIRECTIONS.fullmatch(text) or gap != ":"
    elif moves[0].isdigit() or moves[0] == "(":
        is_places = "," not in gap and _PLACES.fullmatch(moves)
        is_length = bool(is_places or _TILES_WITH_DIRECTIONS.fullmatch(moves))
    elif moves[0] in "-→⇒" and any(map(str.isdigit, moves)):
        is_length = False  # the arrow only leads from one tile, or board, to the next
    else:
        is_one_move = length == "1" and not any(map(str.isdigit, moves))
        is_length = is_one_move or not _TILES_WITH_DIRECTIONS.fullmatch(text)
    if is_length and _ONLY_MOVES.fullmatch(moves) and _MOVE_LIST.match(moves):
        return {"answer": answer_in(length), "solution": moves}
    return None


def is_sentence(line: str) -> bool:
    """Whether the line is a judge's answer in a sentence. Other lines may stand between such."""
    return line[:1].isalpha() and _folded(line[:_LONGEST_WORDS]).startswith(_sentences())


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return storable(plain(cell)).strip().replace("\N{MINUS SIGN}", "-")
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= EXACT_IN_A_FLOAT:
        cell = int(cell)
    return "" if cell is None else storable(json_text(cell))


def _says_unsolvable(text: str) -> bool:
    return len(text) < _LONGEST_WORDS and _meanings().get(_folded(text)) == UNSOLVABLE


@functools.lru_cache(maxsize=4096)
def _short_answer(cell: str) -> ClaimedAnswer:
    text = _text(cell)
    words = _folded(text)
    if not text or words in _meanings():
        return _meanings().get(words)
    number = whole_number(functools.reduce(str.removeprefix, _sentences(), words))
    return number if number is not None and -1 <= number <= _LARGEST_ANSWER else written(text, 40)
