"""Up, down, left and right, as people and programs write them."""

import re

SEPARATORS = " \t\r\n,;[]'\""
_ARROWS_OF = {"U": "↑⇑⇧⬆▲", "D": "↓⇓⇩⬇▼", "L": "←⇐⇦⬅◀", "R": "→⇒⇨➡⮕▶"}
ARROWS = "".join(_ARROWS_OF.values())
DIRECTION = f"(?:up|down|left|right|[udlr{ARROWS}])"  # a pattern, for use with IGNORECASE
MOST_MOVES_A_CHARACTER = 64  # so that a short text cannot fill the memory when it is spelled out

_WORDS = ("UP", "DOWN", "LEFT", "RIGHT")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_FROM_ARROWS = str.maketrans(
    {arrow: letter for letter, arrows in _ARROWS_OF.items() for arrow in arrows}
    | {"\N{VARIATION SELECTOR-16}": ""}
)
_FROM_TYPED_ARROWS = str.maketrans("^vV<>-", "UDDLR ")
_TYPED_ARROWS = re.compile(r"""(?=[^<^v]*[<^v]|\W*>)[<>^v0-9\s,;\[\]'"-]+""", re.IGNORECASE)
_ARROW_BETWEEN_MOVES = re.compile(rf"[^{ARROWS}]+(?:[→⇒][^{ARROWS}]+)+(?<=[\w\])'\".])")
_HYPHEN_BETWEEN_MOVES = re.compile(r"(?<=\w)(?:-| - )(?=\w)")
_TIMES = re.compile(r"(?<=[UDLR)])[X×^*](?=[0-9])|(?<=\))(?=[0-9])")
_COUNTED_LETTER = re.compile(r"([UDLR])\*?(?=[0-9])")
_REPEAT = re.compile(r"\(([UDLR]+)\)\*([0-9]{1,30})")


def without_prose(solution: str) -> str:
    """With letters for arrows, and without what only links the moves, as in `left -> up.`"""
    if _TYPED_ARROWS.fullmatch(solution):
        return solution.translate(_FROM_TYPED_ARROWS)
    if not solution.isascii():
        if _ARROW_BETWEEN_MOVES.fullmatch(solution):
            solution = re.sub("[→⇒]", " ", solution)
        solution = solution.translate(_FROM_ARROWS)
    return _HYPHEN_BETWEEN_MOVES.sub(" ", solution.replace("->", " ")).removesuffix(".")


def letters_of(solution: str) -> str:
    """The directions as capital letters with nothing between them. A count becomes `(L)*3`."""
    letters = solution.upper()
    for word in _WORDS:
        letters = letters.replace(word, word[0])
    letters = _TIMES.sub("*", letters.translate(_NO_SEPARATORS))
    if ")*" not in letters:  # brackets belong to a repeat such as (LR)*5, and otherwise to a tuple
        letters = letters.replace("(", "").replace(")", "")
    return _COUNTED_LETTER.sub(r"(\1)*", letters)


def spelled_out(letters: str, longest_run: int) -> str:
    """What `letters_of` gave, with each repeat written in full.

    A count may be any number, so the text is cut short where it would fill the memory. A run of
    one letter is cut at `longest_run`, which the caller chooses so that it is illegal by then.
    """
    room = MOST_MOVES_A_CHARACTER * len(letters) + 2 * longest_run

    def in_full(repeat: re.Match[str]) -> str:
        nonlocal room
        count = min(int(repeat[2]), longest_run) if len(repeat[1]) == 1 else int(repeat[2])
        room -= count * len(repeat[1])
        return repeat[1] * count if room >= 0 else repeat[0]

    return _REPEAT.sub(in_full, letters)
