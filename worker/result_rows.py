"""A chunk and its answers, as the columns that are stored."""

import functools
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from puzzlemill.models.new_rows import NewResults, Tally
from puzzlemill.models.results.fields import CHECK_FIELDS, DECLARED, NULL_WHEN
from puzzlemill.models.results.page import STORED, Page, page_of
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import NONE, NOT_KNOWN, Answers, Status
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.chunk import Chunk
from puzzlemill.worker.chunker import record_bytes

DECIMALS = 6
SUMMED = ("steps", "excess")  # fields that `stats` sums up, where a check asks for them
STATUS_NAMES = [status.name.lower() for status in Status]


def record_columns(chunk: Chunk) -> dict[str, Any]:
    """The columns that are known before solving and often hold a single value."""
    records, puzzles = chunk.records, chunk.records.puzzles
    return {
        "file": _numbers(chunk.file),
        "kind": _labels(puzzles.kind),
        **{name: _rule(puzzles, name) for name, field in DECLARED.items() if field.is_rule},
        "id": records.id,
        "extra": records.extra,
        "claim": records.claim,
    }


def results_of(chunk: Chunk, answers: Answers, added: Sequence[str]) -> NewResults:
    """`added` names the fields that only some batches have, as in `Outline`."""
    columns = {
        **record_columns(chunk),
        "rules": _later_rules(chunk.records.puzzles, [n for n in added if n not in DECLARED]),
        "position": chunk.position.tolist(),
        "line": chunk.records.line.tolist(),
        "puzzle": chunk.records.puzzles.text.to_list(),
        "status": _labels(Labels(answers.status.astype(np.int32), STATUS_NAMES)),
        "answer": _numbers(answers.answer),
        "lower_bound": _numbers(answers.lower_bound),
        "solution": answers.solution.to_list(),
        "warning": chunk.records.message,
    }
    asked = [name for name in added if name in DECLARED]
    columns |= {name: _from_solver(answers, name) for name in asked if hasattr(answers, name)}
    if "reason" in asked:
        columns["reason"] = _reasons(chunk.records.puzzles, answers)
    remarks: Any = answers.message.to_list() if any(answers.message.names) else None
    if chunk.records.claim is not None:
        from puzzlemill.worker.verdicts import grade

        grades = grade(chunk.records, answers, asked)
        columns |= {n: getattr(grades, n) for n in (*CHECK_FIELDS, *asked) if hasattr(grades, n)}
        remarks = [g or s for g, s in zip(grades.message, answers.message.to_list(), strict=True)]
    columns["message"] = _messages([remarks, chunk.records.message])
    return NewResults(len(chunk), columns)


def tally_of(chunk: Chunk, answers: Answers, columns: Mapping[str, Any]) -> Tally:
    """Of the `columns`, only those that a check fills are read."""
    verdicts, duplicate_of = columns.get("verdict"), columns.get("duplicate_of")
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
    if summed := {name: columns[name] for name in SUMMED if columns.get(name)}:
        _tally_by_depth(tally, chunk.records.puzzles, answers, verdicts, summed)
    return tally


def _tally_by_depth(
    tally: Tally, puzzles: Puzzles, answers: Answers, verdicts: Any, summed: dict[str, list[Any]]
) -> None:
    """The depth is the proven optimum, and NONE for a puzzle that has none."""
    depths = np.where(answers.answer == answers.lower_bound, answers.answer, NONE).tolist()
    for kind, rows in kinds.by_kind(puzzles):
        picked = rows.tolist() if kind.minimises else []
        for (depth, verdict), count in Counter((depths[r], verdicts[r]) for r in picked).items():
            tally["depth", f"{kind.name} {depth} {verdict}"] = count
        for name, column in summed.items():
            for (depth, value), count in Counter((depths[r], column[r]) for r in picked).items():
                if value is not None:
                    tally["depth", f"{kind.name} {depth} {name}:count"] += count
                    tally["depth", f"{kind.name} {depth} {name}:sum"] += count * value


def widest_of(chunk: Chunk, answers: Answers) -> int:
    return int((record_bytes(chunk.records) + np.diff(answers.solution.offsets)).max())


def unstored_page(chunk: Chunk, answers: Answers, added: Sequence[str]) -> Page:
    results = results_of(chunk, answers, added)
    stored = {name: results.values(name) for name in STORED}
    return page_of({**stored, "file_name": chunk.records.file.to_list()})


def _rule(puzzles: Puzzles, name: str) -> Any:
    """Truths are stored as 0 and 1."""
    rule = kinds.all_rules()[name]
    column = kinds.rule_column(puzzles, rule, NULL_WHEN[name])
    return _numbers(np.array(column, np.int64, ndmin=1)) if rule.type is bool else column


def _later_rules(puzzles: Puzzles, names: list[str]) -> Any:
    """For each puzzle, a JSON object with those of these rules that its kind has."""

    @functools.cache
    def as_json(*values: Any) -> str | None:
        stated = {n: value for n, value in zip(names, values, strict=True) if value is not None}
        return json.dumps(stated) if stated else None

    columns = [kinds.rule_column(puzzles, kinds.all_rules()[name]) for name in names]
    if not any(isinstance(column, list) for column in columns):
        return as_json(*columns)
    return list(map(as_json, *(c if isinstance(c, list) else [c] * len(puzzles) for c in columns)))


def _from_solver(answers: Answers, name: str) -> list[Any]:
    """The column of `Answers` that has this field's name. It is null where nothing is known."""
    column = getattr(answers, name)
    if DECLARED[name].type is float:
        column = column.astype(np.float64).round(DECIMALS)
    values: list[Any] = column.tolist() if isinstance(column, np.ndarray) else column.to_list()
    unknown = column == NONE if isinstance(column, np.ndarray) else column.equals(NOT_KNOWN)
    for row in np.flatnonzero(unknown | (answers.status >= Status.INVALID)).tolist():
        values[row] = None
    return values


def _reasons(puzzles: Puzzles, answers: Answers) -> list[str | None]:
    reasons = np.full(len(puzzles), None, object)
    for kind, rows in kinds.by_kind(puzzles):
        if len(unsolvable := rows[answers.status[rows] == Status.UNSOLVABLE]):
            reasons[unsolvable] = kind.why_unsolvable(puzzles.take(unsolvable))
    return list(reasons)


def _numbers(column: Array) -> Any:
    return int(column[0]) if (column == column[0]).all() else column.tolist()


def _labels(column: Labels) -> Any:
    return column[0] if (column.codes == column.codes[0]).all() else column.to_list()


def _messages(columns: list[Any]) -> list[str | None] | None:
    present = [column for column in columns if column is not None]
    if not present:
        return None
    return ["; ".join(filter(None, parts)) or None for parts in zip(*present, strict=True)]
