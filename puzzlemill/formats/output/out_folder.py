"""A folder with one `.out` file for each input file."""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, takewhile
from pathlib import Path, PurePosixPath

from puzzlemill.formats.guard import Guard
from puzzlemill.formats.output import Note, WriteOptions, in_notation
from puzzlemill.formats.output.judge import lines_of, text_of, warning_of_unproven
from puzzlemill.models.results.page import Page

_SEPARATOR = re.compile(r"[/\\]")
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME_BYTES = 200
_DEEPEST = 8


def write_folder(
    pages: Iterable[Page], options: WriteOptions, folder: Path, guard: Guard, note: Note
) -> int:
    """Return the number of files. They get their names at the end, when all inputs are known."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".puzzlemill-", dir=folder) as drafts_folder:
        drafts = _write_drafts(warning_of_unproven(pages, note), options, Path(drafts_folder))
        for source in drafts:  # those of a stored batch, which this command has not read
            guard.add_input(source, f"the input {source}")

        def is_barred(name: PurePosixPath) -> bool:
            return (folder / name).is_dir() or guard.protects(folder / name) is not None

        for draft, name in zip(drafts.values(), out_names(list(drafts), is_barred), strict=True):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(folder / name)
    return len(drafts)


def _write_drafts(pages: Iterable[Page], options: WriteOptions, folder: Path) -> dict[str, Path]:
    drafts: dict[str, Path] = {}
    for page in pages:
        lines, start = lines_of(in_notation(page, options.moves), options), 0
        for file, run in groupby([source.rpartition(":")[0] or source for source in page.source]):
            end = start + len(list(run))
            text = text_of(lines[start:end], options, continues=file in drafts)
            with drafts.setdefault(file, folder / str(len(drafts))).open("ab") as draft:
                draft.write(text)
            start = end
    return drafts


def out_names(
    files: Sequence[str], is_barred: Callable[[PurePosixPath], bool] = lambda name: False
) -> list[PurePosixPath]:
    """A relative path for each file: no two alike, and none that leads out of its folder.

    The folders below those that all the files share are kept. The names may be a zip's, and so
    may be anything.
    """
    paths = [_safe_parts(file) for file in files]
    shared = shared_parts([parts[:-1] for parts in paths])
    inputs = [PurePosixPath(*parts[shared:][-_DEEPEST:]) for parts in paths]
    wanted = [path.with_name(_stem(path.name) + ".out") for path in inputs]
    demand = Counter(map(_key, wanted))
    taken = {_key(folder) for path in inputs for folder in path.parents}
    names = []
    for path, name in zip(inputs, wanted, strict=True):
        attempt = 1
        if demand[_key(name)] > 1:
            name = path.with_name(f"{path.name}.out")
        while _key(name) in taken or is_barred(name):
            attempt += 1
            name = path.with_name(f"{path.name}.{attempt}.out")
        taken.add(_key(name))
        names.append(name)
    return names


def shared_parts(paths: Sequence[Sequence[str]]) -> int:
    """How many parts they all begin with."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def _key(path: PurePosixPath) -> str:
    return str(path).casefold()  # many file systems ignore case


def _stem(name: str) -> str:
    return PurePosixPath(re.sub(r"(?<=.)\.gz$", "", name, flags=re.IGNORECASE)).stem or "_"


def _safe_parts(file: str) -> list[str]:
    if file == "-":
        return ["stdin"]
    parts = [_safe(part) for part in _SEPARATOR.split(file) if part.strip(". ")]
    return parts or ["input"]


def _safe(name: str) -> str:
    name = _UNSAFE.sub("_", name.strip("<>")).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    name = name.rstrip(". ") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name
