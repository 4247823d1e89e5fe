"""What a command's arguments name: files, folders, standard input, and puzzles typed in place."""

import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.input import containers
from puzzlemill.formats.input.blocks import File
from puzzlemill.formats.input.limits import Unreadable
from puzzlemill.formats.input.options import ReadOptions
from puzzlemill.formats.input.origin import Notes, Origin
from puzzlemill.formats.input.recognition import kind_of
from puzzlemill.formats.input.records import from_line
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.literals import natural_order, plain, written

_TYPED = "argument"
_FILE_NAME = re.compile(r".*([^./#]\.[a-z][a-z0-9]*|[a-z]{3}[^\[]*)", re.I | re.S)


def read(inputs: Sequence[str | Path], options: ReadOptions, notes: Notes) -> Iterator[File]:
    typed = [_is_typed(given, options) for given in inputs]
    guard = Guard()
    for given, is_typed in zip(inputs, typed, strict=True):
        name = written(os.fspath(given), 300)
        if given == "-":
            guard.check_readable(sys.stdin, "standard input")
        elif not is_typed:
            guard.check_readable(given, name)
            if not os.path.exists(given):
                raise InputError(f"{name}: no such file or folder")
    return _files(inputs, typed, options, notes)


def files_of(inputs: Sequence[str], options: ReadOptions) -> Iterator[str]:
    """Every file that `read` would open or a rule came from, with `-` for standard input."""
    yield from options._rule_files
    guard = Guard()
    for given in inputs:
        if given == "-":
            yield given
        elif not _is_typed(given, options):
            yield from (path for path, _ in _walk(given, guard))


def _files(
    inputs: Sequence[str | Path], typed: list[bool], options: ReadOptions, notes: Notes
) -> Iterator[File]:
    guard = Guard()
    numbered = enumerate(map(str, inputs), 1)
    for one_line, run in groupby(numbered, lambda pair: typed[pair[0] - 1] and "\n" not in pair[1]):
        if one_line:
            origin = Origin(_TYPED, options, notes)
            yield origin, iter([from_line(text.strip(), at, origin) for at, text in run])
            continue
        for at, given in run:
            if typed[at - 1]:
                text = io.BytesIO(given.encode(errors="replace"))
                yield from containers.read(text, Origin(_TYPED, options, notes))
            elif inputs[at - 1] == "-":
                stream = sys.stdin.buffer if sys.stdin else io.BytesIO()
                yield from containers.read(stream, Origin("stdin", options, notes))
            else:
                yield from _read_path(given, guard, options, notes)


def _is_typed(given: str | Path, options: ReadOptions) -> bool:
    if not isinstance(given, str):
        return False
    if os.path.exists(given):
        # These folders always exist, and are puzzles too if `--kind` says so.
        is_dots = given in ("./.", "../..", "././.", "../../..")
        return is_dots and options.kind is not None and KINDS[options.kind].is_puzzle(given)
    text = plain(given).strip()
    if "\n" in text or text.startswith("{") or any(k.is_never_a_path(text) for k in KINDS.values()):
        return True
    if re.search(r"[\[(]\s*[\[(\d\"']", text) and text.rstrip(";,").endswith(("]", ")")):
        return True
    return bool(kind_of(text)) and len(text) > 2 and not _FILE_NAME.fullmatch(text)


def _read_path(given: str, guard: Guard, options: ReadOptions, notes: Notes) -> Iterator[File]:
    for path, fault in _walk(given, guard):
        origin = Origin(path, options, notes)
        try:
            if fault:
                raise fault
            with open(path, "rb") as stream:
                yield from containers.read(stream, origin)
        except (OSError, Unreadable) as error:
            yield containers.failed(origin, error)


def _walk(
    path: str, guard: Guard, above: tuple[str, ...] = ()
) -> Iterator[tuple[str, OSError | Unreadable | None]]:
    """The files at or below a path, in order, each with what keeps it from being read."""
    if not os.path.isdir(path):
        is_odd = above and not os.path.isfile(path)
        yield path, Unreadable("it is not an ordinary file") if is_odd else None
        return
    real = os.path.realpath(path)
    if real in above:
        return
    try:
        names = [name for name in os.listdir(path) if not containers.is_skipped(name)]
    except OSError as error:
        yield path, error
        return
    names = [name for name in names if not guard.is_database(os.path.join(path, name))]
    if not names and not above:
        yield path, Unreadable("it holds no puzzle")
    for name in sorted(names, key=natural_order):
        yield from _walk(os.path.join(path, name), guard, (*above, real))
