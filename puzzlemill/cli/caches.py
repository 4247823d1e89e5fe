"""`tables`, `compile` and `proofs`: what is worked out once, and kept for later batches."""

from contextlib import closing

import click

from puzzlemill.api import tables as api
from puzzlemill.api.options import cores
from puzzlemill.cli import options
from puzzlemill.cli.terminal import REPORTER, note, plural, print_columns, print_json
from puzzlemill.errors import PuzzlemillError
from puzzlemill.solvers.tables import folder


@click.group()
def tables() -> None:
    """List, build, verify or clear the precomputed tables."""


@tables.command("list")
@options.report_option
def list_tables(to: str) -> None:
    """The tables on this machine."""
    found = folder.listing()
    note(f"{plural(len(found), 'table')} in {folder.folder()}")
    if to != "table":
        print_json([{"name": table.name, "bytes": table.size} for table in found], to)
    elif found:
        print_columns([("table", "size"), *((t.name, f"{t.size / 1e6:,.1f} MB") for t in found)])


@tables.command()
@click.argument("size")
@click.option("--goal", default="blank-last", help="blank-last, blank-first, snail, or a board.")
@click.option("--metric", default="single", metavar="[single|multi]", help="What counts as a move.")
@click.option("--small", is_flag=True, help="Tables that build sooner but prove slower.")
@click.option("--on-workers", is_flag=True, help="Ask every live worker to build, and return.")
@options.db_option
def build(size: str, goal: str, metric: str, small: bool, on_workers: bool, db: str | None) -> None:
    """Build the tables for boards of SIZE, such as 4x4."""
    with options.wrong_usage():
        request = api.request_of(size, goal, small, metric)
    if on_workers:
        with options.open_mill(db) as mill:
            asked = api.ask_workers(mill.backend, request)
        note(f"asked {plural(asked, 'worker')}; `puzzlemill status` lists each one's tables")
    else:
        api.build(request, REPORTER)
        note(f"the tables for {request.size} are ready")


@tables.command()
def verify() -> None:
    """Check every table against its checksum."""
    checked = folder.verify()
    for table, intact in checked:
        click.echo(f"{table.name}: {'ok' if intact else 'damaged'}")
    if damaged := sum(not intact for _, intact in checked):
        raise PuzzlemillError(f"{plural(damaged, 'damaged table')}; `tables build` mends one")
    note(f"{plural(len(checked), 'table')} verified")


@tables.command()
def clear() -> None:
    """Delete every table. They are built again when needed."""
    note(f"{plural(folder.clear(), 'table')} deleted from {folder.folder()}")


@click.command()
@click.argument("groups", metavar="[GROUP]...", nargs=-1)
@click.option("--workers", type=click.IntRange(1), help="Cores to use; all by default.")
def compile(groups: tuple[str, ...], workers: int | None) -> None:
    """Compile the solvers now, so that no later command waits for the compiler.

    With no GROUP, it compiles them all.
    """
    from puzzlemill.solvers import kernel_cache, precompile

    with options.wrong_usage():
        chosen = precompile.warm_ups(groups)
    note(f"compiling {plural(len(chosen), 'solver')} into {kernel_cache.folder()}")
    with closing(precompile.run(chosen, cores(workers))) as finished:
        for number, warm_up in enumerate(finished, 1):
            note(f"{number} of {len(chosen)} ready: {warm_up.name}")


@click.group()
def proofs() -> None:
    """Manage the proofs that are kept for later batches."""


@proofs.command("clear")
@options.db_option
def clear_proofs(db: str | None) -> None:
    """Delete every stored proof, so that later batches search anew. Results stay."""
    with options.open_mill(db) as mill:
        note(f"cleared {plural(mill.backend.clear_proofs(), 'stored proof')}")
