"""Up, down, left and right, as people and programs write them."""

SEPARATORS = " \t\r\n,;[]'\""
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_WORDS = ("UP", "DOWN", "LEFT", "RIGHT")


def without_prose(solution: str) -> str:
    """Drop the arrows and the full stop of a solution such as `left -> up.`"""
    return solution.replace("->", " ").removesuffix(".")


def letters_of(solution: str) -> str:
    """The directions as capital letters with nothing between them."""
    letters = solution.upper()
    for word in _WORDS:
        letters = letters.replace(word, word[0])
    if "*" not in letters:  # brackets belong to a repeat such as (LR)*5, and otherwise to a tuple
        letters = letters.replace("(", "").replace(")", "")
    return letters.translate(_NO_SEPARATORS)
