"""Pictures in SVG. They hold no script and no style sheet, so they play anywhere, even as an image.

A kind draws a `Figure`, in which a cell is CELL units wide, and `document` frames it.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array

CELL = 40
PAPER, FLOOR, INK = "#f0eee7", "#ffffff", "#1c2423"
SOLID, ACCENT, LIGHT = "#56617a", "#0f766e", "#f59e0b"
MOST_BLOCKS = 160  # along a side of a grid; a larger grid is scaled down
MOST_CORNERS = 5_000  # of a route; a longer one is drawn through some of them

SECONDS_A_STEP, MOST_SECONDS = 0.4, 30.0
PAUSE_BEFORE, PAUSE_AFTER = 1.0, 2.0

# In pixels
LARGEST_CELL, LONGEST_SIDE, MARGIN = 64, 720, 12
FONT, LETTER_WIDTH, LINE_HEIGHT = 14, 9.6, 20


class Figure(NamedTuple):
    rows: float
    cols: float
    elements: list[str]
    remark: str = ""  # on what the picture leaves out


class Timeline:
    """So many steps of equal length, between two pauses, for ever."""

    def __init__(self, steps: int) -> None:
        self.steps, self._moving = steps, min(steps * SECONDS_A_STEP, MOST_SECONDS)
        self._seconds = PAUSE_BEFORE + self._moving + PAUSE_AFTER

    def through(self, steps: Iterable[int]) -> str:
        """The attributes of an animation with a value at its start, at each step and at its end."""
        seconds = (PAUSE_BEFORE + self._moving * step / self.steps for step in steps)
        times = ";".join(["0", *(f"{at / self._seconds:.5f}" for at in seconds), "1"])
        return f'keyTimes="{times}" dur="{self._seconds:g}s" repeatCount="indefinite"'


def document(figure: Figure, captions: Sequence[str]) -> str:
    """The first caption is also the title."""
    lines = [*captions, *filter(None, [figure.remark])]
    cell = min(LARGEST_CELL, LONGEST_SIDE / max(figure.rows, figure.cols))
    inner = max(cell * figure.cols, *(LETTER_WIDTH * len(line) for line in lines))
    below = MARGIN + cell * figure.rows + 4
    width, height = round(inner + 2 * MARGIN), round(below + LINE_HEIGHT * len(lines) + MARGIN)
    left = (width - cell * figure.cols) / 2
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" font-family="sans-serif" '
            'text-anchor="middle">',
            f"<title>{escape(lines[0])}</title>",
            f'<rect width="{width}" height="{height}" rx="{MARGIN}" fill="{PAPER}"/>',
            f'<g transform="translate({left:g} {MARGIN}) scale({cell / CELL:g})">',
            *figure.elements,
            "</g>",
            *(
                f'<text x="{width / 2:g}" y="{below + LINE_HEIGHT * number:g}" fill="{INK}" '
                f'font-size="{FONT}">{escape(line)}</text>'
                for number, line in enumerate(lines, 1)
            ),
            "</svg>\n",
        ]
    )


def middle(index: Array | float) -> Array:
    """Of a row or a column, counted from 0."""
    return np.asarray((index + 0.5) * CELL).astype(np.int64)


def label(row: int, col: int, text: object, size: float, fill: str) -> str:
    return (
        f'<text x="{middle(col)}" y="{middle(row) + size * 0.35:g}" font-size="{size:g}" '
        f'font-weight="bold" fill="{fill}">{escape(str(text))}</text>'
    )


def floor(rows: int, cols: int) -> list[str]:
    """Empty cells."""
    across = "".join(f"M0 {CELL * row}H{CELL * cols}" for row in range(1, rows))
    down = "".join(f"M{CELL * col} 0V{CELL * rows}" for col in range(1, cols))
    return [
        f'<rect width="{CELL * cols}" height="{CELL * rows}" fill="{FLOOR}"/>',
        f'<path d="{across}{down}" stroke="{PAPER}" stroke-width="2"/>',
    ]


def shapes(rows: Array, cols: Array, outline: str, fill: str) -> str:
    """One shape in each of these cells. `outline` is relative path data, from a cell's middle."""
    places = zip(middle(cols).tolist(), middle(rows).tolist(), strict=True)
    return f'<path d="{"".join(f"M{x} {y}{outline}" for x, y in places)}" fill="{fill}"/>'


def route(rows: Array, cols: Array, weight: float, timeline: Timeline | None) -> list[str]:
    """A line through these cells. Given a timeline, it grows behind a moving dot."""
    points = np.stack([middle(cols), middle(rows)], axis=1)
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    turns = np.diff(np.sign(np.diff(points, axis=0)), axis=0).any(axis=1)
    corners = points[1:-1][turns]
    corners = corners[:: 1 + len(corners) // MOST_CORNERS]
    path = "M" + " ".join(f"{x} {y}" for x, y in [points[0], *corners.tolist(), points[-1]])
    line = (
        f'<path d="{path}" fill="none" stroke="{LIGHT}" stroke-width="{5 * weight:g}" '
        'stroke-linejoin="round" pathLength="1000"'
    )
    if timeline is None:
        return [f"{line}/>"]
    timing = timeline.through([0, timeline.steps])
    return [
        f'{line} stroke-dasharray="1000 1000">'
        f'<animate attributeName="stroke-dashoffset" values="1000;1000;0;0" {timing}/></path>',
        f'<circle r="{9 * weight:g}" fill="{LIGHT}"><animateMotion path="{path}" '
        f'calcMode="linear" keyPoints="0;0;1;1" {timing}/></circle>',
    ]


def weight_for(rows: int, cols: int) -> float:
    """How much to enlarge lines and marks, so that they stay visible among many small cells."""
    return max(1.0, max(rows, cols) / 30)
