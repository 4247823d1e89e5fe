"""`tables`: the precomputed tables."""

from concurrent.futures import ThreadPoolExecutor

import click

from puzzlemill.cli import options
from puzzlemill.cli.terminal import note, plural, print_columns, print_json, table_progress
from puzzlemill.errors import InputError, PuzzlemillError


@click.group()
def tables() -> None:
    """List, build, verify or clear the precomputed tables."""


@tables.command("list")
@options.report_option
def list_tables(to: str) -> None:
    """The tables on this machine."""
    from puzzlemill.solvers.tables import folder

    found = folder.listing()
    note(f"{plural(len(found), 'table')} in {folder.folder()}")
    if to != "table":
        print_json([{"name": table.name, "bytes": table.size} for table in found], to)
    elif found:
        print_columns([("table", "size"), *((t.name, f"{t.size / 1e6:,.1f} MB") for t in found)])


@tables.command()
@click.argument("size")
@click.option("--goal", default="blank-last", help="blank-last, blank-first, snail, or a board.")
@click.option("--on-workers", is_flag=True, help="Ask every live worker to build, and return.")
@options.db_option
def build(size: str, goal: str, on_workers: bool, db: str | None) -> None:
    """Build the tables for boards of SIZE, such as 4x4."""
    from puzzlemill.solvers.sliding import catalog

    with options.wrong_usage():
        rows, cols, label = _size_and_goal(size, goal)
    if on_workers:
        _ask_workers(f"{rows}x{cols}", label, db)
        return
    from puzzlemill.solvers.budget import Budget

    budget = Budget()
    # On a thread, so that Ctrl-C is heard in the middle of a kernel.
    with table_progress(), ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(catalog.build, rows, cols, label, budget).result()
        except ValueError as error:
            raise PuzzlemillError(str(error)) from None
        finally:
            budget.cancel()
    note(f"the tables for {rows}x{cols} are ready")


@tables.command()
def verify() -> None:
    """Check every table against its checksum."""
    from puzzlemill.solvers.tables import folder

    checked = folder.verify()
    for table, intact in checked:
        click.echo(f"{table.name}: {'ok' if intact else 'damaged'}")
    if damaged := sum(not intact for _, intact in checked):
        raise PuzzlemillError(f"{plural(damaged, 'damaged table')}; `tables build` mends one")
    note(f"{plural(len(checked), 'table')} verified")


@tables.command()
def clear() -> None:
    """Delete every table. They are built again when needed."""
    from puzzlemill.solvers.tables import folder

    note(f"{plural(folder.clear(), 'table')} deleted from {folder.folder()}")


def _size_and_goal(size: str, goal: str) -> tuple[int, int, str]:
    from puzzlemill.solvers.literals import Fault, size_of
    from puzzlemill.solvers.sliding.parser import goal_for, parse_goal

    shape = size_of(size)
    if shape is None:
        raise InputError(f"SIZE is ROWSxCOLS, such as 4x4, not {size!r}")
    try:
        return *shape, goal_for(parse_goal(goal), *shape)
    except Fault as fault:
        raise InputError(f"--goal: {fault}") from None


def _ask_workers(size: str, goal: str, db: str | None) -> None:
    from puzzlemill.models import workers

    with options.open_mill(db) as mill:
        names = [worker.name for worker in mill.workers() if worker.batch is None]
        if not names:
            raise PuzzlemillError("no worker is alive to build them")
        workers.request_tables(mill._database, names, size, goal)
    note(f"asked {plural(len(names), 'worker')}; `puzzlemill status` lists each one's tables")
