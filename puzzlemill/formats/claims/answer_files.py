"""The files of a folder or zip of answers, and which belongs to which input."""

import functools
import glob
import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path, PurePosixPath
from typing import IO

from puzzlemill.formats.guard import Guard
from puzzlemill.formats.input.containers import member_name, open_member
from puzzlemill.formats.input.limits import FREE_UNPACKED_BYTES, MEGABYTE, Unreadable
from puzzlemill.formats.output.out_folder import out_names, shared_parts

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
Listing = dict[PurePosixPath, Opener]

_EXTENSIONS = (".out", ".ans", ".output", ".txt")  # the likeliest first


def files_of(path: str, inputs: Sequence[str]) -> list[str]:
    """The files that are opened to answer these inputs, with `-` for standard input."""
    if path == "-" or not os.path.isdir(path):
        return [path]
    return [os.path.join(path, name) for name in matched(inputs, in_folder(Path(path))).values()]


def expanded(paths: Iterable[str]) -> tuple[str, ...]:
    """A pattern that the shell left alone, such as "st/*/out", stands for all that it matches."""
    return tuple(
        found
        for path in paths
        for found in (not os.path.exists(path) and sorted(glob.glob(path))) or [path]
    )


def is_more_answers(path: str, first: str, inputs_remain: bool) -> bool:
    """Whether a path that follows `--answers FIRST` is more answers, as a shell pattern gives."""
    this, that = Path(path), Path(first)
    if not this.exists():
        return False
    endings = _endings(this)
    holds_answers = not endings.isdisjoint(_EXTENSIONS[:-1])  # a .txt may be an input too
    if holds_answers != (".in" in endings):
        return holds_answers
    is_alike = (
        this.name == that.name or endings <= {".zip"} or not endings.isdisjoint(_endings(that))
    )
    return inputs_remain and is_alike and len(this.parts) == len(that.parts)


def _endings(path: Path) -> set[str]:
    return {name.suffix.lower() for name in (in_folder(path) if path.is_dir() else [path])}


def students(paths: Sequence[str]) -> list[str]:
    """What tells each path from the others: `ann` for `st/ann/out` beside `st/bob/out`."""
    parts = [Path(path).parts for path in paths]
    start = shared_parts(parts)
    end = shared_parts([each[::-1] for each in parts])
    names = ["/".join(each[start : len(each) - end]) for each in parts]
    bare = [re.sub(r"\.(zip|out|ans|output|txt)$", "", name, flags=re.IGNORECASE) for name in names]
    return next((found for found in (bare, names) if len({*found} - {""}) == len(paths)), [*paths])


def in_folder(folder: Path) -> Listing:
    guard = Guard()
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {
        PurePosixPath(path.relative_to(folder).as_posix()): functools.partial(io.FileIO, path)
        for path in paths
        if path.is_file() and not guard.is_database(path)
    }


def in_zip(archive: zipfile.ZipFile) -> Listing:
    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.file_size > FREE_UNPACKED_BYTES:
            raise Unreadable(f"it is over {FREE_UNPACKED_BYTES // MEGABYTE} MB; unpack it first")
        return open_member(archive, member)

    return {
        PurePosixPath(member_name(member).replace("\\", "/")): functools.partial(opened, member)
        for member in archive.infolist()
        if not member.is_dir()
    }


def matched(inputs: Sequence[str], listing: Listing) -> dict[str, PurePosixPath]:
    """For each input, the file of the name that `--out-dir` would give it.

    Case and extension may differ, and the files may lie further down, as they do when a folder
    was zipped whole. An input that files in two folders fit equally well gets neither.
    """
    names = dict(zip(inputs, out_names(inputs), strict=True))
    # 1.in.out answers 1.in too.
    input_of = {_key(n.parent / PurePosixPath(file).name): file for file, n in names.items()}
    input_of |= {_key(name.with_suffix("")): file for file, name in names.items()}
    fits: defaultdict[str, list[tuple[int, int, PurePosixPath]]] = defaultdict(list)
    for path in listing:
        if path.suffix.lower() not in _EXTENSIONS or any(map(_is_hidden, path.parts)):
            continue
        parts = _key(path.with_suffix(""))
        depth = next((at for at in range(len(parts)) if parts[at:] in input_of), None)
        if depth is not None:
            fits[input_of[parts[depth:]]].append(
                (depth, _EXTENSIONS.index(path.suffix.lower()), path)
            )
    ranked = {file: sorted(paths) for file, paths in fits.items()}
    return {
        file: best[2]
        for file, (best, *others) in ranked.items()
        if not (others and others[0][0] == best[0] and others[0][2].parent != best[2].parent)
    }


def _key(path: PurePosixPath) -> tuple[str, ...]:
    return tuple(part.casefold() for part in path.parts)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
