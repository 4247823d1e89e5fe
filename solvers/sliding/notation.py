"""The ways to write a board's moves.

blank     the directions in which the blank goes     LURRD
tile      the directions in which the tiles go       RDLLU
numbers   the tiles that move                        5 4 1 2 3
compact   the tiles' directions, with counts         RDL2U

A number alone cannot tell alike tiles apart, so on a board that has some, `numbers` gives each
tile with its direction: `5R 4D`. `check` reads that for any board, and also a list of the boards
passed through. Under the metric multi, either may skip to the end of a slide.
"""

import re
from collections import Counter

from puzzlemill.solvers.directions import DIRECTION, MOST_MOVES_A_CHARACTER
from puzzlemill.solvers.sliding.goals import text_of
from puzzlemill.solvers.sliding.metrics import MULTI, SINGLE

NOTATIONS = ("blank", "tile", "numbers", "compact")

_OPPOSITE = str.maketrans("UDLR", "DURL")
_RUN = re.compile(r"(.)\1+")
_WITH_DIRECTION = rf"([0-9]+)[ :]*(?:({DIRECTION})|(%s))(?![a-z])|\S+"  # a tile, a way, a run
_TILE_MOVE = {
    SINGLE: re.compile(_WITH_DIRECTION % "(?!)", re.IGNORECASE),  # which nothing matches
    # `2LL` is the tile 2 that stands two cells from the blank, and slides left.
    MULTI: re.compile(_WITH_DIRECTION % "U+|D+|L+|R+", re.IGNORECASE),
}
_BLANK = re.compile(r"\b(?:x|none|null)\b|_+", re.IGNORECASE)
_CAPTION = re.compile(r"[a-z]{2,}(?: *#?[0-9]+ *(?:[:.)]|$))?", re.IGNORECASE | re.MULTILINE)


class _Board:
    """A board in play. Its tiles are texts, and a move is a run of one of the blank's letters."""

    def __init__(self, text: str) -> None:
        self.tiles = text.replace("/", " ").split()
        self.cols = text.count(" ", 0, text.index("/")) + 1
        self.rows = len(self.tiles) // self.cols
        self.blank = self.tiles.index("0")
        self.shifts = {"U": -self.cols, "D": self.cols, "L": -1, "R": 1}

    def has_alike_tiles(self) -> bool:
        return len(set(self.tiles)) < len(self.tiles)

    def slide(self, steps: str) -> list[str]:
        """Make legal steps, and return the tiles that moved."""
        tiles, blank, shifts, moved = self.tiles, self.blank, self.shifts, []
        for step in steps:
            source = blank + shifts[step]
            tiles[blank] = tiles[source]
            moved.append(tiles[blank])
            blank = source
        tiles[blank], self.blank = "0", blank
        return moved

    def farthest(self, move: str) -> str:
        return self.tiles[self.blank + len(move) * self.shifts[move[0]]]

    def move_to(self, cell: int) -> str:
        """Empty unless the cell is in line with the blank."""
        down = cell // self.cols - self.blank // self.cols
        right = cell % self.cols - self.blank % self.cols
        return "" if down and right else "U" * -down + "D" * down + "L" * -right + "R" * right

    def moves_of(self, tile: str, reach: int) -> list[str]:
        """The moves of at most `reach` steps whose farthest tile has this number."""
        tiles, blank, cols = self.tiles, self.blank, self.cols
        col, moves = blank % cols, []
        for steps in range(1, reach + 1):
            if (above := blank - steps * cols) >= 0 and tiles[above] == tile:
                moves.append("U" * steps)
            if (below := blank + steps * cols) < len(tiles) and tiles[below] == tile:
                moves.append("D" * steps)
            if steps <= col and tiles[blank - steps] == tile:
                moves.append("L" * steps)
            if col + steps < cols and tiles[blank + steps] == tile:
                moves.append("R" * steps)
        return moves


def from_blank(board: str, moves: str, notation: str) -> str:
    """Rewrite legal moves of the blank. The board is in the one-line form."""
    if notation == "blank":
        return moves
    if notation == "tile":
        return opposite(moves)
    if notation == "compact":
        return _RUN.sub(lambda run: f"{run[1]}{len(run[0])}", opposite(moves))
    played = _Board(board)
    moved = played.slide(moves)
    if played.has_alike_tiles():
        return " ".join(map(str.__add__, moved, opposite(moves)))
    return " ".join(moved)


def choices_from_blank(board: str, choices: str, notation: str) -> str:
    """As `from_blank`, for `next_moves`. In `numbers` a move is its farthest tile."""
    if notation == "blank":
        return choices
    moves = sorted(choices.split(), key=opposite)
    if notation != "numbers":
        return " ".join(from_blank(board, move, notation) for move in moves)
    start = _Board(board)
    moves.sort(key=lambda move: int(start.farthest(move)))
    needs_ways = start.has_alike_tiles()
    return " ".join(start.farthest(move) + opposite(move) * needs_ways for move in moves)


def opposite(directions: str) -> str:
    """The tiles' directions from the blank's, and back."""
    return directions.translate(_OPPOSITE)


def from_numbers(moved: str, board: str, metric: str) -> tuple[str, str]:
    """The blank's directions as far as the tiles can move, and why the next one cannot."""
    played = _Board(board)
    counts = Counter(played.tiles)
    reach = max(played.rows, played.cols) - 1 if metric == MULTI else 1
    room = MOST_MOVES_A_CHARACTER * len(moved) + 2 * reach
    made: list[str] = []
    for written in _TILE_MOVE[metric].finditer(moved):
        tile, way, run = written.groups("")
        tile, ways = tile or written[0], (way[:1] or run).upper()
        if (number := tile.lstrip("0")) not in counts:
            return "".join(made), f"{tile[:20]!r} is not a tile of this board"
        moves = played.moves_of(number, 1)
        if reach > 1 and not (moves and (counts[number] == 1 or opposite(ways) in moves)):
            moves = played.moves_of(number, reach)
        meant = _meant(moves, opposite(ways)) if ways else moves
        if len(meant) != 1:
            return "".join(made), _why_not(tile[-20:], ways, moves, meant, metric)
        if (room := room - len(meant[0])) < 0:
            return "".join(made), "the slides are too long to follow; give them as directions"
        played.slide(meant[0])
        made += meant
    return "".join(made), ""


def _meant(moves: list[str], letters: str) -> list[str]:
    """Those that the blank's letters may stand for. One letter may be short for a whole slide."""
    if letters in moves:
        return [letters]
    return [move for move in moves if move[0] == letters]


def _why_not(tile: str, ways: str, moves: list[str], meant: list[str], metric: str) -> str:
    if not moves:
        return f"tile {tile} is not {'in line with' if metric == MULTI else 'next to'} the blank"
    if meant:
        choices = " or ".join(tile + opposite(move)[:20] for move in meant[:4])
        return f"tile {tile} is ambiguous, since {len(meant)} of them can move; write {choices}"
    possible = dict.fromkeys(opposite(move[:20] if ways[1:] else move[0]) for move in moves[:4])
    return f"tile {tile} can move {' or '.join(possible)}, not {ways[:20]}"


def from_boards(text: str, board: str, metric: str) -> tuple[str, str] | None:
    """As `from_numbers`, for a list of boards that may begin with the start. None if it is not."""
    played = _Board(board)
    tiles = played.tiles
    numbers = _CAPTION.sub(" ", _BLANK.sub("0", text))
    listed = re.findall("[0-9]" if max(map(len, tiles)) == 1 else "[0-9]+", numbers)
    listed = [tile.lstrip("0") or "0" for tile in listed]
    boards = [listed[at : at + len(tiles)] for at in range(0, len(listed), len(tiles))]
    if not boards or sorted(boards[0]) != sorted(tiles):
        return None
    made: list[str] = []
    for after in boards[boards[0] == tiles :]:
        move = played.move_to(after.index("0")) if "0" in after else ""
        played.slide(move)
        if not move or after != tiles or (move[1:] and metric != MULTI):
            fault = "the next board is not one move from the one before"
            return ("".join(made), fault) if len(boards) > 1 else None  # it may list tiles
        made.append(move)
    return "".join(made), ""


def after_steps(steps: str, board: str) -> str:
    """The board, in the one-line form, after legal steps of the blank."""
    played = _Board(board)
    played.slide(steps)
    return text_of(list(map(int, played.tiles)), played.cols)
