"""Verdicts on what the user claims, given the truth."""

from typing import NamedTuple

import numpy as np
import orjson

from puzzlemill.solvers.answers import Answers, Status
from puzzlemill.solvers.kinds import STORED_NOTATION, Replay, Written, by_kind
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.grading import verdicts
from puzzlemill.worker.grading.claims import UNSOLVABLE, Claim
from puzzlemill.worker.records import Records

_STATUSES = list(Status)


class Grades(NamedTuple):
    """An entry for each record."""

    verdict: list[str | None]
    duplicate_of: list[int | None]
    message: list[str | None]  # None keeps the solver's own


def grade(records: Records, answers: Answers) -> Grades:
    claims: list[Claim] = orjson.loads(f"[{','.join(filter(None, records.claim or ()))}]")
    truths = map(
        verdicts.Truth,
        records.puzzles.kind.to_list(),
        map(_STATUSES.__getitem__, answers.status.tolist()),
        answers.answer.tolist(),
        answers.lower_bound.tolist(),
    )
    graded = list(map(verdicts.of_claim, claims, truths, replays(records.puzzles, claims)))
    return Grades(
        [verdict.name for verdict in graded],
        [claim.get("duplicate_of") for claim in claims],
        [verdict.reason for verdict in graded],
    )


def replays(puzzles: Puzzles, claims: list[Claim]) -> list[Replay | None]:
    """What comes of following each claimed solution; None where a record claims none."""
    found: list[Replay | None] = [None] * len(claims)
    given = np.array([claim.get("solution", UNSOLVABLE) != UNSOLVABLE for claim in claims])
    for kind, of_kind in by_kind(puzzles):
        rows = of_kind[given[of_kind]]
        written = [
            Written(str(claim["solution"] or ""), claim.get("moves", STORED_NOTATION))
            for claim in map(claims.__getitem__, rows.tolist())
        ]
        replayed = kind.replay_written(puzzles.take(rows), written)
        for row, replay in zip(rows.tolist(), replayed, strict=True):
            found[row] = replay
    return found
