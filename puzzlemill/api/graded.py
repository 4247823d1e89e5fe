"""What a check was given for one puzzle, in a form that can be played."""

import json
from typing import Any

from puzzlemill.api.batch import Batch
from puzzlemill.models.results import exports
from puzzlemill.solvers.kinds import KINDS, STORED_NOTATION, Written
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.records import UNSOLVABLE, Claim
from puzzlemill.worker.retry import puzzle_of

LONGEST_QUOTE = 1000


def graded_solution(batch: Batch, position: int) -> dict[str, Any]:
    """`answer` and `written` quote the claim. The other keys are there if it has moves.

    `solution` is their legal part, as we would write it, and `Replay` says how that ends.
    """
    result = batch.result(position)
    rows = exports.rows_at(batch.backend.database, batch.id, [position])
    claim: Claim = json.loads(rows[0].claim or "{}") if rows else {}
    quoted = {"answer": _quote(claim.get("answer")), "written": _quote(claim.get("solution"))}
    if claim.get("solution") in (None, "", UNSOLVABLE) or not (puzzle := puzzle_of(result)).valid:
        return quoted
    kind = KINDS[puzzle.kind]
    written = Written(str(claim["solution"]), claim.get("moves", STORED_NOTATION))
    [replay] = kind.replay_written(Puzzles.of([puzzle]), [written])
    solution, wasted = kind.legal_part(puzzle, written), None
    if solution and result.optimal and result.answer is not None and replay.arrived:
        wasted = kind.first_wasted_move(puzzle, solution, result.answer)
    return {**quoted, **replay._asdict(), "solution": solution, "wasted_move": wasted}


def _quote(claimed: object) -> str | None:
    if claimed is None:
        return None
    words = "solvable" if claimed is True else "unsolvable" if claimed == UNSOLVABLE else claimed
    return str(words)[:LONGEST_QUOTE]
