"""`generate`: new puzzles, written to a file or a folder."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

from puzzlemill.api.generate import blocks_of, request_of
from puzzlemill.cli.destinations import check_harmless, check_writable, opened, writing
from puzzlemill.cli.options import rule_options, wrong_usage
from puzzlemill.cli.terminal import REPORTER, note, plural
from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.writing import WriteOptions, generated
from puzzlemill.solvers.generator.request import MAX_COUNT, Request
from puzzlemill.solvers.kinds import KINDS

_FRACTION = click.FloatRange(0, 1)


@click.command()
@click.argument("kind", metavar=f"{{{'|'.join(KINDS)}}}")
@click.option("--size", metavar="RxC", help="Rows and columns.  [default: 3x3; 8x8 for a grid]")
@click.option("--count", type=click.IntRange(1, MAX_COUNT), default=1, help="How many puzzles.")
@click.option("--seed", type=click.IntRange(0), help="The same seed makes the same puzzles.")
@click.option("--unsolvable", type=_FRACTION, default=0, metavar="FRACTION", help="Of the count.")
@click.option("--depth", metavar="D|A-B", help="Boards: the proven fewest moves.")
@click.option("--density", type=_FRACTION, help="Grids: a cell's chance of a mirror or a wall.")
@rule_options(numbers_may_be_ranges=True)
@click.option("--to", type=click.Choice(list(generated.EXTENSIONS)), help="[default: jsonl]")
@click.option("-o", "--output", metavar="FILE", help="Write to this file, by its extension.")
@click.option("--out-dir", metavar="FOLDER", help="Write 1.in, 2.in, ... in the judges' text.")
def generate(to: str | None, output: str | None, out_dir: str | None, **options: Any) -> None:
    """Make puzzles of one kind.

    No puzzle is repeated, and all are solvable unless --unsolvable says otherwise.
    """
    file = None if output in (None, "-") else Path(output or "")
    folder = None if out_dir is None else Path(out_dir)
    with wrong_usage():
        request, to = request_of(**options), _format(to, file, folder)
    guard = Guard()
    check_harmless(file, guard)
    for old in folder.glob("*.in") if folder else ():
        check_harmless(old, guard, "--out-dir")
    check_writable(file, folder)
    if folder is None:
        _write_stream(request, to, file)
    else:
        _write_folder(request, folder)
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
        generated.write(request, blocks_of(request, REPORTER), to, draft)
        draft.seek(0)
        with opened(file) as stream:
            shutil.copyfileobj(draft, stream)
            stream.flush()


def _write_folder(request: Request, folder: Path) -> None:
    with writing(folder), tempfile.TemporaryFile() as draft:
        texts = generated.judge_files(request, blocks_of(request, REPORTER))
        sizes = [draft.write(text) for text in texts]
        draft.seek(0)
        folder.mkdir(parents=True, exist_ok=True)
        for number, size in enumerate(sizes, 1):
            with opened(folder / f"{number}.in") as stream:
                stream.write(draft.read(size))
        older = sum(1 for _ in folder.glob("*.in")) - len(sizes)
    beside = f", beside {older:,} from before" if older else ""
    note(f"wrote {plural(len(sizes), '.in file')} in {folder}{beside}")


def _unwritten_rule(request: Request) -> str:
    stated = {rule: rule.stated_in(request.rules) for rule in KINDS[request.kind].rules}
    return " ".join(rule.option(value) for rule, value in stated.items() if value != rule.default)
