"""Following a walk, to check it and to draw it. No repeat is written out."""

import re
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from puzzlemill.solvers import svg
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import Replay
from puzzlemill.solvers.literals import Fault
from puzzlemill.solvers.maze.bfs import DOOR, LETTERS, WALL
from puzzlemill.solvers.maze.kind import MAX_TIME, REVISIT, TIME
from puzzlemill.solvers.pictures import Picture, first_steps
from puzzlemill.solvers.puzzles import Puzzle

_RUN = re.compile(
    r"([UDLR]+)|\(([UDLR]+)\) *\* *([0-9]{1,30})(?![0-9])|[^\s,]{1,20}", re.IGNORECASE | re.ASCII
)

EDGE, VISITED = b"/*"
BLOCKED = frozenset((WALL, EDGE, VISITED))
STEPS_AT_ONCE = 1 << 16

ARROWS = np.frombuffer(b"^< >v", np.uint8)  # by 2 * rows moved + columns moved + 2
WORDS = {"U": "up", "D": "down", "L": "left", "R": "right"}
SQUARE = "m-20-20h40v40h-40z"


def _runs_of(walk: str) -> Iterator[tuple[str, int]]:
    """The letters of a walk in runs, each with the number of times it is taken."""
    for match in _RUN.finditer(walk):
        if match[1]:
            yield match[1].upper(), 1
        elif not match[2]:
            raise Fault(f"{match[0]!r} is not a step: use U, D, L, R or a repeat like (LR)*5")
        elif int(match[3]):
            yield match[2].upper(), int(match[3])


def _shifts_of(cols: int) -> dict[str, int]:
    """How far each letter moves in the one-line form."""
    return dict(zip(LETTERS, (-cols - 1, cols + 1, -1, 1), strict=True))


class _Walker:
    def __init__(self, puzzle: Puzzle) -> None:
        self.cols = puzzle.cols
        time = TIME.stated_in(puzzle.rules)
        self.is_timed, self.time = time is not None, MAX_TIME if time is None else time
        self.revisit = REVISIT.of(puzzle.rules)
        self.cells = bytearray(puzzle.text, "ascii")
        self.shifts = _shifts_of(puzzle.cols)
        self.at = puzzle.text.index("S")
        self.length = 0

    def take(self, letters: str, times: int) -> None:
        self._walk(letters)
        times -= 1
        if times and self.revisit:
            times -= self._skip(letters, times)
        # Any repeats that are left hit a fault soon, so this loop is short.
        for _ in range(times):
            self._walk(letters)

    def _walk(self, letters: str) -> None:
        cells, time, no_revisit = self.cells, self.time, not self.revisit
        for letter in letters:
            if self.length == time:
                raise Fault(f"the time is up after {time} steps")
            if no_revisit:
                if cells[self.at] == DOOR:
                    raise Fault("without revisits, a walk ends where it reaches D")
                cells[self.at] = VISITED
            onto = self.at + self.shifts[letter]
            if self._is_blocked(onto):
                raise Fault(f"{letter} from {self._place(self.at)} {self._obstacle(onto)}")
            self.at = onto
            self.length += 1

    def _skip(self, letters: str, most: int) -> int:
        """Jump over the legal passes of a run that has just been walked, and count them."""
        most = min(most, (self.time - self.length) // len(letters))
        passed = list(accumulate(self.shifts[letter] for letter in letters))
        drift, known = passed[-1], set(passed)
        # Only these cells of a pass were not in the pass before it. A loop has none.
        fresh = [self.at + shift for shift in known if shift + drift not in known]
        passes = 0 if fresh else most
        while passes < most and not any(self._is_blocked(at + passes * drift) for at in fresh):
            passes += 1
        self.at += passes * drift
        self.length += passes * len(letters)
        return passes

    def _is_blocked(self, at: int) -> bool:
        return not 0 <= at < len(self.cells) or self.cells[at] in BLOCKED

    def _obstacle(self, at: int) -> str:
        if not 0 <= at < len(self.cells) or self.cells[at] == EDGE:
            return "leaves the maze"
        if self.cells[at] == WALL:
            return f"meets the wall at {self._place(at)}"
        return f"enters {self._place(at)} a second time"

    def _place(self, at: int) -> str:
        row, col = divmod(at, self.cols + 1)
        return f"{row + 1},{col + 1}"


def replay(puzzle: Puzzle, solution: str) -> Replay:
    walker = _Walker(puzzle)
    try:
        for letters, times in _runs_of(solution):
            walker.take(letters, times)
    except Fault as fault:
        return Replay(walker.length, False, str(fault))
    on_time = walker.length == walker.time or not walker.is_timed
    return Replay(walker.length, on_time and walker.cells[walker.at] == DOOR)


def legal_part(puzzle: Puzzle, solution: str) -> str:
    """A repeat stays one only if it comes back to where it began, as in our own walks."""
    shifts, runs = _shifts_of(puzzle.cols), _runs_of(solution)
    parts, left = [], replay(puzzle, solution).length
    while left:
        letters, times = next(runs)
        taken = min(left, times * len(letters))
        passes, rest = divmod(taken, len(letters))
        is_loop = passes > 1 and sum(map(shifts.__getitem__, letters)) == 0
        parts += [f"({letters})*{passes}" if is_loop else letters * passes, letters[:rest]]
        left -= taken
    return "".join(parts)


def walk_cells(puzzle: Puzzle, solution: str) -> Iterator[tuple[Array, Array]]:
    """The rows and columns, from 1, of a legal walk. A piece begins where the last one ended.

    A repeat that comes back to where it began is followed once.
    """
    shifts = _shifts_of(puzzle.cols)
    shift_of_byte = np.zeros(256, np.int64)
    shift_of_byte[[ord(letter) for letter in shifts]] = list(shifts.values())
    at = puzzle.text.index("S")
    for letters, times in _runs_of(solution):
        if times > 1 and sum(map(shifts.__getitem__, letters)) != 0:
            letters *= times
        for first in range(0, len(letters), STEPS_AT_ONCE):
            piece = np.frombuffer(letters[first : first + STEPS_AT_ONCE].encode(), np.uint8)
            places = np.cumsum(np.concatenate([[at], shift_of_byte[piece]]))
            rows, cols = np.divmod(places, puzzle.cols + 1)
            yield rows + 1, cols + 1
            at = places[-1]


def draw(puzzle: Puzzle, solution: str | None) -> Iterator[str]:
    picture = Picture(puzzle)
    yield from _with_ends(picture, puzzle)
    if solution is None:
        return
    for rows, cols in walk_cells(puzzle, solution):
        picture.mark(rows[:-1], cols[:-1], ARROWS[2 * np.diff(rows) + np.diff(cols) + 2])
    yield ""
    yield "The walk (an arrow shows the way out of a cell):"
    yield from _with_ends(picture, puzzle)
    yield ""
    yield from first_steps(_steps(puzzle, solution))


def figure(puzzle: Puzzle, solution: str | None, animate: bool) -> svg.Figure:
    picture = Picture(puzzle, svg.MOST_BLOCKS)
    rows, cols = picture.characters.shape
    weight, walls = svg.weight_for(rows, cols), np.nonzero(picture.characters == WALL)
    elements = [*svg.floor(rows, cols), svg.shapes(walls[0], walls[1], SQUARE, svg.SOLID)]
    if solution:
        pieces = [np.array(picture.blocks_of(*p), np.int16) for p in walk_cells(puzzle, solution)]
        walk = np.concatenate(pieces, axis=1)
        walk = walk[:, np.append(True, np.diff(walk).any(axis=0))]
        timeline = svg.Timeline(walk.shape[1]) if animate else None
        elements += svg.route(walk[0], walk[1], weight, timeline)
    for letter in "SD":
        row, col = map(int, picture.blocks_of(*_place_of(letter, puzzle)))
        elements += [
            f'<circle cx="{svg.middle(col)}" cy="{svg.middle(row)}" r="{12 * weight:g}" '
            f'fill="{svg.ACCENT}"/>',
            svg.label(row, col, letter, 15 * weight, svg.FLOOR),
        ]
    return svg.Figure(rows, cols, elements, picture.remark)


def _place_of(letter: str, puzzle: Puzzle) -> tuple[int, int]:
    row, col = divmod(puzzle.text.index(letter), puzzle.cols + 1)
    return row + 1, col + 1


def _with_ends(picture: Picture, puzzle: Puzzle) -> Iterator[str]:
    for letter in "SD":
        picture.mark(*_place_of(letter, puzzle), ord(letter))
    return picture.lines()


def _steps(puzzle: Puzzle, solution: str) -> Iterator[str]:
    shifts, at, done = _shifts_of(puzzle.cols), puzzle.text.index("S"), 0
    for letters, times in _legs(solution):
        at += times * sum(shifts[letter] for letter in letters)
        first, done = done + 1, done + times * len(letters)
        row, col = divmod(at, puzzle.cols + 1)
        span = str(done) if first == done else f"{first}-{done}"
        way = " and ".join(WORDS[letter] for letter in letters)
        repeat = f", {times} times," if len(letters) > 1 else ""
        yield f"{span}. {way}{repeat} to {row + 1},{col + 1}"


def _legs(solution: str) -> Iterator[tuple[str, int]]:
    """Straight stretches, and stretches of pacing to and fro."""
    for letters, times in _runs_of(solution):
        if times > 1:
            yield letters, times
            continue
        for match in re.finditer(
            "((?:UD){2,}+|(?:DU){2,}+|(?:LR){2,}+|(?:RL){2,}+)|U+|D+|L+|R+", letters
        ):
            width = 2 if match[1] else 1
            yield match[0][:width], len(match[0]) // width
