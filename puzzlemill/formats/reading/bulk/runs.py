"""A block of records in columns, cut into runs of like boards and the records between them."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from puzzlemill.formats.reading import record, rules
from puzzlemill.formats.reading.bulk import tiles, user_fields
from puzzlemill.formats.reading.bulk.user_fields import Column
from puzzlemill.formats.reading.fields import roles_of
from puzzlemill.formats.reading.limits import BLOCK_RECORDS, Fault
from puzzlemill.formats.reading.record import Item, Record
from puzzlemill.formats.reading.source import Origin
from puzzlemill.formats.reading.spelling import folded
from puzzlemill.solvers.columns import NEWLINE, Array, Labels, Texts
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.rules import rules_text
from puzzlemill.solvers.sliding.goals import GOAL_NAMES, goal_tiles, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.worker.records import Records

MIN_RECORDS = 64  # in a block; fewer are read sooner one by one
_MIN_RUN = 6
_MODELS_TRIED = 5
_BOARD_RULES = ("kind", "size")

# Reads the record in this row with care. None for a row that holds none, such as a comment.
Careful = Callable[[int], Record | None]


class Block(NamedTuple):
    boards: bytes | Array  # a line of text each, or a row of integers each
    lines: Array
    ids: Column | None = None
    others: Mapping[str, Column] = {}


class _Match(NamedTuple):
    model: Record
    rows: Array  # those like the model
    tiles: Array  # for these rows
    goals: Labels  # for every row of the block


def read(block: Block, careful: Careful, origin: Origin) -> Iterator[Item]:
    count, done = len(block.lines), 0
    match = _best_match(block, careful, origin) if count >= MIN_RECORDS else None
    if match:
        texts = tiles.one_line_forms(match.tiles, match.model.puzzle.cols)
        for start, stop in _runs(match.rows):
            rows = slice(first := int(match.rows[start]), first + stop - start)
            if run := _records(block, rows, texts[start:stop], match, origin):
                yield from one_by_one(careful, rows.start, done)
                yield run
                done = rows.stop
    yield from one_by_one(careful, count, done)


def one_by_one(careful: Careful, stop: int, start: int = 0) -> Iterator[Record]:
    return filter(None, map(careful, range(start, stop)))


def lines_of(boards: Column) -> bytes:
    """A line for each value, on which values that are written alike look alike."""
    try:
        text = "\n".join(boards)
        if text.count("\n") == len(boards) - 1:
            return text.encode(errors="replace") + b"\n"
    except TypeError:
        pass
    return "\n".join(user_fields.json_texts(boards)).encode() + b"\n"


def _best_match(block: Block, careful: Careful, origin: Origin) -> _Match | None:
    count, best = len(block.lines), None
    for turn in range(_MODELS_TRIED):
        match = _match(block, count * (2 * turn + 1) // (2 * _MODELS_TRIED), careful, origin)
        if match and len(match.rows) > (len(best.rows) if best else 0):
            best = match
            if 2 * len(best.rows) > count:
                break
    return best


def _match(block: Block, row: int, careful: Careful, origin: Origin) -> _Match | None:
    model = careful(row)
    if model is None or model.puzzle.kind != "sliding" or not model.puzzle.valid:
        return None
    if model.puzzle.rows * model.puzzle.cols > tiles.MAX_CELLS:
        return None
    wanted = tiles_of(model.puzzle.text)
    if isinstance(block.boards, bytes):
        found = tiles.written_like(block.boards, _line(block.boards, row), wanted)
    elif tuple(block.boards[row].tolist()) == wanted:
        found = np.arange(len(block.lines)), block.boards
    else:
        found = None
    if found is None:
        return None
    rows, matrix = found
    sound = tiles.are_boards(matrix)
    for name, column in block.others.items():
        if folded(name) in _BOARD_RULES:
            sound &= user_fields.are_like(column, row)[rows]
    goals = Labels.repeat(GOAL.of(model.puzzle.rules), len(block.lines))
    field = roles_of(tuple(block.others), "").rules.get("goal")
    if field and not user_fields.are_like(block.others[field], row).all():
        goals = _goals(block.others[field], model.puzzle, origin)
        sound &= ~goals.equals("")[rows]
    if not sound.all():
        rows, matrix = rows[sound], matrix[sound]
    return _Match(model, rows, matrix, goals)


def _goals(column: Column, board: Puzzle, origin: Origin) -> Labels:
    """Each record's goal for a board of this shape, or an empty label where it is at fault."""
    text = lines_of(column)
    lines = text.split(b"\n")[:-1]
    written = dict(zip(lines, column, strict=True))
    labels: dict[bytes, str] = {}
    tries = _MODELS_TRIED
    for line, value in written.items():
        if line in labels:
            continue
        try:
            goal = record.goal_of(value, origin)
            labels[line] = rules.goal_for(goal, board.rows, board.cols)
        except Fault:
            labels[line] = ""
        if tries and labels[line] and goal not in GOAL_NAMES and len(written) > MIN_RECORDS:
            tries -= 1
            labels |= _goals_like(line, tiles_of(goal), [*written], board)
    return Labels.of(list(map(labels.__getitem__, lines)))


def _goals_like(
    model: bytes, wanted: tuple[int, ...], lines: list[bytes], board: Puzzle
) -> dict[bytes, str]:
    """The labels of the sound goals that are written like this one."""
    found = tiles.written_like(b"\n".join([*lines, b""]), model, wanted)
    if found is None:
        return {}
    sound = tiles.are_boards(found[1])
    rows, matrix = found[0][sound], found[1][sound]
    if not len(rows):
        return {}
    labels = tiles.one_line_forms(matrix, board.cols).tobytes().decode().splitlines()
    for name in reversed(GOAL_NAMES):
        for at in np.flatnonzero((matrix == goal_tiles(name, board.rows, board.cols)).all(axis=1)):
            labels[at] = name
    return dict(zip(map(lines.__getitem__, rows.tolist()), labels, strict=True))


def _line(text: bytes, row: int) -> bytes:
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == NEWLINE)
    return text[ends[row - 1] + 1 if row else 0 : ends[row]]


def _runs(rows: Array) -> Iterator[tuple[int, int]]:
    breaks = np.flatnonzero(np.diff(rows) != 1) + 1
    for start, stop in pairwise([0, *breaks.tolist(), len(rows)]):
        if stop - start >= _MIN_RUN:
            yield from pairwise([*range(start, stop, BLOCK_RECORDS), stop])


def _records(
    block: Block, rows: slice, texts: Array, match: _Match, origin: Origin
) -> Records | None:
    kept = {name: block.others[name][rows] for name in match.model.extra or ()}
    ids = None if block.ids is None else block.ids[rows]
    theirs = user_fields.of(ids, kept)
    if theirs is None:
        return None
    return Records(
        _like(match.model.puzzle, texts, match.goals.take(np.arange(rows.start, rows.stop))),
        Labels.repeat(origin.name, len(texts)),
        block.lines[rows],
        id=theirs.id,
        extra=theirs.extra,
        fields=theirs.types,
    )


def _like(model: Puzzle, texts: Array, goals: Labels) -> Puzzles:
    count, length = texts.shape
    lines = Texts(texts.ravel(), np.arange(0, (count + 1) * length, length))
    rules = Labels(goals.codes, [rules_text({GOAL: goal}) for goal in goals.names])
    return Puzzles.repeat(model, count, text=lines, rules=rules)
