"""What people read: notes and small tables."""

import json
import sys
from collections.abc import Mapping, Sequence

import click

from puzzlemill.api.progress import Reporter
from puzzlemill.api.status import BatchStatus
from puzzlemill.formats.output.table import printable

NOT_PASSED = 3  # the exit status where a puzzle is not decided, or a check fails


def note(message: str) -> None:
    """One line on standard error, above any bar."""
    if "tqdm" in sys.modules:
        from tqdm import tqdm

        tqdm.write(printable(message), file=sys.stderr)
    else:
        click.echo(printable(message), err=True)


REPORTER = Reporter(note, warn=note)


def exit_status(passed: bool) -> int:
    return 0 if passed else NOT_PASSED


def print_json(value: object, to: str) -> None:
    click.echo(json.dumps(value, indent=2 if to == "json" and sys.stdout.isatty() else None))


def print_columns(rows: Sequence[Sequence[object]]) -> None:
    click.echo("\n".join(aligned(rows)))


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """A column that is empty below its heading is left out."""
    cells = [[printable("" if cell is None else str(cell)) for cell in row] for row in rows]
    columns = [column for column in zip(*cells, strict=True) if any(column[1:]) or len(rows) == 1]
    widths = [max(map(len, column)) for column in columns]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True)]


def progress_of(status: BatchStatus) -> str:
    return f"batch {status.batch} is {status.state}, with {status.done:,} of {status.total:,} done"


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {label}" for label, count in counts.items() if count)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
