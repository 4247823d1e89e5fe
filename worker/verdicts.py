"""Verdicts: what the user claims of each puzzle, held against what the solver found."""

import functools
from collections.abc import Container, Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import orjson

from puzzlemill.solvers.answers import NONE, Answers, Status
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import KINDS, STORED_NOTATION, Replay, Written, by_kind
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.worker.records import NOT_GIVEN, UNSOLVABLE, Claim, ClaimedAnswer, Records

# Where the parts of a claim get different verdicts, the first of these is the record's.
_WORST_FIRST = ("illegal", "wrong", "incomplete", "longer", "unknown", "right")


class Truth(NamedTuple):
    kind: str
    shares_parity: bool  # its solutions are all of even length, or all of odd
    status: Status
    answer: int
    lower_bound: int


class Verdict(NamedTuple):
    name: str
    reason: str | None = None


RIGHT = Verdict("right")
UNKNOWN = Verdict("unknown")  # the solver's own message says why

_STATUSES = list(Status)
_PLAIN_CLAIM = {"answer", "solution", "moves", "duplicate_of"}
_remembered = functools.lru_cache(maxsize=4096, typed=True)  # typed, as True equals 1


class Grades(NamedTuple):
    """An entry for each record."""

    verdict: list[str | None]
    duplicate_of: list[int | None]
    message: list[str | None]  # None keeps the solver's own
    steps: list[int | None]  # this and the next are empty unless they were asked for
    excess: list[int | None]


def grade(records: Records, answers: Answers, asked: Container[str] = ()) -> Grades:
    claims: list[Claim] = orjson.loads(f"[{','.join(filter(None, records.claim or ()))}]")
    replayed, bounds = replays(records.puzzles, claims), answers.lower_bound.tolist()
    # Most claims are moves that meet the proven bound, and say no more. They need no closer look.
    doubtful = [
        row
        for row, (claim, replay, bound) in enumerate(zip(claims, replayed, bounds, strict=True))
        if replay != (bound, True, "")
        or not claim.keys() <= _PLAIN_CLAIM
        or claim.get("answer", bound) != bound
    ]
    verdicts: list[str | None] = [RIGHT.name] * len(claims)
    messages: list[str | None] = [None] * len(claims)
    excess: list[int | None] = [0] * len(claims)
    rows = np.array(doubtful, np.int64)
    truths = _truths(records.puzzles.take(rows), answers.take(rows))
    for row, truth, count in zip(
        doubtful, truths, answers.solution_count[rows].tolist(), strict=True
    ):
        verdict = of_claim(claims[row], truth, replayed[row], count)
        verdicts[row], messages[row] = verdict.name, _message(claims[row], verdict)
        excess[row] = _excess(replayed[row], truth) if "excess" in asked else None
    steps = [replay and replay.length for replay in replayed] if "steps" in asked else []
    duplicates = [claim.get("duplicate_of") for claim in claims]
    return Grades(verdicts, duplicates, messages, steps, excess if "excess" in asked else [])


def _truths(puzzles: Puzzles, answers: Answers) -> list[Truth]:
    columns = (
        puzzles.kind.to_list(),
        _share_parity(puzzles).tolist(),
        map(_STATUSES.__getitem__, answers.status.tolist()),
        answers.answer.tolist(),
        answers.lower_bound.tolist(),
    )
    return _tuples(Truth, zip(*columns, strict=True))


def replays(puzzles: Puzzles, claims: list[Claim]) -> list[Replay | None]:
    """What comes of following each claimed solution; None where a record claims none."""
    found: list[Replay | None] = [None] * len(claims)
    given = np.array([claim.get("solution", UNSOLVABLE) != UNSOLVABLE for claim in claims])
    for kind, of_kind in by_kind(puzzles):
        rows = of_kind[given[of_kind]]
        pairs = (
            (str(claim["solution"] or ""), claim.get("moves", STORED_NOTATION))
            for claim in map(claims.__getitem__, rows.tolist())
        )
        written = _tuples(Written, pairs)
        replayed = kind.replay_written(puzzles.take(rows), written)
        for row, replay in zip(rows.tolist(), replayed, strict=True):
            found[row] = replay
    return found


def _tuples(named: Any, rows: Iterable[tuple[Any, ...]]) -> list[Any]:
    """Named tuples, made without the Python call that their own constructor costs."""
    return list(map(tuple.__new__, repeat(named), rows))


def _excess(replay: Replay | None, truth: Truth) -> int | None:
    """None unless the solution arrives, and the optimum is known."""
    if replay is None or not replay.arrived:
        return None
    if not _minimises(truth) or replay.length == truth.lower_bound:
        return 0
    is_known = truth.status == Status.SOLVED and _is_proven(truth)
    return replay.length - truth.answer if is_known else None


def _message(claim: Claim, verdict: Verdict) -> str | None:
    if "taken" not in claim:
        return verdict.reason
    return "; ".join(filter(None, (verdict.reason, claim["taken"])))


def _share_parity(puzzles: Puzzles) -> Array:
    shared = np.zeros(len(puzzles), np.bool_)
    for kind, rows in by_kind(puzzles):
        by_rules = np.array([kind.lengths_share_parity(rules) for rules in puzzles.rules.names])
        shared[rows] = by_rules[puzzles.rules.codes[rows]]
    return shared


def of_claim(claim: Claim, truth: Truth, replay: Replay | None, count: int) -> Verdict:
    """`replay` is what came of the claim's solution, and `count` is of the optimal solutions."""
    if truth.status == Status.INVALID:
        return UNKNOWN
    verdict = RIGHT
    if "solution" in claim:
        verdict = _of_solution(claim, truth, replay)
    # An answer that counts the moves of its own solution is graded with that solution.
    length = replay.length if replay and replay.arrived else None
    if "answer" in claim and (length is None or claim["answer"] != length):
        verdict = _worse(verdict, _of_answer(claim["answer"], truth, length is not None))
    if "solvable" in claim:
        verdict = _worse(verdict, _of_answer(True, truth, length is not None))
    if "one_solution" in claim:
        verdict = _worse(verdict, _of_count(count, truth))
    if "unique" in claim and "duplicate_of" in claim:
        verdict = _worse(verdict, Verdict("wrong", f"repeats position {claim['duplicate_of']}"))
    return verdict


def _worse(first: Verdict, second: Verdict) -> Verdict:
    if first is RIGHT or second is RIGHT or first == second:
        return second if first is RIGHT else first
    name = min(first.name, second.name, key=_WORST_FIRST.index)
    return Verdict(name, "; ".join(filter(None, (first.reason, second.reason))) or None)


def _of_solution(claim: Claim, truth: Truth, replay: Replay | None) -> Verdict:
    if replay is None:
        return _of_answer(UNSOLVABLE, truth)
    if not (replay.length or replay.fault or replay.arrived):
        if claim.get("answer") == UNSOLVABLE:
            return RIGHT
        if claim["solution"] is None and truth.status == Status.UNSOLVABLE:
            return RIGHT
    return _of_replay(replay, truth)


@_remembered
def _of_replay(replay: Replay, truth: Truth) -> Verdict:
    if replay.fault:
        return Verdict("illegal", f"move {replay.length + 1}: {replay.fault}")
    if not replay.arrived:
        end = f"not solved after move {replay.length}" if replay.length else "no moves were given"
        hopeless = "; the puzzle is unsolvable" if truth.status == Status.UNSOLVABLE else ""
        return Verdict("incomplete", end + hopeless)
    if not _minimises(truth) or replay.length == truth.lower_bound:
        return RIGHT
    if truth.status == Status.SOLVED and replay.length > truth.answer:
        return Verdict("longer", f"solved at move {replay.length}, but {_described(truth)}")
    return Verdict("unknown", f"solved at move {replay.length}, which is not proven optimal")


@_remembered
def _of_answer(claimed: ClaimedAnswer, truth: Truth, replayed: bool = False) -> Verdict:
    """`replayed` means that the claim's own solution was seen to solve the puzzle."""
    if claimed is None and truth.status == Status.UNSOLVABLE:
        return RIGHT
    if claimed is None or claimed == NOT_GIVEN:
        return Verdict("incomplete", "no answer was given")
    if isinstance(claimed, str):
        return Verdict("wrong", f"{claimed!r} is not an answer")
    said = "solvable" if claimed is True else "unsolvable" if claimed == UNSOLVABLE else claimed
    wrong = Verdict("wrong", f"expected {said}, but {_described(truth)}")
    if truth.status == Status.UNSOLVABLE:
        return RIGHT if claimed == UNSOLVABLE else wrong
    if truth.status != Status.SOLVED:
        is_undecided = truth.status == Status.UNDECIDED
        is_solvable = replayed or (is_undecided and KINDS[truth.kind].undecided_is_solvable)
        if is_solvable and claimed is True:
            return RIGHT
        if is_solvable and claimed == UNSOLVABLE:
            return Verdict("wrong", "expected unsolvable, but the puzzle can be solved")
        return wrong if claimed is not True and 0 <= claimed < truth.lower_bound else UNKNOWN
    if claimed is True or (claimed == truth.answer and _is_proven(truth)):
        return RIGHT
    odd_gap = truth.shares_parity and (truth.answer - claimed) % 2
    if _is_proven(truth) or odd_gap or not max(truth.lower_bound, 0) <= claimed <= truth.answer:
        return wrong
    return Verdict("unknown", f"expected {said}, and {_described(truth)}")


def _of_count(count: int, truth: Truth) -> Verdict:
    """Only a count of exactly one is right, so a puzzle that was not counted never passes."""
    if truth.status == Status.UNSOLVABLE:
        return _of_answer(True, truth)
    if truth.status == Status.FAILED:
        return UNKNOWN
    if not (kind := KINDS[truth.kind]).counts_solutions:
        return Verdict("unknown", f"the solutions of {kind.noun} cannot be counted")
    if truth.status != Status.SOLVED or not _is_proven(truth):
        return Verdict("unknown", "the answer is not proven, so its solutions were not counted")
    if count == NONE:
        return Verdict("unknown", "its optimal solutions were not all counted")
    return RIGHT if count == 1 else Verdict("wrong", f"has {count:,} optimal solutions, not one")


def _minimises(truth: Truth) -> bool:
    return KINDS[truth.kind].minimises or truth.lower_bound != NONE


def _is_proven(truth: Truth) -> bool:
    return not _minimises(truth) or truth.answer == truth.lower_bound


def _described(truth: Truth) -> str:
    if truth.status == Status.UNSOLVABLE:
        return "the puzzle is unsolvable"
    if truth.status != Status.SOLVED:
        return f"the answer is at least {truth.lower_bound}"
    if not _minimises(truth):
        return KINDS[truth.kind].answer_in_words.format(truth.answer)
    if _is_proven(truth):
        return f"the answer is {truth.answer}"
    parity = f" and {'odd' if truth.answer % 2 else 'even'}" if truth.shares_parity else ""
    return f"the answer is from {truth.lower_bound} to {truth.answer}{parity}"
