"""`cancel`, `pause`, `resume`, `retry` and `delete`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from puzzlemill.api import options as checks
from puzzlemill.cli import options
from puzzlemill.cli.solve import wait_for
from puzzlemill.cli.status import print_batches
from puzzlemill.cli.terminal import note, plural, progress_of

if TYPE_CHECKING:
    from puzzlemill.api.batch import Batch
    from puzzlemill.api.mill import Mill

_on_a_batch = options.stacked(click.argument("name", metavar="BATCH"), options.db_option)


def _state_command(method: str, meaning: str) -> click.Command:
    """A command that calls the `Batch` method of its own name, and says what came of it."""

    @click.command(method, help=meaning)
    @_on_a_batch
    def command(name: str, db: str | None) -> None:
        with options.open_mill(db) as mill:
            batch = mill.batch(name)
            getattr(batch, method)()
            _note_state(mill, batch)

    return command


cancel = _state_command("cancel", "Stop a batch now, and keep its results so far.")
pause = _state_command("pause", "Start no more of a batch's work until `resume`.")
resume = _state_command("resume", "Let a paused or cancelled batch go on.")


@click.command()
@_on_a_batch
@click.option(
    "--time-limit",
    type=float,
    callback=options.checked_by(checks.seconds),
    metavar="S",
    help="Seconds of search for each puzzle, or inf.  [default: the batch's own]",
)
@options.no_wait_option
@options.workers_option
def retry(
    name: str, db: str | None, time_limit: float | None, no_wait: bool, workers: int | None
) -> None:
    """Run again what failed, is undecided or is not proven optimal.

    No result gets worse. Without a broker this then works the batch to its end.
    """
    with options.open_mill(db) as mill:
        batch = mill.batch(name)
        try:
            queued = batch.retry(time_limit)
        except KeyboardInterrupt:
            note("interrupted; nothing is lost")
            _note_state(mill, batch)
            raise
        note(f"batch {batch.id}: {plural(queued, 'puzzle')} queued")
        if queued and not (no_wait or mill.backend.has_broker):
            wait_for(batch, workers)


@click.command()
@click.argument("name", metavar="[BATCH]", required=False)
@click.option(
    "--older-than",
    metavar="AGE",
    help="Every batch that has ended and was submitted this long ago: 90m, 12h, 30d or 8w.",
)
@click.option("--dry-run", is_flag=True, help="List what would be deleted, and delete nothing.")
@options.db_option
def delete(name: str | None, older_than: str | None, dry_run: bool, db: str | None) -> None:
    """Remove a batch with all its results, or all the old batches."""
    if (name is None) == (older_than is None):
        raise click.UsageError("give either a BATCH or --older-than AGE")
    if older_than is not None:
        with options.wrong_usage():
            checks.age(older_than)
    with options.open_mill(db) as mill:
        if older_than is not None:
            found = mill.delete(older_than=older_than, dry_run=dry_run)
        elif dry_run:
            found = [mill.batch(name).status()]
        else:
            batch = mill.batch(name)
            batch.delete()
            note(f"batch {batch.id} is deleted")
            return
    if found:
        print_batches(found)
    count = f"{len(found):,} batch{'es' * (len(found) != 1)}"
    note(f"would delete {count}; nothing was changed" if dry_run else f"deleted {count}")


def _note_state(mill: Mill, batch: Batch) -> None:
    status = batch.status()
    idle = status.state == "queued" and not mill.backend.has_broker and not mill.workers()
    note(progress_of(status) + f"; `puzzlemill wait {batch.id}` does the work" * idle)
