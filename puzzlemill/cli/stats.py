"""`stats`: counts, and a histogram of answers."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import click

from puzzlemill.cli import options
from puzzlemill.cli.terminal import counted, plural, print_columns, print_json

MOST_BARS = 60
BAR_WIDTH = 40


@click.command()
@click.argument("batch", required=False)
@click.option("--by", type=click.Choice(["file"]), help="Add a check's score for each input file.")
@options.report_option
@options.db_option
def stats(batch: str | None, by: str | None, to: str, db: str | None) -> None:
    """Count a batch's results, with a histogram of answers.

    BATCH is an id or a name; by default the latest.
    """
    with options.open_mill(db) as mill:
        found = mill.batch(batch).stats(by_file=by == "file")
    if to != "table":
        print_json(found.to_dict(), to)
        return
    click.echo(f"batch {found.batch}: {found.done:,} of {found.total:,} done")
    flags = {"not proven optimal": found.unproven, "duplicate": found.duplicates}
    flags["more than asked for"] = found.surplus
    for counts in (found.counts, found.kinds, found.verdicts, flags):
        if line := counted(counts):
            click.echo(line)
    for name, sums in (("steps", found.steps), ("excess", found.excess)):
        if sums:
            solutions = plural(int(sums["count"]), "solution")
            click.echo(f"{name}: {sums['sum']:,} in {solutions}, mean {_mean(sums)}")
    for kind, depths in (found.by_depth or {}).items():
        click.echo(f"\n{kind}, by depth")
        _print_depths(depths)
    if found.by_file:
        click.echo()
        rows = [(f, _right(v), counted(v)) for f, v in found.by_file.items()]
        print_columns([("file", "right", "verdicts"), *rows])
    for kind, answers in found.histogram.items():
        mean = sum(answer * count for answer, count in answers.items()) / sum(answers.values())
        click.echo(f"\n{kind}: answers from {min(answers)} to {max(answers)}, mean {mean:.2f}")
        _print_histogram(_binned(answers))


def _print_depths(depths: Mapping[int, Mapping[str, Any]]) -> None:
    rows = [
        (depth, _right(one["verdicts"]), _mean(one["steps"]), _mean(one["excess"]))
        for depth, one in depths.items()
    ]
    print_columns([("depth", "right", "mean steps", "mean excess"), *rows])


def _right(verdicts: Mapping[str, int]) -> str:
    return f"{verdicts.get('right', 0)}/{sum(verdicts.values())}"


def _mean(sums: Mapping[str, float] | None) -> str:
    return f"{sums['mean']:.2f}" if sums else ""


def _binned(answers: Mapping[int, int]) -> dict[str, int]:
    if len(answers) <= MOST_BARS:
        return {str(answer): count for answer, count in answers.items()}
    least = min(answers)
    width = (max(answers) - least) // MOST_BARS + 1
    bins: Counter[int] = Counter()
    for answer, count in answers.items():
        bins[answer - (answer - least) % width] += count
    return {f"{start}-{start + width - 1}": count for start, count in bins.items()}


def _print_histogram(bins: Mapping[str, int]) -> None:
    most = max(bins.values())
    label_width, count_width = max(map(len, bins)), len(f"{most:,}")
    for label, count in bins.items():
        bar = "#" * max(1, round(BAR_WIDTH * count / most))
        click.echo(f"{label:>{label_width}}  {count:>{count_width},}  {bar}")
