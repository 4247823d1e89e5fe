"""`serve`: the page and the HTTP API."""

import os

import click

from puzzlemill.api import options as checks
from puzzlemill.api.progress import Reporter
from puzzlemill.cli import options
from puzzlemill.cli.terminal import note
from puzzlemill.web import settings
from puzzlemill.web.settings import DEFAULT_UPLOAD_MB, LOOPBACK, Settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="The port; 0 takes a free one.  [default: 8000]",
)
@click.option(
    "--no-token", is_flag=True, help="Serve beyond loopback though PUZZLEMILL_TOKEN is not set."
)
@click.option(
    "--allow-host",
    multiple=True,
    envvar="PUZZLEMILL_ALLOWED_HOSTS",
    callback=options.checked_by(settings.host_names),
    metavar="NAME",
    help="A further name of this server.  [default: PUZZLEMILL_ALLOWED_HOSTS]",
)
@click.option(
    "--allow-origin",
    multiple=True,
    envvar="PUZZLEMILL_ALLOWED_ORIGINS",
    callback=options.checked_by(settings.origins),
    metavar="ORIGIN",
    help="A site whose pages may call /api/solve.  [default: PUZZLEMILL_ALLOWED_ORIGINS]",
)
@click.option(
    "--max-upload",
    type=click.IntRange(1),
    default=DEFAULT_UPLOAD_MB,
    envvar="PUZZLEMILL_MAX_UPLOAD_MB",
    metavar="MB",
    help=f"The largest upload.  [default: PUZZLEMILL_MAX_UPLOAD_MB, or {DEFAULT_UPLOAD_MB}]",
)
@click.option(
    "--root-path",
    default="",
    envvar="PUZZLEMILL_ROOT_PATH",
    callback=options.checked_by(settings.path_prefix),
    metavar="PATH",
    help="The path that a proxy serves this under.  [default: PUZZLEMILL_ROOT_PATH]",
)
@options.workers_option
@options.db_option
def serve(
    host: str,
    port: int,
    no_token: bool,
    allow_host: frozenset[str],
    allow_origin: frozenset[str],
    max_upload: int,
    root_path: str,
    workers: int | None,
    db: str | None,
) -> None:
    """Serve the web page and the HTTP API until stopped.

    With PUZZLEMILL_TOKEN set, every request needs that token. Without a broker the server
    works the batches itself.
    """
    from puzzlemill.web.listener import listen

    token = os.environ.get("PUZZLEMILL_TOKEN", "").strip() or None
    proxies = os.environ.get("FORWARDED_ALLOW_IPS", "").strip() or LOOPBACK
    chosen = Settings(
        token, allow_host | {host.lower()}, max_upload, root_path, proxies, allow_origin
    )
    with listen(host, port, beyond_loopback=no_token or token is not None) as listener:
        from puzzlemill.api.mill import Mill
        from puzzlemill.web.app import run

        with Mill(db, Reporter(warn=note, bars=False)) as mill:
            run(mill, chosen, listener, checks.cores(workers), note)
