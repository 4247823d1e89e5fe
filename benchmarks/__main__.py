"""The benchmark command. A suite is a module under `suites/` with a `run(bench)`."""

import os
import pkgutil
import platform
import tempfile
from importlib import import_module
from pathlib import Path

import click

from benchmarks import suites
from benchmarks.harness import Bench
from puzzlemill.solvers import interpreter

SUITES = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(SUITES))
@click.option("--quick", is_flag=True, help="Tiny sizes, to show that everything still runs.")
@click.option("--peer", multiple=True, metavar="NAME=COMMAND", help="A solver to time against.")
@click.option("--input", "files", multiple=True, metavar="NAME=FILE", help="Published puzzles.")
def main(
    names: tuple[str, ...], quick: bool, peer: tuple[str, ...], files: tuple[str, ...]
) -> None:
    """Measure the named suites, or all of them."""
    peers = dict(pair.split("=", 1) for pair in peer)
    inputs = {name: Path(file) for name, file in (pair.split("=", 1) for pair in files)}
    os.environ.pop("PUZZLEMILL_BROKER_URL", None)
    interpreter.enabled = False  # so that a small warm-up loads the kernels that are then timed
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in names or SUITES:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory(prefix="puzzlemill-bench-") as scratch:
            os.environ["PUZZLEMILL_DATABASE_URL"] = f"sqlite:///{scratch}/puzzlemill.db"
            bench = Bench(quick, Path(scratch), peers, inputs)
            import_module(f"benchmarks.suites.{name}").run(bench)


main()
