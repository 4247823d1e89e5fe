"""How a search's time is divided between the proof and attempts at a shorter solution.

Attempts are beams, each four times as wide as the last. While a proof seems in reach they get a
small share of the time. Otherwise they get nearly all, until they stop gaining.
"""

from itertools import pairwise

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding.anytime.shortening import BOARD_SECONDS, moves_to_go

NARROWEST, WIDENING, MOST_ATTEMPTS = 128, 4, 7
FIRST_LOOK_SECONDS, FIRST_LOOK_SHARE = 0.05, 0.1  # for the proof, before any attempt
SECONDS_WITHOUT_SOLUTION = 3.0  # after which a search that has none gets one
ATTEMPTS_SHARE = 1 / 3  # of the proof's time, while that is in reach
HOPELESS_SHARE = 1 / 16  # of the attempts' time, to raise a bound that will not reach the answer

LEAST_GAIN = 0.02
LEAST_PATIENCE, PATIENCE_SHARE, MOST_PATIENCE = 2.0, 1 / 8, 30.0  # seconds of attempts with no gain
OPTIMISM = 30  # a proof is tried that seems to need up to so many times the time there is
TABLE_OPTIMISM = 8
RETRY_OPTIMISM = 30  # and so many times more on a retry, since more retries may follow
YEARS = 1e8  # seconds


def parts(search: Search, cells: int) -> list[Part]:
    """For a search that is not finished."""
    attempt = Part(attempt=len(search.attempts) + 1)
    ranges = search.ranges() if search.allowance else []
    if search.wants_first:
        waited = search.seconds >= SECONDS_WITHOUT_SOLUTION and not search.insists
        is_due = search.answer == NONE and (waited or not ranges)
        return [attempt] * is_due + ranges
    if search.proof_seconds < min(FIRST_LOOK_SECONDS, FIRST_LOOK_SHARE * search.limit):
        return ranges
    shortening = search.seconds - search.proof_seconds
    if is_in_reach(search):
        cost = seconds_of(attempt.attempt, search, cells)
        is_due = attempt.attempt <= MOST_ATTEMPTS and cost < search.allowance
        is_due &= shortening + cost <= ATTEMPTS_SHARE * search.proof_seconds
        # Other cores must not spend the time that the attempt is counting on.
        return [attempt] * is_due + (ranges if search.allowance > 2 * cost * is_due else [])
    is_behind = search.proof_seconds < HOPELESS_SHARE * shortening or search.insists
    return (ranges if is_behind else []) + [attempt] * _is_worth_an_attempt(search)


def is_in_reach(search: Search) -> bool:
    """Whether there may be time for a proof. Without tables, beams end far above the optimum."""
    optimum = search.answer - 2 if search.table_grade else (search.answer + search.bound) / 2
    optimism = TABLE_OPTIMISM if search.table_grade else OPTIMISM
    optimism *= RETRY_OPTIMISM if search.is_retry else 1
    seconds = search.seconds_left(optimum)
    return seconds is not None and seconds < optimism * min(search.allowance, YEARS)


def width_of(attempt: int) -> int:
    return int(NARROWEST * WIDENING ** (attempt - 1))


def seconds_of(attempt: int, search: Search, cells: int) -> float:
    """About how long the attempt takes."""
    return width_of(attempt) * moves_to_go(search.bound, cells) * BOARD_SECONDS


def _is_worth_an_attempt(search: Search) -> bool:
    if not search.attempts:
        return search.allowance > 0
    wasted = 0.0
    for earlier, later in pairwise(search.attempts):
        wasted = 0.0 if later.answer < earlier.answer * (1 - LEAST_GAIN) else wasted + later.seconds
    patience = min(max(LEAST_PATIENCE, search.limit * PATIENCE_SHARE), MOST_PATIENCE)
    has_time = search.allowance > search.attempts[-1].seconds
    return has_time and wasted <= patience and len(search.attempts) < MOST_ATTEMPTS
