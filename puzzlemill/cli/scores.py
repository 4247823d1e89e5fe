"""What came of a `check`, in a line or a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import click

from puzzlemill.cli import waiting
from puzzlemill.cli.terminal import counted, plural, print_columns
from puzzlemill.formats.writing.table import printable
from puzzlemill.models.query import VERDICTS

if TYPE_CHECKING:
    from puzzlemill.api.batch import Batch

FAULTS = tuple(verdict for verdict in VERDICTS if verdict != "right")
FAILED = 3  # an exit status


class Score(NamedTuple):
    path: str | None  # of the --answers
    batch: int | None
    total: int
    counts: Mapping[str, int]  # by status
    verdicts: Mapping[str, int]
    duplicates: int
    surplus: int
    state: str = "done"

    @property
    def right(self) -> int:
        return self.verdicts.get("right", 0)

    @property
    def passed(self) -> bool:
        all_right = self.right == self.total and not self.surplus
        return all_right and not waiting.exit_status(self.counts, self.state)

    @property
    def faults(self) -> str:
        faults = {verdict: self.verdicts.get(verdict, 0) for verdict in FAULTS}
        ungraded = self.total - sum(self.verdicts.values())
        return counted({**faults, "not graded": ungraded, "more than asked for": self.surplus})


def score_of(batch: Batch, state: str) -> Score:
    stats = batch.stats()
    found = (stats.total, stats.counts, stats.verdicts, stats.duplicates, stats.surplus)
    return Score(None, batch.id, *found, state)


def announce(scores: Sequence[Score], *, on_stdout: bool) -> int:
    """Return the exit status."""
    if on_stdout and len(scores) > 1:
        rows = [(s.path, f"{s.right}/{s.total}", s.batch, s.faults) for s in scores]
        print_columns([("answers", "right", "batch", "others"), *rows])
    else:
        for line in map(_line, scores):
            click.echo(printable(line), err=not on_stdout)
    return 0 if all(score.passed for score in scores) else FAILED


def _line(score: Score) -> str:
    duplicates = plural(score.duplicates, "duplicate") if score.duplicates else ""
    line = "; ".join(filter(None, (f"{score.right}/{score.total} right", score.faults, duplicates)))
    return line if score.path is None else f"{score.path}: {line}"
