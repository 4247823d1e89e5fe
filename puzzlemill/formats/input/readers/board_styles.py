"""How a file of drawn boards may differ from plain rows of tiles with 0 for the blank.

A style rewrites the lines into the plain form. This module only suggests styles, and `boards`
takes one if it makes valid boards of the first lines.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

Numbered = Iterable[tuple[int, str]]

_HOME = re.compile(r"(\d{1,5})[,;\t ]*([\n,;\t ])(-1|\d{1,5})[,;]*\n")
_NAMED_BLANK = re.compile(r"(?:(?:blank|empty)[a-z ]{0,12}[:= ] *)?(\S{1,2}?)[,;]*", re.I)
_USUAL_BLANK = re.compile(r"(?<![\w.])[0xX_.*](?![\w.])")
_TILES = re.compile(r"[\d\s,;|│]*\d[\d\s,;|│]*")
_DIGITS = re.compile(r" *[1-9]{3,5} *")
_MARKS = "|│\t,;"


class Style(NamedTuple):
    header_end: int = 0  # the number of the last line of a header that holds no row
    cells: int = 0  # in a board, if the header says so
    home: int = 0  # the blank's cell in the goal, if the header gives `cells`
    blank: str = ""  # as the header names it
    full_row: str = ""  # if the blank is drawn as a gap: a row that has none
    mark: str = " "  # what separates the cells of that row; empty if each is one character

    def rewritten(self, lines: Numbered) -> Iterator[tuple[int, str]]:
        for number, line in lines:
            if self.full_row:
                line = self._filled(line.rstrip("\r\n"))[0]
            elif self.blank.isdigit():
                line = re.sub(rf"\b{self.blank}\b", "0", line)
            elif self.blank:
                line = line.replace(self.blank, "0")
            if number > self.header_end and (line := line.strip(" \t\r\n\x1a")):
                yield number, line

    @property
    def goal(self) -> list[int]:
        return [*range(1, self.home + 1), 0, *range(self.home + 1, self.cells)]

    def _filled(self, line: str) -> tuple[str, bool]:
        """The row with 0 in its gap, and whether the gap shows. One at the end may be trimmed."""
        if not _TILES.fullmatch(line):
            return line, False
        if self.mark == " ":
            return _filled_by_spaces(line, self.full_row)
        full, cells = (t.split(self.mark) if self.mark else list(t) for t in (self.full_row, line))
        places = [at for at, cell in enumerate(full) if cell.strip()]
        tiles = ["".join(cells[at : at + 1]).strip() for at in places]
        if tiles.count("") != 1 or len(tiles) != 1 + sum(bool(cell.strip()) for cell in cells):
            return (" ".join(tiles) if all(tiles) and not self.mark else line), False
        return " ".join(tile or "0" for tile in tiles), len(cells) > places[tiles.index("")]


def suggested(lines: list[tuple[int, str]]) -> Iterator[Style]:
    """For the first lines of a file that are not empty, with their spaces."""
    content = [(number, line.strip()) for number, line in lines if not re.match(r"#+ *\w", line)]
    if len(content) < 2:
        return
    if home := _HOME.match(f"{content[0][1]}\n{content[1][1]}\n"):
        tiles, cell, has_two_lines = int(home[1]), int(home[3]), home[2] == "\n"
        # On one line, small numbers may be a size or a row of a narrow board.
        if cell <= tiles and tiles >= (3 if has_two_lines else 8):
            yield Style(content[has_two_lines][0], tiles + 1, cell % (tiles + 1))
    if named := _NAMED_BLANK.fullmatch(content[0][1]):
        below = "\n".join(line for number, line in lines[:12] if number > content[0][0])
        if named[1] in below and not _USUAL_BLANK.search(below.replace(named[1], "1")):
            yield Style(content[0][0], blank=named[1])
    yield from _with_gaps([line for _, line in lines if _TILES.fullmatch(line)])


def without_later_homes(lines: Numbered, styles: deque[Style]) -> Iterator[tuple[int, str]]:
    """Takes out each further header of two lines, and adds the style that it gives to `styles`."""
    above = None
    for number, line in lines:
        home = above and _HOME.fullmatch(f"{above[1]}\n{line}\n")
        if home and int(home[3]) <= (tiles := int(home[1])):
            styles.append(Style(number, tiles + 1, int(home[3]) % (tiles + 1)))
            above = None
            continue
        if above:
            yield above
        above = number, line
    if above:
        yield above


def _with_gaps(rows: list[str]) -> Iterator[Style]:
    if len(rows) < 2 or any(re.search(r"(?<!\d)0", row) for row in rows):
        return
    fullest = max(rows, key=lambda row: len(re.findall(r"\d+", row)))
    styles = [Style(full_row=fullest, mark=next((m for m in _MARKS if m in fullest), " "))]
    if digits := [row for row in rows if _DIGITS.fullmatch(row)]:
        styles.append(Style(full_row=max(digits, key=lambda row: len(row.strip())), mark=""))
    yield from (style for style in styles if any(style._filled(row)[1] for row in rows))


def _filled_by_spaces(line: str, full_row: str) -> tuple[str, bool]:
    """The gap is the run of spaces that is widest, against those of a full row."""
    tiles, (lead, *between, tail) = line.split(), map(len, re.split(r"\d+", full_row))
    if len(tiles) != len(between) or len(set(tiles)) < len(tiles) or not between:
        return line, False
    usual = [lead, *[max(between)] * (len(tiles) - 1), tail]
    excess = [len(gap) - width for gap, width in zip(re.split(r"\S+", line), usual, strict=True)]
    if max(excess) <= 0 and len(tiles) < 2:
        return line, False  # a count or a size
    tiles.insert(excess.index(max(excess)) if max(excess) > 0 else len(tiles), "0")
    return " ".join(tiles), max(excess) > 0
