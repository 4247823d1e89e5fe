"""`submit` and `wait`."""

from typing import Any

import click

from puzzlemill.api import options as checks
from puzzlemill.cli import options, waiting
from puzzlemill.cli.scores import announce, score_of
from puzzlemill.cli.terminal import note
from puzzlemill.formats.reading import ReadOptions, read_inputs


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
        batch = waiting.store(mill, records, **terms)
        click.echo(batch.id)
        if not (no_wait or mill._broker):
            waiting.wait_for(batch, workers)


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
        status = waiting.wait_for(stored, workers, timeout)
        if stored._layout().checked:
            return announce([score_of(stored, status.state)], on_stdout=False)
    return waiting.exit_status(status.counts, status.state)
