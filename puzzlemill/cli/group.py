"""The list of commands. Each is imported only when it is asked for."""

import os
from importlib import import_module

import click

from puzzlemill import waits
from puzzlemill.cli.terminal import note
from puzzlemill.version import VERSION

MODULE_OF = {
    "solve": "solve",
    "submit": "submit",
    "wait": "submit",
    "status": "status",
    "results": "results",
    "stats": "stats",
    "show": "show",
    "check": "check",
    "generate": "generate",
    **dict.fromkeys(("cancel", "pause", "resume", "retry", "delete"), "control"),
    "worker": "worker",
    "serve": "serve",
    "tables": "tables",
    "compile": "compile",
    "proofs": "proofs",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULE_OF:
            return None
        module = import_module(f"puzzlemill.cli.{MODULE_OF[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="puzzlemill")
@click.option("--db", metavar="URL", help="The database, for whichever command follows.")
@click.pass_context
def puzzlemill(context: click.Context, db: str | None) -> None:
    """Solve sliding-tile boards, fewest-mirrors grids and exact-time mazes in bulk.

    \b
      puzzlemill solve "4 1 2/5 0 3"
      puzzlemill solve boards.csv -o results.csv
    """
    if db:
        os.environ["PUZZLEMILL_DATABASE_URL"] = db
    if context.invoked_subcommand != "worker":  # which has a log
        waits.watch(note)
        context.call_on_close(lambda: waits.watch(None))
