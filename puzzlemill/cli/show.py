"""`show`: one puzzle drawn, with its solution."""

import click

from puzzlemill.api.options import ASKED_FIELDS
from puzzlemill.api.result import Result
from puzzlemill.cli import options
from puzzlemill.cli.destinations import check_harmless, file_named, write_to
from puzzlemill.formats.guard import Guard
from puzzlemill.formats.output.table import printable
from puzzlemill.solvers.kinds import all_rules

WIDEST = 300


@click.command()
@click.argument("batch")
@click.argument("position", type=click.IntRange(1, 2**63 - 1))
@click.option("-o", "--output", metavar="FILE.svg", help="Write a picture; - is standard output.")
@click.option("--animate", is_flag=True, help="The picture plays the solution.")
@options.db_option
def show(batch: str, position: int, output: str | None, animate: bool, db: str | None) -> None:
    """Draw one puzzle, and its solution step by step.

    BATCH is an id or a name. POSITION counts from 1.
    """
    from puzzlemill.api import pictures

    file = file_named(output)
    if (animate and output is None) or (file and file.suffix.lower() != ".svg"):
        raise click.UsageError("a picture is written with -o FILE.svg")
    check_harmless(file, Guard())
    with options.open_mill(db) as mill:
        result = mill.batch(batch).result(position)
    if output is not None:
        picture = pictures.as_svg(result, animate)
        write_to(file, [picture.encode()])
        return
    for name, value in _facts(result, pictures.why_unsolvable(result)).items():
        if value not in (None, "", {}):
            text = str(value)
            click.echo(f"{name:<9} {printable(text[:WIDEST])}{'...' * (len(text) > WIDEST)}")
    if lines := pictures.as_text(result):
        click.echo("\n".join(["", *lines]))


def _facts(result: Result, why: tuple[str, str] | None) -> dict[str, object]:
    proof = {True: ", proven optimal", False: f", not proven: at least {result.lower_bound}"}
    return {
        "result": f"batch {result.batch}, position {result.position}",
        "id": result.id,
        "source": result.source,
        "kind": result.kind,
        "puzzle": result.puzzle if result.status == "invalid" else None,
        **{name: _in_words(getattr(result, name, None)) for name in all_rules()},
        "status": result.status,
        "answer": None
        if result.answer is None
        else f"{result.answer}{'' if result.optimal is None else proof[result.optimal]}",
        "solution": result.solution,
        "verdict": getattr(result, "verdict", None),
        **{name: getattr(result, name, None) for name in ASKED_FIELDS},
        "reason": why and ": ".join(why),
        "message": result.message,
    }


def _in_words(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
