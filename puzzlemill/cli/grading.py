"""Running the attempts of a `check`, with or without the database, and writing their rows."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from puzzlemill.api import checking
from puzzlemill.api import options as checks
from puzzlemill.api.checking import Attempt
from puzzlemill.cli import waiting
from puzzlemill.cli.output import Output
from puzzlemill.cli.results import write_results
from puzzlemill.cli.scores import FAULTS, Score, announce, score_of
from puzzlemill.cli.terminal import Bar, note, table_progress
from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.formats.writing.table import ROWS
from puzzlemill.models.page import Page
from puzzlemill.models.query import Query

if TYPE_CHECKING:
    from puzzlemill.api.batch import Batch
    from puzzlemill.api.mill import Mill
    from puzzlemill.api.unstored import UnstoredBatch
    from puzzlemill.worker.records import Records

_ONLY_FAULTS = "the table leaves out the records that are right"


class Queued(NamedTuple):
    batch: Batch
    path: str | None = None
    surplus: int = 0  # as just counted; a batch stored by an older version does not know its own


@contextmanager
def attempts(
    records: Iterable[Records], wanted: CheckOptions, output: Output
) -> Iterator[list[Attempt]]:
    """Reads the input, which tells which files of a folder of answers the output must spare."""
    with checking.attempts(waiting.with_progress(output.fitting(records)), wanted, note) as made:
        output.spare_answers(wanted.answers, made[0].inputs)
        yield made


def records_of(batch: Batch, workers: int | None) -> Iterator[Records]:
    """Only a record that has a result can be read back."""
    if batch.status().state != "done" and waiting.wait_for(batch, workers).state != "done":
        raise PuzzlemillError(f"batch {batch.id} was cancelled; `resume` it, or check its input")
    return batch._records()


def queue(mill: Mill, attempts: Sequence[Attempt], key: str | None, **terms: Any) -> list[Queued]:
    queued = []
    for number, attempt in enumerate(attempts, 1):
        own_key = f"{key}/{number}" if key and len(attempts) > 1 else key
        queued.append(_store(mill, attempt, own_key, terms))
    return queued


def _store(mill: Mill, attempt: Attempt, key: str | None, terms: dict[str, Any]) -> Queued:
    records = attempt.records()
    batch = waiting.store(mill, records, key=key, surplus=lambda: attempt.surplus, **terms)
    if batch._row().outline.get("surplus", attempt.surplus) != attempt.surplus:
        raise InputError(
            f"the key {key!r} belongs to batch {batch.id}, which was given another number of"
            " answers; use another key, or delete that batch"
        )
    return Queued(batch, attempt.path, attempt.surplus)


def report(queued: Sequence[Queued], output: Output, workers: int | None, db: str | None) -> int:
    scores = []
    for batch, path, surplus in queued:
        score = score_of(batch, waiting.wait_for(batch, workers).state)
        scores.append(score._replace(path=path, surplus=surplus or score.surplus))
    if _writes_rows(output, len(queued)):
        query = Query(verdict=FAULTS) if _hides_the_right(output, scores[0]) else Query()
        rows = [each.batch._row() for each in queued]
        write_results(queued[0].batch._mill, rows, query, output, db)
    return announce(scores, on_stdout=_is_for_people(output))


def unstored(
    attempts: Sequence[Attempt], output: Output, time_limit: float, workers: int | None
) -> int:
    from puzzlemill.api.unstored import UnstoredBatch

    batches = [UnstoredBatch(attempt.records(), time_limit) for attempt in attempts]
    layout = replace(batches[0].layout, total=None, more="add --to jsonl, or -o FILE")
    scores: list[Score] = []

    def pages() -> Iterator[Page]:
        for attempt, batch in zip(attempts, batches, strict=True):
            yield from _scored(attempt, batch, checks.cores(workers), scores)

    with table_progress():
        if not _writes_rows(output, len(attempts)):
            deque(pages(), 0)
        elif output.to == "table":
            first, faulty = _first_pages(pages())
            output.write(faulty if _hides_the_right(output, scores[0]) else first, layout)
        else:
            output.write(pages(), layout)
    return announce(scores, on_stdout=_is_for_people(output))


def _scored(
    attempt: Attempt, batch: UnstoredBatch, cores: int, scores: list[Score]
) -> Iterator[Page]:
    verdicts: Counter[Any] = Counter()
    duplicates = 0
    with Bar("checking") as bar:
        for page in batch.pages(cores):
            verdicts.update(page.verdict)
            duplicates += len(page) - page.duplicate_of.count(None)
            bar.show(verdicts.total(), batch.total)
            yield page
    found = (batch.total, batch.counts, verdicts, duplicates)
    scores.append(Score(attempt.path, None, *found, attempt.surplus))


def _first_pages(pages: Iterator[Page]) -> tuple[list[Page], list[Page]]:
    """Enough for a table of all the records, and enough for one of those that are not right."""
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


def _is_for_people(output: Output) -> bool:
    return output.to == "table" and output.file is None


def _writes_rows(output: Output, attempts: int) -> bool:
    return attempts == 1 or not _is_for_people(output)


def _hides_the_right(output: Output, score: Score) -> bool:
    """A table has room for few rows, and the faults are what was looked for."""
    hides = output.to == "table" and score.total > ROWS and score.right < score.total
    if hides:
        note(_ONLY_FAULTS)
    return hides
