"""Files, streams and Python objects in; `Records` out, in input order and in bounded blocks.

A record goes one way, and import-linter holds the modules to it:

    bytes     `paths` finds the files, and `containers` unpacks them and picks a reader
    text      `encodings` and `text` give that reader lines of UTF-8
    rows      the reader, under `readers/`, finds each record; `sheets/` helps with headers
    records   `records` tells the puzzle, its rules and the user's fields apart, by their `roles`
    puzzle    the kind parses it, in `solvers/`

`bulk` takes the last two steps for many rows at once, `pairs` joins a puzzle to the goal that
stands beside it, and `blocks` gathers what comes out.
Importing this package loads neither NumPy nor Numba.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats import Note
from puzzlemill.formats.input.options import FORMATS, ReadOptions
from puzzlemill.formats.input.origin import Notes, Origin
from puzzlemill.formats.input.recognition import unusual_goal
from puzzlemill.solvers.kinds import KINDS, goal_rules
from puzzlemill.solvers.literals import Fault, written
from puzzlemill.solvers.rules import Rule

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records

__all__ = [
    "FORMATS",
    "ReadOptions",
    "read_frame",
    "read_inputs",
    "read_objects",
    "read_stream",
    "with_goal_files",
]


def read_inputs(
    inputs: Sequence[str | Path], options: ReadOptions, note: Note
) -> Iterator[Records]:
    """Read files, folders, `-` and puzzles typed in place. A missing path is refused at once."""
    from puzzlemill.formats.input import blocks, paths

    notes = Notes(note)
    return blocks.gather(paths.read(inputs, options, notes), notes)


def read_stream(stream: BinaryIO, name: str, options: ReadOptions, note: Note) -> Iterator[Records]:
    """Read an upload. Its name is a label, and is never opened."""
    from puzzlemill.formats.input import blocks, containers

    notes = Notes(note)
    return blocks.gather(containers.read(stream, Origin(name, options, notes)), notes)


def read_objects(items: Iterable[object], options: ReadOptions, note: Note) -> Iterator[Records]:
    """Read Python puzzles and records. A string is a puzzle, never a path."""
    from puzzlemill.formats.input import blocks
    from puzzlemill.formats.input.readers import objects

    origin = Origin("python", options, Notes(note))
    return blocks.gather([(origin, objects.read(items, origin))], origin.notes)


def read_frame(frame: Any, options: ReadOptions, note: Note) -> Iterator[Records]:
    """Read a data frame that offers an Arrow stream."""
    if find_spec("pyarrow") is None:
        raise PuzzlemillError("data frames need an extra: pip install 'puzzlemill[parquet]'")
    import pyarrow as pa

    from puzzlemill.formats.input import blocks
    from puzzlemill.formats.input.readers import parquet

    try:
        stream = pa.RecordBatchReader.from_stream(frame)
    except (pa.ArrowException, OverflowError, ValueError) as error:
        # A column of pandas may hold objects that Arrow cannot, such as NumPy matrices.
        if not hasattr(frame, "iloc") or not frame.columns.is_unique:
            raise InputError(f"cannot read this {type(frame).__name__}: {error}") from None
        return read_objects(frame.to_dict("records"), options, note)
    origin = Origin("frame", options, Notes(note))
    return blocks.gather([(origin, parquet.read_frame(stream, origin))], origin.notes)


def with_goal_files(options: dict[str, Any]) -> dict[str, Any]:
    """The keywords of `ReadOptions`, with each goal that names a file read from that file."""
    for rule in goal_rules():
        if path := _file_named(options.get(rule.name), rule):
            goal = _goal_in(path, rule, {name: options.get(name) for name in ("size", "encoding")})
            options = options | {rule.name: goal, "_rule_files": (path,)}
    return options


def _file_named(value: object, rule: Rule[str]) -> str | None:
    """A text that is a goal itself is never a path."""
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if not isinstance(value, str):
        return None
    with suppress(Fault):
        rule.parsed(value)
        return None
    return value if os.path.exists(value) else None


def _goal_in(path: str, rule: Rule[str], options: dict[str, Any]) -> str:
    """A file that holds no valid puzzle may still hold an unusual goal."""
    try:
        return _only_puzzle(path, rule, ReadOptions(**options))
    except InputError:
        kind = next(kind for kind in KINDS.values() if kind.goal_rule is rule)
        with suppress(InputError):
            goal = _only_puzzle(path, rule, ReadOptions(**options, kind=kind.name, _is_goal=True))
            if unusual_goal(goal):
                return goal
        raise


def _only_puzzle(path: str, rule: Rule[str], options: ReadOptions) -> str:
    try:
        records = next(read_inputs([Path(path)], options, lambda _: None))
    except InputError as error:
        raise InputError(f"--{rule.name}: {error}") from None
    puzzle, place = records.puzzles[0], f"--{rule.name}: {written(path, 300)}"
    if len(records) > 1:
        raise InputError(f"{place} holds more than one puzzle")
    if records.message and not puzzle.valid:
        raise InputError(f"{place}:{records.line[0]}: {records.message[0]}")
    if KINDS[puzzle.kind].goal_rule is not rule:
        raise InputError(f"{place} holds {KINDS[puzzle.kind].noun}")
    return puzzle.text
