"""The command that makes puzzles."""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.cli.destinations import check_harmless, check_writable, opened, writing
from puzzlemill.cli.terminal import Bar, note, plural, table_progress
from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.writing import WriteOptions, generated
from puzzlemill.solvers.generator.request import MAX_COUNT, Refused, Request
from puzzlemill.solvers.kinds import KINDS

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.blocks import Generated

_FRACTION = click.FloatRange(0, 1)


@click.command()
@click.argument("kind", metavar="KIND")
@click.option("--size", metavar="RxC", help="Rows and columns.  [default: 3x3; 8x8 for a grid]")
@click.option("--count", type=click.IntRange(1, MAX_COUNT), default=1, help="How many puzzles.")
@click.option("--seed", type=click.IntRange(0), help="The same seed makes the same puzzles.")
@click.option("--unsolvable", type=_FRACTION, default=0, metavar="FRACTION", help="Of the count.")
@click.option("--goal", help="Boards: blank-last, blank-first, snail, or a board.")
@click.option("--depth", metavar="D|A-B", help="Boards: the proven fewest moves.")
@click.option("--density", type=_FRACTION, help="Grids: a cell's chance of a mirror or a wall.")
@click.option("--time", metavar="T|A-B", help="Mazes: the steps of the walk.")
@click.option("--no-revisit", is_flag=True, help="Mazes: no cell may be entered twice.")
@click.option("--to", type=click.Choice(list(generated.EXTENSIONS)), help="[default: jsonl]")
@click.option("-o", "--output", metavar="FILE", help="Write to this file, by its extension.")
@click.option("--out-dir", metavar="FOLDER", help="Write 1.in, 2.in, ... in the judges' text.")
def generate(to: str | None, output: str | None, out_dir: str | None, **options: Any) -> None:
    """Make puzzles of a KIND: sliding, mirrors or maze.

    No puzzle is repeated, and all are solvable unless --unsolvable says otherwise.
    """
    from puzzlemill.cli.generate_request import request_of

    file = None if output in (None, "-") else Path(output or "")
    folder = None if out_dir is None else Path(out_dir)
    try:
        request, to = request_of(**options), _format(to, file, folder)
    except InputError as error:
        raise click.UsageError(str(error)) from None
    guard = Guard()
    check_harmless(file, guard)
    for old in folder.glob("*.in") if folder else ():
        check_harmless(old, guard, "--out-dir")
    check_writable(file, folder)
    try:
        if folder is None:
            _write_stream(request, to, file)
        else:
            _write_folder(request, folder)
    except Refused as refusal:
        raise InputError(str(refusal)) from None
    if options["seed"] is None:
        note(f"--seed {request.seed} makes these puzzles again")
    if to == "judge" and (rule := _unwritten_rule(request)):
        note(f"the judges' text holds no such rule: solve it with {rule}")


def _format(to: str | None, file: Path | None, folder: Path | None) -> str:
    if folder is not None:
        if file is not None or to not in (None, "judge"):
            raise InputError("--out-dir writes the judges' text, and takes neither -o nor --to")
        return "judge"
    if to is None and file is not None:
        known = {end: name for name, ends in generated.EXTENSIONS.items() for end in ends}
        if (to := known.get(file.suffix.lower())) is None:
            ends = ", ".join(known)
            raise InputError(f"the name {file} gives no format: end it in {ends}, or add --to")
    if to == "parquet" and file is None and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal: add -o FILE")
    return WriteOptions(to or "jsonl").to


def _write_stream(request: Request, to: str, file: Path | None) -> None:
    """A refusal can come late, and a part must never pass for the whole. So the output waits."""
    with writing(file or "standard output"), tempfile.TemporaryFile() as draft:
        generated.write(request, _blocks(request), to, draft)
        draft.seek(0)
        with opened(file) as stream:
            shutil.copyfileobj(draft, stream)
            stream.flush()


def _write_folder(request: Request, folder: Path) -> None:
    with writing(folder), tempfile.TemporaryFile() as draft:
        sizes = [draft.write(text) for text in generated.judge_files(request, _blocks(request))]
        draft.seek(0)
        folder.mkdir(parents=True, exist_ok=True)
        for number, size in enumerate(sizes, 1):
            with opened(folder / f"{number}.in") as stream:
                stream.write(draft.read(size))
        older = sum(1 for _ in folder.glob("*.in")) - len(sizes)
    beside = f", beside {older:,} from before" if older else ""
    note(f"wrote {plural(len(sizes), '.in file')} in {folder}{beside}")


def _blocks(request: Request) -> Iterator[Generated]:
    from puzzlemill.solvers.generator import blocks

    done = 0
    with table_progress(), Bar("generating") as bar:
        bar.show(done, request.total)
        for block in blocks.generate(request):
            bar.show(done := done + len(block.puzzles), request.total)
            yield block


def _unwritten_rule(request: Request) -> str:
    stated = {rule: rule.stated_in(request.rules) for rule in KINDS[request.kind].rules}
    return " ".join(rule.option(value) for rule, value in stated.items() if value != rule.default)
