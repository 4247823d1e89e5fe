"""One record, and how a puzzle and its rules become one."""

from typing import Any, NamedTuple

from puzzlemill.formats.reading import boards, grids, rules
from puzzlemill.formats.reading.limits import LINE_TOO_LONG, Fault
from puzzlemill.formats.reading.recognising import kind_of
from puzzlemill.formats.reading.source import Origin
from puzzlemill.formats.reading.spelling import Size, quoted, size_of, storable, written
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.rules import rules_text
from puzzlemill.solvers.sliding.goals import DEFAULT_GOAL, text_of
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.worker.records import Records

# A record's own rules, by their lower-case names. Building a puzzle takes out those it obeys.
Rules = dict[str, Any]


class Record(NamedTuple):
    puzzle: Puzzle
    line: int
    id: str | None = None
    extra: dict[str, Any] | None = None
    message: str | None = None
    top_blank: bool = False  # the blank was written as the highest number
    part: str = ""  # follows the file's name, for a sheet of a workbook


Item = Record | Records  # what a reader yields: one record, or a run of clean boards


def count_of(item: Item) -> int:
    return 1 if isinstance(item, Record) else len(item)


def invalid(value: object, line: int, cause: object, kind: str = "") -> Record:
    if isinstance(value, str) and value[:200].strip() == LINE_TOO_LONG:  # see `Lines`
        value, cause = "", LINE_TOO_LONG
    puzzle = Puzzle(kind, written(value), 0, 0, valid=False)
    return Record(puzzle, line, message=storable(str(cause)))


def build(value: object, line: int, origin: Origin, own: Rules | None = None) -> Record:
    own = {} if own is None else own
    kind = ""
    try:
        stated = _take(own, "kind")
        kind = rules.kind(stated) if stated is not None else origin.options.kind or kind_of(value)
        if _is_empty(value):
            raise Fault("the puzzle is empty")
        if kind == "sliding":
            return _board(value, line, origin, own)
        if not kind:
            raise Fault(f"{quoted(value)} is not a board, a grid of mirrors or a maze")
        return grid(kind, _grid_drawing(value, origin, own), line, origin, own)
    except Fault as fault:
        return invalid(value, line, fault, kind)


def grid(kind: str, drawing: str, line: int, origin: Origin, own: Rules) -> Record:
    if kind != "maze":
        text, (rows, cols) = grids.checked(kind, drawing)
        return Record(Puzzle(kind, text, rows, cols), line)
    text, (rows, cols) = grids.checked(kind, drawing)
    time = origin.options.time if _is_empty(own.get("time")) else rules.time(own["time"])
    if time is None:
        raise Fault("a maze needs a time: give --time T, or a field `time`")
    revisit = bool(origin.options.revisit)
    if not _is_empty(own.get("revisit")):
        revisit = rules.revisit(own["revisit"])
    own.pop("time", None)
    own.pop("revisit", None)
    return Record(Puzzle(kind, text, rows, cols, rules_text({TIME: time, REVISIT: revisit})), line)


def repaired(record: Record, warning: str, origin: Origin) -> Record:
    if origin.options.strict:
        cause = f"{warning} (refused by --strict)"
        return invalid(record.puzzle.text, record.line, cause, record.puzzle.kind)
    origin.remark("repair", warning, record.line)
    return record._replace(message=warning)


def goal_of(stated: object, origin: Origin) -> str:
    return (origin.options.goal or DEFAULT_GOAL) if _is_empty(stated) else rules.goal(stated)


def _board(value: object, line: int, origin: Origin, own: Rules) -> Record:
    size, option = size_of(own["size"]) if "size" in own else None, origin.options.shape
    drawing = boards.drawing_of(value, _cells(size or option))
    if size and not drawing.shape and _cells(size) != len(drawing.tiles):
        drawing = boards.drawing_of(value, _cells(option))
    if size and _cells(size) == len(drawing.tiles) and drawing.shape in (None, size):
        del own["size"]
        rows, cols = size
    elif drawing.shape:
        rows, cols = drawing.shape
        if option and option != drawing.shape:
            origin.remark_once("--size is for flat boards; one written in rows keeps its shape")
    else:
        rows, cols = boards.shape_of_flat(len(drawing.tiles), option)
        if rows != cols and not option:
            origin.remark_once(boards.SIX_CELLS)
    tiles, top_blank = boards.checked(drawing.tiles)
    if drawing.remark:
        origin.remark_once(drawing.remark)
    goal = rules.goal_for(goal_of(own.get("goal"), origin), rows, cols)
    puzzle = Puzzle("sliding", text_of(tiles, cols), rows, cols, rules_text({GOAL: goal}))
    own.pop("goal", None)
    return Record(puzzle, line, top_blank=top_blank)


def _grid_drawing(value: object, origin: Origin, own: Rules) -> str:
    """A string without rows, or a list of single cells, takes a size that fits it."""
    drawing = grids.drawing_of(value)
    size = size_of(own["size"]) if "size" in own else None
    if size is None and origin.options.shape is None:
        return drawing
    shape, cells = grids.shape_of(drawing), grids.count_cells(drawing)
    if isinstance(value, str):
        flat = shape == (1, cells) and "/" not in value
    else:
        flat = shape == (cells, 1) and isinstance(value, list) and isinstance(value[0], str)
    if size and (size == shape or (flat and _cells(size) == cells)):
        del own["size"]
    elif flat and _cells(origin.options.shape) == cells:
        size = origin.options.shape
    else:
        return drawing
    return grids.reflowed(drawing, size[1]) if size and flat else drawing


def _take(own: Rules, name: str) -> object:
    value = own.pop(name, None)
    return None if _is_empty(value) else value


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def _cells(size: Size | None) -> int | None:
    return size[0] * size[1] if size else None
