"""Options that several commands share."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api import options as checks
from puzzlemill.cli.destinations import check_harmless
from puzzlemill.cli.terminal import REPORTER
from puzzlemill.errors import InputError
from puzzlemill.formats import guard
from puzzlemill.formats.input import FORMATS
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.kinds import KINDS, all_rules, goal_rules
from puzzlemill.solvers.rules import Rule

if TYPE_CHECKING:
    from puzzlemill.api.mill import Mill

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


def stacked(*decorators: Decorator) -> Decorator:
    return lambda command: functools.reduce(lambda c, d: d(c), reversed(decorators), command)


def bundled(name: str, build: Callable[..., Any], *options: Decorator) -> Decorator:
    """Options that a command gets as the one argument `name`, which `build` makes of them."""
    declare = stacked(*options)
    keywords = [str(option.name) for option in click.command()(declare(lambda: None)).params]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_bundle(**given: Any) -> Any:
            with wrong_usage():
                bundle = build(**{keyword: given.pop(keyword) for keyword in keywords})
            return command(**given, **{name: bundle})

        return declare(with_bundle)

    return decorate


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
    help="Cores to use on this machine. A broker's workers have their own.  [default: all]",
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
no_store_option = click.option(
    "--no-store", is_flag=True, help="Use neither the database nor the broker."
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
    click.option(
        "--with",
        "fields",
        multiple=True,
        callback=checked_by(checks.fields),
        metavar="FIELD,...",
        help=f"Add these fields to the results: {', '.join(checks.ASKED_FIELDS)}.",
    ),
    click.option("--name", callback=checked_by(checks.name), help="A name to find the batch by."),
    click.option(
        "--priority",
        type=int,
        default=0,
        callback=checked_by(checks.priority),
        metavar="N",
        help="A batch of higher priority is worked first.  [default: 0]",
    ),
    click.option(
        "--key",
        callback=checked_by(checks.key),
        metavar="K",
        help="Makes the command safe to repeat: the same key and input give the same batch.",
    ),
)


def rule_options(numbers_may_be_ranges: bool = False) -> Decorator:
    """An option for each rule that the kinds declare."""

    def option_for(rule: Rule[Any]) -> Decorator:
        flag = f"--{rule.name.replace('_', '-')}"
        if rule.type is bool:
            usual, other = ("yes", "no") if rule.default else ("no", "yes")
            meaning = f"{rule.help} By default {usual}; with this flag, {other}."
            flag = rule.option(not rule.default)
            return click.option(flag, is_flag=True, default=None, help=meaning)
        if rule.type is int and numbers_may_be_ranges:
            # The rule's own help may offer its `null_word`, which no range takes.
            noun = next(kind.noun for kind in KINDS.values() if rule in kind.rules)
            meaning = f"The {rule.name} of {noun}, or a range to draw it from."
            return click.option(flag, metavar=f"{rule.metavar or 'N'}|A-B", help=meaning)
        if rule.null_word:
            return click.option(flag, metavar=f"{rule.metavar}|{rule.null_word}", help=rule.help)
        meaning = rule.help + " A file may hold that board." * (rule in goal_rules())
        return click.option(flag, type=rule.type, metavar=rule.metavar, help=meaning)

    return stacked(*map(option_for, all_rules().values()))


reading_options = bundled(
    "reading",
    checks.read_options,
    click.option("--kind", type=click.Choice(KINDS), help="The kind, in place of detecting it."),
    click.option(
        "--format", type=click.Choice(list(FORMATS)), help="The format, in place of detecting it."
    ),
    click.option("--size", metavar="RxC", help="The shape of flat boards, such as 3x4."),
    click.option("--column", metavar="NAME", help="The column or field that holds the puzzle."),
    click.option("--goal-column", metavar="NAME", help="The column or field that holds the goal."),
    click.option("--pairs", is_flag=True, help="Boards come in twos: a start, then its goal."),
    click.option("--encoding", metavar="NAME", help="The text's encoding, in place of guessing."),
    rule_options(),
    click.option("--strict", is_flag=True, help="A record that needs a repair is invalid."),
)


def open_mill(db: str | None) -> Mill:
    """The import is here, so that `--help` and `--no-store` do not load SQLAlchemy."""
    from puzzlemill.api.mill import Mill

    return Mill(db, REPORTER)
