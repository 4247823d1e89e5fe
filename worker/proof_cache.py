"""Solving with the stored proofs at hand, each checked before it is believed.

A replay shows that a solution works, which is all there is to prove about a solved maze. It
cannot show that no solution is shorter, or that none exists. Those claims are believed only from
this version of the solver. Another version's solution stands in if a new search finds none as
short, and is then not called optimal.
"""

import hashlib
from collections.abc import Callable

import numpy as np

from puzzlemill.models import proofs
from puzzlemill.models.database import Database
from puzzlemill.models.proofs import Proof
from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import NONE, Answer, Answers, Status
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.version import VERSION
from puzzlemill.worker.first_format import proof_key

WORTH_ASKING_SECONDS = 1e-4  # of estimated work: asking costs a tenth of this
WORTH_KEEPING_SECONDS = 0.05  # of real search
LONGEST_SOLUTION = 100_000  # characters; a longer one is slower to fetch and replay than to find


def solve(
    database: Database, puzzles: Puzzles, search: Callable[[Array], Answers], anew: bool
) -> tuple[Answers, list[Proof], int]:
    """The answers, the new proofs that are worth keeping, and how many stored ones were used.

    `search` answers the rows that it is given. With `anew`, no stored proof is used.
    """
    costly = np.flatnonzero(kinds.cost(puzzles) >= WORTH_ASKING_SECONDS).tolist()
    if not costly:
        return search(np.arange(len(puzzles))), [], 0
    digests = {row: _digest(puzzles[row]) for row in costly}
    found = {} if anew else proofs.find(database, list(digests.values()))
    stored = {row: found[digest] for row, digest in digests.items() if digest in found}
    sound = {row: proof for row, proof in stored.items() if _is_sound(puzzles[row], proof)}
    reused = {row: _answer(p) for row, p in sound.items() if _is_final(puzzles[row], p)}

    parts = []
    if len(unknown := np.setdiff1d(np.arange(len(puzzles)), list(reused))):
        parts.append((unknown, search(unknown)))
    searched = Answers.gather(len(puzzles), parts)
    for row, proof in sound.items():
        if row not in reused and _beats(proof, new := searched[row]):
            older = _answer(proof)._replace(lower_bound=max(new.lower_bound, 0))
            reused[row] = older._replace(message=new.message * (older.lower_bound < older.answer))
    if reused:
        parts.append((np.array(list(reused)), Answers.of(list(reused.values()))))

    # A stored proof that was not believed is replaced, however quick the new search was.
    slow = np.flatnonzero(searched.seconds >= WORTH_KEEPING_SECONDS).tolist()
    fresh = (_proof(digests[row], searched[row]) for row in {*slow, *stored} if row in digests)
    return Answers.gather(len(puzzles), parts), list(filter(None, fresh)), len(reused)


def _digest(puzzle: Puzzle) -> bytes:
    return hashlib.blake2b(proof_key(puzzle).encode(), digest_size=20).digest()


def _is_sound(puzzle: Puzzle, proof: Proof) -> bool:
    """Whether it passes every check that needs no search."""
    minimises = kinds.KINDS[puzzle.kind].minimises
    if proof.answer is None:
        # Kinds that minimise decide solvability quickly, so a stored "unsolvable" is not needed.
        return not minimises and not proof.solution and proof.lower_bound is None
    if "\n" in proof.solution:
        return False
    replay = kinds.replay(puzzle, proof.solution)
    bound = proof.answer if minimises else None
    return replay.arrived and replay.length == proof.answer and proof.lower_bound == bound


def _is_final(puzzle: Puzzle, proof: Proof) -> bool:
    proven_by_replay = proof.answer is not None and not kinds.KINDS[puzzle.kind].minimises
    return proven_by_replay or proof.solver_version == VERSION


def _beats(proof: Proof, new: Answer) -> bool:
    if proof.answer is None or new.status != Status.SOLVED:
        return False
    return new.lower_bound <= proof.answer < new.answer


def _proof(digest: bytes, answer: Answer) -> Proof | None:
    if answer.status == Status.UNSOLVABLE:
        return Proof(digest, None, None, "", VERSION)
    proven = answer.status == Status.SOLVED and answer.lower_bound in (NONE, answer.answer)
    if not proven or len(answer.solution) > LONGEST_SOLUTION:
        return None
    bound = None if answer.lower_bound == NONE else answer.lower_bound
    return Proof(digest, answer.answer, bound, answer.solution, VERSION)


def _answer(proof: Proof) -> Answer:
    if proof.answer is None:
        return Answer(Status.UNSOLVABLE)
    bound = NONE if proof.lower_bound is None else proof.lower_bound
    return Answer(Status.SOLVED, proof.answer, bound, proof.solution)
