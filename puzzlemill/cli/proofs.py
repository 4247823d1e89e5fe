"""`proofs`: the answers that the database keeps from batch to batch."""

import click

from puzzlemill.cli import options
from puzzlemill.cli.terminal import note, plural


@click.group()
def proofs() -> None:
    """Manage the proofs that are kept for later batches."""


@proofs.command()
@options.db_option
def clear(db: str | None) -> None:
    """Delete every stored proof, so that later batches search anew. Results stay."""
    with options.open_mill(db) as mill:
        note(f"cleared {plural(mill.backend.clear_proofs(), 'stored proof')}")
