"""Options that several commands share."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api import options as checks
from puzzlemill.cli.destinations import check_harmless
from puzzlemill.cli.terminal import note
from puzzlemill.errors import InputError
from puzzlemill.formats import guard
from puzzlemill.formats.reading import FORMATS, ReadOptions
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.kinds import KINDS

if TYPE_CHECKING:
    from puzzlemill.api.mill import Mill

Command = Callable[..., Any]


def stacked(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: functools.reduce(lambda c, d: d(c), reversed(decorators), command)


@contextmanager
def wrong_usage() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise click.UsageError(str(error)) from None


def checked_by(check: Callable[[Any], Any]) -> Callable[..., Any]:
    def callback(_context: click.Context, _option: click.Parameter, value: Any) -> Any:
        with wrong_usage():
            return None if value is None else check(value)

    return callback


def _guard_database(_context: click.Context, _option: click.Parameter, url: str | None) -> Any:
    if url:
        guard.add_database_url(url)
    check_harmless(None, guard.Guard())
    return url


db_option = click.option(
    "--db",
    metavar="URL",
    callback=_guard_database,
    help="The database.  [default: PUZZLEMILL_DATABASE_URL, or a local file]",
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, checks.MOST_WORKERS),
    metavar="N",
    help="Cores to use without a broker.  [default: all]",
)
time_limit_option = click.option(
    "--time-limit",
    type=float,
    default=DEFAULT_TIME_LIMIT,
    callback=checked_by(checks.seconds),
    metavar="S",
    help=f"Seconds of search for each puzzle, or inf.  [default: {DEFAULT_TIME_LIMIT:g}]",
)
no_wait_option = click.option(
    "--no-wait", is_flag=True, help="Without a broker, leave the work to `wait`."
)
report_option = click.option(
    "--to",
    type=click.Choice(["table", "json", "jsonl"]),
    default="table",
    help="The output format.",
)

# Their values are the keywords of `Mill.submit`.
batch_options = stacked(
    time_limit_option,
    click.option("--name", callback=checked_by(checks.name), help="A name to find the batch by."),
    click.option(
        "--priority",
        type=int,
        default=0,
        callback=checked_by(checks.priority),
        metavar="N",
        help="Higher goes first.  [default: 0]",
    ),
    click.option(
        "--key",
        callback=checked_by(checks.key),
        metavar="K",
        help="The same key and input again give the same batch.",
    ),
)

_reading_options = stacked(
    click.option("--kind", type=click.Choice(KINDS), help="Instead of the detected kind."),
    click.option("--format", type=click.Choice(list(FORMATS)), help="Instead of the detected one."),
    click.option("--size", metavar="RxC", help="The shape of flat boards, such as 3x4."),
    click.option("--column", metavar="NAME", help="The column or field that holds the puzzle."),
    click.option("--encoding", metavar="NAME", help="Instead of the detected text encoding."),
    click.option("--goal", help="blank-last (the default), blank-first, snail, or a board."),
    click.option("--time", type=int, metavar="T", help="The steps for mazes that give none."),
    click.option("--no-revisit", is_flag=True, help="A maze's walk enters no cell twice."),
    click.option("--strict", is_flag=True, help="A record that needs a repair is invalid."),
)


def reading_options(command: Command) -> Command:
    """Add the options for reading to a command, which gets them as one `reading: ReadOptions`."""

    @functools.wraps(command)
    def with_reading(*arguments: Any, no_revisit: bool, **others: Any) -> Any:
        names = ReadOptions.keywords() & others.keys()
        with wrong_usage():
            reading = ReadOptions(revisit=not no_revisit, **{n: others.pop(n) for n in names})
        return command(*arguments, reading=reading, **others)

    return _reading_options(with_reading)


def open_mill(db: str | None) -> Mill:
    from puzzlemill.api.mill import connect

    mill = connect(db)
    mill._warn = note
    return mill
