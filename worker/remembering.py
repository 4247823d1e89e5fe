"""Solving with the proofs of earlier batches at hand."""

import hashlib

import numpy as np

from puzzlemill.models import proofs
from puzzlemill.models.database import Database
from puzzlemill.models.proofs import Proof
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import NONE, Answer, Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.worker import solving
from puzzlemill.worker.first_format import proof_key

WORTH_ASKING_SECONDS = 1e-4  # of estimated work: asking costs a tenth of this
WORTH_KEEPING_SECONDS = 0.05  # of real search


def solve(database: Database, puzzles: Puzzles, budget: Budget) -> tuple[Answers, list[Proof]]:
    """The answers, and the new proofs that are worth keeping."""
    dear = np.flatnonzero(kinds.cost(puzzles) >= WORTH_ASKING_SECONDS).tolist()
    if not dear:
        return solving.solve(puzzles, budget), []
    digests = {row: _digest(puzzles[row]) for row in dear}
    found = proofs.find(database, list(digests.values()))
    known = np.array([row for row in dear if digests[row] in found], np.int64)
    parts = [(known, Answers.of([_answer(found[digests[row]]) for row in known.tolist()]))]
    if len(unknown := np.setdiff1d(np.arange(len(puzzles)), known)):
        parts.append((unknown, solving.solve(puzzles.take(unknown), budget)))
    answers = Answers.gather(len(puzzles), [part for part in parts if len(part[0])])
    slow = np.flatnonzero(answers.seconds >= WORTH_KEEPING_SECONDS).tolist()
    new = (_proof(digests[row], answers[row]) for row in slow if row in digests)
    return answers, [proof for proof in new if proof]


def _digest(puzzle: Puzzle) -> bytes:
    return hashlib.blake2b(proof_key(puzzle).encode(), digest_size=20).digest()


def _proof(digest: bytes, answer: Answer) -> Proof | None:
    if answer.status == Status.UNSOLVABLE:
        return Proof(digest, None, None, "")
    if answer.status != Status.SOLVED or answer.lower_bound not in (NONE, answer.answer):
        return None
    bound = None if answer.lower_bound == NONE else answer.lower_bound
    return Proof(digest, answer.answer, bound, answer.solution)


def _answer(proof: Proof) -> Answer:
    if proof.answer is None:
        return Answer(Status.UNSOLVABLE)
    bound = NONE if proof.lower_bound is None else proof.lower_bound
    return Answer(Status.SOLVED, proof.answer, bound, proof.solution)
