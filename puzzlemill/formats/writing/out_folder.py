"""A folder with one `.out` file for each input file."""

import tempfile
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path, PurePosixPath

from puzzlemill.formats.guard import Guard
from puzzlemill.formats.writing.judge import lines_of, text_of, warning_of_unproven, wording_of
from puzzlemill.formats.writing.moves import in_notation
from puzzlemill.formats.writing.options import Note, WriteOptions
from puzzlemill.formats.writing.out_names import out_names
from puzzlemill.models.page import Page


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
    wording = wording_of(options)
    drafts: dict[str, Path] = {}
    for page in pages:
        lines, start = lines_of(in_notation(page, options.moves), wording), 0
        for file, run in groupby([source.rpartition(":")[0] or source for source in page.source]):
            end = start + len(list(run))
            text = text_of(lines[start:end], wording, continues=file in drafts)
            with drafts.setdefault(file, folder / str(len(drafts))).open("ab") as draft:
                draft.write(text)
            start = end
    return drafts
