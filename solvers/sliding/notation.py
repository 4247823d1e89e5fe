"""The ways to write a board's moves.

blank     the directions in which the blank goes     LURRD
tile      the directions in which the tiles go       RDLLU
numbers   the tiles that move                        5 4 1 2 3
compact   the tiles' directions, with counts         RDL2U

`check` also reads tiles with their directions, `5R 4D`, and a list of the boards passed through.
"""

import re

from puzzlemill.solvers.directions import DIRECTION
from puzzlemill.solvers.sliding.goals import text_of

NOTATIONS = ("blank", "tile", "numbers", "compact")

_OPPOSITE = str.maketrans("UDLR", "DURL")
_LETTER_OF = {(-1, 0): "U", (1, 0): "D", (0, -1): "L", (0, 1): "R"}
_RUN = re.compile(r"(.)\1+")
_TILE_MOVE = re.compile(rf"([0-9]+)[ :]*({DIRECTION})(?![a-z])|\S+", re.IGNORECASE)
_BLANK = re.compile(r"\b(?:x|none|null)\b|_+", re.IGNORECASE)
_CAPTION = re.compile(r"[a-z]{2,}(?: *#?[0-9]+ *(?:[:.)]|$))?", re.IGNORECASE | re.MULTILINE)


def from_blank(moves: str, notation: str, board: str) -> str:
    """Rewrite legal moves of the blank. The board is in the one-line form."""
    if notation == "blank":
        return moves
    if notation == "tile":
        return opposite(moves)
    if notation == "compact":
        return _RUN.sub(lambda run: f"{run[1]}{len(run[0])}", opposite(moves))
    tiles, cols = _tiles_and_cols(board)
    step = {"U": -cols, "D": cols, "L": -1, "R": 1}
    blank, moved = tiles.index("0"), []
    for move in moves:
        source = blank + step[move]
        tiles[blank] = tiles[source]
        moved.append(tiles[blank])
        blank = source
    return " ".join(moved)


def opposite(directions: str) -> str:
    """The tiles' directions from the blank's, and back."""
    return directions.translate(_OPPOSITE)


def from_numbers(moved: str, board: str) -> tuple[str, str]:
    """The blank's directions as far as the tiles can move, and why the next one cannot."""
    tiles, cols = _tiles_and_cols(board)
    place_of = {tile: divmod(cell, cols) for cell, tile in enumerate(tiles)}
    blank = place_of.pop("0")
    letters: list[str] = []
    for move in _TILE_MOVE.finditer(moved):
        tile, way = move[1] or move[0], move[2] and move[2][0].upper()
        place = place_of.get(tile) or place_of.get(tile.lstrip("0"))
        if place is None:
            return "".join(letters), f"{tile[:20]!r} is not a tile of this board"
        letter = _LETTER_OF.get((place[0] - blank[0], place[1] - blank[1]))
        if letter is None:
            return "".join(letters), f"tile {tile[-20:]} is not next to the blank"
        if way and way != opposite(letter):
            return "".join(letters), f"tile {tile[-20:]} can move {opposite(letter)}, not {way}"
        letters.append(letter)
        place_of[tile.lstrip("0")], blank = blank, place
    return "".join(letters), ""


def from_boards(text: str, board: str) -> tuple[str, str] | None:
    """As `from_numbers`, for a list of boards that may begin with the start. None if it is not."""
    tiles, cols = _tiles_and_cols(board)
    numbers = _CAPTION.sub(" ", _BLANK.sub("0", text))
    listed = re.findall("[0-9]" if len(tiles) <= 10 else "[0-9]+", numbers)
    listed = [tile.lstrip("0") or "0" for tile in listed]
    boards = [listed[at : at + len(tiles)] for at in range(0, len(listed), len(tiles))]
    if not boards or sorted(boards[0]) != sorted(tiles):
        return None
    letters: list[str] = []
    for after in boards[boards[0] == tiles :]:
        old = tiles.index("0")
        new = after.index("0") if "0" in after else old
        letter = _LETTER_OF.get((new // cols - old // cols, new % cols - old % cols))
        tiles[old], tiles[new] = tiles[new], "0"
        if letter is None or after != tiles:
            fault = "the next board is not one move from the one before"
            return ("".join(letters), fault) if len(boards) > 1 else None  # it may list tiles
        letters.append(letter)
    return "".join(letters), ""


def after_first_move(moves: str, board: str) -> str:
    """The board, in the one-line form, after the first of the blank's legal moves."""
    tiles, cols = _tiles_and_cols(board)
    blank = tiles.index("0")
    source = blank + {"U": -cols, "D": cols, "L": -1, "R": 1}[moves[0]]
    tiles[blank], tiles[source] = tiles[source], "0"
    return text_of(list(map(int, tiles)), cols)


def _tiles_and_cols(board: str) -> tuple[list[str], int]:
    return board.replace("/", " ").split(), board.count(" ", 0, board.index("/")) + 1
