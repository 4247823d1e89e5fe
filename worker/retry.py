"""Stored results, turned back into puzzles and answers so that they can be run again."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np
from sqlalchemy import Row

from puzzlemill.models.batches import BatchRow
from puzzlemill.models.database import Database
from puzzlemill.models.new_rows import NewChunk
from puzzlemill.models.results import exports
from puzzlemill.models.results.exports import WORTH_RETRYING
from puzzlemill.models.schema import result_rows
from puzzlemill.solvers.answers import NONE, Answer, Answers, Status
from puzzlemill.solvers.columns import Array, Labels, OptionalTexts
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.worker.chunk import Chunk, from_text, pack
from puzzlemill.worker.chunker import cut
from puzzlemill.worker.records import Records

# The results of a damaged chunk hold no puzzle in either column, so they cannot be run again.
HAS_PUZZLE = result_rows.c.puzzle.is_not(None) | result_rows.c.payload.is_not(None)


def puzzle_of(result: Any) -> Puzzle:
    """From a stored row, or anything else with a result's fields."""
    if result.status == "invalid" or not result.puzzle:
        return Puzzle(result.kind or "", result.puzzle or "", 0, 0, valid=False)
    kind = KINDS[result.kind]
    values = {rule.name: getattr(result, rule.name, None) for rule in kind.rules}
    rules = kind.rules_of(values | json.loads(getattr(result, "rules", None) or "{}"))
    return Puzzle(kind.name, result.puzzle, *kind.shape(result.puzzle), rules)


def chunk_of(rows: Sequence[Row[Any]]) -> Chunk:
    parts: list[Records] = []
    for packed, run in groupby(rows, lambda row: row.payload is not None):
        some = list(run)
        parts += [from_text(r.payload).records for r in some] if packed else [_records_of(some)]
    positions, files = ([getattr(row, name) for row in rows] for name in ("position", "file"))
    return Chunk(Records.concat(parts), np.array(positions, np.int64), np.array(files, np.int64))


def _records_of(rows: Sequence[Row[Any]]) -> Records:
    def optional(name: str) -> OptionalTexts:
        column = [getattr(row, name) for row in rows]
        return column if column.count(None) < len(column) else None

    return Records(
        Puzzles.of([puzzle_of(row) for row in rows]),
        Labels.of([row.file_name for row in rows]),
        np.array([row.line for row in rows], np.int64),
        optional("id"),
        optional("extra"),
        optional("warning"),
        optional("claim"),
    )


def chunks_to_retry(database: Database, batch: BatchRow, time_limit: float) -> Iterator[NewChunk]:
    with database.read_at_leisure() as connection:
        for rows in exports.stored_rows(connection, batch, WORTH_RETRYING, HAS_PUZZLE):
            whole = chunk_of(rows)
            for part in cut(whole.records, time_limit):
                yield pack(whole.take(part))


def answers_of(rows: Sequence[Row[Any]]) -> Answers:
    return Answers.of(
        [
            Answer(
                Status[row.status.upper()],
                NONE if row.answer is None else row.answer,
                NONE if row.lower_bound is None else row.lower_bound,
                row.solution,
                (row.message or "").removesuffix(row.warning or "").removesuffix("; "),
                row.seconds or 0.0,
                row.nodes or 0,
            )
            for row in rows
        ]
    )


def best_of(old: Answers, new: Answers, is_resumed: Array) -> Answers:
    """A retry never makes a result worse. Effort adds up, but a resumed search includes it."""
    old = replace(old, seconds=old.seconds * ~is_resumed, nodes=old.nodes * ~is_resumed)
    return Answers.of([_better(old[row], new[row]) for row in range(len(new))])


def _better(old: Answer, new: Answer) -> Answer:
    new = new._replace(seconds=old.seconds + new.seconds, nodes=old.nodes + new.nodes)
    if new.status == Status.UNSOLVABLE:
        return new
    if new.status != Status.SOLVED:
        best = old._replace(seconds=new.seconds, nodes=new.nodes)
        best = best if old.status < new.status else new
    elif old.status == Status.SOLVED and old.answer < new.answer:
        best = new._replace(answer=old.answer, solution=old.solution)
    else:
        best = new
    bound = max(old.lower_bound, new.lower_bound)
    proven = best.status == Status.SOLVED and bound == best.answer
    # A message about the lack of a proof is outdated. One that came with the proof is not.
    is_outdated = proven and best.lower_bound != best.answer
    return best._replace(lower_bound=bound, message="" if is_outdated else best.message)
