"""The options that say where results go, and in what form."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlemill.api.filters import Page
from puzzlemill.cli.destinations import (
    check_harmless,
    check_writable,
    file_named,
    format_for,
    write_to,
    writing,
)
from puzzlemill.cli.options import bundled
from puzzlemill.cli.terminal import note, plural
from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.input import ReadOptions
from puzzlemill.formats.output import FORMATS, Layout, WriteOptions, render
from puzzlemill.solvers.kinds import STORED_NOTATION, all_notations, all_wordings

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records


EXTENSIONS = {name: format.extensions for name, format in FORMATS.items()}


@dataclass(frozen=True)
class Output:
    options: WriteOptions
    file: Path | None = None
    folder: Path | None = None
    guard: Guard = field(default_factory=Guard)

    @property
    def to(self) -> str:
        return self.options.to

    @property
    def is_for_people(self) -> bool:
        return self.to == "table" and self.file is None

    def spare_inputs(self, inputs: Sequence[str], reading: ReadOptions) -> None:
        """Refuse to write over an input. In a folder, a `.out` file takes another name instead."""
        from puzzlemill.formats.input import paths

        self._spare(paths.files_of(inputs, reading), "the input", self.guard)

    def spare_answers(self, answers: Sequence[str], sources: Sequence[str]) -> None:
        """Refuse to write over the answers to these sources, in a folder too."""
        from puzzlemill.formats.claims.answer_files import files_of
        from puzzlemill.formats.output.out_folder import out_names

        files = [file for path in answers for file in files_of(path, sources)]
        self._spare(files, "the answers in", self.guard)
        if self.folder is not None and files:
            only_answers = Guard()
            self._spare(files, "the answers in", only_answers)
            for name in out_names(sources):
                check_harmless(self.folder / name, only_answers, "--out-dir")

    def fitting(self, blocks: Iterable[Records]) -> Iterator[Records]:
        """The same records, refused as soon as they have more fields than the format takes."""
        names: set[str] = set()
        for block in blocks:
            names.update(block.fields)
            self.options.check_fields(len(names))
            yield block

    def write(self, pages: Iterable[Page], layout: Layout) -> None:
        if self.folder is not None:
            from puzzlemill.formats.output.out_folder import write_folder

            with writing(self.folder):
                count = write_folder(pages, self.options, self.folder, self.guard, note)
            note(f"wrote {plural(count, '.out file')} in {self.folder}")
        else:
            write_to(self.file, render(pages, self.options, layout, note))

    def _spare(self, files: Iterable[str], role: str, guard: Guard) -> None:
        for file in files:
            if file == "-":
                guard.add_input(sys.stdin, "the file on standard input")
            else:
                guard.add_input(file, f"{role} {file}")
        if self.folder is None:
            check_harmless(self.file, guard)


def _output(
    to: str | None, output_file: str | None, out_dir: str | None, wording: str | None, moves: str
) -> Output:
    file, folder = file_named(output_file), None if out_dir is None else Path(out_dir)
    if folder and file:
        raise InputError("give -o or --out-dir, not both")
    if folder and to not in (None, "judge"):
        raise InputError(f"--out-dir writes a judge's lines; for {to}, use -o FILE")
    to = format_for(to, file, EXTENSIONS, for_judge=bool(folder or wording)) or "table"
    output = Output(WriteOptions(to, wording, moves), file, folder)
    check_harmless(file, output.guard)
    check_writable(file, folder)
    return output


output_options = bundled(
    "output",
    _output,
    click.option(
        "--to", type=click.Choice(list(FORMATS)), help="The output format.  [default: table]"
    ),
    click.option(
        "-o",
        "--output",
        "output_file",
        metavar="FILE",
        help="Write to this file, in the format of its extension.",
    ),
    click.option(
        "--out-dir",
        metavar="FOLDER",
        help="Write a judge's lines to this folder: one .out file for each input file.",
    ),
    click.option(
        "--wording", type=click.Choice(list(all_wordings())), help="Use this judge's lines."
    ),
    click.option(
        "--moves",
        type=click.Choice(all_notations()),
        default=STORED_NOTATION,
        show_default=True,
        help="A board's moves: the blank's directions, the tiles', their numbers, or with counts.",
    ),
)
