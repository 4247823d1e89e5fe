"""A long attempt at a shorter solution is handed back, and goes on from where it stood."""

from random import Random

import numpy as np
import pytest

from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.search import END, Outcome, Part, Search
from puzzlemill.solvers.sliding.anytime import attempts, beam, network, schedule, tour
from puzzlemill.solvers.sliding.anytime.energy import energy_for
from puzzlemill.solvers.sliding.anytime.pace import Pace
from puzzlemill.solvers.sliding.symmetry import Frame
from tests.sliding.reference import after, ordered, solvable_board

WIDTH, UPPER = 300, 20_000


def boards(rows, cols, seed=0):
    goal = ordered(rows, cols)
    pair = solvable_board(goal, cols, Random(seed)), goal
    return [np.array(board, np.uint16).reshape(rows, cols) for board in pair]


@pytest.fixture
def brief_turns(monkeypatch):
    """Beams of one width, whatever the clock says, that pause as often as they can."""
    monkeypatch.setattr(Pace, "width", lambda *_: WIDTH)
    monkeypatch.setattr(attempts, "TURN_SECONDS", 0.0)


def test_a_restored_beam_has_the_same_last_layer():
    geometry, homes = attempts.cropped(*boards(7, 7))
    weights = network.fitted(geometry.rows, geometry.cols, geometry.blank)
    first, second = (beam.Beam(geometry, weights, homes, WIDTH, UPPER) for _ in range(2))
    assert first.advance(WIDTH, 60, Budget().cancel_flag)
    leader, whole = first.leader(), first.boards
    saved = first.save()
    assert len(saved["history"]) < whole / 4
    second.restore(saved)
    size = np.diff(first._frontier.starts)[60]
    assert np.diff(second._frontier.starts)[60] == size > WIDTH / 2
    for name in "boards", "nodes":
        ours, theirs = (getattr(one._frontier, name)[0, :size] for one in (first, second))
        assert np.array_equal(ours, theirs)
    assert all(map(np.array_equal, second.leader(), leader))


def test_a_restored_tour_has_the_same_leaves():
    geometry, homes = attempts.cropped(*boards(16, 16))
    first, second = (tour.TourBeam(geometry, energy_for(geometry), homes, UPPER) for _ in range(2))
    first.advance(WIDTH, 100, Budget().cancel_flag)
    second.restore(attempts._unpacked(attempts._packed(first.save())))
    size = first._tree.state[tour.LEAVES]
    differences = first._tree.leaves[:size] - second._tree.leaves[:size]
    assert size > WIDTH / 2
    assert set(differences[:, tour.ENERGY]) == {0}
    assert len(set(differences[:, tour.HASH])) == 1  # hashes count from another board
    assert all(map(np.array_equal, second.leader(), first.leader()))


@pytest.mark.parametrize("backward", [False, True])
@pytest.mark.parametrize("shape", [(7, 7), (13, 13)])
def test_an_attempt_that_pauses_ends_in_a_short_solution(shape, backward, brief_turns):
    board, goal = boards(*shape)
    terms = board, goal, "?" * UPPER, 1000, backward
    unbroken = attempts.shorten(*terms, Budget(hands_back=True))
    turns = [attempts.shorten(*terms, Budget(hands_back=True), "")]
    while turns[-1].state and len(turns) < 20:
        turns.append(attempts.shorten(*terms, Budget(hands_back=True), turns[-1].state))
    last = attempts.shorten(*terms, Budget(), turns[-1].state)
    assert (unbroken.state, len(turns), last.state) == ("", 20, "")
    assert after(board.ravel().tolist(), shape[1], last.best) == tuple(goal.ravel())
    assert len(last.best) < 1.15 * len(unbroken.best)


def test_a_damaged_state_starts_the_attempt_again(brief_turns):
    terms = *boards(6, 6), "?" * UPPER, 1000, False
    state = attempts.shorten(*terms, Budget(hands_back=True), "").state
    damaged = state[:100] + state[100:].swapcase()
    assert (
        attempts.shorten(*terms, Budget(), damaged).best == attempts.shorten(*terms, Budget()).best
    )


def test_each_turn_of_an_attempt_counts_once():
    start, frame = Search(200, 144, 600, seconds=5, proof_seconds=5), Frame(7, 7, 0)
    first = Outcome(Part(attempt=1), END, 8.0, state="half")
    paused = Search.from_json(start.fold(first).to_json())
    assert paused.fold(first) == paused == start.fold(first)
    assert schedule.seconds_for_attempt(paused, frame) == schedule.seconds_for_attempt(start, frame)
    second, other = schedule.parts(paused, frame)
    assert (second, other) == (Part(attempt=1, turn=1), Part(attempt=2))
    assert schedule.parts(paused._replace(limit=13), frame) == [second]
    over = paused.fold(Outcome(second, END, 3.0, answer=300))
    assert (over.seconds, over.attempts, over.pauses) == (16, ((1, 11, 300),), ())
