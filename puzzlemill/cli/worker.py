"""`worker`: a Celery worker."""

from contextlib import closing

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
@options.db_option
def worker(concurrency: int | None, db: str | None) -> None:
    """Work the queue at PUZZLEMILL_BROKER_URL until stopped."""
    from puzzlemill.models.database import Database
    from puzzlemill.worker.broker import from_environment
    from puzzlemill.worker.logs import start_logging
    from puzzlemill.worker.supervisor import Supervisor

    with closing(from_environment()) as broker, closing(Database(db)) as database:
        start_logging()
        Supervisor(database, broker, checks.cores(concurrency)).run()
