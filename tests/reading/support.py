"""Reading, with the result as plain rows."""

import io
import json
from typing import NamedTuple

from puzzlemill.formats.input import ReadOptions, read_inputs, read_objects, read_stream

A, B, C = "1 2 3/4 0 5/7 8 6", "8 6 7/2 5 4/3 0 1", "0 1 3/4 2 5/7 8 6"
SMALL = "4 1 2/5 0 3"
BIG = "1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12"
INVALID = "invalid"


class Row(NamedTuple):
    puzzle: tuple
    file: str
    line: int
    id: str | None
    extra: dict
    message: str | None


class Reading:
    def __init__(self, read, given, options):
        self.notes, self.rows, self.fields = [], [], {}
        self.blocks = list(read(*given, ReadOptions(**options), self.notes.append))
        for block in self.blocks:
            ids, extras, messages = (
                column or [None] * len(block) for column in (block.id, block.extra, block.message)
            )
            for at in range(len(block)):
                place = block.file[at], int(block.line[at])
                extra = json.loads(extras[at] or "{}")
                self.rows.append(Row(block.puzzles[at], *place, ids[at], extra, messages[at]))
            for name, types in block.fields.items():
                self.fields.setdefault(name, set()).update(types)

    @property
    def puzzles(self):
        return [row.puzzle.text if row.puzzle.valid else INVALID for row in self.rows]

    @property
    def said(self):
        return "\n".join(self.notes)

    def column(self, name):
        return [getattr(row, name) for row in self.rows]


def read(content, name="input", **options):
    data = content.encode() if isinstance(content, str) else content
    return Reading(read_stream, (io.BytesIO(data), name), options)


def read_paths(*inputs, **options):
    return Reading(read_inputs, (inputs,), options)


def read_python(items, **options):
    return Reading(read_objects, (items,), options)


def drawn(*boards, gap="\n"):
    """Boards with a row on each line."""
    return gap.join(board.replace("/", "\n") for board in boards) + "\n"


def flat(board, between=" "):
    return between.join(board.replace("/", " ").split())


def nested(board):
    return [list(map(int, row.split())) for row in board.rstrip("/").split("/")]


def tiles(board):
    return list(map(int, flat(board).split()))
