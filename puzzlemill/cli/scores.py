"""What came of a `check`, in a line or a table."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

import click

from puzzlemill.api.filters import VERDICTS
from puzzlemill.api.status import FAULTS, Score
from puzzlemill.cli.destinations import write_to
from puzzlemill.cli.output import Output
from puzzlemill.cli.terminal import aligned, counted, exit_status, plural, print_columns
from puzzlemill.formats.output.comma_separated import guarded
from puzzlemill.formats.output.table import printable


def announce(scores: Sequence[Score], *, on_stdout: bool) -> int:
    """Print each score in a line, or several in a table. Return the exit status."""
    if on_stdout and len(scores) > 1:
        rows = [(s.path, f"{s.right}/{s.total}", s.batch, _faults(s)) for s in scores]
        print_columns([("answers", "right", "batch", "others"), *rows])
    else:
        for line in map(_line, scores):
            click.echo(printable(line), err=not on_stdout)
    return exit_status(all(score.passed for score in scores))


def report_scores(scores: Sequence[Score], by: str | None, output: Output) -> int:
    """With `by`, write a row for each student, or each student and file. Return the exit status."""
    if by:
        rows = [row for score in scores for row in _rows(score, by)]
        write_to(output.file, [_text_of(rows, output.to).encode()])
    return announce(scores, on_stdout=output.is_for_people and not by)


def _rows(score: Score, by: str) -> list[dict[str, Any]]:
    def counts(verdicts: Mapping[str, int]) -> dict[str, int]:
        return {verdict: verdicts.get(verdict, 0) for verdict in VERDICTS}

    whose = {"student": score.student, "batch": score.batch}
    if by == "student":
        return [{**whose, "total": score.total, **counts(score.verdicts), "surplus": score.surplus}]
    return [
        {**whose, "file": file, "total": sum(verdicts.values()), **counts(verdicts)}
        for file, verdicts in (score.by_file or {}).items()
    ]


def _text_of(rows: list[dict[str, Any]], to: str) -> str:
    if to == "json":
        return json.dumps(rows) + "\n"
    if to == "jsonl":
        return "".join(json.dumps(row) + "\n" for row in rows)
    cells = [list(rows[0]), *(list(row.values()) for row in rows)] if rows else []
    if to == "table":
        return "".join(line + "\n" for line in aligned(cells))
    text = io.StringIO()
    safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in cells)
    csv.writer(text, lineterminator="\n").writerows(safe)
    return text.getvalue()


def _line(score: Score) -> str:
    duplicates = plural(score.duplicates, "duplicate") if score.duplicates else ""
    parts = (f"{score.right}/{score.total} right", _faults(score), duplicates)
    line = "; ".join(filter(None, parts))
    return line if score.path is None else f"{score.path}: {line}"


def _faults(score: Score) -> str:
    faults = {verdict: score.verdicts.get(verdict, 0) for verdict in FAULTS}
    ungraded = score.total - sum(score.verdicts.values())
    return counted({**faults, "not graded": ungraded, "more than asked for": score.surplus})
