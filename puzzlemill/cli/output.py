"""The options that say where results go, and in what form."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlemill.api.filters import Page
from puzzlemill.cli.destinations import check_harmless, check_writable, write_to, writing
from puzzlemill.cli.options import bundled
from puzzlemill.cli.terminal import note, plural
from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.input import ReadOptions
from puzzlemill.formats.output import FORMATS, Layout, WriteOptions, render
from puzzlemill.solvers.kinds import STORED_NOTATION, all_notations, all_wordings

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records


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
    file = None if output_file in (None, "-") else Path(output_file or "")
    folder = None if out_dir is None else Path(out_dir)
    output = Output(WriteOptions(_format(to, file, folder, wording), wording, moves), file, folder)
    check_harmless(file, output.guard)
    check_writable(file, folder)
    return output


def _format(to: str | None, file: Path | None, folder: Path | None, wording: str | None) -> str:
    if folder is not None:
        if file is not None:
            raise InputError("give -o or --out-dir, not both")
        if to not in (None, "judge"):
            raise InputError(f"--out-dir writes a judge's lines; for {to}, use -o FILE")
        return "judge"
    if to is None and file is not None:
        extension = file.suffix.lower()
        to = next((name for name in FORMATS if extension in FORMATS[name].extensions), None)
        if to is None and wording is None:
            known = ", ".join(f.extensions[0] for f in FORMATS.values() if f.extensions)
            raise InputError(f"the name {file} gives no format: end it in {known}, or add --to")
    if to == "parquet" and file is None and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal: add -o FILE")
    return to or ("judge" if wording else "table")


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
