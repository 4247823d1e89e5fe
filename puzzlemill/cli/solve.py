"""`solve`: submit, wait and results in one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import resources
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api import options as checks
from puzzlemill.cli import options, waiting
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.results import write_results
from puzzlemill.cli.terminal import Bar, counted, note, table_progress
from puzzlemill.formats.reading import ReadOptions, read_inputs
from puzzlemill.models.page import Page
from puzzlemill.models.query import Query

if TYPE_CHECKING:
    from puzzlemill.worker.records import Records


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option("--example", is_flag=True, help="Solve the bundled file, which has every kind.")
@options.reading_options
@output_options
@options.batch_options
@options.workers_option
@options.db_option
@click.option("--no-store", is_flag=True, help="Use neither the database nor the broker.")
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
    if no_store:
        return _solve_unstored(records, output, terms["time_limit"], workers)
    with options.open_mill(db) as mill:
        batch = waiting.store(mill, records, **terms)
        status = waiting.wait_for(batch, workers)
        write_results(mill, [batch._row()], Query(), output, db)
    return waiting.exit_status(status.counts, status.state)


def _solve_unstored(
    records: Iterable[Records], output: Output, time_limit: float, workers: int | None
) -> int:
    from puzzlemill.api.unstored import UnstoredBatch

    batch = UnstoredBatch(waiting.with_progress(records), time_limit)

    def solved() -> Iterator[Page]:
        with Bar("solving") as bar:
            bar.show(0, batch.total)
            for page in batch.pages(checks.cores(workers)):
                bar.show(batch.counts.total(), batch.total)
                yield page

    with table_progress():
        pages = solved()
        try:
            shown = _first_rows_of_all(pages) if output.to == "table" else pages
            output.write(shown, replace(batch.layout, more="add --to jsonl, or -o FILE"))
        finally:
            pages.close()  # type: ignore[attr-defined]
    if batch.total > 1:
        note(counted(batch.counts))
    return waiting.exit_status(batch.counts)


def _first_rows_of_all(pages: Iterable[Page]) -> list[Page]:
    """A table shows few rows, but the exit status speaks for all."""
    from puzzlemill.formats.writing.table import ROWS

    return [page for page in pages if page.position[0] <= ROWS + 1]
