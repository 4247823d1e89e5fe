"""What came of a `check`, in a line or a table."""

from collections.abc import Sequence

import click

from puzzlemill.api.status import FAULTS, Score
from puzzlemill.cli.terminal import counted, exit_status, plural, print_columns
from puzzlemill.formats.writing.table import printable


def announce(scores: Sequence[Score], *, on_stdout: bool) -> int:
    """Return the exit status."""
    if on_stdout and len(scores) > 1:
        rows = [(s.path, f"{s.right}/{s.total}", s.batch, _faults(s)) for s in scores]
        print_columns([("answers", "right", "batch", "others"), *rows])
    else:
        for line in map(_line, scores):
            click.echo(printable(line), err=not on_stdout)
    return exit_status(all(score.passed for score in scores))


def _line(score: Score) -> str:
    duplicates = plural(score.duplicates, "duplicate") if score.duplicates else ""
    parts = (f"{score.right}/{score.total} right", _faults(score), duplicates)
    line = "; ".join(filter(None, parts))
    return line if score.path is None else f"{score.path}: {line}"


def _faults(score: Score) -> str:
    faults = {verdict: score.verdicts.get(verdict, 0) for verdict in FAULTS}
    ungraded = score.total - sum(score.verdicts.values())
    return counted({**faults, "not graded": ungraded, "more than asked for": score.surplus})
