"""How a search's time is divided between the proof and attempts at a shorter solution.

Attempts are beams, and come in rounds. Each round takes about eight times as long as the last, and
they are sized so that the final one ends at the time limit. Where the network serves, a round has
two attempts, one from each end, which two cores can work at once.

While a proof seems in reach, attempts get a small share of the time. Otherwise they get nearly all,
until they stop gaining.
"""

from puzzlemill.solvers.answers import NONE
from puzzlemill.solvers.search import Part, Search
from puzzlemill.solvers.sliding.anytime import network
from puzzlemill.solvers.sliding.anytime.pace import BOARD_SECONDS, moves_to_go
from puzzlemill.solvers.sliding.symmetry import Frame

FIRST_WIDTH, LAST_WIDTH = 64, 1 << 21  # at BOARD_SECONDS a board, they bound an attempt's time
GROWTH = 8
RESCUE_SECONDS = 0.1  # for a board of up to 16 cells whose proof is late

FIRST_LOOK_SECONDS, FIRST_LOOK_SHARE = 0.05, 0.1  # for the proof, before any attempt
SECONDS_WITHOUT_SOLUTION = 3.0  # after which a search that has none gets one
ATTEMPTS_SHARE = 1 / 3  # of the proof's time, while that is in reach
LONGEST_BESIDE_A_PROOF = 9.0  # seconds. A longer one would pause, and slow every part's commit.
HOPELESS_SHARE = 1 / 32  # of the attempts' time, to raise a bound that will not reach the answer

LEAST_GAIN = 0.002
IDLE_SECONDS, IDLE_ATTEMPTS = 60.0, 12  # attempts end after either, without such a gain
OPTIMISM = 8  # a proof is tried that seems to need up to so many times the time there is
RETRY_OPTIMISM = 30  # and so many times more on a retry, since more retries may follow
YEARS = 1e8  # seconds


def parts(search: Search, frame: Frame) -> list[Part]:
    """For a search that is not finished."""
    ranges = search.ranges() if search.allowance else []
    if search.wants_first:
        waited = search.seconds >= SECONDS_WITHOUT_SOLUTION and not search.insists
        is_due = search.answer == NONE and (waited or not ranges)
        return [Part(attempt=len(search.attempts) + 1)] * is_due + ranges
    if search.proof_seconds < min(FIRST_LOOK_SECONDS, FIRST_LOOK_SHARE * search.limit):
        return ranges
    attempts = [search.next_turn(number) for number in _left_of_round(search, frame)]
    begun = [part for part in attempts if part.turn]  # they go on, whatever has changed since
    shortening = search.seconds - search.proof_seconds - _paused_seconds(search)
    if _is_in_reach(search, frame):
        each = seconds_for_attempt(search, frame)
        cost = each * len(attempts)
        is_due = each <= LONGEST_BESIDE_A_PROOF
        is_due &= shortening + cost <= ATTEMPTS_SHARE * search.proof_seconds
        is_due &= 2 * cost < search.allowance and _is_worth_an_attempt(search, frame)
        return (attempts if is_due else begun) + ranges
    is_behind = search.proof_seconds < HOPELESS_SHARE * shortening or search.insists
    return ranges * is_behind + (attempts if _is_worth_an_attempt(search, frame) else begun)


def seconds_for_attempt(search: Search, frame: Frame) -> float:
    """The time that each attempt of this round gets, if it has yet to begin."""
    if search.wants_first:
        return min(search.limit, RESCUE_SECONDS)
    unit, size = moves_to_go(search.bound, frame.cells) * BOARD_SECONDS, _round_size(frame)
    least = FIRST_WIDTH * unit * GROWTH ** min(len(search.attempts) // size, 10)
    share = (1 - HOPELESS_SHARE) / len(_left_of_round(search, frame))
    seconds = min((search.allowance + _paused_seconds(search)) * share, LAST_WIDTH * unit)
    while seconds / GROWTH >= least:
        seconds /= GROWTH
    return seconds


def is_backward(attempt: int, frame: Frame) -> bool:
    return (attempt - 1) % _round_size(frame) == 1


def _paused_seconds(search: Search) -> float:
    return sum(pause.seconds for pause in search.pauses)


def _round_size(frame: Frame) -> int:
    """On larger boards, beams from the two ends differ so little that one wider beam is better."""
    return 2 if network.serves(frame.rows, frame.cols) else 1


def _left_of_round(search: Search, frame: Frame) -> list[int]:
    size, done = _round_size(frame), {attempt.number for attempt in search.attempts}
    first = len(done) // size * size + 1
    return [number for number in range(first, first + size) if number not in done]


def _is_in_reach(search: Search, frame: Frame) -> bool:
    """Whether there may be time for a proof. Only the network's beams end near the optimum."""
    is_near = network.serves(frame.rows, frame.cols)
    optimum = search.answer - search.step if is_near else (search.answer + search.bound) / 2
    optimism = OPTIMISM * (RETRY_OPTIMISM if search.is_retry else 1)
    seconds = search.seconds_left(optimum)
    return seconds is not None and seconds < optimism * min(search.allowance, YEARS)


def _is_worth_an_attempt(search: Search, frame: Frame) -> bool:
    """A new round needs more time than the last attempt had, or it would find nothing new."""
    if not search.attempts or len(search.attempts) % _round_size(frame):
        return search.allowance > 0
    as_good = search.answer * (1 + LEAST_GAIN)
    idle = [attempt.seconds for attempt in search.attempts if attempt.answer <= as_good][1:]
    is_tired = sum(idle) > IDLE_SECONDS or len(idle) >= IDLE_ATTEMPTS
    return not is_tired and search.allowance > search.attempts[-1].seconds
