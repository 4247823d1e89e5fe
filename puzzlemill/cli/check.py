"""`check`: grading answers, and checking a set of puzzles."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import click

from puzzlemill.api import options as checks
from puzzlemill.api.filters import EVERYTHING, Page, Query
from puzzlemill.api.status import FAULTS, Score
from puzzlemill.cli import options
from puzzlemill.cli.output import Output, output_options
from puzzlemill.cli.results import write_results
from puzzlemill.cli.scores import report_scores
from puzzlemill.cli.solve import note_stored, wait_for
from puzzlemill.cli.terminal import REPORTER, note, plural
from puzzlemill.formats.claims.options import REQUIREMENTS, CheckOptions
from puzzlemill.formats.input import ReadOptions, read_inputs
from puzzlemill.formats.output.table import ROWS

if TYPE_CHECKING:
    from puzzlemill.api.batch import Batch
    from puzzlemill.api.check import Submission


def _wording_may_be_the_answers(command: options.Command) -> options.Command:
    """With --answers, --wording describes those answers, and does not ask for a judge's output."""

    @functools.wraps(command)
    def with_wording(**given: Any) -> Any:
        if given["wanted"].answers and given["to"] != "judge" and given["out_dir"] is None:
            given["wording"] = None  # answers are read in every wording
        return command(**given)

    return with_wording


class _CheckCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The shell turns `--answers st/*/out` into one path for the option, and more after it."""
        given = self.make_parser(ctx).parse_args(list(args))[0]
        inputs = given["inputs"] if isinstance(given.get("inputs"), tuple) else ()
        mended: list[str] = []
        at = 0
        while at < len(args):
            mended.append(args[at])
            at += 1
            if mended[-2:-1] == ["--answers"]:
                first, after = mended[-1], list(takewhile(inputs.__contains__, args[at:]))
                remain = len(after) < len(inputs) or isinstance(given.get("batch"), str)
                at += len(after)
                mended += _with_flags(first, after, remain)
        return super().parse_args(ctx, mended)


def _with_flags(first: str, after: list[str], has_inputs: bool) -> list[str]:
    from puzzlemill.formats.claims.answer_files import is_more_answers

    # The command needs an INPUT. If it has no other, a path that could be either is taken as one.
    inputs_remain = has_inputs or not all(is_more_answers(path, first, True) for path in after)
    more = [path for path in after if is_more_answers(path, first, inputs_remain)]
    if has_inputs and more and (others := [path for path in after if path not in more]):
        raise click.UsageError(
            f"{others[0]} follows --answers, but does not look like answers; leave it out, put it"
            " before --answers if it is an INPUT, or give it an --answers of its own"
        )
    if more:
        note(f"took {plural(len(more), 'more path')} after {first} as answers too")
    elif len(after) > 1 and not inputs_remain:
        note(f"warning: took the paths after --answers {first} as INPUT, since there is no other")
    return [f"--answers={path}" if path in more else path for path in after]


def _check_options(answers: tuple[str, ...], **given: Any) -> CheckOptions:
    from puzzlemill.formats.claims.answer_files import expanded

    return CheckOptions(answers=expanded(answers), **given)


@click.command(cls=_CheckCommand)
@click.argument("inputs", metavar="INPUT...", nargs=-1)
@click.option("--batch", metavar="BATCH", help="Take the records of this stored batch.")
@options.bundled(
    "wanted",
    _check_options,
    click.option("--answer-column", metavar="NAME", help="Grade this field; -1 means unsolvable."),
    click.option("--solution-column", metavar="NAME", help="Replay the moves in this field."),
    click.option(
        "--answers",
        multiple=True,
        metavar="PATH",
        help="Grade a judge-style output: a file, folder, zip or -. Give several for a score each.",
    ),
    click.option(
        "--require",
        multiple=True,
        metavar="LIST",
        help=f"What is required of every record: {','.join(REQUIREMENTS)}.",
    ),
    click.option("--extract", is_flag=True, help="Find the moves or the answer in free text."),
    click.option("--symmetric", is_flag=True, help="A turned or mirrored board is a duplicate."),
)
@click.option(
    "--by",
    type=click.Choice(["student", "file"]),
    help="Write a score for each student, or each student and input file, in place of the results.",
)
@options.reading_options
@_wording_may_be_the_answers
@output_options
@options.batch_options
@click.option("--no-wait", is_flag=True, help="Queue the batch and print its id.")
@options.workers_option
@options.db_option
@options.no_store_option
def check(
    inputs: tuple[str, ...],
    batch: str | None,
    wanted: CheckOptions,
    by: str | None,
    reading: ReadOptions,
    output: Output,
    no_wait: bool,
    workers: int | None,
    db: str | None,
    no_store: bool,
    **terms: Any,
) -> int:
    """Grade given answers, and find duplicates.

    Every record gets a verdict: right, longer, illegal, incomplete, wrong or unknown. The exit
    status is 3 unless all are right.
    """
    from puzzlemill.api.check import records_of, submissions

    wanted.moves = output.options.moves
    if bool(inputs) == (batch is not None):
        raise click.UsageError("give either an INPUT or --batch BATCH")
    if batch is not None and reading != ReadOptions():
        raise click.UsageError(
            "a stored batch keeps its rules: the options for reading need an INPUT"
        )
    if (*inputs, *wanted.answers).count("-") > 1:
        raise click.UsageError("standard input can be read only once")
    if len(wanted.answers) > 1 and output.to == "judge":
        raise click.UsageError("a judge's lines hold no verdicts; `solve` writes the true answers")
    if no_store and (no_wait or batch is not None):
        raise click.UsageError("--no-store goes with neither --batch nor --no-wait")
    if no_wait and (output.to != "table" or output.file or by):
        raise click.UsageError("--no-wait prints only the batch's id; `results` writes its rows")
    if by and output.to not in ("table", "csv", "json", "jsonl"):
        raise click.UsageError("--by writes its scores as a table, csv, json or jsonl")
    output.spare_inputs(inputs, reading)
    output.spare_answers(wanted.answers, sources=())  # a folder's files are spared further down
    records = read_inputs(inputs, wanted.reading(reading), note)
    with ExitStack() as opened:
        mill = None if no_store else opened.enter_context(options.open_mill(db))
        if mill and not inputs:
            stored = mill.batch(batch)
            if stored.status().state == "loading":  # until then, nothing tells if it is a check
                wait_for(stored, workers)
            layout = mill.backend.layout(stored.id)
            output.options.check_fields(len(layout.fields))
            if wanted.is_empty and layout.checked:
                return _report([(stored, None)], output, by, workers)
            if stored.status().state != "done":
                wait_for(stored, workers)
            records = records_of(stored)
        with submissions(output.fitting(records), wanted, REPORTER) as made:
            output.spare_answers(wanted.answers, made[0].inputs)
            if mill is None:
                return _report_unstored(made, output, by, terms, workers)
            queued = [(note_stored(each.submit(mill.backend, **terms)), each) for each in made]
        if not no_wait:
            return _report(queued, output, by, workers)
    for each, _ in queued:
        click.echo(each.id)
    return 0


def _report(
    queued: Sequence[tuple[Batch, Submission | None]],
    output: Output,
    by: str | None,
    workers: int | None,
) -> int:
    scores = []
    for batch, submission in queued:
        status = wait_for(batch, workers)
        score = Score.of(batch.stats(by_file=by == "file"), status)
        scores.append(submission.attributed(score) if submission else score)
    if not by and (len(queued) == 1 or not output.is_for_people):
        query = Query(verdict=FAULTS) if _hides_the_right(output, scores[0]) else EVERYTHING
        batches = [batch for batch, _ in queued]
        write_results(batches[0].backend, [batch.id for batch in batches], query, output)
    return report_scores(scores, by, output)


def _report_unstored(
    submissions: Sequence[Submission],
    output: Output,
    by: str | None,
    terms: dict[str, Any],
    workers: int | None,
) -> int:
    from puzzlemill.api.unstored import UnstoredBatch

    time_limit, fields = terms["time_limit"], submissions[0].fields(terms["fields"])
    batches = [UnstoredBatch(each.records(), time_limit, REPORTER, fields) for each in submissions]
    layout = replace(batches[0].layout, total=None)
    pages = (page for batch in batches for page in batch.pages(checks.cores(workers)))
    if by or (len(submissions) > 1 and output.is_for_people):
        deque(pages, 0)
    elif output.to == "table":
        first, faulty = _first_pages(pages)
        output.write(faulty if _hides_the_right(output, batches[0].score()) else first, layout)
    else:
        output.write(pages, layout)
    scores = [
        each.attributed(batch.score()) for each, batch in zip(submissions, batches, strict=True)
    ]
    return report_scores(scores, by, output)


def _first_pages(pages: Iterable[Page]) -> tuple[list[Page], list[Page]]:
    """Two tables' worth of rows: the first records, and the first that are not right."""
    first: list[Page] = []
    faulty: list[Page] = []
    for page in pages:
        if sum(map(len, first)) <= ROWS:
            first.append(page)
        if sum(map(len, faulty)) <= ROWS:
            rows = [row for row, verdict in enumerate(page.verdict) if verdict != "right"]
            columns = {name: [cells[row] for row in rows] for name, cells in vars(page).items()}
            faulty += [Page(**columns)] if rows else []
    return first, faulty


def _hides_the_right(output: Output, score: Score) -> bool:
    """A table has room for few rows, and the faults are what the user is looking for."""
    hides = output.to == "table" and score.total > ROWS and score.right < score.total
    if hides:
        note("the table leaves out the records that are right")
    return hides
