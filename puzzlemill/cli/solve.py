"""`solve`: submit, wait and results in one."""

from contextlib import closing
from dataclasses import replace
from importlib import resources
from typing import Any

import click

from puzzlemill.api import options as checks
from puzzlemill.api.filters import EVERYTHING
from puzzlemill.api.status import all_decided
from puzzlemill.cli import options
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.results import write_results
from puzzlemill.cli.submit import store, wait_for
from puzzlemill.cli.terminal import REPORTER, counted, exit_status, note
from puzzlemill.formats.reading import ReadOptions, read_inputs
from puzzlemill.formats.writing.table import ROWS


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option("--example", is_flag=True, help="Solve the bundled file, which has every kind.")
@options.reading_options
@output_options
@options.batch_options
@options.workers_option
@options.db_option
@options.no_store_option
def solve(
    inputs: tuple[str, ...],
    example: bool,
    reading: ReadOptions,
    output: Output,
    workers: int | None,
    db: str | None,
    no_store: bool,
    **terms: Any,
) -> int:
    """Solve puzzles, store the results and print them.

    INPUT is a file, a folder, - for standard input, or a puzzle typed in place.
    """
    if example:
        inputs = (str(resources.files("puzzlemill") / "example.jsonl"), *inputs)
    if not inputs:
        raise click.UsageError("give an INPUT: a file, a folder, - or a puzzle; or try --example")
    output.spare_inputs(inputs, reading)
    records = output.fitting(read_inputs(inputs, reading, note))
    if not no_store:
        with options.open_mill(db) as mill:
            batch = store(mill.backend, records, **terms)
            status = wait_for(batch, workers)
            write_results(mill.backend, [batch.id], EVERYTHING, output, db)
        return exit_status(all_decided(status.counts, status.state))

    from puzzlemill.api.unstored import UnstoredBatch

    unstored = UnstoredBatch(records, terms["time_limit"], REPORTER, terms["fields"])
    layout = replace(unstored.layout, more="add --to jsonl, or -o FILE")
    with closing(unstored.pages(checks.cores(workers))) as pages:
        if output.to == "table":  # it shows few rows, but the exit status speaks for all
            output.write([page for page in pages if page.position[0] <= ROWS + 1], layout)
        else:
            output.write(pages, layout)
    if unstored.total > 1:
        note(counted(unstored.counts))
    return exit_status(all_decided(unstored.counts))
