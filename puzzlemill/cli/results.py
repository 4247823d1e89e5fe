"""`results`: stored results, filtered and written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api.filters import EVERYTHING, STATUSES, VERDICTS, Query, query_of
from puzzlemill.cli import options
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.terminal import note, progress_of
from puzzlemill.errors import PuzzlemillError
from puzzlemill.formats.output.table import ROWS
from puzzlemill.solvers.kinds import KINDS

if TYPE_CHECKING:
    from puzzlemill.api.backend import Backend


@click.command()
@click.argument("batch", required=False)
@click.option("--all", "everywhere", is_flag=True, help="Look in every batch.")
@click.option("--status", multiple=True, help=f"One or more of {', '.join(STATUSES)}.")
@click.option("--kind", type=click.Choice(KINDS), help="Only this kind.")
@click.option("--id", help="Only records with this id of yours.")
@click.option("--min-answer", type=int, metavar="N", help="Only answers of N or more.")
@click.option("--max-answer", type=int, metavar="N", help="Only answers of N or less.")
@click.option("--unproven", is_flag=True, help="Only what is undecided or not proven optimal.")
@click.option("--puzzle", metavar="TEXT", help="Only this puzzle.")
@click.option("--verdict", multiple=True, help=f"After `check`: any of {', '.join(VERDICTS)}.")
@click.option("--sort", metavar="FIELD", help="Order by this field.  [default: position]")
@click.option("--descending", is_flag=True, help="Largest first.")
@click.option("--limit", type=int, metavar="N", help="At most N results.")
@output_options
@options.db_option
def results(
    batch: str | None, everywhere: bool, output: Output, db: str | None, **filters: Any
) -> None:
    """Print or export the results of a batch.

    BATCH is an id or a name; by default the latest.
    """
    if everywhere and batch is not None:
        raise click.UsageError("give a BATCH or --all, not both")
    with options.wrong_usage():
        query = query_of(**filters)
    with options.open_mill(db) as mill:
        ids = None if everywhere else [mill.batch(batch).id]
        write_results(mill.backend, ids, query, output)


def write_results(
    backend: Backend, ids: Sequence[int] | None, query: Query, output: Output
) -> None:
    from puzzlemill.api.selection import Selection

    selection = Selection(backend, ids)
    for status in selection.statuses:
        if status.state == "done":
            continue
        if output.folder is not None and query == EVERYTHING:
            raise PuzzlemillError(f"{progress_of(status)}: its .out files would lack lines")
        note(progress_of(status))
    layout = selection.layout
    if query == EVERYTHING and len(selection.statuses) == 1:
        [only] = selection.statuses
        db = " --db ..." if click.get_current_context().params["db"] else ""
        more = f"puzzlemill results {only.batch}{db} -o results.csv"
        layout = replace(layout, total=only.done, more=more)
    if output.to == "table" and (query.limit is None or query.limit > ROWS):
        query = replace(query, limit=ROWS + 1)  # one more than is shown, to tell if there are more
    output.write(selection.pages(query), layout)
