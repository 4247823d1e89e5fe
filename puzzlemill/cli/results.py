"""`results`: stored results, filtered and written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api.filters import query_of
from puzzlemill.cli import options
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.terminal import note
from puzzlemill.errors import PuzzlemillError
from puzzlemill.formats.writing.table import ROWS
from puzzlemill.models.query import STATUSES, VERDICTS, Query
from puzzlemill.solvers.kinds import KINDS

if TYPE_CHECKING:
    from puzzlemill.api.mill import Mill
    from puzzlemill.models.batches import BatchRow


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
        rows = mill._rows() if everywhere else [mill.batch(batch)._row()]
        write_results(mill, rows, query, output, db)


def write_results(
    mill: Mill, rows: Sequence[BatchRow], query: Query, output: Output, db: str | None
) -> None:
    from puzzlemill.api.batch import layout_of, pages_of

    for row in rows:
        if row.state != "done":
            _warn_of_gaps(row, output, query)
    layout = layout_of(rows)
    if query == Query() and len(rows) == 1:
        same_db = " --db ..." if db else ""
        more = f"puzzlemill results {rows[0].id}{same_db} -o results.csv"
        layout = replace(layout, total=rows[0].done, more=more)
    else:
        layout = replace(layout, more="add --to jsonl, or -o FILE")
    if output.to == "table":
        query = replace(
            query, limit=min(ROWS + 1, ROWS + 1 if query.limit is None else query.limit)
        )
    output.write(pages_of(mill, rows, query), layout)


def _warn_of_gaps(row: BatchRow, output: Output, query: Query) -> None:
    progress = f"batch {row.id} is {row.state}, with {row.done:,} of {row.total:,} done"
    if output.folder is not None and query == Query():
        raise PuzzlemillError(f"{progress}: its .out files would lack lines")
    note(progress)
