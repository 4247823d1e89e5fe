"""`check`: grading answers, and checking a set of puzzles."""

from __future__ import annotations

import functools
from dataclasses import replace
from typing import Any

import click

from puzzlemill.cli import options
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.terminal import note
from puzzlemill.formats.claims.options import REQUIREMENTS, CheckOptions
from puzzlemill.formats.reading import ReadOptions, read_inputs


def _wording_may_be_the_answers(command: options.Command) -> options.Command:
    """With --answers, a wording asks for no judge's output. Every wording is read anyway."""

    @functools.wraps(command)
    def with_wording(**given: Any) -> Any:
        if given["answers"] and given["to"] != "judge" and given["out_dir"] is None:
            given["wording"] = None
        return command(**given)

    return with_wording


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option("--batch", metavar="BATCH", help="Take the records of this stored batch.")
@click.option("--answer-column", metavar="NAME", help="Grade this field; -1 means unsolvable.")
@click.option("--solution-column", metavar="NAME", help="Replay the moves in this field.")
@click.option(
    "--answers",
    multiple=True,
    metavar="PATH",
    help="Grade a judge-style output: a file, folder, zip or -. Repeat it for a score each.",
)
@click.option(
    "--require",
    multiple=True,
    metavar="LIST",
    help=f"What every puzzle must be: {','.join(REQUIREMENTS)}.",
)
@options.reading_options
@_wording_may_be_the_answers
@output_options
@options.batch_options
@click.option("--no-wait", is_flag=True, help="Queue the batch and print its id.")
@options.workers_option
@options.db_option
@click.option("--no-store", is_flag=True, help="Use neither the database nor the broker.")
def check(
    inputs: tuple[str, ...],
    batch: str | None,
    answer_column: str | None,
    solution_column: str | None,
    answers: tuple[str, ...],
    require: tuple[str, ...],
    reading: ReadOptions,
    output: Output,
    no_wait: bool,
    workers: int | None,
    db: str | None,
    no_store: bool,
    **terms: Any,
) -> int:
    """Grade given answers, and find duplicates.

    Every record gets a verdict: right, longer, illegal, incomplete, wrong or unknown. The exit
    status is 3 unless all are right.
    """
    with options.wrong_usage():
        needs = {word.strip().lower() for words in require for word in words.split(",")}
        wanted = CheckOptions(
            answer_column, solution_column, answers, output.options.moves, frozenset(needs)
        )
    _check_usage(inputs, batch, wanted, reading, output)
    output.spare_inputs(inputs, reading)
    output.spare_answers(answers, sources=())  # those in a folder follow, once the input is read
    if no_store and (no_wait or batch is not None):
        raise click.UsageError("--no-store goes with neither --batch nor --no-wait")
    if no_wait and (output.to != "table" or output.file):
        raise click.UsageError("--no-wait prints only the batch's id; `results` writes its rows")

    from puzzlemill.cli import grading, waiting

    graded = tuple(name for name in wanted.columns if name in ("answer", "solution"))
    records = read_inputs(inputs, replace(reading, _graded=graded), note) if inputs else None
    if records is not None and no_store:
        with grading.attempts(records, wanted, output) as made:
            return grading.unstored(made, output, terms["time_limit"], workers)
    with options.open_mill(db) as mill:
        if records is None:
            stored = mill.batch(batch)
            if stored.status().state == "loading":  # until then, nothing tells if it is a check
                waiting.wait_for(stored, workers)
            output.options.check_fields(len(stored._layout().fields))
            if wanted.is_empty and stored._layout().checked:
                return grading.report([grading.Queued(stored)], output, workers, db)
            records = grading.records_of(stored, workers)
        with grading.attempts(records, wanted, output) as made:
            queued = grading.queue(mill, made, **terms)
        if not no_wait:
            return grading.report(queued, output, workers, db)
    for each in queued:
        click.echo(each.batch.id)
    return 0


def _check_usage(
    inputs: tuple[str, ...],
    batch: str | None,
    wanted: CheckOptions,
    reading: ReadOptions,
    output: Output,
) -> None:
    if bool(inputs) == (batch is not None):
        raise click.UsageError("give either an INPUT or --batch BATCH")
    if batch is not None and reading != ReadOptions():
        raise click.UsageError(
            "a stored batch keeps its rules: the options for reading need an INPUT"
        )
    if (*inputs, *wanted.answers).count("-") > 1:
        raise click.UsageError("standard input can be read only once")
    if len(wanted.answers) > 1 and output.to == "judge":
        raise click.UsageError("a judge's lines hold no verdicts; `solve` writes the true answers")
