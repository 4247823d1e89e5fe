"""The rules that decide a verdict."""

import functools
from typing import NamedTuple

from puzzlemill.solvers.answers import Status
from puzzlemill.solvers.kinds import Replay
from puzzlemill.worker.grading.claims import NOT_GIVEN, UNSOLVABLE, Claim, ClaimedAnswer

# Where the parts of a claim get different verdicts, the first of these is the record's.
_WORST_FIRST = ("illegal", "wrong", "incomplete", "longer", "unknown", "right")


class Truth(NamedTuple):
    kind: str
    status: Status
    answer: int
    lower_bound: int


class Verdict(NamedTuple):
    name: str
    reason: str | None = None


RIGHT = Verdict("right")
UNKNOWN = Verdict("unknown")  # the solver's own message says why

_remembered = functools.lru_cache(maxsize=4096, typed=True)  # typed, as True equals 1


def of_claim(claim: Claim, truth: Truth, replay: Replay | None) -> Verdict:
    """`replay` is what came of the claim's solution, if it has one."""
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
    if truth.kind == "maze" or replay.length == truth.lower_bound:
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
        # A board is searched only once its parity has shown that it can be solved.
        is_solvable = replayed or (truth.kind == "sliding" and truth.status == Status.UNDECIDED)
        if is_solvable and claimed is True:
            return RIGHT
        if is_solvable and claimed == UNSOLVABLE:
            return Verdict("wrong", "expected unsolvable, but the puzzle can be solved")
        return wrong if claimed is not True and 0 <= claimed < truth.lower_bound else UNKNOWN
    if claimed is True or (claimed == truth.answer and _is_proven(truth)):
        return RIGHT
    # Every move changes the colour of the blank's square, so a board's solutions agree in parity.
    odd_gap = truth.kind == "sliding" and (truth.answer - claimed) % 2
    if _is_proven(truth) or odd_gap or not max(truth.lower_bound, 0) <= claimed <= truth.answer:
        return wrong
    return Verdict("unknown", f"expected {said}, and {_described(truth)}")


def _is_proven(truth: Truth) -> bool:
    return truth.kind == "maze" or truth.answer == truth.lower_bound


def _described(truth: Truth) -> str:
    if truth.status == Status.UNSOLVABLE:
        return "the puzzle is unsolvable"
    if truth.status != Status.SOLVED:
        return f"the answer is at least {truth.lower_bound}"
    if truth.kind == "maze":
        return f"a walk of {truth.answer} steps exists"
    if _is_proven(truth):
        return f"the answer is {truth.answer}"
    parity = f" and {'odd' if truth.answer % 2 else 'even'}" if truth.kind == "sliding" else ""
    return f"the answer is from {truth.lower_bound} to {truth.answer}{parity}"
