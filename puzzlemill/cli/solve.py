"""`solve`, and its first two steps as commands of their own: `submit` and `wait`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from importlib import resources
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api import options as checks
from puzzlemill.api.filters import EVERYTHING
from puzzlemill.api.status import BatchStatus, Score, all_decided
from puzzlemill.cli import options
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.results import write_results
from puzzlemill.cli.scores import announce
from puzzlemill.cli.terminal import REPORTER, counted, exit_status, note, plural
from puzzlemill.formats.input import ReadOptions, read_inputs
from puzzlemill.formats.output.table import ROWS

if TYPE_CHECKING:
    from puzzlemill.api.backend import Backend
    from puzzlemill.api.batch import Batch
    from puzzlemill.worker.records import Records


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
            write_results(mill.backend, [batch.id], EVERYTHING, output)
        return exit_status(all_decided(status.counts, status.state))

    from puzzlemill.api.unstored import UnstoredBatch

    unstored = UnstoredBatch(records, terms["time_limit"], REPORTER, terms["fields"])
    with closing(unstored.pages(checks.cores(workers))) as pages:
        # A table shows few rows, but all are solved first, since the exit status speaks for all.
        shown = [p for p in pages if p.position[0] <= ROWS + 1] if output.to == "table" else pages
        output.write(shown, unstored.layout)
    if unstored.total > 1:
        note(counted(unstored.counts))
    return exit_status(all_decided(unstored.counts))


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options.reading_options
@options.batch_options
@options.no_wait_option
@options.workers_option
@options.db_option
def submit(
    inputs: tuple[str, ...],
    reading: ReadOptions,
    no_wait: bool,
    workers: int | None,
    db: str | None,
    **terms: Any,
) -> None:
    """Store and queue a batch, and print its id.

    Without a broker this then works the batch to its end.
    """
    records = read_inputs(inputs, reading, note)
    with options.open_mill(db) as mill:
        batch = store(mill.backend, records, **terms)
        click.echo(batch.id)
        if not (no_wait or mill.backend.has_broker):
            wait_for(batch, workers)


@click.command()
@click.argument("batch", required=False)
@click.option(
    "--timeout",
    type=float,
    callback=options.checked_by(lambda value: checks.seconds(value, "--timeout")),
    metavar="S",
    help="Give up after this many seconds.",
)
@options.workers_option
@options.db_option
def wait(batch: str | None, timeout: float | None, workers: int | None, db: str | None) -> int:
    """Wait until a batch is finished.

    Without a broker this does the work. BATCH is an id or a name; by default the latest.
    """
    with options.open_mill(db) as mill:
        stored = mill.batch(batch)
        status = wait_for(stored, workers, timeout)
        if mill.backend.layout(stored.id).checked:
            return announce([Score.of(stored.stats(), status)], on_stdout=False)
    return exit_status(all_decided(status.counts, status.state))


def store(backend: Backend, records: Iterable[Records], **terms: Any) -> Batch:
    from puzzlemill.api.submit import submit

    return note_stored(submit(backend, records, **terms))


def note_stored(batch: Batch) -> Batch:
    database, broker = batch.backend.database, batch.backend.broker
    place = f"{database.name}; " + (f"broker {broker.name}" if broker else "no broker")
    note(f"batch {batch.id}: {plural(batch.status().total, 'puzzle')} in {place}")
    return batch


def wait_for(batch: Batch, workers: int | None, timeout: float | None = None) -> BatchStatus:
    try:
        status = batch.wait(timeout, workers=workers)
    except KeyboardInterrupt:
        note(f"interrupted; nothing is lost, and `puzzlemill wait {batch.id}` goes on from here")
        raise
    summary = counted(status.counts) or "no results"
    if unproven := batch.stats().unproven:
        summary += f" ({unproven:,} not proven optimal)"
    note(f"batch {batch.id} {status.state}: {summary}")
    return status
