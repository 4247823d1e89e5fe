"""A chunk and its answers, as the columns that are stored."""

from collections import Counter
from typing import Any

import numpy as np

from puzzlemill.models.new_rows import NULL_WHEN, NewResults, Tally
from puzzlemill.models.page import Page
from puzzlemill.models.paging import STORED, page_of
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import NONE, Answers, Status
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.chunk import Chunk
from puzzlemill.worker.cutting import record_bytes

STATUS_NAMES = [status.name.lower() for status in Status]


def record_columns(chunk: Chunk) -> dict[str, Any]:
    """The columns that are known before solving and often hold a single value."""
    records, puzzles = chunk.records, chunk.records.puzzles
    return {
        "file": _numbers(chunk.file),
        "kind": _labels(puzzles.kind),
        **{name: _rule(puzzles, name) for name in ("goal", "time", "revisit")},
        "id": records.id,
        "extra": records.extra,
        "claim": records.claim,
    }


def results_of(chunk: Chunk, answers: Answers) -> NewResults:
    columns = {
        **record_columns(chunk),
        "position": chunk.position.tolist(),
        "line": chunk.records.line.tolist(),
        "puzzle": chunk.records.puzzles.text.to_list(),
        "status": _labels(Labels(answers.status.astype(np.int32), STATUS_NAMES)),
        "answer": _numbers(answers.answer),
        "lower_bound": _numbers(answers.lower_bound),
        "solution": answers.solution.to_list(),
        "warning": chunk.records.message,
    }
    remarks: Any = answers.message.to_list() if any(answers.message.names) else None
    if chunk.records.claim is not None:
        from puzzlemill.worker.verdicts import grade

        grades = grade(chunk.records, answers)
        columns.update(verdict=grades.verdict, duplicate_of=grades.duplicate_of)
        remarks = [g or s for g, s in zip(grades.message, answers.message.to_list(), strict=True)]
    columns["message"] = _messages([remarks, chunk.records.message])
    return NewResults(len(chunk), columns)


def tally_of(chunk: Chunk, answers: Answers, verdicts: Any, duplicate_of: Any) -> Tally:
    tally: Tally = Counter()
    for status, count in enumerate(np.bincount(answers.status).tolist()):
        tally["status", STATUS_NAMES[status]] = count
    kinds = chunk.records.puzzles.kind
    for kind in filter(None, kinds.names):
        of_kind = kinds.equals(kind)
        tally["kind", kind] = int(of_kind.sum())
        solved = answers.answer[of_kind & (answers.status == Status.SOLVED)]
        for answer, count in zip(*np.unique(solved, return_counts=True), strict=True):
            tally[f"answer:{kind}", str(answer)] = int(count)
    gap = (answers.lower_bound != NONE) & (answers.lower_bound != answers.answer)
    tally["flag", "unproven"] = int((gap & (answers.status == Status.SOLVED)).sum())
    for verdict, count in Counter(filter(None, verdicts or ())).items():
        tally["verdict", verdict] = count
    tally["flag", "duplicate"] = len(list(filter(None, duplicate_of or ())))
    return tally


def widest_of(chunk: Chunk, answers: Answers) -> int:
    return int((record_bytes(chunk.records) + np.diff(answers.solution.offsets)).max())


def unstored_page(chunk: Chunk, answers: Answers) -> Page:
    results = results_of(chunk, answers)
    stored = {name: results.values(name) for name in STORED}
    return page_of({**stored, "file_name": chunk.records.file.to_list()})


def _rule(puzzles: Puzzles, name: str) -> Any:
    """Truths are stored as 0 and 1."""
    rule = kinds.all_rules()[name]
    column = kinds.rule_column(puzzles, rule, NULL_WHEN[name])
    return _numbers(np.array(column, np.int64, ndmin=1)) if rule.type is bool else column


def _numbers(column: Array) -> Any:
    return int(column[0]) if (column == column[0]).all() else column.tolist()


def _labels(column: Labels) -> Any:
    return column[0] if (column.codes == column.codes[0]).all() else column.to_list()


def _messages(columns: list[Any]) -> list[str | None] | None:
    present = [column for column in columns if column is not None]
    if not present:
        return None
    return ["; ".join(filter(None, parts)) or None for parts in zip(*present, strict=True)]
