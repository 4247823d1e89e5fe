"""`status`: batches and workers."""

from collections.abc import Sequence

import click

from puzzlemill.api.options import LARGEST
from puzzlemill.api.progress import duration
from puzzlemill.api.status import RECENT_BATCHES, BatchStatus, WorkerStatus
from puzzlemill.cli import options
from puzzlemill.cli.terminal import counted, print_columns, print_json

LONGEST_SOLUTION = 200


@click.command()
@click.argument("batch", required=False)
@click.option(
    "--limit",
    type=click.IntRange(0, LARGEST),
    default=RECENT_BATCHES,
    metavar="N",
    help=f"List the latest N batches.  [default: {RECENT_BATCHES}]",
)
@options.report_option
@options.db_option
def status(batch: str | None, limit: int, to: str, db: str | None) -> None:
    """Show one batch, or the recent ones, and the workers alive."""
    with options.open_mill(db) as mill:
        batches = mill.batches(limit) if batch is None else [mill.batch(batch).status()]
        workers = mill.workers()
        with_broker = mill.backend.has_broker
    alive = [worker.to_dict() for worker in workers]
    if to != "table":
        recent = {"batches": [one.to_dict() for one in batches]}
        print_json({**(recent if batch is None else batches[0].to_dict()), "workers": alive}, to)
        return
    if limit or batch:
        print_batches(batches)
    if any(one.searches for one in batches):
        click.echo()
        _print_searches(batches)
    if workers:
        click.echo()
        _print_workers(workers)
    elif with_broker:
        click.echo("\nNo worker is alive. Start one with `puzzlemill worker`.")
    elif waiting := [one.batch for one in batches if one.state in ("queued", "running")]:
        click.echo(f"\nNo worker is alive. `puzzlemill wait {waiting[0]}` does the work here.")


def print_batches(batches: Sequence[BatchStatus]) -> None:
    if not batches:
        click.echo("No batch yet.")
        return
    head = ("batch", "name", "student", "state", "done", "priority", "rate", "left", "submitted")
    rows = [
        (
            one.batch,
            one.name,
            one.student,
            one.state,
            f"{one.done:,} of {one.total:,}",
            one.priority or None,
            _rate(one.rate),
            None if one.seconds_left is None else duration(one.seconds_left),
            one.created_at,
            one.message or counted(one.counts),
        )
        for one in batches
    ]
    print_columns([(*head, "results"), *rows])


def _print_searches(batches: Sequence[BatchStatus]) -> None:
    head = ("batch", "position", "best so far", "at least", "nodes", "searched", "left", "solution")
    rows = [
        (
            one.batch,
            search.position,
            search.answer,
            search.lower_bound,
            f"{search.nodes:,}",
            duration(search.seconds),
            "unknown" if search.seconds_left is None else duration(search.seconds_left),
            search.solution if len(search.solution or "") <= LONGEST_SOLUTION else "see --to json",
        )
        for one in batches
        for search in one.searches
    ]
    print_columns([head, *rows])


def _print_workers(workers: Sequence[WorkerStatus]) -> None:
    rows = [
        (w.name, w.host, w.version, f"{w.busy} of {w.slots}", " ".join(w.tables) or "none")
        for w in workers
    ]
    print_columns([("worker", "host", "version", "busy", "tables"), *rows])


def _rate(rate: float | None) -> str | None:
    if rate is None:
        return None
    return f"{rate:,.0f}/s" if rate >= 100 else f"{rate:.3g}/s"
