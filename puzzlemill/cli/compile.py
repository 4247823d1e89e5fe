"""`compile`: every solver's machine code, ahead of need."""

from contextlib import closing

import click

from puzzlemill.api.options import cores
from puzzlemill.cli.terminal import note, plural


@click.command()
@click.argument("groups", metavar="[GROUP]...", nargs=-1)
@click.option("--workers", type=click.IntRange(1), help="Cores to use; all by default.")
def compile(groups: tuple[str, ...], workers: int | None) -> None:
    """Compile the solvers now, so that no later command waits for the compiler.

    With no GROUP, it compiles them all.
    """
    from puzzlemill.cli.options import wrong_usage
    from puzzlemill.solvers import kernel_cache, precompile

    with wrong_usage():
        chosen = precompile.warm_ups(groups)
    note(f"compiling {plural(len(chosen), 'solver')} into {kernel_cache.folder()}")
    with closing(precompile.run(chosen, cores(workers))) as finished:
        for number, warm_up in enumerate(finished, 1):
            note(f"{number} of {len(chosen)} ready: {warm_up.name}")
