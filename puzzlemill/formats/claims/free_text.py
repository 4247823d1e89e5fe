"""`check --extract`: finding the moves, or the answer, in a model's free text.

docs/check.md states the rule for users. The text is first narrowed to the place where the model
marked its answer. That place is then cut into passages that hold moves, and one of them is taken.
"""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from puzzlemill.solvers.directions import ARROWS

NO_SOLUTION = "unsolvable"
_I = re.IGNORECASE

_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|reasoning)>", _I | re.DOTALL)
_TAG = re.compile(r"<((?:final[_ -]?)?(?:answer|solution|moves))>", _I)
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*+)\}")
_FENCE = re.compile(r"```(?:[\w+-]*\n)?(.*?)```", re.DOTALL)
_FINAL = re.compile(r"\bfinal (?:answer|solution|sequence)\b(?: is\b)?", _I)
_LABEL = re.compile(
    r"(?<!possible )(?<!available )(?<!legal )(?<!valid )"
    r"""\b(?:answer|solution|moves|sequence|path)(?:["'* ]{0,4}[:=]| (?:is|are)\b)""",
    _I,
)
_LATEX = re.compile(r"\\(up|down|left|right)arrow|\\(?:left|right)\b|\\[a-z]+|\\.", _I)
_MARKUP = re.compile(r"\*\*|(?<![)\w])\*|\*(?! ?[0-9])|[`${}#]|</?[a-z_]+>", _I)
_ARROW_FOR = {"up": "↑", "down": "↓", "left": "←", "right": "→"}

_ITEM = re.compile(r"\s*(?:[-•+]\s+)?(?:(?:step|move) ?[0-9]+ ?[:.)]|[0-9]+[.):]\s)|\s*[-•+]\s", _I)
_FIRST_ITEM = re.compile(r"(?:^|: ?)1[.)] |\bstep 1[:.)]", _I)
_BEFORE_AN_ITEM = re.compile(r"(?<!step)(?<!move)(?<!tile) (?=(?:step )?[0-9]{1,5}[.):] )", _I)
_BULLET = re.compile(r"^([ \t]*)\*(?= )", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+|:")
_JOINING_WORD = re.compile(r"\b(?:and|then|finally)\b", _I)
_SEQUENCE = re.compile(
    rf"(?:(?<![a-z])(?:up|down|left|right|[udlr]++|x(?=[0-9]))(?![a-z])"
    rf"|[{ARROWS}0-9\s,;\[\]()'\"*×>\N{{VARIATION SELECTOR-16}}-])++",
    _I,
)
_MOVE = re.compile(rf"[a-z0-9{ARROWS}]", _I)
_LETTER_RUN = re.compile(r"\b[UDLR][0-9]*+(?:(?:[ ,-]|->|→){0,4}+[UDLR][0-9]*+)+\b")
_ASIDE = re.compile(r"\([^()]*\)")
# Where these words are no directions.
_IDIOM = re.compile(
    r"\b(?:top|bottom|upper|lower)[ -](?:left|right)\b|\b(?:up|down) to [0-9]"
    r"|\b(?:left|right)[ -](?:answer|solution|order|place|position|spot|corner|column|edge|side|of)"
    r"|\b(?:all|that's|that is) right\b|\b(?:ends?|set|sum|come|give) up\b|\bno moves left\b",
    _I,
)
_COUNTS = {"twice": 2, "two": 2, "three": 3, "thrice": 3, "four": 4, "five": 5}
_STEP = re.compile(
    r"\b(?:(?:tile|piece|move|slide)(?: the| tile)? (?P<tile>[1-9][0-9]{0,4})\b(?: tile)?"
    r"(?: (?:to the )?(?P<way>up|down|left|right)(?:wards?)?\b)?"
    r"|(?P<word>up|down|left|right)(?:wards?)?\b"
    r"(?: (?P<count>twice|thrice|(?:two|three|four|five|[0-9]{1,3})(?= times))\b)?"
    r"|(?-i:(?P<letter>[UDLR]))\b)",
    _I,
)
_UNSOLVABLE = re.compile(
    r"(?<!not )\b(?:unsolvable|not solvable|(?:cannot|can't) be solved|impossible to solve"
    r"|no solution)\b(?! (?:in|with|within|shorter|is shorter|of)\b)|^\W*(?:impossible|-1)\W*$",
    _I,
)
_NUMBER = re.compile(r"(?<![\w.])-?[0-9]{1,19}(?:\.[0-9]+)?(?!\w)")
_NUMBER_OF_MOVES = re.compile(rf"({_NUMBER.pattern})\W{{0,3}}(?:moves?|steps?|mirrors?)\b", _I)


class Extract(NamedTuple):
    text: str
    place: str  # where it was found, in words


class _Passage(NamedTuple):
    moves: str
    is_weak: bool = False  # one number, or one direction in prose: taken only if there is no other


def moves_in(text: str) -> Extract | None:
    """A lone number is more likely a length than a tile, so it is taken only as a last resort."""
    number = None
    for found in _search(text, _moves_in):
        if not found.text.isdigit():
            return found
        number = number or found
    return number


def answer_in(text: str) -> Extract | None:
    return next(_search(text, _answer_in), None)


def _search(text: str, find: Callable[[str, bool], str | None]) -> Iterator[Extract]:
    for place, part, from_the_start in _places(_THOUGHTS.sub("", text)):
        if found := find(_without_markup(part), from_the_start):
            yield Extract(found, place)


def _places(text: str) -> Iterator[tuple[str, str, bool]]:
    """Where to look, the likeliest first, and whether what comes first there is the answer."""
    if tags := list(_TAG.finditer(text)):
        name, inside = tags[-1][1], text[tags[-1].end() :]
        yield f"<{name}>", inside.partition(f"</{name}>")[0], False
    if boxes := _BOXED.findall(text):
        yield "\\boxed{}", boxes[-1], False
    if finals := list(_FINAL.finditer(text)):
        yield "the final answer", text[finals[-1].end() :], True
    marks = [(m.start(), "a code fence", m[1], False) for m in list(_FENCE.finditer(text))[-3:]]
    for label in list(_LABEL.finditer(text))[-3:]:
        marks.append((label.start(), "the last label", text[label.end() :], True))
    for _, place, part, from_the_start in sorted(marks, reverse=True):
        yield place, part, from_the_start
    yield "the end of the text", text, False


def _without_markup(text: str) -> str:
    text = _BULLET.sub(r"\1-", re.sub(r"```[\w+-]*\n", "\n", text))
    text = _LATEX.sub(lambda command: _ARROW_FOR.get(command[1], " "), text)
    return _MARKUP.sub("", text)


def _answer_in(text: str, from_the_start: bool) -> str | None:
    sentences = _SENTENCE_END.split(text)
    for sentence in sentences if from_the_start else reversed(sentences):
        if _UNSOLVABLE.search(sentence):
            return NO_SOLUTION
        if numbers := _NUMBER_OF_MOVES.findall(sentence) or _NUMBER.findall(sentence):
            return str(numbers[0 if from_the_start else -1])
    return None


def _moves_in(text: str, from_the_start: bool) -> str | None:
    passages = list(_passages(text))
    if strong := [passage for passage in passages if not passage.is_weak]:
        return strong[0 if from_the_start else -1].moves
    # A lone number is one tile only where nothing else is said. Otherwise it is a length.
    weak = [p.moves for p in passages if not p.moves.isdigit() or p.moves == text.strip(" :.\n")]
    return weak[0 if from_the_start else -1] if weak else None


def _passages(text: str) -> Iterator[_Passage]:
    """Each list, bare sequence of moves and stretch of prose that holds moves, in order."""
    for sort, run in groupby(_pieces(text), lambda piece: piece[0]):
        texts = [piece for _, piece in run]
        if sort == "unsolvable":
            yield _Passage(NO_SOLUTION)
        elif sort == "sequence":
            moves = " ".join(" ".join(texts).split())
            if not re.search(r"\b0\b", moves):  # with a blank, it is a drawing of the puzzle
                yield _Passage(moves, moves.isdigit())
        elif sort == "item":
            steps = [_steps_of_item(item) for item in texts]
            # In a list of several, an item is one move, and the rest of it explains that move.
            yield from _passage_of([each[0] for each in steps if each] if steps[1:] else steps[0])
        elif sort == "prose":
            prose = " ".join(texts)
            runs = _LETTER_RUN.findall(prose)
            yield from [_Passage(runs[-1])] if runs else _passage_of(_steps(prose))


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """List items and sentences, each with its sort. A list may have empty lines within it."""
    in_list = False
    for line in _with_items_on_lines(text):
        if item := _ITEM.match(line):
            in_list = True
            yield "item", line[item.end() :]
        elif not (in_list and (not line.strip() or line[0].isspace() or _is_drawing(line))):
            in_list = False
            if not line.strip():
                yield "gap", ""
            for sentence in filter(str.strip, _SENTENCE_END.split(line)):
                if sequence := _as_sequence(sentence):
                    yield "sequence", sequence
                else:
                    yield "unsolvable" if _UNSOLVABLE.search(sentence) else "prose", sentence


def _with_items_on_lines(text: str) -> Iterator[str]:
    """A list may be written within one line: `1. up 2. left`."""
    for line in text.splitlines():
        yield from _BEFORE_AN_ITEM.split(line) if _FIRST_ITEM.search(line) else [line]


def _is_drawing(line: str) -> bool:
    return not re.search(rf"[a-z{ARROWS}]", line, _I)


def _as_sequence(text: str) -> str | None:
    """The moves, if the text holds nothing else."""
    moves = _JOINING_WORD.sub(" ", text).strip(" \t.!:,\"'")
    return moves if _SEQUENCE.fullmatch(moves) and _MOVE.search(moves) and moves != "-1" else None


def _steps_of_item(item: str) -> list[tuple[str, str]]:
    if sequence := _as_sequence(item):
        return [(sequence, "")] if sequence.isdigit() else [("", sequence)]
    return _steps(item)


def _steps(prose: str) -> list[tuple[str, str]]:
    """Each move's tile and direction. Either may be empty."""
    steps = []
    for step in _STEP.finditer(_IDIOM.sub(" ", _ASIDE.sub(" ", prose))):
        count = (step["count"] or "1").lower()
        direction = step["way"] or step["word"] or step["letter"] or ""
        repeated = [direction.lower()] * (int(count) if count.isdigit() else _COUNTS.get(count, 1))
        steps.append((step["tile"] or "", ", ".join(repeated)))
    return steps


def _passage_of(steps: list[tuple[str, str]]) -> Iterator[_Passage]:
    """Where every move names its tile, a direction is that tile's, whatever `--moves` says."""
    if any(direction and not tile for tile, direction in steps):
        moves = [direction for _, direction in steps if direction]
    else:
        moves = [f"{tile} {direction}".strip() for tile, direction in steps]
    if moves:
        yield _Passage(", ".join(moves), len(moves) == 1)
