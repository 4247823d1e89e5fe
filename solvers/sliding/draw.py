"""A board and its solution, drawn for a terminal or in SVG."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest

import numpy as np

from puzzlemill.solvers import svg
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.sliding.goals import ANY, GOAL_NAMES, goal_tiles, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL, METRIC
from puzzlemill.solvers.sliding.metrics import moves_in
from puzzlemill.solvers.sliding.replay import follow

WIDTH = 100
GAP = "    "
MOST_SHOWN = 20  # rows or columns; of a larger board, those around the blank are drawn
MOST_LISTED = 3  # tiles of one move; more are only counted
STEP_LINES = 250  # about as many lines as the steps may take

MOST_PLAYED = 2_000  # steps of the blank
MOST_NUMBERED = 2_500  # tiles; on a larger board the numbers would be too small to read
# A tile's colour is a blend of these four, by where its home lies between the board's corners.
# Alike tiles have no one home, so their numbers are spread along a ramp through the four.
CORNER_COLOURS = np.array([[[10, 150, 128], [22, 128, 214]], [[72, 70, 190], [200, 60, 140]]])
UNNAMED = "#d3d1c8", "#5c625f"  # the colour and the ink of a tile that the goal does not name

_SIGNS = {0: "_", ANY: "?"}


def draw(puzzle: Puzzle, solution: str | None) -> Iterator[str]:
    tiles, cols = list(tiles_of(puzzle.text)), puzzle.cols
    start = _picture(tiles, cols, tiles.index(0))
    yield from start
    if (goal := GOAL.of(puzzle.rules)) not in GOAL_NAMES:
        yield from ["", "The goal:", *_picture(tiles_of(goal), cols, tiles.index(0))]
    if not solution:
        return
    moves = moves_in(solution, METRIC.of(puzzle.rules))
    longest = max(map(len, moves))
    titles = (
        _title(len(moves), "U" * steps, [max(tiles)] * steps)
        for steps in (longest, min(longest, MOST_LISTED))
    )
    width = max(map(len, [*start, *titles]))
    abreast = max(1, (WIDTH + len(GAP)) // (width + len(GAP)))
    half = abreast * max(1, STEP_LINES // (len(start) + 2) // 2)
    if len(moves) <= 2 * half:
        yield from _steps(tiles, cols, moves, range(len(moves)), abreast)
        return
    resume = len(moves) - half
    yield from _steps(tiles, cols, moves, range(half), abreast)
    yield ""
    yield f"... moves {half + 1:,} to {resume:,} are not drawn ..."
    follow(tiles, cols, "".join(moves[half:resume]))
    yield from _steps(tiles, cols, moves, range(resume, len(moves)), abreast)


def figure(puzzle: Puzzle, solution: str | None, animate: bool) -> svg.Figure:
    """The board as it starts, with its goal beside it unless that has a name."""
    tiles, rows, cols = tiles_of(puzzle.text), puzzle.rows, puzzle.cols
    moves = moves_in(solution or "", METRIC.of(puzzle.rules)) if animate else []
    played = moves[: max(1, bisect_right(list(accumulate(map(len, moves))), MOST_PLAYED))]
    goal = goal_tiles(label := GOAL.of(puzzle.rules), rows, cols)
    colour_of = _colours(goal, rows, cols)
    elements = _tiles(tiles, cols, colour_of, played)
    remark = f"the first {len(played):,} moves are played" if len(played) < len(moves) else ""
    if label in GOAL_NAMES:
        return svg.Figure(rows, cols, elements, remark)
    # The goal is half the size, under its heading. It goes below a board that is very wide.
    heading = max(rows, cols, 3) / 6  # its height, in cells
    is_below = cols > 2 * rows
    left, top = (cols / 4, rows + heading) if is_below else (cols + heading / 2, heading)
    elements += [
        f'<text x="{(left + cols / 4) * svg.CELL:g}" y="{(top - heading / 4) * svg.CELL:g}" '
        f'font-size="{heading * svg.CELL / 2:g}" fill="{svg.INK}">goal</text>',
        f'<g transform="translate({left * svg.CELL:g} {top * svg.CELL:g}) scale(0.5)">',
        *_tiles(goal, cols, colour_of, []),
        "</g>",
    ]
    return svg.Figure(max(rows, top + rows / 2), max(cols, left + cols / 2), elements, remark)


def _tiles(
    tiles: tuple[int, ...], cols: int, colour_of: dict[int, str], moves: list[str]
) -> list[str]:
    """Each tile is drawn at the top left, and shifted to its cell."""
    journeys = _journeys(tiles, cols, moves) if moves else {}
    timeline, font = svg.Timeline(len(moves)), min(17, 44 / _digits(tiles))

    def shift(cell: int) -> str:
        return f"{cell % cols * svg.CELL} {cell // cols * svg.CELL}"

    elements = []
    for cell, tile in enumerate(tiles):
        if not tile:
            continue
        colour, ink = (colour_of[tile], svg.FLOOR) if tile in colour_of else UNNAMED
        parts = [f'<rect x="1.5" y="1.5" width="37" height="37" rx="5" fill="{colour}"/>']
        if len(tiles) <= MOST_NUMBERED:
            parts.append(svg.label(0, 0, _SIGNS.get(tile, tile), font, ink))
        if stops := journeys.get(cell):
            steps, cells = zip(*stops, strict=True)
            parts.append(
                '<animateTransform attributeName="transform" type="translate" '
                f'values="{";".join(map(shift, [cell, *cells, cells[-1]]))}" '
                f"{timeline.through(steps)}/>"
            )
        elements.append(f'<g transform="translate({shift(cell)})">{"".join(parts)}</g>')
    return elements


def _journeys(
    tiles: tuple[int, ...], cols: int, moves: list[str]
) -> dict[int, list[tuple[int, int]]]:
    """By the cell where a tile starts: the time and the cell before and after each of its moves."""
    shifts, blank = {"U": -cols, "D": cols, "L": -1, "R": 1}, tiles.index(0)
    started_in = list(range(len(tiles)))
    journeys: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for time, move in enumerate(moves):
        for step in move:
            cell = blank + shifts[step]
            journeys[started_in[cell]] += [(time, cell), (time + 1, blank)]
            started_in[blank], blank = started_in[cell], cell
    return journeys


def _colours(goal: tuple[int, ...], rows: int, cols: int) -> dict[int, str]:
    """For the tiles that the goal names."""
    homes = [cell for cell, tile in enumerate(goal) if tile not in _SIGNS]
    named = list(dict.fromkeys(goal[cell] for cell in homes))
    if len(named) == len(homes):
        down, across = (np.linspace([1, 0], [0, 1], side) for side in (rows, cols))
        blends = np.einsum("ri,cj,ijk->rck", down, across, CORNER_COLOURS).reshape(-1, 3)[homes]
    else:
        places, parts = np.linspace(0, 3, len(named)), CORNER_COLOURS.reshape(4, 3).T
        blends = np.stack([np.interp(places, range(4), part) for part in parts], axis=1)
    codes = (f"#{blend.tobytes().hex()}" for blend in blends.astype(np.uint8))
    return dict(zip(named, codes, strict=True))


def _steps(
    tiles: list[int], cols: int, moves: list[str], shown: range, abreast: int
) -> Iterator[str]:
    shifts, frames = {"U": -cols, "D": cols, "L": -1, "R": 1}, []
    for index in shown:
        move, blank = moves[index], tiles.index(0)
        follow(tiles, cols, move)
        *filled, blank = (blank + steps * shifts[move[0]] for steps in range(len(move) + 1))
        title = _title(index + 1, move, [tiles[cell] for cell in filled])
        frames.append([title, *_picture(tiles, cols, blank)])
    width = max(len(line) for frame in frames for line in frame)
    for first in range(0, len(frames), abreast):
        yield ""
        for lines in zip_longest(*frames[first : first + abreast], fillvalue=""):
            yield GAP.join(line.ljust(width) for line in lines).rstrip()


def _title(number: int, move: str, moved: list[int]) -> str:
    if len(move) > MOST_LISTED:
        return f"{number:,}. {move[0]}{len(move)} ({len(move):,} tiles)"
    return f"{number:,}. {move} (tile{'s' * (len(move) > 1)} {' '.join(map(str, moved))})"


def _picture(tiles: Sequence[int], cols: int, middle: int) -> list[str]:
    """Of a large board, only the part around the cell `middle`."""
    rows, digits = len(tiles) // cols, _digits(tiles)
    shown_rows = _around(middle // cols, rows, MOST_SHOWN)
    shown_cols = _around(middle % cols, cols, min(MOST_SHOWN, (WIDTH + 1) // (digits + 1)))
    shown = ([tiles[row * cols + col] for col in shown_cols] for row in shown_rows)
    lines = [" ".join(f"{_SIGNS.get(tile, tile):>{digits}}" for tile in row) for row in shown]
    if len(shown_rows) * len(shown_cols) < len(tiles):
        lines.append(
            f"(rows {shown_rows.start + 1} to {shown_rows.stop} of {rows}, "
            f"columns {shown_cols.start + 1} to {shown_cols.stop} of {cols})"
        )
    return lines


def _digits(tiles: Sequence[int]) -> int:
    return len(str(max(set(tiles) - {ANY}, default=0)))


def _around(middle: int, size: int, most: int) -> range:
    first = max(0, min(middle - most // 2, size - most))
    return range(first, min(size, first + most))
