"""`generate`: new puzzles, written to a file or a folder."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from puzzlemill.api.generate import blocks_of, request_of
from puzzlemill.cli.destinations import (
    check_harmless,
    check_writable,
    file_named,
    format_for,
    write_to,
    writing,
)
from puzzlemill.cli.options import rule_options, workers_option, wrong_usage
from puzzlemill.cli.output import EXTENSIONS
from puzzlemill.cli.terminal import REPORTER, note, plural
from puzzlemill.errors import InputError
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.output import WriteOptions, generated
from puzzlemill.solvers.generator.request import MAX_COUNT, SORTS, Request
from puzzlemill.solvers.kinds import KINDS, JudgeLayout

_EXTENSIONS = {n: ends for n, ends in EXTENSIONS.items() if ends} | {"judge": (".in", ".txt")}
_FRACTION = click.FloatRange(0, 1)
_COUNT = click.IntRange(1, MAX_COUNT)
_LAYOUTS = {name: layout for kind in KINDS.values() for name, layout in kind.judge_layouts.items()}
_NUMBERED = re.compile(r"([0-9]{1,18})\.(?:in|out)")


@click.command()
@click.argument("kind", metavar=f"{{{'|'.join(KINDS)}}}")
@click.option(
    "--size",
    metavar="RxC",
    help="Rows and columns, or a range: 2x2-9x9, or 3-5 for squares.  [default: 3x3; grids 8x8]",
)
@click.option("--count", type=_COUNT, metavar="N", help="How many puzzles.  [default: 1]")
@click.option("--seed", type=click.IntRange(0), help="The same seed makes the same puzzles.")
@click.option("--depth", metavar="D|A-B", help="The proven answer: the fewest moves or mirrors.")
@click.option("--density", type=_FRACTION, help="Grids: a cell's chance of a mirror or a wall.")
@click.option(
    "--unsolvable",
    type=_FRACTION,
    default=0,
    metavar="FRACTION",
    help="The share of the puzzles that are unsolvable.",
)
@click.option(
    "--reason",
    metavar="WHY",
    help="Mazes: why those are unsolvable: parity, distance, no-way-through or search. With the "
    "last three, neither parity nor the distance without walls gives them away.",
)
@click.option("--one-solution", is_flag=True, help="Boards: only those with one optimal solution.")
@click.option("--extremes", is_flag=True, help="The kind's extreme cases, not random puzzles.")
@rule_options(numbers_may_be_ranges=True)
@click.option("--sort", type=click.Choice(SORTS), help="Write in rising order, not shuffled.")
@workers_option
@click.option("--to", type=click.Choice(_EXTENSIONS), help="The output format.  [default: jsonl]")
@click.option(
    "-o", "--output", metavar="FILE", help="Write to this file, in the format of its extension."
)
@click.option(
    "--out-dir", metavar="FOLDER", help="Write a judge's input files 1.in, 2.in, ... here."
)
@click.option(
    "--layout", type=click.Choice(list(_LAYOUTS)), help="Write this judge's input format."
)
@click.option("--per-file", type=_COUNT, metavar="N", help="Puzzles in each .in.  [default: 1]")
@click.option("--append", is_flag=True, help="Number the .in files on from the folder's last.")
def generate(
    to: str | None,
    output: str | None,
    out_dir: str | None,
    layout: str | None,
    per_file: int | None,
    append: bool,
    **options: Any,
) -> None:
    """Make puzzles of one kind.

    No puzzle is repeated, and all are solvable unless --unsolvable or --extremes is given.
    """
    file, folder = file_named(output), None if out_dir is None else Path(out_dir)
    with wrong_usage():
        if folder is None and (per_file or append):
            raise InputError("--per-file and --append are for --out-dir")
        if folder and (file or to not in (None, "judge")):
            raise InputError("--out-dir writes the judges' text, and takes neither -o nor --to")
        to = format_for(to, file, _EXTENSIONS, for_judge=bool(folder or layout)) or "jsonl"
        if layout is not None and to != "judge":
            raise InputError(f"--layout is for the judges' text, not for {to}")
        WriteOptions(to)  # raises if Parquet is asked for and pyarrow is missing
        request, judges = _request_in(layout, options)
    guard = Guard()
    for path in request.rule_files:
        guard.add_input(path, f"the input {path}")
    check_harmless(file, guard)
    for old in folder.glob("*.in") if folder else ():
        check_harmless(old, guard, "--out-dir")
    check_writable(file, folder)
    blocks = blocks_of(request, REPORTER)
    if folder is None:
        # A request can prove impossible after some puzzles are made, so none is written until then.
        with writing(file or "standard output"), tempfile.TemporaryFile() as draft:
            draft.writelines(generated.pieces(request, blocks, to, judges))
            draft.seek(0)
            write_to(file, iter(lambda: draft.read(1 << 20), b""))
        _warn_of_old_answers([file] if file and file.suffix == ".in" else [])
    else:
        _write_folder(generated.judge_files(blocks, judges, per_file or 1), folder, append)
    if options["seed"] is None:
        note(f"--seed {request.seed} makes these puzzles again")
    if to == "judge" and (rule := _unwritten_rule(request)):
        note(f"the judges' text holds no such rule: solve it with {rule}")


def _request_in(name: str | None, options: dict[str, Any]) -> tuple[Request, JudgeLayout]:
    usual_size = _LAYOUTS[name].square if name else None
    options = {**options, "size": usual_size if options["size"] is None else options["size"]}
    request = request_of(**options)
    kind = KINDS[request.kind]
    if name and name not in kind.judge_layouts:
        raise InputError(
            f"--layout {name} is not for {kind.name}, whose judges' layout is the default"
        )
    layout = _LAYOUTS[name] if name else kind.judge_layout
    are_squares = request.squares if request.smallest else request.rows == request.cols
    if layout.square and not are_squares:
        raise InputError(f"--layout {name} holds only squares; a range of them is --size 3-5")
    return request, layout


def _write_folder(texts: Iterable[bytes], folder: Path, append: bool) -> None:
    """No file is written until all the puzzles are made."""
    with writing(folder), tempfile.TemporaryFile() as draft:
        sizes = [draft.write(text) for text in texts]
        draft.seek(0)
        folder.mkdir(parents=True, exist_ok=True)
        kept = list(folder.iterdir()) if append else []
        numbers = [int(match[1]) for old in kept if (match := _NUMBERED.fullmatch(old.name))]
        earlier = {hash(old.read_bytes()) for old in kept if old.suffix == ".in" and old.is_file()}
        files, repeats = [], 0
        for number, size in enumerate(sizes, max(numbers, default=0) + 1):
            files.append(folder / f"{number}.in")
            write_to(files[-1], [text := draft.read(size)])
            repeats += hash(text) in earlier
        older = sum(1 for _ in folder.glob("*.in")) - len(sizes)
    beside = f", beside {older:,} from before" if older else ""
    note(f"wrote {plural(len(sizes), '.in file')} in {folder}{beside}")
    if repeats:
        note(f"warning: {repeats:,} of them repeat an earlier file; use another --seed")
    _warn_of_old_answers(files)


def _warn_of_old_answers(written: list[Path]) -> None:
    if stale := [out for file in written if (out := file.with_suffix(".out")).exists()]:
        others = f" and {len(stale) - 1:,} more" if len(stale) > 1 else ""
        note(f"warning: {stale[0]}{others} may answer an old .in that is now replaced; solve again")


def _unwritten_rule(request: Request) -> str:
    stated = {rule: rule.stated_in(request.rules) for rule in KINDS[request.kind].rules}
    return " ".join(rule.option(value) for rule, value in stated.items() if value != rule.default)
