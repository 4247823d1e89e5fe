"""`worker`: a Celery worker."""

import click

from puzzlemill.api import options as checks
from puzzlemill.cli import options


@click.command()
@click.option(
    "--concurrency",
    type=click.IntRange(1, checks.MOST_WORKERS),
    envvar="PUZZLEMILL_CONCURRENCY",
    metavar="N",
    help="Chunks to work at once.  [default: PUZZLEMILL_CONCURRENCY, or every core]",
)
@click.option(
    "--tables",
    envvar="PUZZLEMILL_WORKER_TABLES",
    default="",
    metavar="SIZE,...",
    help="Build these tables first, such as 5x5.  [default: PUZZLEMILL_WORKER_TABLES]",
)
@options.db_option
def worker(concurrency: int | None, tables: str, db: str | None) -> None:
    """Work the queue at PUZZLEMILL_BROKER_URL until stopped."""
    from puzzlemill.api.workers import run_celery_worker

    run_celery_worker(db, concurrency, [size for size in tables.split(",") if size.strip()])
