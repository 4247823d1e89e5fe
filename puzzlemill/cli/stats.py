"""`stats`: counts, and a histogram of answers."""

from collections import Counter
from collections.abc import Mapping

import click

from puzzlemill.cli import options
from puzzlemill.cli.terminal import counted, print_json

MOST_BARS = 60
BAR_WIDTH = 40


@click.command()
@click.argument("batch", required=False)
@options.report_option
@options.db_option
def stats(batch: str | None, to: str, db: str | None) -> None:
    """Count a batch's results, with a histogram of answers.

    BATCH is an id or a name; by default the latest.
    """
    with options.open_mill(db) as mill:
        found = mill.batch(batch).stats()
    if to != "table":
        print_json(found.to_dict(), to)
        return
    click.echo(f"batch {found.batch}: {found.done:,} of {found.total:,} done")
    flags = {"not proven optimal": found.unproven, "duplicate": found.duplicates}
    flags["more than asked for"] = found.surplus
    for counts in (found.counts, found.kinds, found.verdicts, flags):
        if line := counted(counts):
            click.echo(line)
    for kind, answers in found.histogram.items():
        mean = sum(answer * count for answer, count in answers.items()) / sum(answers.values())
        click.echo(f"\n{kind}: answers from {min(answers)} to {max(answers)}, mean {mean:.2f}")
        _print_histogram(_binned(answers))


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
